// The distance between two cores, by the method of Gilbert, Johnson and Keerthi (GJK).
#pragma once

#include "kernels/geometry/core.h"

namespace sateen::narrow_phase {

// The foot of the origin on the point, line, plane or space through some differences.
struct Foot {
  double weights[4];
  Vec3d direction;  // from the origin; made square to the line or plane, as the foot itself may be tiny
  bool inside;      // it lies between the differences
};

SATEEN_FN Foot foot_on_line(const Vec3d& a, const Vec3d& b) {
  const Vec3d edge = b - a;
  const double share = -dot(a, edge) / max(dot(edge, edge), double{kTiny});
  return {{1 - share, share, 0, 0}, cross(cross(edge, a), edge), share > 0 && share < 1};
}

// A foot on the very edge counts as inside: the plane's normal is exact where the edge's is not.
SATEEN_FN Foot foot_on_plane(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  const Vec3d normal = cross(b - a, c - a);
  const double scale = dot(normal, normal);
  if (scale <= 1e-24 * dot(b - a, b - a) * dot(c - a, c - a)) return {};
  const Vec3d turned = (1 / scale) * cross(a, normal);
  const double of_b = dot(turned, c - a);
  const double of_c = -dot(turned, b - a);
  const double of_a = 1 - of_b - of_c;
  return {{of_a, of_b, of_c, 0}, dot(normal, a) < 0 ? -normal : normal, min(of_a, min(of_b, of_c)) > -1e-13};
}

SATEEN_FN Foot foot_in_space(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& d) {
  const double volume = dot(b - a, cross(c - a, d - a));
  if (volume == 0) return {};
  const double of_b = -dot(a, cross(c - a, d - a)) / volume;
  const double of_c = -dot(a, cross(d - a, b - a)) / volume;
  const double of_d = -dot(a, cross(b - a, c - a)) / volume;
  const double of_a = 1 - of_b - of_c - of_d;
  return {{of_a, of_b, of_c, of_d}, {}, min(min(of_a, of_b), min(of_c, of_d)) > 0};
}

// Up to four differences, the newest first, and their point nearest to the origin.
struct Bracket {
  Difference corners[4];
  int count;
  Vec3d direction;
  Vec3d on_first;
  double distance;  // m; never less than the true one
};

// The newest corner and those others whose bits are set. It is infinitely far unless the foot lies between them.
SATEEN_FN Bracket part_of(const Bracket& whole, unsigned others) {
  Bracket part{{whole.corners[0]}, 1, {}, {}, kHuge};
  for (int k = 1; k < whole.count; ++k) {
    if ((others >> (k - 1) & 1U) != 0) part.corners[part.count++] = whole.corners[k];
  }
  const Difference* at = part.corners;
  Foot foot{{1, 0, 0, 0}, at[0].apart, true};
  if (part.count == 2) foot = foot_on_line(at[0].apart, at[1].apart);
  if (part.count == 3) foot = foot_on_plane(at[0].apart, at[1].apart, at[2].apart);
  if (part.count == 4) foot = foot_in_space(at[0].apart, at[1].apart, at[2].apart, at[3].apart);
  if (!foot.inside) return part;
  Vec3d nearest{};
  for (int k = 0; k < part.count; ++k) {
    nearest += foot.weights[k] * at[k].apart;
    part.on_first += foot.weights[k] * at[k].on_first;
  }
  part.direction = foot.direction;
  part.distance = norm(nearest);
  return part;
}

// Adds a corner and drops those that the nearest point does not need. A part comes after all that hold it, and must
// beat them by more than `noise`.
SATEEN_FN Bracket narrowed(const Bracket& old, const Difference& newest, double noise) {
  const Bracket whole{{newest, old.corners[0], old.corners[1], old.corners[2]}, old.count + 1, {}, {}, kHuge};
  Bracket best = whole;
  for (int others = (1 << old.count) - 1; others >= 0; --others) {
    const Bracket part = part_of(whole, others);
    if (part.distance < best.distance - noise) best = part;
  }
  return best;
}

// Raises the pair's gap to its distance, starting from its normal, and returns the first core's nearest point. It
// gives up once the gap passes `enough` or the cores prove to touch.
SATEEN_FN Vec3d measure_distance(CorePair& pair, double enough) {
  constexpr int kMostSteps = 64;  // hulls take under ten; round sides gain a bit or two with each
  const double tolerance = tolerance_of(pair);
  Bracket bracket{{}, 0, pair.normal, {}, kHuge};
  for (int step = 0; step < kMostSteps; ++step) {
    const Difference lowest = try_direction(pair, (1 / norm(bracket.direction)) * bracket.direction);
    if (pair.gap > enough || bracket.distance - pair.gap < tolerance) break;
    bracket = narrowed(bracket, lowest, 1e-4 * tolerance);
    if (bracket.count == 4 || bracket.distance < tolerance || dot(bracket.direction, bracket.direction) == 0) break;
  }
  return bracket.on_first;
}

}  // namespace sateen::narrow_phase
