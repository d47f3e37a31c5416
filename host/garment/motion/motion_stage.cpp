#include "host/garment/motion/motion_stage.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/garment/drape/body_distance.h"
#include "host/garment/drape/stager.h"
#include "host/scene/deformation.h"
#include "host/scene/placement.h"

namespace sateen {
namespace {

constexpr Stepping kThroughClip{0, 10};  // a hand at 3 m/s then goes half an edge of 1 cm in a substep
constexpr Stepping kIntoPose{10, 6};     // only its end matters, as in a drape
constexpr int kMostPoseFrames = kLeadInFrames + 360;
constexpr Calm kPoseAtRest{kLeadInFrames + 20, 0.01};
// m. A moving body has no thickness of its own. Tight cotton of 0.3 mm chatters on it, and is soon pressed into it.
constexpr double kLeastMovingThickness = 0.002;
// Cloth that is caught for so long seldom comes free, and each of its frames can take seconds.
constexpr int kMostBadFrames = 30;

void thicken(Fabric& fabric, std::map<std::string, NamedFabric>& panels) {
  fabric.thickness = std::max(fabric.thickness, kLeastMovingThickness);
  for (auto& [name, named] : panels) named.fabric.thickness = std::max(named.fabric.thickness, kLeastMovingThickness);
}

bool has_failed(const Drape& drape) {
  return drape.log.world.status != WorldStatus::kOk || drape.log.world.findings.crossings > 0 ||
         std::ranges::any_of(drape.garments, &DrapedGarment::slid_off);
}

SceneDescription motion_scene(const Drape& drape, const MovingBody& body, const Stager& stager, double resolution) {
  SceneDescription scene = drape.scene;
  const bool is_pose = body.frames == 0;
  scene.time = {kMotionRate, is_pose ? kMostPoseFrames : kLeadInFrames + body.frames};
  scene.solver = stager.scene_for(scene.cloths, {}, resolution, 0, is_pose ? kIntoPose : kThroughClip).solver;
  // Close layers need no less in motion than at rest.
  scene.solver.substeps = std::max(scene.solver.substeps, drape.scene.solver.substeps);
  scene.solver.iterations = drape.scene.solver.iterations;
  scene.colliders[0].source = body.source;
  scene.colliders[0].deformation = body.deformation;
  for (std::size_t index = 0; index < drape.garments.size(); ++index) {
    Mesh start{drape.garments[index].garment.mesh.points, {}, {}, {}};
    for (Vec3d& point : start.points) point = transformed(body.start, point);
    thicken(scene.cloths[index].fabric, scene.cloths[index].panels);
    scene.cloths[index].start = {{}, std::make_shared<const Mesh>(std::move(start))};
  }
  return scene;
}

Mesh body_in_frame(const SceneDescription& scene, int frame) {
  return surface_at(scene.colliders[0], frame / scene.time.fps);
}

Vec3d place_on(const Mesh& body, const BodyDistance::Nearest& nearest) {
  const auto [a, b, c] = body.triangles[nearest.face];
  return nearest.weights.x * body.points[a] + nearest.weights.y * body.points[b] + nearest.weights.z * body.points[c];
}

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

void thicken_for_motion(std::vector<Wearable>& outfit) {
  for (Wearable& wearable : outfit) thicken(wearable.fabric.fabric, wearable.panels);
}

void set_in_motion(Drape& drape, const MovingBody& body, const DrapeOptions& options) {
  if (drape.log.interrupted) return;
  if (has_failed(drape)) {
    drape.warnings.emplace_back("the drape failed in the rest pose, so the body was not moved");
    return;
  }
  Stager stager(options);
  drape.scene = motion_scene(drape, body, stager, options.resolution);
  const bool is_pose = body.frames == 0;
  StageEnd end =
      stager.run(kMotionStage, drape.scene, is_pose ? kPoseAtRest : Calm{drape.scene.time.frames}, kMostBadFrames);
  if (end.log.was_given_up) {
    drape.warnings.push_back(fmt::format("the motion was given up in frame {}, after {} in a row that cannot be used",
                                         end.log.world.frames, kMostBadFrames));
  }
  drape.scene.time.frames = end.log.world.frames;

  const Mesh last = body_in_frame(drape.scene, drape.scene.time.frames);
  const BodyDistance distance(last);
  drape.body_distances.clear();
  for (DrapedGarment& draped : drape.garments) {
    end.copy_to(draped.garment.mesh, drape.body_distances.size());
    for (const Vec3d& point : draped.garment.mesh.points) {
      drape.body_distances.push_back(static_cast<float>(distance.nearest(point).distance));
    }
  }
  drape.positions = std::move(end.positions);
  drape.log = std::move(end.log);
  if (is_pose) drape.settled = end.calm;
  std::ranges::copy(stager.warnings(), std::back_inserter(drape.warnings));
  std::ranges::copy(stager.times(), std::back_inserter(drape.times));
}

bool has_moved(const Drape& drape) { return !drape.scene.colliders.empty() && drape.scene.colliders[0].deformation; }

// Both ends are taken back to the standing body, so the last pose plays no part.
std::vector<Slip> slips_of(const Drape& drape) {
  const Mesh first = body_in_frame(drape.scene, 0);
  const Mesh last = body_in_frame(drape.scene, drape.scene.time.frames);
  const BodyDistance from_first(first);
  const BodyDistance from_last(last);
  std::vector<Slip> slips;
  for (std::size_t index = 0; index < drape.garments.size(); ++index) {
    std::vector<std::pair<BodyDistance::Nearest, int>> resting;
    for (const Vec3d& point : placed_points(drape.scene.cloths[index])) {
      resting.emplace_back(from_first.nearest(point), resting.size());
    }
    std::ranges::stable_sort(resting, {}, [](const auto& entry) { return entry.first.distance; });
    resting.resize((resting.size() + 4) / 5);
    std::vector<double> distances;
    std::vector<double> drops;
    for (const auto& [before, vertex] : resting) {
      const BodyDistance::Nearest after = from_last.nearest(drape.garments[index].garment.mesh.points[vertex]);
      const Vec3d displacement = place_on(first, after) - place_on(first, before);
      distances.push_back(norm(displacement) + std::abs(after.distance - before.distance));
      drops.push_back(-displacement.y);
    }
    slips.push_back({median_of(distances), median_of(drops)});
  }
  return slips;
}

}  // namespace sateen
