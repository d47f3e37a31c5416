#pragma once

#include <span>

#include "host/geometry/skeleton.h"

namespace sateen {

// The middle of the flesh that follows a joint: a line, or for the trunk a strip.
struct Bone {
  Vec3d from{};
  Vec3d to{};
  double half_breadth = 0;  // m, along x
};

// For each vertex, up to four bones by their places. One that is in no triangle follows the first.
std::vector<std::vector<SkinWeight>> skin_weights(const Mesh& mesh, std::span<const Bone> bones);

}  // namespace sateen
