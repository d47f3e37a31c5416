// One world's share of the state in an executor's memory: stored on the device, or taken apart on the host.
#pragma once

#include <span>
#include <vector>

#include "host/engine/device_memory.h"

namespace sateen {

// A list in which each face or vertex owns a run.
template <class Item>
struct Runs {
  std::vector<int> lengths;
  std::vector<Item> items;
};

// It has the arrays that are declared as state or input. An empty one stands for zeros. Its indices hold in any place.
struct DeviceState : Arrays<OnHost> {
  Runs<Contact> contacts;
  Runs<SelfContactRow> self_contacts;
};

// The same in one block of a vault. It never changes.
struct StoredState {
  struct List {
    std::span<std::byte> first, items;
  };

  std::shared_ptr<Vault> vault;
  std::shared_ptr<std::byte> memory;
  std::vector<std::span<std::byte>> arrays;
  List contacts, self_contacts;
  int first_slot = 0;        // that the self-contacts count from
  int colliders = 0;         // that the contacts may name
  std::vector<int> holders;  // as WorldGroup::holders()
};

// Of a model of one world.
DeviceState first_state(const Model& model);

// `slot_of` is that of the world that it is laid out for.
StoredState store(const DeviceState& state, std::span<const int> slot_of, const std::shared_ptr<Vault>& vault);
DeviceState fetch(const StoredState& stored);

// Without their holders.
std::vector<StoredState> read_states(const DeviceMemory& memory, std::span<const Site> sites);
// All but the contacts. The state must be on the memory's device.
void list_writes(const DeviceMemory& memory, const Site& site, const StoredState& state, std::vector<Copy>& copies);
// Contacts that do not fit the site are left out: they are only a warm start.
Handover handover_of(const Site& site, const StoredState& state);

}  // namespace sateen
