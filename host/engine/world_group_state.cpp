// How a group's worlds are saved, put back, and changed between frames.
#include <algorithm>

#include "host/engine/materials.h"
#include "host/engine/transfer.h"
#include "host/engine/world_group.h"

namespace sateen {
namespace {

template <class T>
Copy zeroing(T* array, Range range) {
  return array == nullptr ? Copy{} : Copy{array + range.first, nullptr, range.count * sizeof(T)};
}

}  // namespace

std::vector<Site> WorldGroup::sites(Indices worlds) const {
  std::vector<Site> all;
  for (const int world : worlds) all.push_back({world, members_[world].world, members_[world].place});
  return all;
}

std::vector<Scope> WorldGroup::choose(Indices worlds) {
  const std::vector<Scope> scopes = scopes_of(worlds);
  for (const Scope& scope : scopes) {
    std::vector<int> chosen(scope.worlds.count);
    for (const int world : worlds) {
      const int place = world - scope.worlds.first;
      if (place >= 0 && place < scope.worlds.count) chosen[place] = 1;
    }
    upload_at(executor_, memory_.view().edits.chosen, scope.worlds.first, chosen);
  }
  return scopes;
}

void WorldGroup::forget_caches(Indices worlds, std::vector<Copy> copies) {
  for (const Site& site : sites(worlds)) memory_.list_caches(site, copies);
  executor_.copy_all(copies);
  for (const Scope& scope : choose(worlds))
    executor_.launch(Kernel::forget_cluster_pairs, memory_.view(), {}, Extent::of(scope.clusters));
}

void WorldGroup::write(Indices worlds, std::span<const StoredState* const> states) {
  std::vector<Copy> copies;
  for (const StoredState* state : states) memory_.demand(state->arrays);
  auto state = states.begin();
  for (const Site& site : sites(worlds)) {
    const StoredState& own = **state++;
    list_writes(memory_, site, own, copies);
    handovers_[site.index] = {handover_of(site, own), own.memory};
    set_holders(site.index, own.holders);
  }
  forget_caches(worlds, std::move(copies));
}

void WorldGroup::hand_over() {
  if (handovers_.empty()) return;
  std::vector<Handover> all(members_.size());
  bool adds = false;
  for (const auto& [world, handover] : handovers_) {
    all[world] = handover.first;
    adds |= all[world].contacts.first != nullptr || all[world].self_contacts.first != nullptr;
  }
  upload_at(executor_, memory_.view().edits.handovers, 0, all);
  schedule().hand_over([&](List list, const int* length) {
    if (adds) memory_.reserve(list, downloaded(executor_, length, {0, 1}).front());
  });
  // The saved states may go once they are read.
  if (adds) executor_.finish();
  handovers_.clear();
}

void WorldGroup::tally(Indices worlds) {
  const std::vector<Scope> scopes = scopes_of(worlds);
  for (const Scope& scope : scopes) schedule().tally(scope);
  publish(scopes);
  for (const Scope& scope : scopes) show_as_placed(scope.worlds);
}

void WorldGroup::show() {
  const Scope all = scope_of({0, size_of(members_)});
  executor_.launch(Kernel::write_positions, memory_.view(), {}, Extent::of(all.vertices));
  publish({&all, 1});
  show_as_placed(all.worlds);
}

void WorldGroup::refresh(Indices worlds) {
  forget_caches(worlds);
  tally(worlds);
  for (const int world : worlds) members_[world].progress.disturb(tallies_[world]);
}

void WorldGroup::blend(Indices worlds) {
  std::vector<int> blending(worlds.begin(), worlds.end());
  const auto is_there = [&](int world) { return !members_[world].progress.is_blending(); };
  for (std::erase_if(blending, is_there); !blending.empty(); std::erase_if(blending, is_there)) step(blending);
  for (const int world : worlds) members_[world].progress.end_blend();
}

void WorldGroup::reset(Indices worlds) {
  std::vector<const StoredState*> states;
  for (const int world : worlds) states.push_back(&members_[world].first);
  write(worlds, states);
  tally(worlds);
  for (const int world : worlds) {
    members_[world].progress.reset(tallies_[world]);
    show_as_placed({world, 1});
  }
  inspect_placed();
  blend(worlds);
}

std::vector<WorldState> WorldGroup::save(Indices worlds) {
  if (std::ranges::any_of(worlds, [&](int world) { return handovers_.contains(world); })) hand_over();
  std::vector<StoredState> stored = read_states(memory_, sites(worlds));
  std::vector<WorldState> states(worlds.size());
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    const Member& member = members_[worlds[k]];
    stored[k].holders = member.holders;
    states[k].stored = std::move(stored[k]);
    states[k].history = member.progress.history();
  }
  return states;
}

