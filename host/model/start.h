// Where the first step finds the cloth: as placed, unless that is tangled.
#pragma once

#include "host/geometry/untangle/untangle.h"
#include "host/model/surface.h"

namespace sateen {

struct Start {
  std::vector<Vec3d> points;
  Untangling untangling;
};

// Only certified contact would keep cloth clear, so only then is it untangled. A warning says what was done.
Start start_of(const SceneDescription& scene, const Surface& surface, std::vector<std::string>& warnings);

}  // namespace sateen
