#pragma once

#include "host/results/render/raster.h"

namespace sateen::render {

// What a distant light sees of a sphere of the world.
class ShadowMap {
 public:
  ShadowMap() = default;
  ShadowMap(std::span<const Facet> facets, const Vec3d& to_light, const Sphere& focus, int size);

  [[nodiscard]] const Vec3d& to_light() const { return to_light_; }
  // `normal` is the surface's own, on the side that is seen. Points outside the map are lit.
  [[nodiscard]] bool lights(const Vec3d& point, const Vec3d& normal) const;

 private:
  Vec3d to_light_{};
  double texel_ = 0;  // m
  Camera camera_;
  std::vector<Hit> hits_;
};

}  // namespace sateen::render
