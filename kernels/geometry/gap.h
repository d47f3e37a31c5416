// The gap between a vertex and a triangle, or between two edges, in one form that suits a SIMD unit: all vectors from
// a point of the second to a point of the first. They fill a triangle or a parallelogram, and the two features touch
// where that holds the origin.
#pragma once

#include "kernels/math/float4.h"

namespace sateen {

// corner + s u + t v
template <class Real>
struct Gap {
  Vec3<Real> corner, u, v;
  Real edges;  // 1 for two edges, where s and t run to 1 each; 0 for a triangle, where their sum does
};

// The points are a vertex and a triangle's corners, or the ends of two edges. Their motions give the gap's motion.
template <class Real>
SATEEN_FN Gap<Real> gap_of(const Vec3<Real>& a, const Vec3<Real>& b, const Vec3<Real>& c, const Vec3<Real>& d,
                           Real edges) {
  return {a - c, select(edges > 0.F, b - a, c - b), c - d, edges};
}

// Of the four points, in the gap's vector at s and t.
SATEEN_FN Float4 weights_at(float s, float t, bool edges) {
  return edges ? Float4{1 - s, s, t - 1, -t} : Float4{1, -s, t - (1 - s), -t};
}

template <class Real>
SATEEN_FN Gap<Real> operator+(const Gap<Real>& a, const Gap<Real>& b) {
  return {a.corner + b.corner, a.u + b.u, a.v + b.v, a.edges};
}

template <class Real>
SATEEN_FN Gap<Real> operator*(Real share, const Gap<Real>& a) {
  return {share * a.corner, share * a.u, share * a.v, a.edges};
}

template <class Real>
struct Heights {
  Real at[4];

  [[nodiscard]] SATEEN_FN Real least() const { return min(min(at[0], at[1]), min(at[2], at[3])); }
};

// Of the gap's corners. If all are positive, a plane with this normal divides the two features.
template <class Real>
SATEEN_FN Heights<Real> heights_along(const Gap<Real>& gap, const Vec3<Real>& normal) {
  const Real base = dot(normal, gap.corner);
  const Real u = dot(normal, gap.u);
  const Real v = dot(normal, gap.v);
  return {{base, base + u, base + v, base + gap.edges * (u + v)}};
}

template <class Real>
struct Nearest {
  Vec3<Real> normal;  // unit, from the second feature to the first; zero if they touch
  Real distance;      // m: the least height along the normal, so rounding never makes it too large
  Real s, t;          // on the rim, they make a weight exactly 0
};

template <class Real>
SATEEN_FN Real along_normal(const Gap<Real>& gap, const Nearest<Real>& near) {
  return dot(near.normal, gap.corner + near.s * gap.u + near.t * gap.v);
}

// Positive unless the point is on the rim.
template <class Real>
SATEEN_FN Real depth_inside(Real s, Real t, Real edges) {
  return min(min(s, t), select(edges > 0.F, 1.F - max(s, t), (1.F - s) - t));
}

// The nearest point so far of the sides of a gap.
template <class Real>
struct RimSearch {
  Real squared = kHuge;
  Vec3<Real> point{};
  Vec3<Real> side{};  // zero at a corner
  Real s = 0.F;
  Real t = 0.F;

  SATEEN_FN static Real share_of(const Vec3<Real>& from, const Vec3<Real>& along) {
    return clamped(-dot(from, along) / max(dot(along, along), Real(kTiny)), Real(0.F), Real(1.F));
  }

  SATEEN_FN void consider(const Vec3<Real>& from, const Vec3<Real>& along, Real share, Real at_s, Real at_t) {
    const Vec3<Real> found = from + share * along;
    const Real length = dot(found, found);
    const auto nearer = length < squared;
    squared = min(length, squared);
    point = select(nearer, found, point);
    side = select(nearer, (share * (1.F - share)) * along, side);
    s = select(nearer, at_s, s);
    t = select(nearer, at_t, t);
  }
};

// The part of a vector that is square to a line.
template <class Real>
SATEEN_FN Vec3<Real> square_to(const Vec3<Real>& a, const Vec3<Real>& line) {
  return a - (dot(a, line) / max(dot(line, line), Real(kTiny))) * line;
}

template <class Real>
SATEEN_FN RimSearch<Real> nearest_on_rim(const Gap<Real>& gap) {
  const auto edges = gap.edges > 0.F;
  const Vec3<Real> past_u = gap.corner + gap.u;
  const Vec3<Real> past_v = gap.corner + gap.v;
  const Vec3<Real> third = select(edges, gap.v, gap.v - gap.u);
  const Vec3<Real> fourth = gap.edges * gap.u;
  RimSearch<Real> rim;
  Real share = rim.share_of(gap.corner, gap.u);
  rim.consider(gap.corner, gap.u, share, share, 0.F);
  share = rim.share_of(gap.corner, gap.v);
  rim.consider(gap.corner, gap.v, share, 0.F, share);
  share = rim.share_of(past_u, third);
  rim.consider(past_u, third, share, select(edges, Real(1.F), 1.F - share), 1.F - (1.F - share));
  share = rim.share_of(past_v, fourth);
  rim.consider(past_v, fourth, share, share, 1.F);
  return rim;
}

// Normals are made square to the sides that they leave, or their plane would cut the far end of a long one.
template <class Real>
SATEEN_FN Nearest<Real> nearest(const Gap<Real>& gap) {
  const Real length = dot(gap.u, gap.u);
  const Real over_length = 1.F / max(length, Real(kTiny));
  const Real skew = over_length * dot(gap.v, gap.u);
  const Real foot = over_length * dot(gap.corner, gap.u);
  const Vec3<Real> across = gap.v - skew * gap.u;
  const Real width = dot(across, across);
  const Real t = -dot(gap.corner - foot * gap.u, across) / max(width, Real(kTiny));
  const Real s = -foot - t * skew;
  const auto inside = min(depth_inside(s, t, gap.edges), width - 1e-10F * length) > 0.F;

  const RimSearch<Real> rim = nearest_on_rim(gap);
  const Vec3<Real> square = cross(over_length * gap.u, across);
  const Vec3<Real> upward = select(dot(square, gap.corner) < 0.F, -square, square);
  const Vec3<Real> normal = normalized(select(inside, upward, square_to(rim.point, rim.side)));
  return {normal, heights_along(gap, normal).least(), select(inside, s, rim.s), select(inside, t, rim.t)};
}

// A gap whose four points go straight, while time runs from 0 to 1.
template <class Real>
struct MovingGap {
  Gap<Real> start, displacement;

  [[nodiscard]] SATEEN_FN Gap<Real> at(Real time) const { return start + time * displacement; }
};

// Until when a plane that slides with the pair keeps it `level` apart, given that it does so at `time`.
template <class Real>
SATEEN_FN Real divided_until(const MovingGap<Real>& gap, const Vec3<Real>& normal, Real level, Real time) {
  const Heights<Real> start = heights_along(gap.start, normal);
  const Heights<Real> rise = heights_along(gap.displacement, normal);
  Real until = 1.F;
  SATEEN_UNROLL
  for (int k = 0; k < 4; ++k) {
    const Real reached = (start.at[k] - level) / max(-rise.at[k], Real(kTiny));
    until = min(until, select(rise.at[k] < 0.F, reached, until));
  }
  return max(until, time);
}

}  // namespace sateen
