// How finely a world's frame is stepped. It depends on that world alone.
#pragma once

#include "host/engine/movers.h"
#include "host/model/model.h"

namespace sateen {

struct Pace {
  int substeps = 0;
  int iterations = 0;
  float firmness = 0;  // as in Clock
  SATEEN_FIELDS(substeps, iterations, firmness)
};

// Whether the kernels' table of colliders has it.
inline bool is_in_table(const Collider& collider) { return collider.solid && !collider.deformation; }

// Those that it has, in its order.
std::vector<int> table_colliders(const SceneDescription& scene);

// m/s^2: the scene's, or the Earth's if that is more.
double pacing_gravity(const SceneDescription& scene);
// s: the substep that resolves a fall through the world's size, at the default quality.
double falling_step(const SceneDescription& scene, const WorldFacts& facts);
// In a frame, unless the scene sets them.
int most_substeps(const SceneDescription& scene);

// The least that a world takes, or what the scene sets.
Pace steady_pace(const SceneDescription& scene, const WorldFacts& facts);

// What is known of a frame before it is stepped.
struct Outlook {
  const SceneDescription& scene;
  const WorldFacts& facts;
  const Tally& last;
  const GuideSweep& sweep;
  const Movers& movers;
  double time;  // s: its start
};

// More substeps, if cloth and a collider may meet fast in it.
int substeps_for_impact(const Outlook& outlook);

// m/s: the fastest that any collider, pin or target moves near the cloth in it.
double driving_speed(const Outlook& outlook);

// Where the cloth is expected to stay in it.
Box range_of_cloth(const Outlook& outlook);
// Those of the table that may touch cloth in that range, counted among the world's.
std::vector<int> colliders_near(const Outlook& outlook, const Box& range);

// After it: whether a link that was not `near` has left its course so far that it may have met cloth in that range.
bool has_link_strayed(const Outlook& outlook, std::span<const int> near, const Box& range, std::span<const Mover> ends);

// Of some of the table: whether one may push cloth towards another or an avatar, and whether one is a body or a link.
bool may_pinch(const Outlook& outlook, std::span<const int> records);
bool any_gives_way(const Outlook& outlook, std::span<const int> records);

// Whether anything may set cloth that lies still in motion in it. `near` is as of colliders_near().
bool is_eventful(const Outlook& outlook, std::span<const int> near);

// For each collider of the table: a box around all that it may reach in it, or an empty one if it stands still.
std::vector<Box> sweeps_of_colliders(const Outlook& outlook);

// s: when the last motion or release is over.
double last_event(const SceneDescription& scene);

}  // namespace sateen
