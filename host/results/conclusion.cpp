#include "host/results/conclusion.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/engine/verdict.h"
#include "host/scene/deformation.h"

namespace sateen {
namespace {

void warn(Report& report, const std::string& warning) {
  if (std::ranges::count(report.warnings, warning) == 0) report.warnings.push_back(warning);
}

void warn_of_crossings(const SceneDescription& scene, const Crossings& met, Report& report) {
  const Crossings& last = report.last_crossings;
  if (met.self > 0) warn(report, fmt::format("the cloth starts through itself at {} edges", met.self));
  if (last.self > 0) warn(report, fmt::format("the cloth ends through itself at {} edges", last.self));
  for (std::size_t collider = 0; collider < scene.colliders.size(); ++collider) {
    const std::string label = label_of(scene, collider);
    // After a blend, frame 0 is not where the cloth was placed, and may be in a pinch.
    if (met.colliders[collider] > 0 && blend_frames(scene) == 0) {
      warn(report,
           fmt::format("the cloth starts through {} at {} edges; place it clear", label, met.colliders[collider]));
    }
    if (last.colliders[collider] > 0) {
      warn(report, fmt::format("the cloth ends through {} at {} edges", label, last.colliders[collider]));
    }
  }
}

void warn_of_conflicts(const WorldReport& world, bool with_cloth, Report& report) {
  const auto first = std::ranges::find(world.conflicts, with_cloth, &Conflict::with_cloth);
  if (first == world.conflicts.end()) return;
  const char* what = with_cloth ? "layers could not be kept apart, as they start in touch or pins drive them together"
                                : "the cloth was pinched between colliders or parts of one, or pinned into one";
  const Vec3d& at = first->position;
  warn(report, fmt::format("{}, first in frame {} at vertex {}, ({:.4g}, {:.4g}, {:.4g}); frames with a conflict: {}",
                           what, first->frame, first->vertex, at.x, at.y, at.z, world.conflict_frames));
}

// The crossings that the first step met: those of frame 0, less what untangling took out.
Crossings crossings_met(const SceneDescription& scene, const Untangling& untangling, Crossings placed) {
  if (untangling.most_moved == 0 || untangling.crossings_after > 0) return placed;
  placed.self = 0;
  for (std::size_t collider = 0; collider < scene.colliders.size(); ++collider) {
    if (has_facets(scene.colliders[collider].shape)) placed.colliders[collider] = 0;
  }
  return placed;
}

}  // namespace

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

void conclude(const SceneDescription& scene, const RunLog& log, Report& report) {
  for (const std::string& warning : scene.warnings) warn(report, warning);
  for (const std::string& warning : log.world.all_warnings()) warn(report, warning);
  warn_of_conflicts(log.world, true, report);
  warn_of_conflicts(log.world, false, report);
  warn_of_crossings(scene, crossings_met(scene, log.world.untangling, report.first_crossings), report);
  report.status = log.interrupted ? kStatusInterrupted : name_of(log.world.status);
  if (!log.failure.empty()) report.status = log.failure;
}

}  // namespace sateen
