#include "host/engine/transplant.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "host/engine/transfer.h"
#include "host/model/array_walk.h"

namespace sateen {
namespace {

using Keys = Anatomy::Keys;
// For each new record, the old one that it takes after, or -1.
using Sources = std::vector<int>;

// Records with one key keep their order, and any more take after the last.
Sources matching(const Keys& old, const Keys& fresh, const Sources& slots) {
  std::multimap<Keys::value_type, int> places;
  for (int index = 0; index < std::ssize(old); ++index) places.emplace(old[index], index);
  Sources sources;
  for (const auto& [a, b, c, d] : fresh) {
    const Keys::value_type key{slots[a], slots[b], slots[c], slots[d]};
    const auto found = places.lower_bound(key);
    const auto is_it = [&](auto place) { return place != places.end() && place->first == key; };
    sources.push_back(is_it(found) ? found->second : -1);
    if (is_it(found) && is_it(std::next(found))) places.erase(found);
  }
  return sources;
}

// `values` are the new model's first ones, or none.
template <class T>
void carry(const std::vector<T>& old, const Sources& sources, std::vector<T>& values) {
  const bool has_materials = !values.empty();
  values.resize(sources.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (sources[index] < 0 || sources[index] >= std::ssize(old)) continue;
    [[maybe_unused]] const T fresh = std::exchange(values[index], old[sources[index]]);
    if constexpr (TakesMaterial<T>) {
      if (has_materials) take_material(values[index], fresh);
    }
  }
}

template <class Item>
Runs<Item> gathered(const Runs<Item>& old, const Sources& sources) {
  if (old.lengths.empty()) return {};
  std::vector<int> first(old.lengths.size());
  std::exclusive_scan(old.lengths.begin(), old.lengths.end(), first.begin(), 0);
  Runs<Item> runs;
  for (const int source : sources) {
    const bool is_known = source >= 0 && source < std::ssize(first);
    runs.lengths.push_back(is_known ? old.lengths[source] : 0);
    if (is_known) std::copy_n(old.items.begin() + first[source], old.lengths[source], std::back_inserter(runs.items));
  }
  return runs;
}

Sources slot_sources(const Anatomy& from, const Anatomy& to, std::span<const int> sources) {
  Sources slots(to.slots, -1);
  for (std::size_t vertex = 0; vertex < to.slot_of.size(); ++vertex) {
    const int source = sources.empty() ? static_cast<int>(vertex) : sources[vertex];
    if (source >= 0) slots[to.slot_of[vertex]] = from.slot_of[source];
  }
  std::iota(slots.begin() + to.cloth_slots, slots.end(), from.cloth_slots);
  return slots;
}

// A vertex with no mass left stays where it is.
void stop_massless(DeviceState& state, int cloth_slots) {
  VertexArrays<OnHost>& vertices = state.vertices;
  for (int slot = 0; slot < cloth_slots; ++slot) {
    if (vertices.position[slot].mass > 0) continue;
    vertices.residue[slot] = {};
    vertices.velocity[slot].xyz = {};
    if (!vertices.lead.empty()) vertices.lead[slot] = {};
    if (!state.rigid.grips.empty()) state.rigid.grips[slot] = {};
  }
}

// Only the vertex that kept its place takes the contacts, or the two lips of a tear would each bear their load.
Runs<SelfContactRow> carried_contacts(const Runs<SelfContactRow>& old, Sources slots, int old_slots) {
  Sources heirs(old_slots, -1);
  for (int slot = 0; slot < std::ssize(slots); ++slot) {
    if (slots[slot] < 0 || slots[slot] >= old_slots) continue;
    if (heirs[slots[slot]] >= 0) {
      slots[slot] = -1;
    } else {
      heirs[slots[slot]] = slot;
    }
  }
  Runs<SelfContactRow> runs = gathered(old, slots);
  for (SelfContactRow& contact : runs.items) {
    for (int& other : contact.others) other = other >= 0 && other < old_slots ? std::max(heirs[other], 0) : 0;
  }
  return runs;
}

}  // namespace

const Keys* Anatomy::keys_of(Domain domain, int kind) const {
  if (domain == Domain::kRow) return &rows[kind];
  if (domain == Domain::kSphere) return &spheres;
  return domain == Domain::kTriangle ? &triangles : nullptr;
}

Anatomy anatomy_of(Executor& executor, const View& view, const WorldPlace& place) {
  const auto key_of = [first = place.slots.first](int a, int b, int c, int d) {
    return std::array{a - first, b - first, c - first, d - first};
  };
  Anatomy anatomy{place.slot_of, place.cloth_slots, place.slots.count, {}, {}, {}, {}};
  const auto corners = [&](int k) {
    return downloaded(executor, view.triangles.stencil + k * view.triangles.count, place.triangles);
  };
  const auto [a, b, c] = std::array{corners(0), corners(1), corners(2)};
  for (std::size_t k = 0; k < a.size(); ++k) anatomy.triangles.push_back(key_of(a[k], b[k], c[k], c[k]));
  for (const Face& face : downloaded(executor, view.contact.faces, place.faces)) {
    anatomy.faces.push_back(key_of(face.corners[0], face.corners[1], face.corners[2], face.corners[2]));
  }
  for (int kind = 0; kind < kRowKindCount; ++kind) {
    for (const auto& [at] : downloaded(executor, view.rows[kind].vertices, place.rows[kind])) {
      anatomy.rows[kind].push_back(key_of(at[0], at[1], at[2], at[3]));
    }
  }
  for (const Sphere& sphere : downloaded(executor, view.spheres.records, place.spheres)) {
    anatomy.spheres.push_back(key_of(sphere.vertex, sphere.vertex, sphere.vertex, sphere.vertex));
  }
  return anatomy;
}

Anatomy in_file_order(Anatomy anatomy) {
  const int vertices = size_of(anatomy.slot_of);
  std::vector<int> renamed(anatomy.slots);
  for (int vertex = 0; vertex < vertices; ++vertex) renamed[std::exchange(anatomy.slot_of[vertex], vertex)] = vertex;
  std::iota(renamed.begin() + anatomy.cloth_slots, renamed.end(), vertices);
  anatomy.slots += vertices - std::exchange(anatomy.cloth_slots, vertices);
  const auto rename = [&](Keys& keys) {
    for (auto& key : keys) std::ranges::transform(key, key.begin(), [&](int slot) { return renamed[slot]; });
  };
  for (Keys* keys : {&anatomy.triangles, &anatomy.faces, &anatomy.spheres}) rename(*keys);
  std::ranges::for_each(anatomy.rows, rename);
  return anatomy;
}

DeviceState transplanted(const DeviceState& old, const Anatomy& from, DeviceState fresh, const Anatomy& to,
                         std::span<const int> sources) {
  const Sources slots = slot_sources(from, to, sources);
  const View none;
  for_each_saved(
      [&](const ArrayInfo& array, const auto* /*pointer*/, const auto& before, auto& values) {
        if (before.empty()) return;
        if (const Keys* keys = from.keys_of(array.domain, array.index)) {
          carry(before, matching(*keys, *to.keys_of(array.domain, array.index), slots), values);
        } else if (array.domain == Domain::kVertex) {
          carry(before, slots, values);
        } else {
          values = before;
        }
      },
      none, old, fresh);
  stop_massless(fresh, to.cloth_slots);
  if (!old.contacts.lengths.empty()) fresh.contacts = gathered(old.contacts, matching(from.faces, to.faces, slots));
  fresh.self_contacts = carried_contacts(old.self_contacts, slots, from.slots);
  return fresh;
}

}  // namespace sateen
