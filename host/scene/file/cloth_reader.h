#pragma once

#include "host/formats/field.h"
#include "host/scene/description.h"
#include "host/scene/file/fabric_reader.h"
#include "host/scene/file/mesh_library.h"

namespace sateen {

// Reads a scene's "cloths" into `scene`, whose up axis is set.
void read_cloths(const Field& list, const Fabrics& fabrics, MeshLibrary& meshes, SceneDescription& scene);

}  // namespace sateen
