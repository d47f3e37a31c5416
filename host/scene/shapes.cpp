#include "host/scene/shapes.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sateen {
namespace {

int cells_along(double length, double spacing) { return std::max(1, static_cast<int>(std::lround(length / spacing))); }

}  // namespace

void add_quad(Mesh& mesh, int a, int b, int c, int d) {
  mesh.triangles.push_back({a, b, c});
  mesh.triangles.push_back({a, c, d});
}

const ShapeKind& kind_of(Shape shape) {
#define SATEEN_KIND(Name, name) name##_shape(),
  static const std::array kinds{SATEEN_SHAPES(SATEEN_KIND)};
#undef SATEEN_KIND
  return kinds.at(static_cast<std::size_t>(shape));
}

Mesh make_sheet(const Sheet& sheet, Axis up) {
  const auto [length, width] = sheet.size;
  const int columns = cells_along(length, sheet.spacing) + 1;
  const int rows = cells_along(width, sheet.spacing) + 1;
  Mesh mesh;
  for (int i = 0; i < columns; ++i) {
    for (int j = 0; j < rows; ++j) {
      const double x = length * (static_cast<double>(i) / (columns - 1) - 0.5);
      const double across = width * (static_cast<double>(j) / (rows - 1) - 0.5);
      mesh.points.push_back(up == Axis::kY ? Vec3d{x, 0, across} : Vec3d{x, across, 0});
      // Seen from above, the UVs are not a mirror image.
      mesh.uvs.push_back({width / 2 + (up == Axis::kY ? across : -across), length / 2 + x});
      if (i == 0 || j == 0) continue;
      const int corner = (i - 1) * rows + j - 1;
      const auto [first, second] = up == Axis::kY ? std::pair{1, rows} : std::pair{rows, 1};
      add_quad(mesh, corner, corner + first, corner + rows + 1, corner + second);
    }
  }
  mesh.uv_triangles = mesh.triangles;
  return mesh;
}

Mesh collider_surface(const Collider& collider) {
  Mesh mesh = kind_of(collider.shape).surface(collider);
  for (Vec3d& point : mesh.points) point = collider.placement.scale * point;
  return mesh;
}

Mesh posed_surface(const Collider& collider, const Pose& pose) {
  Mesh surface = collider_surface(collider);
  for (Vec3d& point : surface.points) point = transformed(pose, point);
  return surface;
}

}  // namespace sateen
