#pragma once

#include <span>

#include "kernels/geometry/track.h"

namespace sateen {

Vec3d mean_of(std::span<const Vec3d> points);

// The rigid motion that takes points nearest to as many others, by least squares. It is never a mirror image.
Pose best_fit(std::span<const Vec3d> from, std::span<const Vec3d> to);

// Degrees, at most 180.
Vec3d to_rotation_vector(const Quaternion& rotation);

}  // namespace sateen
