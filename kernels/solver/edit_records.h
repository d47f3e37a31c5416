// The records of what a program does to some worlds between frames.
#pragma once

#include "kernels/terms/list.h"

namespace sateen {

enum class Quantity : std::uint8_t { kPositions, kVelocities, kForces };

// The most that a value from a program may be, in size.
inline constexpr float kLargestValue = 1e9F;

// A vertex is to follow a collider from where both are now.
struct GripOrder {
  Pose pose;
  int vertex = 0;
  int holder = -1;  // counted within its world, or -1 to let go
};

struct Probe {
  Vec3d centre{};
  double radius = 0;  // m
  int world = 0;
};

struct Sighting {
  int probe = 0;
  int vertex = 0;  // in file order
};

// One world's part of a list, from a saved state. Its owners' runs start from first[0].
template <class Item>
struct SavedRuns {
  const int* first = nullptr;  // null for no items
  const Item* items = nullptr;
  int first_owner = 0;  // in the view
};

// The contacts that are to take the place of a world's own.
struct Handover {
  SavedRuns<Contact> contacts{};
  SavedRuns<SelfContactRow> self_contacts{};
  int shift = 0;  // of the world's vertices since then
  int is_due = 0;
};

template <class Store>
struct EditArrays {
  SATEEN_SCRATCH(int, chosen, view.world_count);
  SATEEN_SCRATCH(Handover, handovers, view.world_count);
  SATEEN_SCRATCH(int, found, 1);

  // The host sets these for one launch.
  Quantity quantity = Quantity::kPositions;
  const GripOrder* grips = nullptr;
  const Probe* probes = nullptr;
  Sighting* sightings = nullptr;
};

}  // namespace sateen
