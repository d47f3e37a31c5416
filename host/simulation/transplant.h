// Carries a world's state over to another model of it, after its vertices have changed.
#pragma once

#include "host/simulation/device_state.h"

namespace sateen {

// What each record of a state belongs to, in slots that count from the world's first.
struct Anatomy {
  using Key = std::array<int, 4>;

  std::vector<int> slot_of;  // per vertex in file order
  int cloth_slots = 0;
  int slots = 0;
  std::vector<Key> triangles, faces, ties, spheres;
};

Anatomy anatomy_of(Executor& executor, const View& view, const WorldPlace& place);

// `fresh` is the new model's first state. `sources` has the earlier vertex for each new one, or -1.
DeviceState transplanted(const DeviceState& old, const Anatomy& from, DeviceState fresh, const Anatomy& to,
                         std::span<const int> sources);

}  // namespace sateen
