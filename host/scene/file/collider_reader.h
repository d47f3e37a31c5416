#pragma once

#include <vector>

#include "host/formats/field.h"
#include "host/scene/description.h"
#include "host/scene/file/mesh_library.h"

namespace sateen {

// Reads a scene's "colliders".
std::vector<Collider> read_colliders(const Field& list, Axis up, MeshLibrary& meshes);

}  // namespace sateen
