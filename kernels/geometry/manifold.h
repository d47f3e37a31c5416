// Where two convex solids touch: one normal, and a few points that span the area in which they are near.
#pragma once

#include "kernels/geometry/core_depth.h"
#include "kernels/geometry/core_distance.h"
#include "kernels/geometry/outline.h"

namespace sateen {
namespace narrow_phase {

// The signed distance of two solids.
struct Approach {
  Vec3d normal;
  Vec3d point;  // on the first's surface
  double gap;
};

SATEEN_FN Approach approach_to_plane(const Core& first, const Solid& plane) {
  const Vec3d normal = normalized(rotated(plane.pose.rotation, vec_cast<double>(plane.convex.normal)));
  const Vec3d point = farthest(first, -normal) - first.rounding * normal;
  return {normal, point, dot(normal, point - plane.pose.position)};
}

// Beyond `reach` the gap is only a lower bound. Cores that touch are drawn just apart along their shortest way out,
// and measured there: that finds the point, and can only better the normal.
SATEEN_FN Approach approach_of(const Core& first, const Core& second, double reach, Polytope& polytope) {
  const double rounding = first.rounding + second.rounding;
  const double clearance = 1e-6 * (first.size + second.size);
  const Vec3d between = first.centre - second.centre;
  CorePair pair{first, second, norm(between) > clearance ? normalized(between) : Vec3d{0, 1, 0}, -kHuge};
  Vec3d shift{};
  Vec3d point{};
  for (bool drawn_apart = false;; drawn_apart = true) {
    point = measure_distance(pair, drawn_apart ? kHuge : max(reach + rounding, clearance));
    if (drawn_apart || pair.gap > 0.1 * clearance) break;
    measure_depth(pair, polytope);
    shift = (clearance - pair.gap) * pair.normal;
    pair.first.origin += shift;
    pair.gap = -kHuge;
  }
  return {pair.normal, point - shift - first.rounding * pair.normal, pair.gap - dot(shift, pair.normal) - rounding};
}

SATEEN_FN void add_spot(Spots& spots, const Vec3d& point, double level) {
  if (point.z - level >= spots.reach || spots.count == Spots::kRoom) return;
  spots.points[spots.count] = point;
  spots.gaps[spots.count++] = point.z - level;
}

SATEEN_FN void add_corners(Spots& spots, const Outline& upper, const Outline& lower, double slack) {
  double level = 0;
  for (int k = 0; k < upper.count; ++k) {
    if (level_at(lower, upper.corners[k], slack, level)) add_spot(spots, upper.corners[k], level);
  }
  for (int k = 0; k < lower.count; ++k) {
    const Vec3d& corner = lower.corners[k];
    if (level_at(upper, corner, slack, level)) add_spot(spots, {corner.x, corner.y, level}, corner.z);
  }
}

SATEEN_FN void add_crossings(Spots& spots, const Outline& upper, const Outline& lower) {
  for (int i = 0; i < upper.count; ++i) {
    const Vec3d& a = upper.corners[i];
    const Vec3d& b = corner_after(upper, i);
    for (int j = 0; j < lower.count; ++j) {
      const Vec3d& c = lower.corners[j];
      const Vec3d& d = corner_after(lower, j);
      const double square = cross(b - a, d - c).z;
      if (square * square <= 1e-16 * dot(b - a, b - a) * dot(d - c, d - c)) continue;
      const double s = cross(c - a, d - c).z / square;
      const double t = cross(c - a, b - a).z / square;
      if (s > 0 && s < 1 && t > 0 && t < 1) add_spot(spots, a + s * (b - a), c.z + t * (d.z - c.z));
    }
  }
}

// Up to four of the spots, anticlockwise.
struct Ring {
  int spots[kManifoldPoints - 1];
  int count;
};

// The spot farthest along x, and the one farthest from that.
SATEEN_FN Ring longest_ring(const Spots& spots, double spacing) {
  if (spots.count == 0) return {};
  const Vec3d* at = spots.points;
  int a = 0;
  for (int k = 1; k < spots.count; ++k) a = at[k].x > at[a].x ? k : a;
  Ring ring{{a}, 1};
  double most = spacing * spacing;
  for (int k = 0; k < spots.count; ++k) {
    const Vec3d apart = flattened(at[k] - at[a]);
    if (dot(apart, apart) <= most) continue;
    most = dot(apart, apart);
    ring = {{a, k}, 2};
  }
  return ring;
}

// Takes in the spot that adds most area, if any lies more than `spacing` outside.
SATEEN_FN void widen(Ring& ring, const Spots& spots, double spacing) {
  int best = -1;
  int place = 0;
  double most = 0;
  for (int edge = 0; edge < ring.count; ++edge) {
    const Vec3d& from = spots.points[ring.spots[edge]];
    const Vec3d& to = spots.points[ring.spots[(edge + 1) % ring.count]];
    const double least = spacing * norm(flattened(to - from));
    for (int k = 0; k < spots.count; ++k) {
      const double area = -swept(from, to, spots.points[k]);
      if (area <= max(least, most)) continue;
      most = area;
      best = k;
      place = edge + 1;
    }
  }
  if (best < 0) return;
  for (int later = ring.count++; later > place; --later) ring.spots[later] = ring.spots[later - 1];
  ring.spots[place] = best;
}

// A square of a plane that holds all of a solid's shadow. The frame's origin is the solid's lowest point.
SATEEN_FN void trace_plane(Outline& outline, double level, double size) {
  const double far = 4 * size;
  outline.peak = outline.corners[0] = {far, 0, level};
  outline.corners[1] = {0, far, level};
  outline.corners[2] = {-far, 0, level};
  outline.corners[3] = {0, -far, level};
  outline.count = 4;
}

// The corners of the area in which the two outlines overlap. `second` is null for a plane.
SATEEN_FN Manifold spanning_points(const Core& first, const Core* second, const Approach& approach, double reach,
                                   double slack, Workspace& workspace) {
  const ContactFrame frame = frame_along(approach.normal, approach.point);
  const Facing down{&first, &frame, -approach.normal};
  const Facing up{second, &frame, approach.normal};
  Outline& upper = workspace.upper;
  Outline& lower = workspace.lower;
  trace(upper, down);
  second ? trace(lower, up) : trace_plane(lower, -approach.gap, first.size);
  refine(upper, down, lower, slack);
  if (second) refine(lower, up, upper, slack);

  Spots& spots = workspace.spots;
  spots.count = 0;
  spots.reach = reach;
  add_corners(spots, upper, lower, slack);
  add_crossings(spots, upper, lower);
  Ring ring = longest_ring(spots, 4 * slack);
  for (int more = 0; more < 2; ++more) widen(ring, spots, 4 * slack);

  Manifold manifold{approach.normal, {}, {}, ring.count};
  for (int k = 0; k < ring.count; ++k) {
    manifold.points[k] = frame.origin + frame.axes * spots.points[ring.spots[k]];
    manifold.gaps[k] = spots.gaps[ring.spots[k]];
  }
  return manifold;
}

// Adds the nearest point unless another is as near. It takes the place of one that it all but coincides with.
SATEEN_FN void add_nearest(Manifold& manifold, const Approach& approach, double slack) {
  int place = manifold.count;
  for (int k = 0; k < manifold.count; ++k) {
    if (manifold.gaps[k] < approach.gap + 0.01 * slack) return;
    if (norm(manifold.points[k] - approach.point) < 4 * slack) place = k;
  }
  manifold.points[place] = approach.point;
  manifold.gaps[place] = approach.gap;
  manifold.count = max(manifold.count, place + 1);
}

}  // namespace narrow_phase

// The points whose gap is less than `reach`: up to four round the area of contact, and the nearest if none of those is
// as near. Only `second` may be a plane or a triangle. Solids that overlap get the normal of their shortest way out.
SATEEN_FN Manifold manifold_of(const Solid& first, const Solid& second, double reach,
                               narrow_phase::Workspace& workspace) {
  using namespace narrow_phase;
  const bool plane = second.point_count == 0 && second.convex.kind == ConvexKind::kPlane;
  const Core upper = core_of(first);
  const Core lower = core_of(second);
  const Approach approach =
      plane ? approach_to_plane(upper, second) : approach_of(upper, lower, reach, workspace.polytope);
  Manifold manifold{approach.normal, {}, {}, 0};
  if (!(approach.gap < reach)) return manifold;
  // Edges that run this close count as one over the other.
  const double slack = 1e-4 * (plane ? upper.size : min(upper.size, lower.size));
  if (!is_ball(upper) && (plane || !is_ball(lower))) {
    manifold = spanning_points(upper, plane ? nullptr : &lower, approach, reach, slack, workspace);
  }
  add_nearest(manifold, approach, slack);
  return manifold;
}

}  // namespace sateen
