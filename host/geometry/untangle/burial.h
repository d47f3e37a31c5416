// Cloth that lies where it should not, whether or not it crosses: in a solid, or under a layer that it should cover.
#pragma once

#include "host/geometry/untangle/search.h"

namespace sateen::untangling {

// The face that a vertex has to pass, and the way there.
struct Burial {
  int vertex, face;
  Weights weights;
  Vec3d direction;
  double depth;  // m
};

// Winds each piece of cloth away from the obstacles; without any, away from its own middle, or upwards if it is flat.
void face_outwards(Sheets& sheets, const Vec3d& up);

// Those among some vertices that lie under a solid's surface. Pieces that cross no solid count only if `enclosed`.
std::vector<Burial> find_sunken(const Sheets& sheets, const Flags& among, const std::vector<Crossing>& crossings,
                                bool enclosed);

// Those among some vertices that see a lower layer from behind when they look away from the obstacles.
std::vector<Burial> find_covered(const Sheets& sheets, const Flags& among);

}  // namespace sateen::untangling
