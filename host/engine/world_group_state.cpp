// How a group's worlds are saved, put back, and changed between frames.
#include <algorithm>

#include "host/engine/materials.h"
#include "host/engine/transfer.h"
#include "host/engine/world_group.h"

namespace sateen {
namespace {

template <Record T>
void set_xyz(std::vector<T>& records, const WorldPlace& place, const float* values) {
  for (const int slot : place.slot_of) {
    records[slot] = named<T, float>({{values[0], values[1], values[2]}, unnamed<float>(records[slot]).w});
    values += 3;
  }
}

std::vector<int> holders_in(const DeviceState& state, const WorldPlace& place) {
  std::vector<int> holders;
  if (state.rigid.grips.empty()) return holders;
  for (const int slot : place.slot_of) holders.push_back(static_cast<int>(state.rigid.grips[slot].holder) - 1);
  return holders;
}

}  // namespace

std::vector<Site> WorldGroup::sites(Indices worlds) const {
  std::vector<Site> all;
  for (const int world : worlds) all.push_back({world, members_[world].world, members_[world].place});
  return all;
}

void WorldGroup::write(Indices worlds, std::span<const DeviceState* const> states) {
  write_states(*executor_, memory_, sites(worlds), states);
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    set_holders(worlds[k], holders_in(*states[k], members_[worlds[k]].place));
  }
}

void WorldGroup::tally() {
  const Plan none;
  Step(*executor_, memory_, outline_, none).tally();
  download_tallies();
  show();
}

void WorldGroup::show() {
  executor_->launch(Kernel::write_positions, memory_.view(), {}, {memory_.view().vertices.count});
  publish();
  // A program that sets positions from what it reads must read the true ones.
  for (const Member& member : members_) {
    if (!observed_) member.progress.show_as_placed(outlets_.positions.data());
  }
}

void WorldGroup::refresh(Indices worlds) {
  memory_.forget_caches();
  tally();
  for (const int world : worlds) members_[world].progress.disturb(tallies_[world]);
}

void WorldGroup::blend(Indices worlds) {
  const auto is_blending = [&](int world) { return members_[world].progress.is_blending(); };
  while (std::ranges::any_of(worlds, is_blending)) {
    for (Member& member : members_) member.progress.set_waiting(!member.progress.is_blending());
    step();
  }
  for (Member& member : members_) member.progress.set_waiting(false);
  for (const int world : worlds) members_[world].progress.end_blend();
}

void WorldGroup::reset(Indices worlds) {
  std::vector<const DeviceState*> states;
  for (const int world : worlds) states.push_back(&members_[world].first);
  write(worlds, states);
  tally();
  for (const int world : worlds) {
    members_[world].progress.reset(tallies_[world]);
    if (!observed_) members_[world].progress.show_as_placed(outlets_.positions.data());
  }
  inspect_placed();
  blend(worlds);
}

std::vector<WorldState> WorldGroup::save(Indices worlds) const {
  std::vector<DeviceState> arrays = read_states(*executor_, memory_.view(), sites(worlds));
  std::vector<WorldState> states;
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    const Member& member = members_[worlds[k]];
    states.push_back({nullptr, 0, std::move(arrays[k]), member.progress.history()});
  }
  return states;
}

void WorldGroup::restore(Indices worlds, std::span<const WorldState* const> states) {
  std::vector<const DeviceState*> arrays;
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    members_[worlds[k]].progress.restore(states[k]->history);
    arrays.push_back(&states[k]->device);
  }
  write(worlds, arrays);
  tally();
}

void WorldGroup::rewrite(Indices worlds, const std::function<void(std::size_t, DeviceState&)>& edit) {
  std::vector<DeviceState> states = read_states(*executor_, memory_.view(), sites(worlds));
  std::vector<const DeviceState*> edited;
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    edit(k, states[k]);
    edited.push_back(&states[k]);
  }
  write(worlds, edited);
  refresh(worlds);
}

void WorldGroup::set_positions(Indices worlds, std::span<const float* const> values) {
  rewrite(worlds, [&](std::size_t k, DeviceState& state) {
    const WorldPlace& place = members_[worlds[k]].place;
    set_xyz(state.vertices.position, place, values[k]);
    for (const int slot : place.slot_of) state.vertices.residue[slot] = {};
    state.vertices.lead.clear();
    state.contacts = {};
    state.self_contacts = {};
    state.triangles.limit_multiplier.clear();
    state.distances.states.clear();
  });
  for (const int world : worlds) {
    hold_anew(world, std::nullopt);
    members_[world].progress.note_placing();
  }
  inspect_placed();
}

void WorldGroup::set_velocities(Indices worlds, std::span<const float* const> values) {
  rewrite(worlds, [&](std::size_t k, DeviceState& state) {
    const WorldPlace& place = members_[worlds[k]].place;
    set_xyz(state.vertices.velocity, place, values[k]);
    state.vertices.lead.clear();
    // A vertex that nothing uses has no mass, and stays.
    for (const int slot : place.slot_of) {
      if (state.vertices.position[slot].mass == 0) state.vertices.velocity[slot].xyz = {};
    }
  });
}

void WorldGroup::set_forces(Indices worlds, std::span<const float* const> values) {
  memory_.demand(memory_.view().pushes.forces);
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    const WorldPlace& place = members_[worlds[k]].place;
    std::vector<Float4> forces(place.slots.count);
    set_xyz(forces, place, values[k]);
    upload_at(*executor_, memory_.view().pushes.forces, place.slots.first, forces);
  }
}

std::map<int, Vec3d> WorldGroup::spins(int world) const {
  const View& view = memory_.view();
  const WorldPlace& place = members_[world].place;
  const std::vector<Sphere> records = downloaded(*executor_, view.spheres.records, place.spheres);
  const std::vector<SphereState> states = downloaded(*executor_, view.spheres.states, place.spheres);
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
  Model fresh = build_model({&scene, 1}, memory_.view().tuning.pair_skin);
  if (fresh.places[0].row_vertices != member.place.row_vertices) return false;
  write_materials(*executor_, memory_, member.world, {world, member.world, member.place}, fresh);
  member.first = first_state(fresh, 0);
  member.progress.set_materials(scene, std::move(fresh.facts[0]));
  return true;
}

}  // namespace sateen
