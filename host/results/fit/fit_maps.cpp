#include "host/results/fit/fit_maps.h"

#include <algorithm>
#include <cmath>

#include "host/base/words.h"
#include "host/results/fit/pressure.h"
#include "host/scene/deformation.h"
#include "host/scene/placement.h"
#include "host/scene/shapes.h"

namespace sateen {
namespace {

// A run has given the warnings already.
Surface surface_of(const SceneDescription& scene) {
  std::vector<std::string> ignored;
  return make_surface(scene, ignored);
}

Mesh rest_pose_of(const SceneDescription& scene) {
  if (scene.colliders.empty()) return {};
  return posed_surface(scene.colliders.front(), pose_of(scene.colliders.front().placement));
}

}  // namespace

const FitMapKind& fit_map_called(std::string_view name) {
  std::vector<std::string_view> names(kFitMapKinds.size());
  std::ranges::transform(kFitMapKinds, names.begin(), &FitMapKind::name);
  require_among(names, name, "map", "--map");
  return kFitMapKinds.at(std::ranges::find(names, name) - names.begin());
}

FitGauge::FitGauge(const SceneDescription& scene, const std::map<std::string, double>& measurements)
    : scene_(scene), cloth_(surface_of(scene)), trunk_(find_trunk(rest_pose_of(scene), measurements)) {}

FitMaps FitGauge::measure(std::span<const Vec3d> points, int frame) const {
  if (!std::ranges::all_of(points, [](const Vec3d& point) { return std::isfinite(norm(point)); })) {
    FitMaps unknown;
    for (const FitMapKind& kind : kFitMapKinds) (unknown.*kind.values).assign(points.size(), NAN);
    unknown.girths.resize(scene_.cloths.size());
    return unknown;
  }
  const Mesh body = scene_.colliders.empty() ? Mesh{} : surface_at(scene_.colliders.front(), frame / scene_.time.fps);
  ClothLoads loads = measure_loads(cloth_, points, scene_.gravity);
  std::vector<float> pressure = measure_pressure(cloth_, points, loads, body);
  Ease ease = measure_ease(cloth_, points, trunk_, body);
  return {std::move(loads.warp_strain), std::move(loads.weft_strain), std::move(loads.tension),
          std::move(pressure),          std::move(ease.map),          std::move(ease.garments)};
}

}  // namespace sateen
