// The smooth colliders, in their own frames. All are convex, so one tangent plane keeps a whole feature outside.
#pragma once

#include <cstdint>

#include "kernels/geometry/closest.h"

namespace sateen {

// A sphere is a capsule of no length.
enum class ConvexKind : std::uint8_t { kPlane, kCapsule, kCylinder };

struct Convex {
  Vec3f normal{};  // of a plane through the origin
  float radius = 0;
  float half_length = 0;  // along y
  ConvexKind kind = ConvexKind::kPlane;
};

SATEEN_FN Vec3f unit_or(const Vec3f& a, const Vec3f& fallback) { return dot(a, a) > kTiny ? normalized(a) : fallback; }

// The point of a capsule or cylinder that lies farthest along a unit direction.
SATEEN_FN Vec3f support_point(const Convex& shape, const Vec3f& direction) {
  const Vec3f end{0, direction.y < 0 ? -shape.half_length : shape.half_length, 0};
  if (shape.kind == ConvexKind::kCapsule) return end + shape.radius * direction;
  return end + shape.radius * normalized(Vec3f{direction.x, 0, direction.z});
}

// For a plane, only its own normal has an answer.
SATEEN_FN float highest_along(const Convex& shape, const Vec3f& direction) {
  return shape.kind == ConvexKind::kPlane ? 0 : dot(direction, support_point(shape, direction));
}

SATEEN_FN Closest point_to_cylinder(const Vec3f& point, const Convex& shape) {
  const Vec3f radial{point.x, 0, point.z};
  const Vec3f outwards = unit_or(radial, {1, 0, 0});
  const Vec3f endwards{0, point.y < 0 ? -1.F : 1.F, 0};
  const float side = norm(radial) - shape.radius;
  const float cap = abs(point.y) - shape.half_length;
  if (side <= 0 || cap <= 0) return {side > cap ? outwards : endwards, max(side, cap), {1, 0, 0}, {}};
  const Vec3f apart = side * outwards + cap * endwards;
  return {normalized(apart), norm(apart), {1, 0, 0}, {}};
}

SATEEN_FN Closest point_to_convex(const Vec3f& point, const Convex& shape) {
  if (shape.kind == ConvexKind::kPlane) return {shape.normal, dot(shape.normal, point), {1, 0, 0}, {}};
  if (shape.kind == ConvexKind::kCylinder) return point_to_cylinder(point, shape);
  const Vec3f apart = point - Vec3f{0, clamped(point.y, -shape.half_length, shape.half_length), 0};
  return {unit_or(apart, {1, 0, 0}), norm(apart) - shape.radius, {1, 0, 0}, {}};
}

// Signed distance is convex along a segment, so halving on the sign of its slope finds the least.
SATEEN_FN Closest segment_to_cylinder(const Simplex& segment, const Convex& shape) {
  const Vec3f along = segment.b - segment.a;
  const Closest at_start = point_to_cylinder(segment.a, shape);
  if (dot(at_start.normal, along) >= 0) return at_start;
  Closest found = point_to_cylinder(segment.b, shape);
  found.first = {0, 1, 0};
  if (dot(found.normal, along) <= 0) return found;
  float t = 0.5F;
  for (int halving = 2; halving < 20; ++halving) {
    found = point_to_cylinder(segment.a + t * along, shape);
    t += (dot(found.normal, along) < 0 ? 1.F : -1.F) / static_cast<float>(1 << halving);
  }
  found.first = {1 - t, t, 0};
  found.normal = unit_or(found.normal - (dot(found.normal, along) / dot(along, along)) * along, found.normal);
  return found;
}

SATEEN_FN Closest segment_to_convex(const Simplex& segment, const Convex& shape) {
  if (shape.kind == ConvexKind::kCylinder) return segment_to_cylinder(segment, shape);
  const Vec3f end{0, shape.half_length, 0};
  Closest found = segment_to_segment(segment, {-end, end, -end, 2});
  found.distance -= shape.radius;
  return found;
}

SATEEN_FN Closest triangle_to_convex(const Simplex& triangle, const Convex& shape) {
  Closest best{{}, kHuge, {}, {}};
  for (int corner = 0; corner < 3; ++corner) {
    Closest found = segment_to_convex(edge_of(triangle, corner), shape);
    found.first = on_edge(corner, found.first);
    best = nearer(best, found);
  }
  // The shape is centred on the origin, so that is the side it is on.
  const Vec3f normal = facing(normal_of(triangle), triangle.a);
  const Vec3f tip = support_point(shape, normal);
  const Vec3f weights = projected_weights(tip, triangle);
  return all_positive(weights) ? Closest{normal, dot(normal, triangle.a - tip), weights, {}} : best;
}

// An edge or a triangle.
SATEEN_FN Closest to_sphere(const Simplex& feature, float radius) {
  Closest found =
      swapped(feature.size == 2 ? point_to_segment({}, feature.a, feature.b) : point_to_triangle({}, feature));
  found.distance -= radius;
  return found;
}

// A plane is asked about points only.
SATEEN_FN Closest closest(const Simplex& feature, const Convex& shape) {
  if (feature.size == 1) return point_to_convex(feature.a, shape);
  if (shape.kind == ConvexKind::kCapsule && shape.half_length == 0) return to_sphere(feature, shape.radius);
  return feature.size == 2 ? segment_to_convex(feature, shape) : triangle_to_convex(feature, shape);
}

}  // namespace sateen
