// A ring about its own y.
#include <cmath>
#include <numbers>

#include "host/scene/shapes.h"

namespace sateen {
namespace {

Mesh make_torus(const Collider& torus) {
  const auto angle = [](int step) { return 2 * std::numbers::pi * step / kSegments; };
  const auto vertex = [](int along, int round) { return along % kSegments * kSegments + round % kSegments; };
  Mesh mesh;
  for (int along = 0; along < kSegments; ++along) {
    for (int round = 0; round < kSegments; ++round) {
      const double out = torus.radius + torus.tube_radius * std::cos(angle(round));
      mesh.points.push_back(
          {out * std::sin(angle(along)), torus.tube_radius * std::sin(angle(round)), out * std::cos(angle(along))});
      add_quad(mesh, vertex(along, round), vertex(along + 1, round), vertex(along + 1, round + 1),
               vertex(along, round + 1));
    }
  }
  return mesh;
}

}  // namespace

ShapeKind torus_shape() {
  const Dimension tube{.key = "tube_radius", .member = &Collider::tube_radius, .below = &Collider::radius};
  return {Geometry::kMesh, {{"radius", &Collider::radius}, tube}, make_torus, nullptr};
}

}  // namespace sateen
