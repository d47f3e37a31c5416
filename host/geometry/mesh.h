#pragma once

#include <array>
#include <string>
#include <vector>

#include "kernels/math/vec3.h"

namespace sateen {

using Triangle = std::array<int, 3>;
using Uv = std::array<double, 2>;

// A triangle mesh with its vertices in file order. Winding may be inconsistent.
struct Mesh {
  std::vector<Vec3d> points;
  std::vector<Triangle> triangles;
  std::vector<Uv> uvs;
  std::vector<Triangle> uv_triangles;  // indices into uvs, one per triangle; empty without UVs
  // The initialisers let a braced list leave the groups out.
  std::vector<std::string> group_names{};
  std::vector<int> triangle_groups{};  // indices into group_names, one per triangle; empty without groups
};

}  // namespace sateen
