#include "host/garment/drape/stager.h"

#include <algorithm>
#include <cmath>

#include "host/base/stopwatch.h"
#include "host/scene/groups.h"

namespace sateen {
namespace {

constexpr double kEdgesPerWave = 48;
constexpr int kCalmFrames = 6;

int substeps_for(std::span<const Cloth> cloths, double edge, double fps, double least, Quality quality) {
  double wave = 0;
  for (const Cloth& cloth : cloths) {
    for (const Fabric* fabric : triangle_fabrics(cloth)) {
      wave = std::max(wave, std::max({fabric->stretch[0], fabric->stretch[1], fabric->shear}) / fabric->density);
    }
  }
  const double substeps = std::clamp(std::sqrt(wave) / (kEdgesPerWave * edge * fps), least, 500.0);
  return static_cast<int>(std::ceil(substeps * quality_factor(quality)));
}

bool is_calm(std::span<const float> before, std::span<const float> after, double way) {
  std::size_t moving = 0;
  for (std::size_t i = 0; i < std::min(before.size(), after.size()); i += 3) {
    const Vec3f moved{after[i] - before[i], after[i + 1] - before[i + 1], after[i + 2] - before[i + 2]};
    moving += static_cast<std::size_t>(norm(moved) > way);
  }
  return 100 * moving <= after.size() / 3;
}

}  // namespace

void StageEnd::copy_to(Mesh& mesh, std::size_t first) const {
  const float* value = positions.data() + 3 * first;
  for (Vec3d& point : mesh.points) {
    point = {value[0], value[1], value[2]};
    value += 3;
  }
}

SceneDescription Stager::scene_for(std::span<const Cloth> cloths, std::span<const MeshSource> obstacles, double edge,
                                   int frames, Stepping stepping) const {
  SceneDescription scene;
  scene.time.frames = frames;
  scene.solver = options_.solver;
  scene.solver.drag = stepping.drag;
  if (scene.solver.substeps == 0)
    scene.solver.substeps = substeps_for(cloths, edge, scene.time.fps, stepping.least_substeps, scene.solver.quality);
  scene.cloths.assign(cloths.begin(), cloths.end());
  for (const MeshSource& obstacle : obstacles) {
    Collider& collider = scene.colliders.emplace_back();
    collider.name = scene.colliders.size() == 1 ? "body" : "inner garment";
    collider.shape = Shape::kMesh;
    collider.source = obstacle;
    collider.friction = kSkinFriction;
  }
  return scene;
}

bool Stager::goes_on(std::string_view name, const SceneDescription& scene, std::span<const float> positions,
                     int frame) {
  if (options_.watcher && !options_.watcher(name, scene, positions, frame)) interrupted_ = true;
  return !interrupted_;
}

StageEnd Stager::run(std::string_view name, const SceneDescription& scene, Calm calm, int patience) {
  const Stopwatch stopwatch;
  StageEnd end;
  int frame = -1;
  int calm_frames = 0;
  const auto watch = [&](std::span<const float> positions) {
    const bool is_still = ++frame > 0 && is_calm(end.positions, positions, calm.speed / scene.time.fps);
    calm_frames = is_still ? calm_frames + 1 : 0;
    end.calm = frame >= calm.after && calm_frames >= kCalmFrames;
    end.positions.assign(positions.begin(), positions.end());
    return goes_on(name, scene, positions, frame) && frame < scene.time.frames &&
           (!end.calm || options_.engine.fixed_work);
  };
  end.log = (options_.pack != nullptr ? *options_.pack : own_pack_)
                .run(std::make_shared<SceneDescription>(scene), watch, patience);
  end.log.interrupted = interrupted_;
  if (!end.log.failure.empty())
    warnings_.push_back(std::string(name) + " stopped early, as the solver went " + end.log.failure);
  add_time(name, stopwatch.wall());
  return end;
}

void Stager::add_time(std::string_view name, double seconds) {
  const auto known = std::ranges::find(times_, name, &StageTime::name);
  if (known == times_.end()) {
    times_.push_back({std::string(name), seconds});
  } else {
    known->seconds += seconds;
  }
}

}  // namespace sateen
