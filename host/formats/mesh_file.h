// The one way in for mesh files: OBJ, PLY, STL, glTF and GLB. docs/inputs.md says what is read of each.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "host/geometry/mesh.h"

namespace sateen {

// By its extension.
bool is_mesh_file(const std::filesystem::path& file);

// Keeps the file's vertices, in its order, and its UVs if every face has them. A face of n corners becomes n - 2
// triangles. The mesh has at least one vertex, but may have no triangle.
Mesh read_mesh(const std::filesystem::path& file, std::vector<std::string>& warnings);

// Writes STEM_weld.npy, unless the map is empty.
void write_weld_map(const std::filesystem::path& stem, std::span<const int> weld_map);

}  // namespace sateen
