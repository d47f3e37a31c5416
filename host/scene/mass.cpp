#include "host/scene/mass.h"

#include "host/scene/jacobi.h"
#include "host/scene/rigid_fit.h"
#include "host/scene/shapes.h"
#include "kernels/math/sym3.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr Mat3<double> kOwnAxes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

// A spread is the mean square of each coordinate over the volume.
Vec3d moments_of(double mass, const Vec3d& spread) {
  return mass * Vec3d{spread.y + spread.z, spread.z + spread.x, spread.x + spread.y};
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

// Sums the tetrahedra from a point inside to each face.
MassProperties hull_properties(const Mesh& hull, double mass) {
  const Vec3d inside = mean_of(hull.points);
  double volume = 0;
  Vec3d first_moment{};
  Sym3<double> second_moment{};
  for (const Triangle& face : hull.triangles) {
    const Vec3d a = hull.points[face[0]] - inside;
    const Vec3d b = hull.points[face[1]] - inside;
    const Vec3d c = hull.points[face[2]] - inside;
    const Vec3d sum = a + b + c;
    const double part = dot(a, cross(b, c)) / 6;
    volume += part;
    first_moment += (part / 4) * sum;
    second_moment = second_moment + (part / 20) * (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum));
  }
  const Vec3d centre = (1 / volume) * first_moment;
  const auto [on, off] = (1 / volume) * second_moment + outer(-centre, centre);
  Mat4 spread{{{on.x, off.z, off.y, 0}, {off.z, on.y, off.x, 0}, {off.y, off.x, on.z, 0}, {}}};
  const Mat4 vectors = diagonalise(spread);
  const auto axis = [&](int k) { return Vec3d{vectors[k][0], vectors[k][1], vectors[k][2]}; };
  return {inside + centre, {axis(0), axis(1), axis(2)}, moments_of(mass, {spread[0][0], spread[1][1], spread[2][2]})};
}

}  // namespace

MassProperties mass_properties(const Collider& collider) {
  const double scale = collider.placement.scale;
  const auto centred = [&](const Vec3d& spread) {
    return MassProperties{{}, kOwnAxes, moments_of(collider.mass, scale * scale * spread)};
  };
  const Vec3d& size = collider.size;
  switch (collider.shape) {
    case Shape::kSphere:
      return centred(capsule_spread(collider.radius, 0));
    case Shape::kCapsule:
      return centred(capsule_spread(collider.radius, collider.length));
    case Shape::kCylinder:
      return centred(cylinder_spread(collider.radius, collider.length));
    case Shape::kBox:
      return centred({size.x * size.x / 12, size.y * size.y / 12, size.z * size.z / 12});
    case Shape::kHull:
      return hull_properties(collider_surface(collider), collider.mass);
    case Shape::kPlane:
    case Shape::kMesh:
      break;
  }
  throw Error("collider \"" + collider.name +
              "\" cannot have a mass; make it a sphere, capsule, cylinder, box or hull");
}

}  // namespace sateen
