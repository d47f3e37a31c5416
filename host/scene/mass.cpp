#include "host/scene/mass.h"

#include <bit>

#include "host/geometry/eigenpairs.h"
#include "host/geometry/rigid_fit.h"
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
  const auto [spread, axes] = eigenpairs<3>({{{on.x, off.z, off.y}, {off.z, on.y, off.x}, {off.y, off.x, on.z}}});
  const auto first = std::bit_cast<Vec3d>(axes[0]);
  const auto second = std::bit_cast<Vec3d>(axes[1]);
  return {inside + centre, {first, second, cross(first, second)}, moments_of(mass, std::bit_cast<Vec3d>(spread))};
}

}  // namespace

MassProperties mass_properties(const Collider& collider) {
  const double scale = collider.placement.scale;
  const ShapeKind& kind = kind_of(collider.shape);
  if (kind.spread != nullptr) return {{}, kOwnAxes, moments_of(collider.mass, scale * scale * kind.spread(collider))};
  if (kind.geometry == Geometry::kHull) return hull_properties(collider_surface(collider), collider.mass);
  throw Error("collider \"" + collider.name +
              "\" cannot have a mass; make it a sphere, capsule, cylinder, box or hull");
}

}  // namespace sateen
