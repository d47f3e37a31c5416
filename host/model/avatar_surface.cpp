#include "host/model/avatar_surface.h"

#include <algorithm>
#include <array>
#include <map>

#include "host/geometry/box_tree.h"
#include "host/geometry/rigid_fit.h"
#include "host/geometry/welds.h"
#include "host/scene/deformation.h"
#include "kernels/geometry/closest.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr std::size_t kMostSamples = 24;
// Of the body's diagonal. On a person that is about a hand, so a frame stays with one limb or the trunk.
constexpr double kWidestFit = 0.1;

// Vertices that coincide in poses as unlike as these are two sides of a seam, and not parts that happen to touch.
constexpr std::size_t kWeldPoses = 3;
using WeldKey = std::array<float, 3 * kWeldPoses>;

std::vector<WeldKey> weld_keys(const Collider& collider) {
  const Animation& animation = *collider.deformation->animation;
  const std::array<std::vector<Vec3d>, kWeldPoses> poses{collider.source.mesh->points,
                                                         animation.points_at(0.4 * animation.duration()),
                                                         animation.points_at(animation.duration())};
  std::vector<WeldKey> keys(poses[0].size());
  for (std::size_t vertex = 0; vertex < keys.size(); ++vertex) {
    for (std::size_t pose = 0; pose < kWeldPoses; ++pose) {
      const Vec3f point = vec_cast<float>(poses[pose][vertex]);
      std::ranges::copy(std::array{point.x, point.y, point.z}, keys[vertex].begin() + 3 * pose);
    }
  }
  return keys;
}

double diagonal_of(std::span<const Vec3d> points) {
  const auto [low, high] = box_around(points);
  return norm(high - low);
}

// The triangle's corners and their neighbours, and whatever within the radius is joined to them; thinned evenly.
std::vector<int> samples_around(const AvatarSurface& body, const Triangle& corners, const Vec3d& centre,
                                double radius) {
  std::vector<int> found(corners.begin(), corners.end());
  std::vector<bool> seen(body.sources.size());
  for (const int corner : corners) seen[corner] = true;
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const int other : body.neighbours[found[next]]) {
      if (seen[other] || (next >= 3 && norm(body.start.points[other] - centre) > radius)) continue;
      seen[other] = true;
      found.push_back(other);
    }
  }
  std::vector<int> samples(std::min(found.size(), kMostSamples));
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = found[i * found.size() / samples.size()];
  return samples;
}

std::vector<Vec3d> picked(std::span<const Vec3d> points, const std::vector<int>& indices) {
  std::vector<Vec3d> result(indices.size());
  std::ranges::transform(indices, result.begin(), [&](int index) { return points[index]; });
  return result;
}

Vec3d point_on(std::span<const Vec3d> points, const Triangle& corners, const Vec3d& weights) {
  const Vec3d& first = points[corners[0]];
  return first + weights.y * (points[corners[1]] - first) + weights.z * (points[corners[2]] - first);
}

}  // namespace

std::vector<Vec3d> AvatarSurface::points_at(double time) const {
  return picked(deformed_points(collider, time), sources);
}

AvatarSurface make_avatar_surface(const Collider& collider, double start_time) {
  AvatarSurface body{collider, {}, {}, {}};
  const std::vector<WeldKey> keys = weld_keys(collider);
  body.start.triangles = collider.source.mesh->triangles;
  std::erase_if(body.start.triangles, [&](const Triangle& corners) {
    return keys[corners[0]] == keys[corners[1]] || keys[corners[1]] == keys[corners[2]] ||
           keys[corners[2]] == keys[corners[0]];
  });
  body.sources = weld_corners(body.start.triangles, [&](int vertex) { return keys[vertex]; });
  if (body.sources.empty())
    throw Error("no triangle of collider \"" + collider.name + "\" has any area; check its mesh");
  body.start.points = body.points_at(start_time);
  body.neighbours = neighbours_of(static_cast<int>(body.sources.size()), body.start.triangles);
  return body;
}

SurfaceFrame::SurfaceFrame(const AvatarSurface& body, const Vec3d& near, const std::optional<Vec3d>& carried) {
  const std::vector<Vec3d>& points = body.start.points;
  corners_ = body.start.triangles.front();
  float least = kHuge;
  for (const Triangle& triangle : body.start.triangles) {
    const auto corner = [&](int k) { return vec_cast<float>(points[triangle[k]] - near); };
    const Simplex face{corner(0), corner(1), corner(2), 3};
    if (!within(box_around(face), {}, least)) continue;
    const Closest found = point_to_triangle({}, face);
    if (found.distance >= least) continue;
    least = found.distance;
    corners_ = triangle;
    weights_ = vec_cast<double>(found.second);
    normal_ = vec_cast<double>(normal_of(face));
  }
  origin_ = point_on(points, corners_, weights_);
  const double widest = kWidestFit * diagonal_of(points);
  samples_ = samples_around(body, corners_, origin_, carried ? std::min(norm(*carried - origin_), widest) : widest);
  sampled_ = picked(points, samples_);
}

Vec3d SurfaceFrame::carry(const Vec3d& point, std::span<const Vec3d> points) const {
  const Quaternion turn = best_fit(sampled_, picked(points, samples_)).rotation;
  return point_on(points, corners_, weights_) + rotated(turn, point - origin_);
}

}  // namespace sateen
