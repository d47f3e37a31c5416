// A scene's cloths and colliders as the kernels draw them.
#pragma once

#include "host/engine/sensors/looks.h"
#include "host/engine/sensors/mesh_store.h"

namespace sateen::sensing {

// The objects' paints count within these.
struct Cast {
  std::vector<Object> objects;
  std::vector<Paint> paints;
};

int facets_in(const Object& object);

// A world's cloths, its colliders and the visuals, not yet placed or coloured.
std::vector<Object> objects_of(const SceneDescription& scene, const Visuals& visuals, const Looks& looks,
                               MeshStore& meshes);

}  // namespace sateen::sensing
