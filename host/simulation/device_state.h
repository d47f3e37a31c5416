// One world's share of the state in an executor's memory, with indices that hold in any place.
#pragma once

#include <span>
#include <vector>

#include "host/simulation/device_memory.h"

namespace sateen {

// A list in which each face or vertex owns a run.
template <class Item>
struct Runs {
  std::vector<int> lengths;
  std::vector<Item> items;
};

// An empty array stands for zeros.
struct DeviceState {
  std::vector<Float4> position, residue, velocity, contact_force, pin_force, grips;
  std::vector<Float4> limit_multipliers, tie_states;
  std::vector<Flesh> flesh;
  std::vector<Seat> seats;
  Runs<Contact> contacts;
  Runs<LayerContact> layer_contacts;
};

// A world of a model.
struct Site {
  int index;
  const World& world;
  const WorldPlace& place;
};

DeviceState first_state(const Model& model, int world);

std::vector<DeviceState> read_states(Executor& executor, const View& view, std::span<const Site> sites);
void write_states(Executor& executor, DeviceMemory& memory, std::span<const Site> sites,
                  std::span<const DeviceState* const> states);

}  // namespace sateen
