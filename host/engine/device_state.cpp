#include "host/engine/device_state.h"

#include <algorithm>
#include <numeric>

#include "host/engine/array_walk.h"
#include "host/engine/transfer.h"

namespace sateen {
namespace {

// Moves a record's indices into a site, or with a sign of -1 out of it. Returns whether it has a place there.
bool relocate(Contact& contact, const Site& site, int sign) {
  if (contact.key.collider >= site.place.first_faces.size()) return false;
  contact.world += sign * site.index;
  contact.key.face += sign * site.place.first_faces[contact.key.collider];
  return true;
}

bool relocate(SelfContactRow& contact, const Site& site, int sign) {
  contact.world += sign * site.index;
  for (int& vertex : contact.others) vertex += sign * site.place.slots.first;
  return true;
}

// A list of all worlds.
template <class Item>
struct Listing {
  List list;
  RowKind rows;
  int owners;
  int* first;
  Item* items;
  Range WorldPlace::* range;
  Runs<Item> DeviceState::* runs;
};

Listing<Contact> contacts_of(const View& view) {
  return {kContactList,          kContactRows,       view.contact.face_count, view.contact.first_contact,
          view.contact.contacts, &WorldPlace::faces, &DeviceState::contacts};
}

Listing<SelfContactRow> self_contacts_of(const View& view) {
  return {kSelfContactList,   kSelfContactRows,   view.vertices.count,        view.self.first_contact,
          view.self.contacts, &WorldPlace::slots, &DeviceState::self_contacts};
}

template <class Item>
void read_runs(Executor& executor, const Listing<Item>& listing, const Site& site, DeviceState& state) {
  if (listing.first == nullptr) return;
  const Range owners = site.place.*listing.range;
  const std::vector<int> first = downloaded(executor, listing.first, {owners.first, owners.count + 1});
  Runs<Item>& runs = state.*listing.runs;
  for (int i = 0; i < owners.count; ++i) runs.lengths.push_back(first[i + 1] - first[i]);
  runs.items = downloaded(executor, listing.items, {first.front(), first.back() - first.front()});
  for (Item& item : runs.items) relocate(item, site, -1);
}

// Runs that do not fit the site are left out: they are only a warm start.
template <class Item>
Runs<Item> fitted(Runs<Item> runs, const Site& site, int owners) {
  bool fits = size_of(runs.lengths) == owners;
  for (Item& item : runs.items) fits = fits && relocate(item, site, 1);
  return fits ? std::move(runs) : Runs<Item>{std::vector<int>(owners), {}};
}

// The runs of other worlds move up or down to make room. `order` lists the sites as they lie in memory.
template <class Item>
void write_runs(Executor& executor, DeviceMemory& memory, Listing<Item> (*listing_of)(const View&),
                std::span<const Site> sites, std::span<const DeviceState* const> states, std::span<const int> order) {
  const Listing<Item> listing = listing_of(memory.view());
  if (listing.first == nullptr) return;
  const std::vector<int> old_first = downloaded(executor, listing.first, {0, listing.owners + 1});
  const std::vector<Item> old_items = downloaded(executor, listing.items, {0, old_first.back()});
  std::vector<int> first{0};
  std::vector<Item> items;
  const auto keep_until = [&](int end) {
    const int begin = size_of(first) - 1;
    items.insert(items.end(), old_items.begin() + old_first[begin], old_items.begin() + old_first[end]);
    for (int i = begin; i < end; ++i) first.push_back(first.back() + old_first[i + 1] - old_first[i]);
  };
  for (const int k : order) {
    const Range owners = sites[k].place.*listing.range;
    keep_until(owners.first);
    const Runs<Item> runs = fitted(states[k]->*listing.runs, sites[k], owners.count);
    items.insert(items.end(), runs.items.begin(), runs.items.end());
    for (const int length : runs.lengths) first.push_back(first.back() + length);
  }
  keep_until(listing.owners);
  memory.reserve_contacts(listing.list, first.back());
  upload_at(executor, listing.first, 0, first);
  upload_at(executor, listing_of(memory.view()).items, 0, items);
  upload_at(executor, memory.view().rows[listing.rows].count, 0, {first.back()});
}

}  // namespace

DeviceState first_state(const Model& model, int world) {
  const Site site{world, model.worlds[world], model.places[world]};
  const View none;
  DeviceState state;
  for_each_saved(
      [&](const ArrayInfo& array, const auto* /*pointer*/, const auto& all, auto& own) {
        if (all.empty()) return;
        const Range range = range_of(array, site);
        own.assign(all.begin() + range.first, all.begin() + range.first + range.count);
      },
      none, model, state);
  return state;
}

std::vector<DeviceState> read_states(Executor& executor, const View& view, std::span<const Site> sites) {
  std::vector<DeviceState> states;
  for (const Site& site : sites) {
    DeviceState& state = states.emplace_back();
    for_each_saved([&](const ArrayInfo& array, const auto* pointer,
                       auto& values) { values = downloaded(executor, pointer, range_of(array, site)); },
                   view, state);
    read_runs(executor, contacts_of(view), site, state);
    read_runs(executor, self_contacts_of(view), site, state);
  }
  return states;
}

void write_states(Executor& executor, DeviceMemory& memory, std::span<const Site> sites,
                  std::span<const DeviceState* const> states) {
  for (std::size_t k = 0; k < sites.size(); ++k) {
    for_each_saved(
        [&]<class T>(const ArrayInfo& array, T* const& pointer, const auto& values) {
          if (array.role == Role::kInput && !values.empty()) memory.demand(pointer);
          if (pointer == nullptr) return;
          const Range range = range_of(array, sites[k]);
          if (size_of(values) != range.count) executor.zero(pointer + range.first, range.count * sizeof(T));
          if (size_of(values) <= range.count) upload_at(executor, pointer, range.first, values);
        },
        memory.view(), *states[k]);
  }
  std::vector<int> order(sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int k) { return sites[k].index; });
  write_runs(executor, memory, contacts_of, sites, states, order);
  write_runs(executor, memory, self_contacts_of, sites, states, order);
  memory.forget_caches();
}

}  // namespace sateen
