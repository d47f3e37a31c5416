// A solid as a core with a radius round it, known by its farthest point in each direction.
#pragma once

#include "kernels/geometry/solid.h"

namespace sateen::narrow_phase {

// A sphere's is a point and a capsule's a segment. A hull or a cylinder is its own.
struct Core {
  const Float4* points;
  int point_count;
  double half_length;  // m, along its own y
  double rim;          // m: a cylinder's radius
  double rounding;     // m: a sphere's or capsule's radius
  double size;         // m: the radius of a ball that holds the solid
  Mat3<double> axes;
  Vec3d origin;
  Vec3d centre;  // of that ball
};

SATEEN_FN Core core_of(const Solid& solid) {
  const Vec3d& origin = solid.pose.position;
  Core core{solid.points, solid.point_count, 0, 0, 0, 0, to_matrix(solid.pose.rotation), origin, origin};
  if (solid.point_count == 0) {
    core.half_length = solid.convex.half_length;
    (solid.convex.kind == ConvexKind::kCylinder ? core.rim : core.rounding) = solid.convex.radius;
    core.size = core.half_length + solid.convex.radius;
    return core;
  }
  Box box = box_around(xyz(solid.points[0]));
  for (int k = 1; k < solid.point_count; ++k) box = merged(box, box_around(xyz(solid.points[k])));
  core.size = norm(vec_cast<double>(box.high - box.low)) / 2;
  core.centre += 0.5 * (core.axes * vec_cast<double>(box.high + box.low));
  return core;
}

SATEEN_FN bool is_ball(const Core& core) { return core.point_count == 0 && core.half_length == 0 && core.rim == 0; }

// Of a smooth core: the end that lies farther along `endwards`, and there the rim's farthest point along `outwards`.
SATEEN_FN Vec3d rim_point(const Core& core, const Vec3d& endwards, const Vec3d& outwards) {
  Vec3d point = core.rim * normalized(Vec3d{dot(core.axes.x, outwards), 0, dot(core.axes.z, outwards)});
  point.y = dot(core.axes.y, endwards) < 0 ? -core.half_length : core.half_length;
  return core.origin + core.axes * point;
}

SATEEN_FN Vec3d farthest(const Core& core, const Vec3d& direction) {
  if (core.point_count == 0) return rim_point(core, direction, direction);
  const Vec3d own = transposed_times(core.axes, direction);
  int best = 0;
  double most = -kHuge;
  for (int k = 0; k < core.point_count; ++k) {
    const double along = dot(own, vec_cast<double>(xyz(core.points[k])));
    best = along > most ? k : best;
    most = max(along, most);
  }
  return core.origin + core.axes * vec_cast<double>(xyz(core.points[best]));
}

// Square to a unit vector, and skew to the axes, so that the edges of level boxes don't distance constraint along it.
SATEEN_FN Vec3d tangent_to(const Vec3d& unit) {
  const Vec3d tangent = cross(unit, Vec3d{0.48, 0.6, 0.64});
  return normalized(dot(tangent, tangent) > 0.01 ? tangent : cross(unit, Vec3d{1, 0, 0}));
}

// A point of the first core less one of the second. The cores overlap if these differences surround the origin.
struct Difference {
  Vec3d apart;
  Vec3d on_first;
};

// Two cores, and of the directions tried so far the one that parts them most.
struct CorePair {
  Core first, second;
  Vec3d normal;  // from the second to the first
  double gap;    // m, along the normal; never more than the true signed distance
};

// The difference that lies lowest along a unit direction.
SATEEN_FN Difference try_direction(CorePair& pair, const Vec3d& direction) {
  const Vec3d on_first = farthest(pair.first, -direction);
  const Vec3d apart = on_first - farthest(pair.second, direction);
  if (dot(apart, direction) > pair.gap) {
    pair.gap = dot(apart, direction);
    pair.normal = direction;
  }
  return {apart, on_first};
}

// The error at which a search ends, in m: well above the rounding of doubles.
SATEEN_FN double tolerance_of(const CorePair& pair) { return 1e-11 * (pair.first.size + pair.second.size); }

}  // namespace sateen::narrow_phase
