#include "host/results/render/beads.h"

#include <cmath>
#include <numbers>

#include "host/results/render/camera.h"

namespace sateen::render {
namespace {

// A circle about the unit `axis`. If `joined`, a band runs to it from the circle before.
void add_ring(Mesh& mesh, const Sphere& circle, const Vec3d& axis, int sides, bool joined) {
  const Vec3d first = across(axis);
  const Vec3d second = cross(axis, first);
  const int own = static_cast<int>(mesh.points.size());
  for (int side = 0; side < sides; ++side) {
    const double angle = 2 * std::numbers::pi * side / sides;
    mesh.points.push_back(circle.centre + circle.radius * (std::cos(angle) * first + std::sin(angle) * second));
    if (!joined) continue;
    const int here = own + side;
    const int next = own + (side + 1) % sides;
    mesh.triangles.push_back({here - sides, next - sides, next});
    mesh.triangles.push_back({here - sides, next, here});
  }
}

}  // namespace

void add_sphere(Mesh& mesh, const Sphere& sphere, int sides) {
  constexpr Vec3d kAxis{0, 1, 0};
  const int bands = (sides + 1) / 2;
  for (int ring = 0; ring <= bands; ++ring) {
    const double angle = std::numbers::pi * ring / bands;
    const double radius = ring == bands ? 0 : sphere.radius * std::sin(angle);
    add_ring(mesh, {sphere.centre - sphere.radius * std::cos(angle) * kAxis, radius}, kAxis, sides, ring > 0);
  }
}

void add_tube(Mesh& mesh, const Sphere& from, const Sphere& to, int sides) {
  const Vec3d way = to.centre - from.centre;
  if (norm(way) == 0) return;
  add_ring(mesh, from, normalized(way), sides, false);
  add_ring(mesh, to, normalized(way), sides, true);
}

}  // namespace sateen::render
