// A listed pair of cloth features, as the rows and the certificate both see it.
#pragma once

#include "kernels/collision/self/cluster_pairs.h"
#include "kernels/data/avatar_access.h"

namespace sateen {

template <class Real>
struct SelfPair {
  MovingGap<Real> gap;  // from the substep's start to the vertices' goals
  Real thickness;       // m: the mean of the two fabrics'
};

// The second side of a pair is a point if it is the face of a lone vertex or a sphere.
SATEEN_FN bool ends_in_point(const Int4& vertices) { return vertices.at[2] == vertices.at[3]; }

SATEEN_FN float thickness_between(const View& view, const Int4& vertices, bool edges) {
  return surface_of(view, vertices.at[0], !edges).half_thickness +
         surface_of(view, vertices.at[3], ends_in_point(vertices)).half_thickness;
}

template <class Real>
SATEEN_FN Real thickness_with_spheres(const View& view, int first) {
  return in_lanes<Real>([&](int lane) {
    return thickness_between(view, view.self.pairs.items[first + lane], view.self.pair_faces[first + lane] < 0);
  });
}

template <class Real>
SATEEN_FN SelfPair<Real> load_self_pair(const View& view, int first) {
  const Int4* pairs = view.self.pairs.items + first;
  const int* vertices = reinterpret_cast<const int*>(pairs);
  const Displacement<float>* displacements = view.self.displacements;
  const Real edges = select(Lane<Real>::convert(view.self.pair_faces + first) < 0.F, Real(1.F), Real(0.F));
  const Displacement<Real> a = Lane<Real>::gather(displacements, vertices, 4);
  const Displacement<Real> d = Lane<Real>::gather(displacements, vertices + 3, 4);
  return {{gather_gap(view.vertices.position, pairs, edges) + gather_gap(view.vertices.residue, pairs, edges),
           gap_of(a.xyz, Lane<Real>::gather(displacements, vertices + 1, 4).xyz,
                  Lane<Real>::gather(displacements, vertices + 2, 4).xyz, d.xyz, edges)},
          view.spheres.count == 0 ? a.half_thickness + d.half_thickness : thickness_with_spheres<Real>(view, first)};
}

// A bit for each lane that holds a pair.
template <class Real>
SATEEN_FN unsigned listed_lanes(const View& view, int first) {
  return first_bits(min(*view.self.pairs.count - first, Lane<Real>::kWidth));
}

SATEEN_FN Vec3f weighted_sum(const Record auto* values, const Int4& vertices, const Float4& weights) {
  return xyz((weights.x * values[vertices.at[0]] + weights.y * values[vertices.at[1]]) +
             (weights.z * values[vertices.at[2]] + weights.w * values[vertices.at[3]]));
}

// The distance at which a pair rests. Points of one cloth that are near in its rest shape must not push each other.
SATEEN_FN float margin_between(const View& view, const Int4& vertices, const Float4& weights, bool edges) {
  const SelfContactView& self = view.self;
  const float thickness = thickness_between(view, vertices, edges);
  if (self.cloth[vertices.at[0]] != self.cloth[vertices.at[3]]) return thickness;
  return min(thickness, 0.9F * norm(weighted_sum(self.rest, vertices, weights)));
}

// 1 for each vertex that is free, and 0 for a pin.
SATEEN_FN Float4 freedom_of(const View& view, const Int4& vertices) {
  return {freedom_of(view, vertices.at[0]), freedom_of(view, vertices.at[1]), freedom_of(view, vertices.at[2]),
          freedom_of(view, vertices.at[3])};
}

SATEEN_FN float sum_of(const Float4& a) { return (a.x + a.y) + (a.z + a.w); }

// Below this share of their thickness, rounding decides which side of each other two features are on.
inline constexpr float kTouching = 1e-4F;

}  // namespace sateen
