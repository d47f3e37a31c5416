#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/geometry/mesh.h"

namespace sateen {

// Cuts a roughly flat polygon of n >= 3 corners into n - 2 triangles of its winding, as indices into `corners`. It may
// be concave, or reach a hole along a doubled edge. A convex one becomes a fan from its first corner.
std::vector<Triangle> triangulate(std::span<const Vec3d> corners);

// Says that a face has too few or too many corners.
std::string corner_count_problem(std::size_t count);

}  // namespace sateen
