// The shortest way out for two cores that touch or overlap, by the expanding polytope algorithm (EPA).
#pragma once

#include "kernels/geometry/core.h"
#include "kernels/geometry/workspace.h"

namespace sateen::narrow_phase {

// False if there is no room, or the side has no area.
SATEEN_FN bool add_side(Polytope& polytope, std::uint8_t a, std::uint8_t b, std::uint8_t c) {
  const Vec3d* at = polytope.corners;
  const Vec3d normal = cross(at[b] - at[a], at[c] - at[a]);
  if (polytope.side_count == kPolytopeSides || dot(normal, normal) == 0) return false;
  polytope.sides[polytope.side_count++] = {(1 / norm(normal)) * normal, {a, b, c}};
  return true;
}

SATEEN_FN double height_over(const Polytope& polytope, int side, const Vec3d& point) {
  return dot(polytope.sides[side].normal, point - polytope.corners[polytope.sides[side].corners[0]]);
}

// A tetrahedron, as fat as six tries make it. False if the differences are flat; their normal has then been tried.
SATEEN_FN bool start_polytope(Polytope& polytope, CorePair& pair) {
  Vec3d* at = polytope.corners;
  Vec3d direction = pair.normal;
  for (int corner = 1; corner < 4; ++corner) {
    if (corner == 2) direction = tangent_to(normalized(at[1] - at[0]));
    if (corner == 3) direction = normalized(cross(at[1] - at[0], at[2] - at[0]));
    const Vec3d low = try_direction(pair, direction).apart;
    const Vec3d high = try_direction(pair, -direction).apart;
    if (dot(high - low, direction) < 100 * tolerance_of(pair)) return false;
    if (corner == 1) at[0] = low;
    at[corner] = dot(high - at[0], direction) > dot(at[0] - low, direction) ? high : low;
  }
  polytope.corner_count = 4;
  polytope.side_count = 0;
  const std::uint8_t b = dot(at[3] - at[0], direction) < 0 ? 1 : 2;
  const std::uint8_t c = 3 - b;
  return add_side(polytope, 0, b, c) && add_side(polytope, b, 0, 3) && add_side(polytope, c, b, 3) &&
         add_side(polytope, 0, c, 3);
}

// Replaces the sides that a point sees with a cone to it. False if the polytope is of no further use.
SATEEN_FN bool expand(Polytope& polytope, const Vec3d& point, double noise) {
  if (polytope.corner_count == kPolytopeCorners) return false;
  std::uint64_t* removed = polytope.horizon;
  for (int corner = 0; corner < polytope.corner_count; ++corner) removed[corner] = 0;
  for (int side = polytope.side_count - 1; side >= 0; --side) {
    if (height_over(polytope, side, point) <= noise) continue;
    const std::uint8_t* corners = polytope.sides[side].corners;
    for (int k = 0; k < 3; ++k) removed[corners[k]] |= std::uint64_t{1} << corners[(k + 1) % 3];
    polytope.sides[side] = polytope.sides[--polytope.side_count];
  }
  const int tip = polytope.corner_count++;
  polytope.corners[tip] = point;
  for (int a = 0; a < tip; ++a) {
    for (int b = 0; removed[a] >> b != 0; ++b) {
      const bool on_horizon = (removed[a] >> b & 1U) > (removed[b] >> a & 1U);
      if (on_horizon && !add_side(polytope, a, b, tip)) return false;
    }
  }
  return polytope.side_count > 0;
}

// Raises the pair's gap towards minus the depth of its overlap. Round sides may need more corners than there is room
// for; the best direction so far then stands.
SATEEN_FN void measure_depth(CorePair& pair, Polytope& polytope) {
  const double tolerance = tolerance_of(pair);
  for (bool sound = start_polytope(polytope, pair); sound;) {
    int nearest = 0;
    for (int side = 1; side < polytope.side_count; ++side) {
      if (height_over(polytope, side, {}) > height_over(polytope, nearest, {})) nearest = side;
    }
    const Vec3d beyond = try_direction(pair, -polytope.sides[nearest].normal).apart;
    if (height_over(polytope, nearest, {}) - pair.gap < tolerance) return;
    sound = expand(polytope, beyond, 0.01 * tolerance);
  }
}

}  // namespace sateen::narrow_phase
