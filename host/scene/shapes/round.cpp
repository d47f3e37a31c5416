// Spheres, capsules and cylinders. The last two lie along their own y.
#include <cmath>
#include <numbers>

#include "host/scene/shapes.h"

namespace sateen {
namespace {

// A circle about the y axis.
struct Ring {
  double radius;
  double height;
};

// Joins rings, lowest first, and closes both ends at poles on the axis.
Mesh revolved(const std::vector<Ring>& rings, double pole_height) {
  Mesh mesh;
  for (const Ring& ring : rings) {
    for (int k = 0; k < kSegments; ++k) {
      const double angle = 2 * std::numbers::pi * k / kSegments;
      mesh.points.push_back({ring.radius * std::sin(angle), ring.height, ring.radius * std::cos(angle)});
    }
  }
  const int south = static_cast<int>(mesh.points.size());
  const int last_ring = south - kSegments;
  mesh.points.push_back({0, -pole_height, 0});
  mesh.points.push_back({0, pole_height, 0});
  for (int k = 0; k < kSegments; ++k) {
    const int next = (k + 1) % kSegments;
    mesh.triangles.push_back({south, next, k});
    for (int ring = 0; ring < last_ring; ring += kSegments) {
      add_quad(mesh, ring + k, ring + next, ring + kSegments + next, ring + kSegments + k);
    }
    mesh.triangles.push_back({south + 1, last_ring + k, last_ring + next});
  }
  return mesh;
}

Mesh make_capsule(double radius, double length) {
  constexpr int kQuarter = kSegments / 4;
  std::vector<Ring> rings;
  const auto add_ring = [&](int step, double centre) {
    const double latitude = 2 * std::numbers::pi * step / kSegments;
    rings.push_back({radius * std::cos(latitude), centre + radius * std::sin(latitude)});
  };
  for (int step = 1 - kQuarter; step <= 0; ++step) add_ring(step, -length / 2);
  // Without a shaft the two caps share their equator.
  for (int step = length > 0 ? 0 : 1; step < kQuarter; ++step) add_ring(step, length / 2);
  return revolved(rings, length / 2 + radius);
}

Mesh make_cylinder(double radius, double length) {
  return revolved({{radius, -length / 2}, {radius, length / 2}}, length / 2);
}

Vec3d cylinder_spread(double radius, double length) {
  return {radius * radius / 4, length * length / 12, radius * radius / 4};
}

// A shaft, and a ball whose halves sit on its ends.
Vec3d capsule_spread(double radius, double length) {
  const double shaft = length / (length + 4 * radius / 3);
  const double ball = radius * radius / 5;
  const Vec3d caps{ball, ball + 3 * radius * length / 8 + length * length / 4, ball};
  return shaft * cylinder_spread(radius, length) + (1 - shaft) * caps;
}

constexpr Dimension kRadius{"radius", &Collider::radius};

}  // namespace

ShapeKind sphere_shape() {
  return {Geometry::kCapsule,
          {kRadius},
          [](const Collider& own) { return make_capsule(own.radius, 0); },
          [](const Collider& own) { return capsule_spread(own.radius, 0); }};
}

ShapeKind capsule_shape() {
  return {Geometry::kCapsule,
          {kRadius, {"length", &Collider::length, Dimension::Range::kZeroOrMore}},
          [](const Collider& own) { return make_capsule(own.radius, own.length); },
          [](const Collider& own) { return capsule_spread(own.radius, own.length); }};
}

ShapeKind cylinder_shape() {
  return {Geometry::kCylinder,
          {kRadius, {"length", &Collider::length}},
          [](const Collider& own) { return make_cylinder(own.radius, own.length); },
          [](const Collider& own) { return cylinder_spread(own.radius, own.length); }};
}

}  // namespace sateen
