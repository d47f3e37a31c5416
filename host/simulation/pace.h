// How finely a world's frame is stepped. It depends on that world alone.
#pragma once

#include "host/model/model.h"
#include "host/simulation/movers.h"

namespace sateen {

struct Pace {
  int substeps = 0;
  int iterations = 0;
};

// From the world's size, mesh and fabrics, unless the scene sets it.
Pace steady_pace(const SceneDescription& scene, const WorldFacts& facts);

// Whether that leaves stretch waves so far ahead of the sweeps that the result is in doubt.
bool is_too_stiff(const SceneDescription& scene, const WorldFacts& facts);

// What is known of a frame before it is stepped.
struct Outlook {
  const SceneDescription& scene;
  const WorldFacts& facts;
  const Tally& last;
  const Sweep& sweep;
  const Movers& movers;
  double time;  // s: its start
};

// More substeps, if cloth and a collider may meet fast in it.
int substeps_for_impact(const Outlook& outlook);

// m/s: the fastest that any collider, pin or target moves near the cloth in it.
double driving_speed(const Outlook& outlook);

// s: when the last motion or release is over.
double last_event(const SceneDescription& scene);

}  // namespace sateen
