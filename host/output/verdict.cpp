#include "host/output/verdict.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/scene/deformation.h"

namespace sateen {
namespace {

void warn(Report& report, const std::string& warning) {
  if (std::ranges::count(report.warnings, warning) == 0) report.warnings.push_back(warning);
}

// Whether cloth that started clear ends through itself, though its contact was certified.
bool judge_self_crossings(const SceneDescription& scene, int first, Report& report) {
  const int last = report.last_crossings.self;
  if (first > 0) warn(report, fmt::format("the cloth starts through itself at {} edges", first));
  if (last > 0) warn(report, fmt::format("the cloth ends through itself at {} edges", last));
  return scene.solver.self_contact == SelfContact::kCertified && first == 0 && last > 0;
}

// Whether the cloth ends through a collider that it started clear of. A body that pinches it passes through itself.
bool judge_collider_crossings(const SceneDescription& scene, const Crossings& met, bool pinched, Report& report) {
  bool crossed = false;
  for (std::size_t collider = 0; collider < scene.colliders.size(); ++collider) {
    const int first = met.colliders[collider];
    const int last = report.last_crossings.colliders[collider];
    const std::string label = label_of(scene, collider);
    // After a blend, frame 0 is not where the cloth was placed, and may be in a pinch.
    if (first > 0 && blend_frames(scene) == 0) {
      warn(report, fmt::format("the cloth starts through {} at {} edges; place it clear", label, first));
    }
    if (last > 0) warn(report, fmt::format("the cloth ends through {} at {} edges", label, last));
    crossed = crossed || (first == 0 && last > 0 && !(pinched && scene.colliders[collider].deformation));
  }
  return crossed;
}

// Whether there was a conflict of this kind.
bool judge_conflicts(const WorldReport& world, bool with_cloth, Report& report) {
  const auto first = std::ranges::find(world.conflicts, with_cloth, &Conflict::with_cloth);
  if (first == world.conflicts.end()) return false;
  const char* what = with_cloth ? "layers could not be kept apart, as they start in touch or pins drive them together"
                                : "the cloth was pinched between colliders or parts of one, or pinned into one";
  const Vec3d& at = first->position;
  warn(report, fmt::format("{}, first in frame {} at vertex {}, ({:.4g}, {:.4g}, {:.4g}); frames with a conflict: {}",
                           what, first->frame, first->vertex, at.x, at.y, at.z, world.conflict_frames));
  return true;
}

std::string status_of(const RunLog& log, bool crossed_collider, bool crossed_itself,
                      const std::optional<Lapse>& lapse) {
  if (!log.failure.empty()) return log.failure;
  if (log.interrupted) return kStatusInterrupted;
  if (crossed_collider) return kStatusCrossedCollider;
  if (crossed_itself) return kStatusCrossedItself;
  return lapse ? lapse->status : kStatusOk;
}

}  // namespace

std::string label_of(const SceneDescription& scene, std::size_t collider) {
  const std::string& name = scene.colliders[collider].name;
  return name.empty() ? fmt::format("collider {}", collider) : fmt::format("collider \"{}\"", name);
}

Crossings crossings_met(const SceneDescription& scene, const Untangling& untangling, Crossings placed) {
  if (untangling.most_moved == 0 || untangling.crossings_after > 0) return placed;
  placed.self = 0;
  for (std::size_t collider = 0; collider < scene.colliders.size(); ++collider) {
    if (has_facets(scene.colliders[collider].shape)) placed.colliders[collider] = 0;
  }
  return placed;
}

Report measure(const SceneDescription& scene, const Mesh& first, const Mesh& last, int frames,
               const std::vector<ColliderState>& first_colliders, const std::vector<ColliderState>& last_colliders) {
  Report report;
  report.frames = frames;
  report.vertices = static_cast<int>(last.points.size());
  report.triangles = static_cast<int>(last.triangles.size());
  report.strain = measure_strain(scene, last);
  report.first_crossings = measure_crossings(scene, first, {0, first_colliders});
  report.last_crossings = measure_crossings(scene, last, {frames / scene.time.fps, last_colliders});
  return report;
}

void judge(const SceneDescription& scene, const RunLog& log, Report& report) {
  for (const std::string& warning : scene.warnings) warn(report, warning);
  for (const std::string& warning : log.world.warnings) warn(report, warning);
  const Crossings met = crossings_met(scene, log.world.untangling, report.first_crossings);
  const bool crossed_itself = judge_self_crossings(scene, met.self, report);
  judge_conflicts(log.world, true, report);
  const bool pinched = judge_conflicts(log.world, false, report);
  const bool crossed_collider = judge_collider_crossings(scene, met, pinched, report);
  if (report.lapse) warn(report, fmt::format("in frame {} {}", report.lapse->frame, report.lapse->remark));
  report.status = status_of(log, crossed_collider, crossed_itself, report.lapse);
}

}  // namespace sateen
