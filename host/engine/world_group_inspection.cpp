// How a group has its worlds' crossings counted.
#include <algorithm>
#include <ranges>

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

std::map<int, CrossingCount> WorldGroup::count_crossings(Indices worlds) {
  const View& view = memory_.view();
  std::map<int, CrossingCount> counts;
  if (view.colliders.count == 0 && view.self.cluster_count == 0) return counts;
  for (const int world : worlds) counts[world].colliders.resize(members_[world].progress.scene().colliders.size());
  for (const Scope& scope : scopes_of(worlds)) count_crossings(scope, counts);
  return counts;
}

// Of those in the scope that have an entry.
void WorldGroup::count_crossings(const Scope& scope, std::map<int, CrossingCount>& counts) {
  const InspectionArrays<OnDevice>& arrays = memory_.view().inspection;
  const int first = scope.worlds.first;
  const int end = first + scope.worlds.count;
  const int first_record = members_[first].world.colliders.first;
  const Range last_records = members_[end - 1].world.colliders;
  const auto wanted = std::ranges::subrange(counts.lower_bound(first), counts.lower_bound(end));
  std::vector<WorldInspection> own(scope.worlds.count);
  std::vector<ColliderInspection> colliders(last_records.first + last_records.count - first_record);
  for (const auto& [world, count] : wanted) {
    const WorldProgress& progress = members_[world].progress;
    own[world - first].wanted = 1;
    // Only a step shows the kernels which vertices are pinned.
    own[world - first].wears_pins = static_cast<int>(!progress.is_placed() && has_pins_on_an_avatar(progress.scene()));
    int record = members_[world].world.colliders.first - first_record;
    for (const int index : table_colliders(progress.scene())) colliders[record++].pose = collider(world, index).pose;
  }
  upload_at(executor_, arrays.worlds, first, own);
  upload_at(executor_, arrays.colliders, first_record, colliders);
  schedule().count_crossings(scope);
  executor_.download_all(
      std::array{Copy{own.data(), arrays.worlds + first, std::span(own).size_bytes()},
                 Copy{colliders.data(), arrays.colliders + first_record, std::span(colliders).size_bytes()}});
  for (auto& [world, count] : wanted) {
    count.world = own[world - first];
    int record = members_[world].world.colliders.first - first_record;
    for (const int index : table_colliders(members_[world].progress.scene()))
      count.colliders[index] = colliders[record++].crossed;
  }
}

void WorldGroup::inspect_placed() {
  std::vector<int> placed;
  for (int world = 0; world < std::ssize(members_); ++world) {
    if (members_[world].progress.is_placed()) placed.push_back(world);
  }
  std::map<int, CrossingCount> counts = count_crossings(placed);
  for (const int world : placed) members_[world].progress.pass_verdict(counts[world]);
}

void WorldGroup::judge_frames(Indices worlds) {
  std::vector<int> doubted;
  std::ranges::copy_if(worlds, std::back_inserter(doubted),
                       [&](int world) { return members_[world].progress.is_in_doubt(); });
  std::map<int, CrossingCount> counts = count_crossings(doubted);
  for (const int world : worlds) members_[world].progress.pass_verdict(counts[world]);
}

}  // namespace sateen
