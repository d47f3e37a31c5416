#include "host/results/render/shadow_map.h"

namespace sateen::render {
namespace {

constexpr double kDistance = 100;  // radii: the rays are parallel to a degree, and float depths are finer than a texel
// Texels by which a point leaves its surface before the test. A flat surface needs 0.71 not to shadow itself.
constexpr double kLift = 1.5;

}  // namespace

ShadowMap::ShadowMap(std::span<const Facet> facets, const Vec3d& to_light, const Sphere& focus, int size)
    : to_light_(to_light),
      texel_(2 * focus.radius / size),
      camera_(look_at(focus.centre + kDistance * focus.radius * to_light, focus.centre, across(to_light), size, size,
                      kDistance * size / 2)),
      hits_(rasterize(facets, camera_)) {}

bool ShadowMap::lights(const Vec3d& point, const Vec3d& normal) const {
  const Vec3d seen = to_camera(camera_, point + kLift * texel_ * normal);
  if (seen.z <= 0) return true;
  const ImagePoint at = project(camera_, seen);
  const double x = at.x + 0.5;
  const double y = at.y + 0.5;
  const bool inside = x >= 0 && y >= 0 && x < camera_.width && y < camera_.height;
  return !inside || at.depth <= hits_[static_cast<int>(y) * camera_.width + static_cast<int>(x)].depth + texel_;
}

}  // namespace sateen::render
