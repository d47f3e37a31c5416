// Carries a world's state over to another model of it, after its vertices have changed.
#pragma once

#include "host/engine/device_state.h"

namespace sateen {

// What each record of a state belongs to, in slots that count from the world's first.
struct Anatomy {
  using Keys = std::vector<std::array<int, 4>>;

  std::vector<int> slot_of;  // per vertex in file order
  int cloth_slots = 0;       // those of avatars follow
  int slots = 0;
  Keys triangles, faces, spheres;
  std::array<Keys, kRowKindCount> rows;

  // Null for a domain whose records do not belong to vertices.
  [[nodiscard]] const Keys* keys_of(Domain domain, int kind) const;
};

Anatomy anatomy_of(Executor& executor, const View& view, const WorldPlace& place);

// The same with its vertices in file order, as a checkpoint has them.
Anatomy in_file_order(Anatomy anatomy);

// `fresh` is the new model's first state. `sources` has the earlier vertex for each new one, or -1; without any, they
// are the same.
DeviceState transplanted(const DeviceState& old, const Anatomy& from, DeviceState fresh, const Anatomy& to,
                         std::span<const int> sources = {});

}  // namespace sateen
