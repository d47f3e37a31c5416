// Cloths that continue an earlier result.
#pragma once

#include "host/scene/file/mesh_library.h"

namespace sateen {

// The cloths that an entry's "from" and "cloth" name, as they were left: still, and free of pins and tethers. Each has
// its last positions as its start, and no placement. Warnings go to `scene`, whose up axis is set.
std::vector<Cloth> read_continued(const Field& entry, const MeshLibrary& meshes, SceneDescription& scene);

// The index of the cloth that a field gives by its name or its index.
std::size_t read_cloth_choice(const Field& field, const std::vector<Cloth>& cloths);

}  // namespace sateen
