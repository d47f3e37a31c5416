#include "host/model/folds.h"

#include <algorithm>

#include "kernels/math/rotation.h"

namespace sateen {
namespace {

Vec3f only(int k, double value) {
  const auto at = [&](int place) { return place == k ? static_cast<float>(value) : 0.F; };
  return {at(0), at(1), at(2)};
}

class PlateFolder {
 public:
  PlateFolder(const Surface& surface, std::vector<RestPlate>& plates) : surface_(surface), plates_(plates) {
    std::vector<Edge> corners;
    for (int t = 0; t < std::ssize(surface.triangles); ++t) {
      for (const int corner : surface.triangles[t]) corners.push_back({corner, t});
    }
    triangles_at_ = group_items(surface.size(), corners);
  }

  // Each of the hinge's two triangles takes half of the stiffness.
  void press(const Edge& edge, const Fold& fold) {
    const int side = first_side(edge);
    const int twin = side < 0 ? -1 : plates_[side / 3].twins[side % 3];
    if (twin < 0) return;
    const bool faces_alike = corner(side, 1) != corner(twin, 1);
    for (const int own : {side, twin}) {
      Plate<float>& plate = plates_[own / 3].plate;
      const int k = own % 3;
      const double angle = (own == side || faces_alike ? 1 : -1) * fold.angle / kDegreesPerRadian;
      plate.rest_angles = plate.rest_angles - only(k, component(plate.rest_angles, k)) + only(k, angle);
      plate.stiffness.diagonal += only(k, fold.stiffness * norm(flat_side(own)) / 2);
    }
  }

  // A beam's energy, of the curvature along the edge. It is spread over the triangles at both ends, as the mesh could
  // bend round the two beside it.
  void stiffen(const Edge& edge, double rigidity) {
    const int side = first_side(edge);
    if (side < 0) return;
    std::vector<int> triangles;
    std::ranges::set_union(triangles_at_[edge[0]], triangles_at_[edge[1]], std::back_inserter(triangles));
    double area = 0;
    for (const int t : triangles) area += area_of(surface_.flat[t]);
    const Vec3d along = surface_.rest_points[edge[1]] - surface_.rest_points[edge[0]];
    for (const int t : triangles) {
      const auto weight = static_cast<float>(rigidity * norm(flat_side(side)) * area_of(surface_.flat[t]) / area);
      const Vec3f c = curvatures_along(t, laid_flat(t, along));
      Sym3<float>& stiffness = plates_[t].plate.stiffness;
      stiffness.diagonal += weight * Vec3f{c.x * c.x, c.y * c.y, c.z * c.z};
      stiffness.off += weight * Vec3f{c.y * c.z, c.z * c.x, c.x * c.y};
    }
  }

 private:
  [[nodiscard]] int corner(int side, int turn) const { return surface_.triangles[side / 3][(side + turn) % 3]; }

  [[nodiscard]] Vec3d flat_side(int side) const {
    return surface_.flat[side / 3][(side + 2) % 3] - surface_.flat[side / 3][(side + 1) % 3];
  }

  // As in twin_sides(), or -1.
  [[nodiscard]] int first_side(const Edge& edge) const {
    for (const int t : triangles_at_[edge[0]]) {
      for (int side = 3 * t; side < 3 * t + 3; ++side) {
        if (std::ranges::is_permutation(Edge{corner(side, 1), corner(side, 2)}, edge)) return side;
      }
    }
    return -1;
  }

  // A direction on the mesh, in a triangle's flat frame.
  [[nodiscard]] Vec3d laid_flat(int t, const Vec3d& direction) const {
    const auto point = [&](int k) { return surface_.rest_points[surface_.triangles[t][k]]; };
    const Vec3d first = point(1) - point(0);
    const Vec3d second = point(2) - point(0);
    const Vec3d turned = cross(normalized(cross(first, second)), direction);
    return normalized(dot(turned, second) * surface_.flat[t][1] - dot(turned, first) * surface_.flat[t][2]);
  }

  // For a unit angle at each hinge.
  [[nodiscard]] Vec3f curvatures_along(int t, const Vec3d& direction) const {
    Vec3f curvatures{};
    for (int k = 0; k < 3; ++k) {
      if (plates_[t].twins[k] < 0) continue;
      const Vec3d side = flat_side(3 * t + k);
      const double across = cross(normalized(side), direction).z;
      const double both_areas = area_of(surface_.flat[t]) * (1 + component(plates_[t].plate.wing_areas, k));
      curvatures += only(k, across * across * norm(side) / both_areas);
    }
    return curvatures;
  }

  const Surface& surface_;
  std::vector<RestPlate>& plates_;
  Lists triangles_at_;
};

}  // namespace

void add_folds(const Surface& surface, std::vector<RestPlate>& plates) {
  std::optional<PlateFolder> folder;
  for (const int first : surface.first_vertex) {
    const Cloth& cloth = *surface.cloth[first];
    if (cloth.folds.empty() && cloth.stiffeners.empty()) continue;
    if (!folder) folder.emplace(surface, plates);
    for (const Fold& fold : cloth.folds) {
      for (const auto& [a, b] : fold.edges) folder->press({first + a, first + b}, fold);
    }
    for (const Stiffener& stiffener : cloth.stiffeners) {
      for (const auto& [a, b] : stiffener.edges) folder->stiffen({first + a, first + b}, stiffener.rigidity);
    }
  }
}

}  // namespace sateen
