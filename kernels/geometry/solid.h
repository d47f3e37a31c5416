// Convex solids, and where two of them touch.
#pragma once

#include "kernels/geometry/convex.h"
#include "kernels/geometry/track.h"
#include "kernels/math/float4.h"

namespace sateen {

// The hull of some points, or without any a smooth shape, placed in the world. Three points make a triangle.
struct Solid {
  Convex convex;
  const Float4* points;
  int point_count;
  Pose pose;
};

inline constexpr int kManifoldPoints = 5;

// Enough points to stand for the whole area in which two solids are near.
struct Manifold {
  Vec3d normal;                   // from the second solid to the first
  Vec3d points[kManifoldPoints];  // on the first's surface, in the world
  double gaps[kManifoldPoints];   // m, along the normal; negative where they overlap
  int count;
};

}  // namespace sateen
