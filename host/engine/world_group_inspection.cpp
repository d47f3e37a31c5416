// How a group has its worlds' crossings counted.
#include <algorithm>

#include "host/engine/transfer.h"
#include "host/engine/world_group.h"

namespace sateen {
namespace {

bool has_pins_on_an_avatar(const SceneDescription& scene) {
  return std::ranges::any_of(scene.cloths, [](const Cloth& cloth) {
    return std::ranges::any_of(cloth.pins, [](const Pin& pin) { return pin.mount.has_value(); });
  });
}

}  // namespace

// One for each world of the group, and empty for those that are not listed.
std::vector<CrossingCount> WorldGroup::count_crossings(Indices worlds) {
  const View& view = memory_.view();
  std::vector<CrossingCount> counts(members_.size());
  if (worlds.empty() || (view.colliders.count == 0 && view.self.cluster_count == 0)) return counts;
  std::vector<WorldInspection> own(members_.size());
  std::vector<ColliderInspection> colliders(view.colliders.count);
  for (const int world : worlds) {
    const WorldProgress& progress = members_[world].progress;
    own[world].wanted = 1;
    // Only a step shows the kernels which vertices are pinned.
    own[world].wears_pins = static_cast<int>(!progress.is_placed() && has_pins_on_an_avatar(progress.scene()));
    int record = members_[world].world.colliders.first;
    for (const int index : table_colliders(progress.scene())) colliders[record++].pose = collider(world, index).pose;
  }
  upload_at(*executor_, view.inspection.worlds, 0, own);
  upload_at(*executor_, view.inspection.colliders, 0, colliders);
  const Plan none;
  Step(*executor_, memory_, outline_, none).count_crossings();
  own = downloaded(*executor_, view.inspection.worlds, {0, view.world_count});
  colliders = downloaded(*executor_, view.inspection.colliders, {0, view.colliders.count});
  for (const int world : worlds) {
    const SceneDescription& scene = members_[world].progress.scene();
    counts[world] = {own[world], std::vector<Crossed>(scene.colliders.size())};
    int record = members_[world].world.colliders.first;
    for (const int index : table_colliders(scene)) counts[world].colliders[index] = colliders[record++].crossed;
  }
  return counts;
}

void WorldGroup::inspect_placed() {
  std::vector<int> placed;
  for (int world = 0; world < std::ssize(members_); ++world) {
    if (members_[world].progress.is_placed()) placed.push_back(world);
  }
  const std::vector<CrossingCount> counts = count_crossings(placed);
  for (const int world : placed) members_[world].progress.pass_verdict(counts[world]);
}

void WorldGroup::judge_frames(Indices worlds) {
  std::vector<int> doubted;
  std::ranges::copy_if(worlds, std::back_inserter(doubted),
                       [&](int world) { return members_[world].progress.is_in_doubt(); });
  const std::vector<CrossingCount> counts = count_crossings(doubted);
  for (const int world : worlds) members_[world].progress.pass_verdict(counts[world]);
}

}  // namespace sateen
