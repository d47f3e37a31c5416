#include "host/geometry/polygon.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "host/base/input_limits.h"

namespace sateen {
namespace {

// Twice the polygon's vector area.
Vec3d area_normal(std::span<const Vec3d> corners) {
  Vec3d sum{};
  for (std::size_t k = 2; k < corners.size(); ++k) sum += cross(corners[k - 1] - corners[0], corners[k] - corners[0]);
  return sum;
}

bool coincide(const Vec3d& a, const Vec3d& b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

// An ear is a convex corner whose triangle holds no other corner, so it can be cut off.
bool is_ear(std::span<const Vec3d> corners, const std::vector<int>& outline, const Triangle& tip, const Vec3d& normal) {
  const auto turn = [&](const Vec3d& from, const Vec3d& to, const Vec3d& point) {
    return dot(cross(to - from, point - from), normal);
  };
  const Vec3d& a = corners[tip[0]];
  const Vec3d& b = corners[tip[1]];
  const Vec3d& c = corners[tip[2]];
  // Corners in a straight line are so only up to rounding.
  const double straight = 1e-12 * dot(normal, normal);
  if (turn(a, b, c) <= straight) return false;
  return std::ranges::none_of(outline, [&](int index) {
    const Vec3d& point = corners[index];
    if (coincide(point, a) || coincide(point, b) || coincide(point, c)) return false;
    return turn(c, a, point) >= -straight && turn(a, b, point) >= -straight && turn(b, c, point) >= -straight;
  });
}

}  // namespace

std::vector<Triangle> triangulate(std::span<const Vec3d> corners) {
  const Vec3d normal = area_normal(corners);
  std::vector<int> outline(corners.size());
  std::iota(outline.begin(), outline.end(), 0);
  std::vector<Triangle> triangles;
  std::size_t at = 1;
  for (std::size_t misses = 0; outline.size() > 3 && misses < outline.size();) {
    const std::size_t count = outline.size();
    at %= count;
    const Triangle tip{outline[(at + count - 1) % count], outline[at], outline[(at + 1) % count]};
    if (is_ear(corners, outline, tip, normal)) {
      triangles.push_back(tip);
      outline.erase(outline.begin() + static_cast<std::ptrdiff_t>(at));
      misses = 0;
    } else {
      ++at;
      ++misses;
    }
  }
  // One triangle is left, unless the outline crosses itself or has no area; no cut is right then, and a fan will do.
  for (std::size_t k = 2; k < outline.size(); ++k) triangles.push_back({outline[0], outline[k - 1], outline[k]});
  return triangles;
}

std::string corner_count_problem(std::size_t count) {
  return fmt::format("a face has {} corners; give it from 3 to {}", count, kMaxCorners);
}

}  // namespace sateen