void WorldGroup::restore(Indices worlds, std::span<const WorldState* const> states) {
  const std::shared_ptr<Vault>& vault = memory_.device().vault;
  std::map<const WorldState*, StoredState> brought;
  std::vector<const StoredState*> stored;
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    const WorldState& state = *states[k];
    const bool is_here = state.stored && state.stored->vault->shares_device_with(*vault);
    if (!is_here && !brought.contains(&state))
      brought[&state] = store(state.on_host(), members_[worlds[k]].place.slot_of, vault);
    stored.push_back(is_here ? &*state.stored : &brought[&state]);
  }
  for (std::size_t k = 0; k < worlds.size(); ++k) members_[worlds[k]].progress.restore(states[k]->history);
  write(worlds, stored);
  tally(worlds);
}

bool WorldGroup::offer(Indices worlds, std::span<const float* const> values, bool on_device) {
  const View& view = memory_.view();
  std::vector<Copy> copies;
  const float* end = nullptr;
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    const WorldFacts& facts = members_[worlds[k]].progress.facts();
    const bool follows = k > 0 && worlds[k] == worlds[k - 1] + 1 && values[k] == end;
    end = values[k] + std::size_t{3} * facts.vertex_count;
    if (!follows) copies.push_back({view.vertices.output + std::size_t{3} * facts.first_file_vertex, values[k], 0});
    copies.back().bytes += 3 * sizeof(float) * facts.vertex_count;
  }
  for (const auto& [to, from, bytes] : copies)
    on_device ? executor_.copy(to, from, bytes) : executor_.upload(to, from, bytes);
  if (!on_device) return true;
  executor_.zero(view.edits.found, sizeof(int));
  for (const Scope& scope : choose(worlds))
    executor_.launch(Kernel::check_values, view, {}, Extent::of(scope.vertices));
  return downloaded(executor_, view.edits.found, {0, 1}).front() == 0;
}

void WorldGroup::take(Indices worlds, Quantity quantity) {
  if (quantity == Quantity::kForces) memory_.demand(memory_.view().pushes.forces);
  View view = memory_.view();
  view.edits.quantity = quantity;
  for (const Scope& scope : choose(worlds)) executor_.launch(Kernel::take_values, view, {}, Extent::of(scope.vertices));
  for (const int world : worlds) members_[world].progress.wake();
  if (quantity == Quantity::kForces) return;
  std::vector<Copy> zeroes;
  for (const int world : worlds) zeroes.push_back(zeroing(view.vertices.lead, members_[world].place.slots));
  executor_.copy_all(zeroes);
  quantity == Quantity::kPositions ? start_afresh(worlds) : refresh(worlds);
}

// After a jump of their cloth.
void WorldGroup::start_afresh(Indices worlds) {
  const View& view = memory_.view();
  std::vector<Copy> zeroes;
  std::vector<Holding> holdings;
  for (const int world : worlds) {
    const WorldPlace& place = members_[world].place;
    zeroes.push_back(zeroing(view.triangles.limit_multiplier, place.triangles));
    zeroes.push_back(zeroing(view.distances.states, place.rows[kDistanceRows]));
    handovers_[world] = {{.is_due = 1}, nullptr};
    holdings.push_back(held_anew(world, std::nullopt));
  }
  executor_.copy_all(zeroes);
  refresh(worlds);
  hold(std::move(holdings));
  for (const int world : worlds) members_[world].progress.note_placing();
  inspect_placed();
}

std::map<int, Vec3d> WorldGroup::spins(int world) const {
  const View& view = memory_.view();
  const WorldPlace& place = members_[world].place;
  const std::vector<Sphere> records = downloaded(executor_, view.spheres.records, place.spheres);
  const std::vector<SphereState> states = downloaded(executor_, view.spheres.states, place.spheres);
  std::map<int, Vec3d> spins;
  for (int vertex = 0; !records.empty() && vertex < std::ssize(place.slot_of); ++vertex) {
    const int slot = place.slots.first + place.slot_of[vertex];
    const auto found = std::ranges::lower_bound(records, slot, {}, &Sphere::vertex);
    if (found != records.end() && found->vertex == slot)
      spins[vertex] = vec_cast<double>(xyz(states[found - records.begin()].spin));
  }
  return spins;
}

bool WorldGroup::set_materials(int world, const std::shared_ptr<const SceneDescription>& scene) {
  Member& member = members_[world];
  Model fresh = build_world(*scene, memory_.view().tuning.pair_skin);
  if (fresh.places[0].row_vertices != member.place.row_vertices) return false;
  write_materials(executor_, memory_, member.world, {world, member.world, member.place}, fresh);
  member.first = store(first_state(fresh), {}, memory_.device().vault);
  member.progress.set_materials(scene, std::move(fresh.facts[0]), member.world);
  return true;
}

}  // namespace sateen
