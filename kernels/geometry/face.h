// The features of a face.
#pragma once

#include "kernels/geometry/closest.h"

namespace sateen {

// Features of a face: 0 to 2 are its corners, 3 to 5 the edges opposite them, and 6 its inside.
inline constexpr int kFirstEdge = 3;
inline constexpr int kInside = 6;

// A triangle of cloth or of a collider. It owns some of its features, so that each counts once. A link or a lone
// vertex is a face too, with repeated corners and no inside.
struct Face {
  int corners[3] = {};
  int wings[3] = {};  // the far corner of the neighbour across each edge, or -1
  int owned = 0;      // a bit per feature
  int world = 0;
};

SATEEN_FN bool owns(const Face& face, int feature) { return (face.owned >> feature & 1) != 0; }

SATEEN_FN int size_of(int feature) { return feature / 3 + 1; }

// Corner k of a feature, as a place in its face. Unused ones repeat the first. The table has a digit for each feature,
// from the right, as a branch on the feature would often be guessed wrong.
SATEEN_FN int place_of(int feature, int k) {
  return select(k == 0, 0x0021210, select(k == 1, 0x1102210, 0x2021210)) >> (4 * feature) & 3;
}

SATEEN_FN Vec3<int> places_of(int feature) {
  return {place_of(feature, 0), place_of(feature, 1), place_of(feature, 2)};
}

SATEEN_FN Vec3<int> corners_of(const Face& face, int feature) {
  const Vec3<int> places = places_of(feature);
  return {face.corners[places.x], face.corners[places.y], face.corners[places.z]};
}

SATEEN_FN Simplex feature_of(const Simplex& triangle, int feature) {
  if (feature == kInside) return triangle;
  if (feature >= kFirstEdge) return edge_of(triangle, feature - kFirstEdge);
  const Vec3f point = select(feature == 0, triangle.a, select(feature == 1, triangle.b, triangle.c));
  return {point, point, point, 1};
}

// The smallest feature that holds a point, given its weights on a feature.
SATEEN_FN int feature_holding(int feature, const Vec3f& weights) {
  const Vec3<int> places = places_of(feature);
  const int count = static_cast<int>(weights.x > 0) + static_cast<int>(weights.y > 0) + static_cast<int>(weights.z > 0);
  if (count == size_of(feature)) return feature;
  if (count == 2) return kFirstEdge + select(weights.x > 0, select(weights.y > 0, 2, 1), 0);
  return select(weights.x > 0, places.x, select(weights.y > 0, places.y, places.z));
}

// Whether the surface around a feature stays back from a unit direction, to within the sine `tolerance`. Only there
// can the distance to another surface be least. `points(i)` gives a vertex's position.
template <class Points>
SATEEN_FN bool stands_out(const Face& face, int feature, const auto& neighbours, const Points& points,
                          const Vec3f& direction, float tolerance) {
  if (feature == kInside) return true;
  const Vec3<int> corners = corners_of(face, feature);
  const Vec3f from = points(corners.x);
  if (feature >= kFirstEdge) {
    const Vec3f along = normalized(points(corners.y) - from);
    SATEEN_UNROLL
    for (int side = 0; side < 2; ++side) {
      const int wing = side == 0 ? face.corners[feature - kFirstEdge] : face.wings[feature - kFirstEdge];
      if (wing < 0) continue;
      const Vec3f out = points(wing) - from;
      if (dot(direction, out) > tolerance * norm(cross(along, out)) + 1e-7F) return false;
    }
    return true;
  }
  for (int i = neighbours.first[corners.x]; i < neighbours.first[corners.x + 1]; ++i) {
    const Vec3f out = points(neighbours.items[i]) - from;
    const float ahead = dot(direction, out);
    if (ahead > 0 && ahead * ahead > tolerance * tolerance * dot(out, out)) return false;
  }
  return true;
}

}  // namespace sateen
