// The records of the count of crossings between frames.
#pragma once

#include "kernels/data/records.h"

namespace sateen {

// Places where an edge passes through a triangle, and features that reach into a solid shape.
struct Crossed {
  int count = 0;
  float depth = 0;  // m: of the deepest; for an edge, how far its shorter end is through
};

struct WorldInspection {
  int wanted = 0;
  int wears_pins = 0;  // pins follow a body, and so count as parts of it
  Crossed cloth;
  Crossed avatars;  // as they are animated
  Crossed pinches;  // the same, where a body leaves no room, or is on its way back
};

struct ColliderInspection {
  Pose pose;
  Crossed crossed;
};

// The host writes both arrays before a count, and reads them after.
template <class Store>
struct InspectionArrays {
  SATEEN_SCRATCH(WorldInspection, worlds, view.world_count);
  SATEEN_SCRATCH(ColliderInspection, colliders, view.colliders.count);
};

}  // namespace sateen
