// Closest points of points, segments and triangles.
#pragma once

#include "kernels/geometry/box.h"

namespace sateen {

// A point, a segment or a triangle. Unused places repeat the first.
struct Simplex {
  Vec3f a, b, c;
  int size;
};

// Where two shapes come nearest. A weight is exactly 0 where that lies on the boundary opposite its point.
struct Closest {
  Vec3f normal;    // unit, from the second shape to the first; zero if they touch
  float distance;  // m; negative inside a solid
  Vec3f first;     // weights of the first shape's points
  Vec3f second;
};

SATEEN_FN Vec3f point_at(const Simplex& s, const Vec3f& weights) {
  return s.a + weights.y * (s.b - s.a) + weights.z * (s.c - s.a);
}
SATEEN_FN Box box_around(const Simplex& s) { return {min(s.a, min(s.b, s.c)), max(s.a, max(s.b, s.c))}; }
SATEEN_FN Vec3f normal_of(const Simplex& triangle) {
  return normalized(cross(triangle.b - triangle.a, triangle.c - triangle.a));
}
SATEEN_FN float lowest_along(const Simplex& s, const Vec3f& n) {
  return min(dot(n, s.a), min(dot(n, s.b), dot(n, s.c)));
}
SATEEN_FN float highest_along(const Simplex& s, const Vec3f& n) { return -lowest_along(s, -n); }
SATEEN_FN Vec3f facing(const Vec3f& normal, const Vec3f& side) { return dot(normal, side) < 0 ? -normal : normal; }
SATEEN_FN Closest swapped(const Closest& c) { return {-c.normal, c.distance, c.second, c.first}; }
SATEEN_FN Closest nearer(const Closest& a, const Closest& b) { return b.distance < a.distance ? b : a; }

SATEEN_FN float share_along(const Vec3f& offset, const Vec3f& edge) {
  return clamped(dot(offset, edge) / max(dot(edge, edge), kTiny), 0.F, 1.F);
}

// Normals are made square to the edges and faces that they leave. One taken from two nearby points would tilt by
// their rounding, and its plane would cut the far end of a long edge.
SATEEN_FN Closest point_to_segment(const Vec3f& point, const Vec3f& a, const Vec3f& b) {
  const Vec3f edge = b - a;
  const float t = share_along(point - a, edge);
  Vec3f apart = t < 1 ? (point - a) - t * edge : point - b;
  if (t > 0 && t < 1) apart -= (dot(apart, edge) / dot(edge, edge)) * edge;
  const float distance = norm(apart);
  return {(1 / max(distance, kTiny)) * apart, distance, {1, 0, 0}, {1 - t, t, 0}};
}

// The weights of a point's projection on a triangle's plane; not all positive if the triangle has no area.
SATEEN_FN Vec3f projected_weights(const Vec3f& point, const Simplex& triangle) {
  const Vec3f ab = triangle.b - triangle.a;
  const Vec3f ac = triangle.c - triangle.a;
  const Vec3f normal = cross(ab, ac);
  const Vec3f turned = cross(normal, point - triangle.a);
  const float scale = 1 / max(dot(normal, normal), kTiny);
  const float b = scale * dot(turned, ac);
  const float c = -scale * dot(turned, ab);
  return {1 - b - c, b, c};
}
SATEEN_FN bool all_positive(const Vec3f& a) { return a.x > 0 && a.y > 0 && a.z > 0; }

// Puts the weights of a point on the edge opposite a triangle's corner in their places.
SATEEN_FN Vec3f on_edge(int corner, const Vec3f& along) {
  if (corner == 0) return {0, along.x, along.y};
  return corner == 1 ? Vec3f{along.y, 0, along.x} : along;
}
SATEEN_FN Simplex edge_of(const Simplex& triangle, int corner) {
  if (corner == 0) return {triangle.b, triangle.c, triangle.b, 2};
  return corner == 1 ? Simplex{triangle.c, triangle.a, triangle.c, 2} : Simplex{triangle.a, triangle.b, triangle.a, 2};
}

SATEEN_FN Closest point_to_triangle(const Vec3f& point, const Simplex& triangle) {
  const Vec3f weights = projected_weights(point, triangle);
  if (all_positive(weights)) {
    const Vec3f normal = normal_of(triangle);
    const float height = dot(normal, point - triangle.a);
    return {height < 0 ? -normal : normal, abs(height), {1, 0, 0}, weights};
  }
  Closest best{{}, kHuge, {}, {}};
  SATEEN_UNROLL
  for (int corner = 0; corner < 3; ++corner) {
    const float weight = select(corner == 0, weights.x, select(corner == 1, weights.y, weights.z));
    if (weight > 0) continue;
    const Simplex edge = edge_of(triangle, corner);
    Closest found = point_to_segment(point, edge.a, edge.b);
    found.second = on_edge(corner, found.second);
    best = nearer(best, found);
  }
  return best;
}

SATEEN_FN Closest segment_to_segment(const Simplex& first, const Simplex& second) {
  const Vec3f along = first.b - first.a;
  const Vec3f other = second.b - second.a;
  const Vec3f between = second.a - first.a;
  const Vec3f square = cross(along, other);
  const float scale = dot(square, square);
  const bool parallel = scale <= 1e-8F * dot(along, along) * dot(other, other);
  const float s = parallel ? 0 : clamped(dot(cross(between, other), square) / scale, 0.F, 1.F);
  Closest found = point_to_segment(first.a + s * along, second.a, second.b);
  found.first = {1 - s, s, 0};
  if (found.second.x == 0 || found.second.y == 0) {
    const Vec3f end = found.second;
    found = swapped(point_to_segment(end.x == 0 ? second.b : second.a, first.a, first.b));
    found.second = end;
  } else if (s > 0 && s < 1) {
    const Vec3f normal = (1 / sqrt(scale)) * square;
    const float height = -dot(normal, between);
    found.normal = height < 0 ? -normal : normal;
    found.distance = abs(height);
  }
  return found;
}

// For a vertex and a triangle, either way round, or two edges.
SATEEN_FN Closest closest(const Simplex& first, const Simplex& second) {
  if (first.size == 2) return segment_to_segment(first, second);
  const bool point_first = first.size == 1;
  const Closest found = point_to_triangle(point_first ? first.a : second.a, point_first ? second : first);
  return point_first ? found : swapped(found);
}

}  // namespace sateen
