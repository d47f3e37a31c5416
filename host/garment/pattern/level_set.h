#pragma once

#include <functional>

#include "host/geometry/mesh.h"

namespace sateen {

// The closed surface on which `distance` is zero, with its triangles facing the positive side. The surface must lie
// inside the box, and have no part or gap much thinner than two cells.
Mesh level_set(const std::function<double(const Vec3d&)>& distance, const Vec3d& low, const Vec3d& high, double cell);

}  // namespace sateen
