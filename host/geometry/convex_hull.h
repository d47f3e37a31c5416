#pragma once

#include "host/geometry/mesh.h"

namespace sateen {

// The convex hull of points, wound outwards. Throws if they have no volume.
Mesh convex_hull(const std::vector<Vec3d>& points);

}  // namespace sateen
