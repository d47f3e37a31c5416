// One world's share of the state in an executor's memory, with indices that hold in any place.
#pragma once

#include <span>
#include <vector>

#include "host/engine/device_memory.h"

namespace sateen {

// A world of a model.
struct Site {
  int index;
  const World& world;
  const WorldPlace& place;
};

// A list in which each face or vertex owns a run.
template <class Item>
struct Runs {
  std::vector<int> lengths;
  std::vector<Item> items;
};

// It has the arrays that are declared as state or input. An empty one stands for zeros.
struct DeviceState : Arrays<OnHost> {
  Runs<Contact> contacts;
  Runs<SelfContactRow> self_contacts;
};

DeviceState first_state(const Model& model, int world);

std::vector<DeviceState> read_states(Executor& executor, const View& view, std::span<const Site> sites);
void write_states(Executor& executor, DeviceMemory& memory, std::span<const Site> sites,
                  std::span<const DeviceState* const> states);

}  // namespace sateen
