// Tetrahedral meshes in Gmsh's formats 2.2 and 4.1, as text or binary.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "kernels/math/vec3.h"

namespace sateen {

struct TetMesh {
  std::vector<Vec3d> positions;  // every node in file order, also those that no tetrahedron uses
  std::vector<std::array<std::int32_t, 4>> tetrahedra;
};

// There is at least one tetrahedron, and none comes twice. Those of higher order keep only their corners, which may
// turn either way. Other elements are ignored.
TetMesh read_gmsh(const std::filesystem::path& file);

// `name` is for messages.
TetMesh parse_gmsh(std::string_view bytes, std::string_view name);

}  // namespace sateen
