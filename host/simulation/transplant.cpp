#include "host/simulation/transplant.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "host/simulation/transfer.h"

namespace sateen {
namespace {

using Key = Anatomy::Key;
// For each new record, the old one that it takes after, or -1.
using Sources = std::vector<int>;

// A key is three slots and a kind.
Sources matching(const std::vector<Key>& old, const std::vector<Key>& fresh, const Sources& slots) {
  std::map<Key, int> places;
  for (int index = 0; index < std::ssize(old); ++index) places.try_emplace(old[index], index);
  Sources sources;
  for (const Key& key : fresh) {
    const auto found = places.find({slots[key[0]], slots[key[1]], slots[key[2]], key[3]});
    sources.push_back(found == places.end() ? -1 : found->second);
  }
  return sources;
}

template <class T>
std::vector<T> gathered(const std::vector<T>& old, const Sources& sources) {
  std::vector<T> values(old.empty() ? 0 : sources.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (sources[index] >= 0) values[index] = old[sources[index]];
  }
  return values;
}

template <class Item>
Runs<Item> gathered(const Runs<Item>& old, const Sources& sources) {
  if (old.lengths.empty()) return {};
  std::vector<int> first(old.lengths.size());
  std::exclusive_scan(old.lengths.begin(), old.lengths.end(), first.begin(), 0);
  Runs<Item> runs;
  for (const int source : sources) {
    runs.lengths.push_back(source < 0 ? 0 : old.lengths[source]);
    if (source >= 0)
      std::copy_n(old.items.begin() + first[source], old.lengths[source], std::back_inserter(runs.items));
  }
  return runs;
}

Sources slot_sources(const Anatomy& from, const Anatomy& to, std::span<const int> sources) {
  Sources slots(to.slots, -1);
  for (std::size_t vertex = 0; vertex < sources.size(); ++vertex) {
    if (sources[vertex] >= 0) slots[to.slot_of[vertex]] = from.slot_of[sources[vertex]];
  }
  std::iota(slots.begin() + to.cloth_slots, slots.end(), from.cloth_slots);
  return slots;
}

// Masses and drags are the new model's. A vertex with no mass left stays where it is.
void carry_motion(const DeviceState& old, const Sources& slots, int cloth_slots, DeviceState& fresh) {
  for (int slot = 0; slot < std::ssize(slots); ++slot) {
    if (slots[slot] < 0) continue;
    const bool moves = fresh.position[slot].w > 0 || slot >= cloth_slots;
    fresh.position[slot] = pack(xyz(old.position[slots[slot]]), fresh.position[slot].w);
    fresh.residue[slot] = moves && !old.residue.empty() ? old.residue[slots[slot]] : Float4{};
    fresh.velocity[slot] = pack(moves ? xyz(old.velocity[slots[slot]]) : Vec3f{}, fresh.velocity[slot].w);
    if (!moves && !fresh.lead.empty()) fresh.lead[slot] = {};
    if (!moves && !fresh.grips.empty()) fresh.grips[slot] = {};
  }
}

// Only the vertex that kept its place takes the contacts, or the two lips of a tear would each bear their load.
Runs<LayerContact> carried_contacts(const Runs<LayerContact>& old, Sources slots, int old_slots) {
  Sources heirs(old_slots, -1);
  for (int slot = 0; slot < std::ssize(slots); ++slot) {
    if (slots[slot] < 0) continue;
    if (heirs[slots[slot]] >= 0) {
      slots[slot] = -1;
    } else {
      heirs[slots[slot]] = slot;
    }
  }
  Runs<LayerContact> runs = gathered(old, slots);
  for (LayerContact& contact : runs.items) {
    for (int& other : contact.others) other = std::max(heirs[other], 0);
  }
  return runs;
}

}  // namespace

Anatomy anatomy_of(Executor& executor, const View& view, const WorldPlace& place) {
  const int first = place.slots.first;
  const auto key_of = [&](const int* slots, int kind) {
    return Key{slots[0] - first, slots[1] - first, slots[2] - first, kind};
  };
  Anatomy anatomy{
      place.slot_of, place.cloth_slots, place.slots.count, std::vector<Key>(place.triangles.count), {}, {}, {}};
  for (int corner = 0; corner < 3; ++corner) {
    const std::vector<int> slots =
        downloaded(executor, view.triangles.stencil + corner * view.triangles.count, place.triangles);
    for (std::size_t index = 0; index < slots.size(); ++index) anatomy.triangles[index][corner] = slots[index] - first;
  }
  for (const Face& face : downloaded(executor, view.contact.faces, place.faces))
    anatomy.faces.push_back(key_of(face.corners, 0));
  const std::vector<Int4> ends = downloaded(executor, view.rows[kTieRows].vertices, place.ties);
  for (const Tie& tie : downloaded(executor, view.ties, place.ties)) {
    anatomy.ties.push_back(key_of(ends[anatomy.ties.size()].at, static_cast<int>(tie.kind)));
  }
  for (const Sphere& sphere : downloaded(executor, view.spheres.records, place.spheres)) {
    anatomy.spheres.push_back({sphere.vertex - first, sphere.vertex - first, sphere.vertex - first, 0});
  }
  return anatomy;
}

DeviceState transplanted(const DeviceState& old, const Anatomy& from, DeviceState fresh, const Anatomy& to,
                         std::span<const int> sources) {
  const Sources slots = slot_sources(from, to, sources);
  const Sources triangles = matching(from.triangles, to.triangles, slots);
  for (const auto array : {&DeviceState::lead, &DeviceState::contact_force, &DeviceState::pin_force,
                           &DeviceState::grips, &DeviceState::pushes}) {
    fresh.*array = gathered(old.*array, slots);
  }
  for (const auto array : {&DeviceState::limit_multipliers, &DeviceState::set_angles, &DeviceState::set_strain}) {
    fresh.*array = gathered(old.*array, triangles);
  }
  carry_motion(old, slots, to.cloth_slots, fresh);
  fresh.flesh = gathered(old.flesh, slots);
  fresh.tie_states = gathered(old.tie_states, matching(from.ties, to.ties, slots));
  fresh.spheres = gathered(old.spheres, matching(from.spheres, to.spheres, slots));
  fresh.seats = old.seats;
  fresh.contacts = gathered(old.contacts, matching(from.faces, to.faces, slots));
  fresh.layer_contacts = carried_contacts(old.layer_contacts, slots, from.slots);
  return fresh;
}

}  // namespace sateen
