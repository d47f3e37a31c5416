#include "host/engine/device_state.h"

#include <algorithm>
#include <numeric>

namespace sateen {
namespace {

constexpr std::size_t kAlignment = 16;
constexpr std::size_t kListParts = 4;  // they follow the arrays

using Parts = std::vector<std::span<const std::byte>>;

std::size_t aligned(std::size_t bytes) { return (bytes + kAlignment - 1) / kAlignment * kAlignment; }

// Gives each part a place, and lists its copy there.
StoredState lay_out(const Parts& parts, const std::shared_ptr<Vault>& vault, std::vector<Copy>& copies) {
  std::size_t bytes = 0;
  for (const auto part : parts) bytes += aligned(part.size());
  StoredState stored;
  stored.vault = vault;
  stored.memory = vault->make<std::byte>(bytes);
  std::byte* next = stored.memory.get();
  for (const auto part : parts) {
    stored.arrays.emplace_back(next, part.size());
    if (!part.empty()) copies.push_back({next, part.data(), part.size()});
    next += aligned(part.size());
  }
  const auto lists = stored.arrays.end() - kListParts;
  stored.contacts = {lists[0], lists[1]};
  stored.self_contacts = {lists[2], lists[3]};
  stored.arrays.erase(lists, stored.arrays.end());
  return stored;
}

template <class T>
std::span<const std::byte> bytes_of(const std::vector<T>& values) {
  return std::as_bytes(std::span(values));
}

std::vector<int> firsts_of(const std::vector<int>& lengths) {
  std::vector<int> first(lengths.empty() ? 0 : lengths.size() + 1);
  if (!lengths.empty()) std::inclusive_scan(lengths.begin(), lengths.end(), first.begin() + 1);
  return first;
}

std::vector<int> lengths_of(const std::vector<int>& first) {
  std::vector<int> lengths;
  for (std::size_t i = 1; i < first.size(); ++i) lengths.push_back(first[i] - first[i - 1]);
  return lengths;
}

// Where each site's contacts and self-contacts start and end, in one copy to the host.
std::vector<int> list_bounds(const DeviceMemory& memory, std::span<const Site> sites) {
  Executor& executor = *memory.device().executor;
  const View& view = memory.view();
  const Held<int> bounds = allocated<int>(executor, 4 * sites.size());
  std::vector<Copy> copies;
  const auto list = [&](const int* first, Range owners) {
    for (const int owner : {owners.first, owners.first + owners.count})
      copies.push_back({bounds.get() + copies.size(), first == nullptr ? nullptr : first + owner, sizeof(int)});
  };
  for (const Site& site : sites) {
    list(view.contact.first_contact, site.place.faces);
    list(view.self.first_contact, site.place.slots);
  }
  executor.copy_all(copies);
  return downloaded(executor, bounds.get(), {0, size_of(copies)});
}

template <class Item>
void add_list(Parts& parts, const int* first, Range owners, const Item* items, const int* bounds) {
  if (first == nullptr) {
    parts.resize(parts.size() + 2);
    return;
  }
  parts.push_back(std::as_bytes(std::span(first + owners.first, owners.count + 1)));
  parts.push_back(std::as_bytes(std::span(items + bounds[0], items + bounds[1])));
}

template <class Item>
SavedRuns<Item> fitted(const StoredState::List& list, Range owners) {
  if (list.items.empty() || list.first.size() != (owners.count + 1) * sizeof(int)) return {};
  return {reinterpret_cast<const int*>(list.first.data()), reinterpret_cast<const Item*>(list.items.data()),
          owners.first};
}

}  // namespace

DeviceState first_state(const Model& model) {
  const View none;
  DeviceState state;
  for_each_saved([](const ArrayInfo& /*array*/, const auto* /*pointer*/, const auto& all, auto& own) { own = all; },
                 none, model, state);
  return state;
}

StoredState store(const DeviceState& state, std::span<const int> slot_of, const std::shared_ptr<Vault>& vault) {
  const View none;
  Parts parts;
  for_each_saved(
      [&](const ArrayInfo& /*array*/, const auto* /*pointer*/, const auto& own) { parts.push_back(bytes_of(own)); },
      none, state);
  const std::vector<int> first = firsts_of(state.contacts.lengths);
  const std::vector<int> first_self = firsts_of(state.self_contacts.lengths);
  parts.insert(parts.end(), {bytes_of(first), bytes_of(state.contacts.items), bytes_of(first_self),
                             bytes_of(state.self_contacts.items)});
  std::vector<Copy> copies;
  StoredState stored = lay_out(parts, vault, copies);
  for (const Contact& contact : state.contacts.items)
    stored.colliders = std::max(stored.colliders, contact.key.collider + 1);
  for (const int slot : state.rigid.grips.empty() ? std::span<const int>{} : slot_of)
    stored.holders.push_back(static_cast<int>(state.rigid.grips.at(slot).holder) - 1);
  const Vault::Access executor = vault->open();
  for (const auto& [to, from, bytes] : copies) executor->upload(to, from, bytes);
  executor->finish();
  return stored;
}

DeviceState fetch(const StoredState& stored) {
  std::vector<Copy> copies;
  const auto take = [&]<class T>(std::vector<T>& values, std::span<const std::byte> part) {
    values.resize(part.size() / sizeof(T));
    copies.push_back({values.data(), part.data(), part.size()});
  };
  const View none;
  DeviceState state;
  for_each_saved(
      [&](const ArrayInfo& /*array*/, const auto* /*pointer*/, auto& own) { take(own, stored.arrays[copies.size()]); },
      none, state);
  std::vector<int> first;
  std::vector<int> first_self;
  take(first, stored.contacts.first);
  take(state.contacts.items, stored.contacts.items);
  take(first_self, stored.self_contacts.first);
  take(state.self_contacts.items, stored.self_contacts.items);
  stored.vault->open()->download_all(copies);
  state.contacts.lengths = lengths_of(first);
  state.self_contacts.lengths = lengths_of(first_self);
  for (SelfContactRow& contact : state.self_contacts.items) {
    for (int& other : contact.others) other -= stored.first_slot;
  }
  return state;
}

std::vector<StoredState> read_states(const DeviceMemory& memory, std::span<const Site> sites) {
  const View& view = memory.view();
  const Device& device = memory.device();
  const std::vector<int> bounds = list_bounds(memory, sites);
  std::vector<StoredState> states;
  std::vector<Copy> copies;
  for (const Site& site : sites) {
    const std::vector<std::span<std::byte>> arrays = memory.saved_parts(site);
    const int* own = &bounds[4 * states.size()];
    Parts parts(arrays.begin(), arrays.end());
    add_list(parts, view.contact.first_contact, site.place.faces, view.contact.contacts, own);
    add_list(parts, view.self.first_contact, site.place.slots, view.self.contacts, own + 2);
    StoredState& state = states.emplace_back(lay_out(parts, device.vault, copies));
    state.first_slot = site.place.slots.first;
    state.colliders = site.world.colliders.count;
  }
  device.vault->open()->finish();
  device.executor->copy_all(copies);
  device.executor->finish();
  return states;
}

void list_writes(const DeviceMemory& memory, const Site& site, const StoredState& state, std::vector<Copy>& copies) {
  auto saved = state.arrays.begin();
  for (const std::span<std::byte> part : memory.saved_parts(site)) {
    const std::size_t known = saved->size() <= part.size() ? saved->size() : 0;
    copies.push_back({part.data(), (saved++)->data(), known});
    copies.push_back({part.data() + known, nullptr, part.size() - known});
  }
}

Handover handover_of(const Site& site, const StoredState& state) {
  const bool has_colliders = state.colliders <= site.world.colliders.count;
  return {has_colliders ? fitted<Contact>(state.contacts, site.place.faces) : SavedRuns<Contact>{},
          fitted<SelfContactRow>(state.self_contacts, site.place.slots), site.place.slots.first - state.first_slot, 1};
}

}  // namespace sateen
