// The part of a solid that faces another, as a small polygon seen along the normal between them.
#pragma once

#include "kernels/geometry/core.h"
#include "kernels/geometry/workspace.h"

namespace sateen::narrow_phase {

// Coordinates in which z runs along the normal.
struct ContactFrame {
  Mat3<double> axes;
  Vec3d origin;
};

SATEEN_FN ContactFrame frame_along(const Vec3d& normal, const Vec3d& origin) {
  const Vec3d tangent = tangent_to(normal);
  return {{tangent, cross(normal, tangent), normal}, origin};
}
SATEEN_FN Vec3d seen_in(const ContactFrame& frame, const Vec3d& point) {
  return transposed_times(frame.axes, point - frame.origin);
}
SATEEN_FN Vec3d flattened(const Vec3d& a) { return {a.x, a.y, 0}; }
// Twice the area of a triangle seen along z; positive if it runs anticlockwise.
SATEEN_FN double swept(const Vec3d& a, const Vec3d& b, const Vec3d& c) { return cross(b - a, c - a).z; }

SATEEN_FN const Vec3d& corner_after(const Outline& outline, int corner) {
  return outline.corners[corner + 1 < outline.count ? corner + 1 : 0];
}

// One side of a contact.
struct Facing {
  const Core* core;
  const ContactFrame* frame;
  Vec3d forwards;  // unit, towards the other solid
};

SATEEN_FN Vec3d on_surface(const Facing& side, const Vec3d& core_point) {
  return seen_in(*side.frame, core_point + side.core->rounding * side.forwards);
}

// The corner that lies farthest along a unit direction of the frame's plane: of a cylinder's cap, or of a hull's
// foremost face, edge or vertex.
SATEEN_FN Vec3d corner_towards(const Facing& side, const Vec3d& direction) {
  constexpr double kTilt = 0.05;  // rad: a face counts from this far before it lies flat
  const Vec3d outwards = side.frame->axes * direction;
  return on_surface(side, side.core->point_count == 0 ? rim_point(*side.core, side.forwards, outwards)
                                                      : farthest(*side.core, side.forwards + kTilt * outwards));
}

SATEEN_FN void trace(Outline& outline, const Facing& side) {
  constexpr double kDiagonal = 0.70710678118654752;
  const Core& core = *side.core;
  outline.peak = on_surface(side, farthest(core, side.forwards));
  outline.count = 0;
  if (core.point_count == 0 && abs(dot(core.axes.y, side.forwards)) < kDiagonal) {
    outline.corners[outline.count++] = on_surface(side, rim_point(core, core.axes.y, side.forwards));
    outline.corners[outline.count++] = on_surface(side, rim_point(core, -core.axes.y, side.forwards));
    return;
  }
  Vec3d direction{1, 0, 0};
  for (int eighth = 0; eighth < 8; ++eighth) {
    const Vec3d corner = corner_towards(side, direction);
    const bool known = eighth > 0 && (corner == outline.corners[0] || corner == outline.corners[outline.count - 1]);
    if (!known) outline.corners[outline.count++] = corner;
    direction = kDiagonal * Vec3d{direction.x - direction.y, direction.x + direction.y, 0};
  }
}

SATEEN_FN bool reaches_past(const Outline& outline, const Vec3d& from, const Vec3d& to) {
  for (int k = 0; k < outline.count; ++k) {
    if (swept(from, to, outline.corners[k]) < 0) return true;
  }
  return false;
}

// Eight corners cut the rim off a round face. This adds more where the other outline lies beyond them.
SATEEN_FN void refine(Outline& outline, const Facing& side, const Outline& other, double slack) {
  if (side.core->point_count == 0 && outline.count <= 2) return;
  for (int before = 1; before < outline.count;) {
    before = outline.count;
    for (int k = before - 1; k >= 0 && outline.count < kOutlineCorners; --k) {
      const Vec3d from = outline.corners[k];
      const Vec3d to = corner_after(outline, k);
      if (!reaches_past(other, from, to)) continue;
      const Vec3d outwards = normalized(Vec3d{to.y - from.y, from.x - to.x, 0});
      const Vec3d corner = corner_towards(side, outwards);
      if (dot(corner - from, outwards) <= slack) continue;
      for (int later = outline.count++; later > k + 1; --later) outline.corners[later] = outline.corners[later - 1];
      outline.corners[k + 1] = corner;
    }
  }
}

// Finds the outline's z over or under a point. False if the point passes it by more than `slack`.
SATEEN_FN bool level_at(const Outline& outline, const Vec3d& point, double slack, double& level) {
  bool found = false;
  for (int k = 0; k < outline.count; ++k) {
    const Vec3d& from = outline.corners[k];
    const Vec3d& to = corner_after(outline, k);
    const Vec3d weights{swept(point, to, outline.peak), swept(from, point, outline.peak), swept(from, to, point)};
    const double area = weights.x + weights.y + weights.z;
    if (area > slack * slack && min(weights.x, min(weights.y, weights.z)) >= -1e-12 * area) {
      level = dot(weights, {from.z, to.z, outline.peak.z}) / area;
      return true;
    }
    const Vec3d edge = flattened(to - from);
    const double share = clamped(dot(point - from, edge) / max(dot(edge, edge), double{kTiny}), 0.0, 1.0);
    const Vec3d miss = flattened(point - from) - share * edge;
    if (dot(miss, miss) <= slack * slack) {
      level = from.z + share * (to.z - from.z);
      found = true;
    }
  }
  return found;
}

}  // namespace sateen::narrow_phase
