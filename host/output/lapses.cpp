#include "host/output/lapses.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/check/crossings.h"
#include "host/output/frame_files.h"
#include "host/output/verdict.h"
#include "host/scene/groups.h"

namespace sateen {
namespace {

// Times its length. Both are estimates that lie well past where such fabrics break, as a single edge at a pin or a
// corner stretches more than the fabric around it.
constexpr double kMostWovenStretch = 3;
constexpr double kMostKnitStretch = 6;
constexpr double kLeastWovenStiffness = 300;  // N/m, along the softer thread

// What is not fabric, or is told how to give way, has no such limit.
double most_stretch_of(const Cloth& cloth) {
  double most = cloth.springs || cloth.solid ? kUnlimited : kMostWovenStretch;
  for (const Fabric* fabric : triangle_fabrics(cloth)) {
    if (std::min(fabric->tear_strain, fabric->yield_strain) < kUnlimited) return kUnlimited;
    if (std::ranges::min(fabric->stretch) < kLeastWovenStiffness) most = std::max(most, kMostKnitStretch);
  }
  return most;
}

double length_in(const Mesh& cloth, const RestEdge& edge) {
  return norm(cloth.points[edge.ends.first] - cloth.points[edge.ends.second]);
}

class StretchCheck {
 public:
  // An edge that is placed stretched, as beside a welded seam, counts from there.
  StretchCheck(const SceneDescription& scene, const Mesh& first) {
    std::span<const Triangle> triangles = first.triangles;
    for (const Cloth& cloth : scene.cloths) {
      const std::size_t count = cloth.source.mesh->triangles.size();
      const double most = most_stretch_of(cloth);
      for (const RestEdge& edge : rest_edges(cloth, triangles.first(count))) {
        if (most < kUnlimited) edges_.emplace_back(edge, most * std::max(edge.length, length_in(first, edge)));
      }
      triangles = triangles.subspan(count);
    }
  }

  [[nodiscard]] std::optional<Lapse> of(const Mesh& cloth, int frame) const {
    for (const auto& [edge, longest] : edges_) {
      const double length = length_in(cloth, edge);
      if (length <= longest) continue;
      return Lapse{frame, kStatusOverstretched,
                   fmt::format("the edge from vertex {} to {} is {:.2g} times its length, which the fabric would not "
                               "survive",
                               edge.ends.first, edge.ends.second, length / edge.length)};
    }
    return std::nullopt;
  }

 private:
  std::vector<std::pair<RestEdge, double>> edges_;
};

// A body that deforms is left out: it is crossed only where it passes through itself, and then lets go.
std::optional<Lapse> crossing_in(const SceneDescription& scene, const Crossings& met, const Mesh& cloth, int frame,
                                 std::span<const float> poses) {
  Moment moment{frame / scene.time.fps};
  for (const Pose& pose : poses_in(poses)) moment.simulated.emplace_back().pose = pose;
  for (std::size_t collider = 0; collider < scene.colliders.size(); ++collider) {
    if (met.colliders[collider] > 0 || scene.colliders[collider].deformation) continue;
    if (const int edges = crossings_with(scene, collider, cloth, moment); edges > 0) {
      return Lapse{frame, kStatusCrossedCollider,
                   fmt::format("the cloth is through {} at {} edges", label_of(scene, collider), edges)};
    }
  }
  const bool is_certified = scene.solver.self_contact == SelfContact::kCertified && met.self == 0;
  if (const int edges = is_certified ? count_crossings(cloth) : 0; edges > 0) {
    return Lapse{frame, kStatusCrossedItself, fmt::format("the cloth is through itself at {} edges", edges)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Lapse> first_lapse(const SceneDescription& scene, const WorldReport& world, const Report& report,
                                 const std::filesystem::path& folder) {
  NpyReader<float> frames(folder / kFramesFile);
  NpyReader<float> poses(folder / kCollidersFile);
  Mesh cloth = cloth_mesh(scene, frames.read(0));
  const StretchCheck stretch(scene, cloth);
  const Crossings met = crossings_met(scene, world.untangling, report.first_crossings);
  // Until its first conflict, the certificate has shown that nothing crosses.
  const int certified = world.conflicts.empty() ? report.frames : world.conflicts.front().frame - 1;
  for (int frame = 1; frame <= report.frames; ++frame) {
    const std::vector<float> values = frames.read(frame);
    for (std::size_t at = 0; at < cloth.points.size(); ++at) {
      cloth.points[at] = {values[3 * at], values[3 * at + 1], values[3 * at + 2]};
    }
    std::optional<Lapse> lapse;
    if (frame > certified) lapse = crossing_in(scene, met, cloth, frame, poses.read(frame));
    if (!lapse) lapse = stretch.of(cloth, frame);
    if (lapse) return lapse;
  }
  return std::nullopt;
}

}  // namespace sateen
