#include "host/engine/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace sateen {
namespace {

// Places in Watch::excused.
enum Party : std::uint8_t { kCloth, kBodies, kFirstCollider };

std::vector<Crossed> by_party(const CrossingCount& count) {
  std::vector<Crossed> all{count.world.cloth, count.world.avatars};
  all.insert(all.end(), count.colliders.begin(), count.colliders.end());
  return all;
}

Fault crossing_fault(const SceneDescription& scene, std::size_t party, const Crossed& crossed) {
  std::string other = party == kCloth ? "itself" : "a moving body";
  if (party >= kFirstCollider) other = label_of(scene, party - kFirstCollider);
  return {party == kCloth ? WorldStatus::kCrossedItself : WorldStatus::kCrossedCollider,
          fmt::format("the cloth is through {} at {} places, by up to {:.2g} mm", other, crossed.count,
                      1000 * crossed.depth)};
}

}  // namespace

const char* name_of(WorldStatus status) {
  constexpr std::array kNames{
      "ok", "non_finite", "unstable", "unconverged", "crossed_collider", "crossed_itself", "overstretched"};
  return kNames[static_cast<std::size_t>(status)];
}

std::string label_of(const SceneDescription& scene, std::size_t collider) {
  const std::string& name = scene.colliders[collider].name;
  return name.empty() ? fmt::format("collider {}", collider) : fmt::format("collider \"{}\"", name);
}

double strain_of(const Tally& tally) { return tally.stretch > 0 ? tally.stretch - 1.0 : 0; }

Findings findings_of(const Tally& tally, const CrossingCount& count) {
  Findings findings{count.world.pinches.count, tally.conflicts, count.world.pinches.depth, strain_of(tally)};
  for (const Crossed& crossed : by_party(count)) {
    findings.crossings += crossed.count;
    findings.penetration = std::max<double>(findings.penetration, crossed.depth);
  }
  return findings;
}

WorldStatus status_of_frame(const Tally& tally, const CrossingCount& count) {
  if (count.world.cloth.count > 0 || tally.passed != 0) return WorldStatus::kCrossedItself;
  if (findings_of(tally, count).crossings > count.world.pinches.count) return WorldStatus::kCrossedCollider;
  return tally.broken < 0 ? WorldStatus::kOk : WorldStatus::kOverstretched;
}

std::optional<Fault> Watch::judge(const SceneDescription& scene, const Tally& tally, const CrossingCount& count,
                                  int first_vertex) {
  const std::vector<Crossed> parties = by_party(count);
  const bool is_start = std::exchange(placed, false);
  doubted = (!is_start && is_in_doubt(tally)) || findings_of(tally, count).crossings > 0;
  excused.resize(parties.size());
  std::optional<Fault> fault;
  for (std::size_t party = 0; party < parties.size(); ++party) {
    const bool is_across = parties[party].count > 0;
    excused[party] = static_cast<char>(is_across && (is_start || excused[party] != 0));
    if (is_across && excused[party] == 0) fault = crossing_fault(scene, party, parties[party]);
  }
  if (fault || is_start) return fault;
  if (tally.passed != 0 && excused[kCloth] == 0) {
    return Fault{WorldStatus::kCrossedItself, "pins drove the cloth through itself"};
  }
  if (tally.broken < 0) return std::nullopt;
  return Fault{WorldStatus::kOverstretched,
               fmt::format("an edge at vertex {} is stretched more than the fabric would survive; the most is {:.2g} "
                           "times an edge's length",
                           tally.broken - first_vertex, tally.stretch)};
}

}  // namespace sateen
