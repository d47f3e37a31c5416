// Horn's method: the best rotation, as a quaternion, is the leading eigenvector of a symmetric 4x4 matrix.
#include "host/geometry/rigid_fit.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/geometry/eigenpairs.h"

namespace sateen {
namespace {

Square<4> horn_matrix(const Mat3<double>& covariance) {
  const auto& [x, y, z] = covariance;
  return {{{x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x},
           {y.z - z.y, x.x - y.y - z.z, x.y + y.x, z.x + x.z},
           {z.x - x.z, x.y + y.x, y.y - x.x - z.z, y.z + z.y},
           {x.y - y.x, z.x + x.z, y.z + z.y, z.z - x.x - y.y}}};
}

// Of equals the first, so that points with no extent are not turned.
Quaternion leading_eigenvector(const Square<4>& matrix) {
  const auto [values, vectors] = eigenpairs<4>(matrix);
  const auto [w, x, y, z] = vectors[std::ranges::max_element(values) - values.begin()];
  return {w, {x, y, z}};
}

}  // namespace

Vec3d mean_of(std::span<const Vec3d> points) {
  Vec3d sum{};
  for (const Vec3d& point : points) sum += point;
  return (1 / static_cast<double>(points.size())) * sum;
}

Pose best_fit(std::span<const Vec3d> from, std::span<const Vec3d> to) {
  const Vec3d from_centre = mean_of(from);
  const Vec3d to_centre = mean_of(to);
  Mat3<double> covariance{};
  for (std::size_t i = 0; i < from.size(); ++i) {
    const Vec3d a = from[i] - from_centre;
    const Vec3d b = to[i] - to_centre;
    covariance.x += a.x * b;
    covariance.y += a.y * b;
    covariance.z += a.z * b;
  }
  const Quaternion rotation = leading_eigenvector(horn_matrix(covariance));
  return {rotation, to_centre - rotated(rotation, from_centre)};
}

Vec3d to_rotation_vector(const Quaternion& rotation) {
  const double degrees = std::atan2(norm(rotation.axis), std::abs(rotation.w)) * 360 / std::numbers::pi;
  return std::copysign(degrees, rotation.w) * normalized(rotation.axis);
}

}  // namespace sateen
