// Planes and boxes.
#include "host/scene/shapes.h"

namespace sateen {
namespace {

Mesh make_box(const Collider& box) {
  const Vec3d& size = box.size;
  Mesh mesh;
  for (const double x : {-0.5, 0.5}) {
    for (const double y : {-0.5, 0.5}) {
      for (const double z : {-0.5, 0.5}) mesh.points.push_back({x * size.x, y * size.y, z * size.z});
    }
  }
  add_quad(mesh, 0, 1, 3, 2);
  add_quad(mesh, 4, 6, 7, 5);
  add_quad(mesh, 0, 4, 5, 1);
  add_quad(mesh, 2, 3, 7, 6);
  add_quad(mesh, 0, 2, 6, 4);
  add_quad(mesh, 1, 5, 7, 3);
  return mesh;
}

Vec3d box_spread(const Collider& box) {
  const auto [x, y, z] = box.size;
  return {x * x / 12, y * y / 12, z * z / 12};
}

}  // namespace

ShapeKind plane_shape() {
  return {Geometry::kPlane,
          {{"normal", &Collider::normal, Dimension::Range::kDirection}},
          [](const Collider&) { return Mesh{}; },
          nullptr};
}

ShapeKind box_shape() { return {Geometry::kBox, {{"size", &Collider::size}}, make_box, box_spread}; }

}  // namespace sateen
