#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/formats/field.h"
#include "host/scene/description.h"

namespace sateen {

// Repairs the meshes of a cloth that was read with the file's vertex indices, as its entry's "repair" allows, and
// renumbers what refers to them.
void repair_cloth(const Field& entry, Cloth& cloth, std::vector<std::string>& warnings);

// For each vertex of the cloth's file, its index in the cloth. Empty unless repair_cloth welded the mesh.
std::span<const int> weld_map_of(const Cloth& cloth);

}  // namespace sateen
