// The arrays that the narrow phase between two convex shapes works in. On a GPU's stack they would make the driver
// reserve that much for every thread that the device can hold.
#pragma once

#include <cstdint>

#include "kernels/math/vec3.h"

namespace sateen::narrow_phase {

inline constexpr int kPolytopeCorners = 40;
inline constexpr int kPolytopeSides = 2 * kPolytopeCorners - 4;
inline constexpr int kOutlineCorners = 16;

// The hull of the differences found so far. It need not hold the origin at first: it grows towards it.
struct Polytope {
  struct Side {
    Vec3d normal;  // outwards
    std::uint8_t corners[3];
  };
  Vec3d corners[kPolytopeCorners];
  Side sides[kPolytopeSides];
  // The edges round a hole: bit b of horizon[a] stands for the edge from corner a to corner b.
  std::uint64_t horizon[kPolytopeCorners];
  int corner_count;
  int side_count;
};

// A tent from the foremost point to a ring of corners. All of it belongs to the solid, so a gap between two outlines
// is never less than the true one.
struct Outline {
  Vec3d corners[kOutlineCorners];  // anticlockwise; one for a point and two for a line
  Vec3d peak;
  int count;
};

// Points of the first outline that are within reach of the second.
struct Spots {
  static constexpr int kRoom = 4 * kOutlineCorners;  // the corners of both, and two crossings for each edge of one
  Vec3d points[kRoom];
  double gaps[kRoom];
  int count;
  double reach;
};

struct Workspace {
  Polytope polytope;
  Outline upper, lower;
  Spots spots;
};

}  // namespace sateen::narrow_phase
