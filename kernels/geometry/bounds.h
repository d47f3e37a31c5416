// An axis-aligned box as two records, for loops that merge many.
#pragma once

#include "kernels/math/float4.h"

namespace sateen {

struct Bounds {
  Float4 low, high;
};

SATEEN_FN Bounds empty_bounds() { return {{kHuge, kHuge, kHuge, 0}, {-kHuge, -kHuge, -kHuge, 0}}; }
SATEEN_FN Bounds merged(const Bounds& a, const Bounds& b) { return {min(a.low, b.low), max(a.high, b.high)}; }
SATEEN_FN Bounds merged(const Bounds& a, const Float4& point) { return merged(a, Bounds{point, point}); }
SATEEN_FN Bounds shifted(const Bounds& a, const Float4& shift) { return {a.low + shift, a.high + shift}; }
SATEEN_FN Bounds grown(const Bounds& a, float skin) {
  const Float4 all{skin, skin, skin, 0};
  return {a.low - all, a.high + all};
}
// Holds a box on its way, if `ways` holds the way of each of its points.
SATEEN_FN Bounds swept(const Bounds& a, const Bounds& displacements, float times = 1) {
  return {a.low + times * min(displacements.low, Float4{}), a.high + times * max(displacements.high, Float4{})};
}

SATEEN_FN float highest_part(const Float4& a) { return max(a.x, max(a.y, a.z)); }
SATEEN_FN bool overlap(const Bounds& a, const Bounds& b) {
  return highest_part(max(a.low - b.high, b.low - a.high)) <= 0;
}
SATEEN_FN bool holds(const Bounds& outer, const Bounds& inner) {
  return highest_part(max(outer.low - inner.low, inner.high - outer.high)) <= 0;
}
// Between a point of one and a point of the other.
SATEEN_FN float least_distance(const Bounds& a, const Bounds& b) {
  return norm(xyz(max(max(a.low - b.high, b.low - a.high), Float4{})));
}
SATEEN_FN float greatest_distance(const Bounds& a, const Bounds& b) {
  return norm(xyz(max(a.high - b.low, b.high - a.low)));
}

}  // namespace sateen
