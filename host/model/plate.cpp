#include "host/model/plate.h"

#include <algorithm>
#include <cmath>

#include "host/model/folds.h"

namespace sateen {
namespace {

// The far corner of the neighbour across side k, laid into this triangle's plane.
Vec3d unfolded_wing(const Surface& surface, int index, int k, int twin) {
  const FlatTriangle& own = surface.flat[index];
  const FlatTriangle& other = surface.flat[twin / 3];
  const bool same_way = surface.triangles[twin / 3][(twin + 1) % 3] == surface.triangles[index][(k + 1) % 3];
  const Vec3d start = other[(twin + (same_way ? 1 : 2)) % 3];
  const Vec3d edge = other[(twin + (same_way ? 2 : 1)) % 3] - start;
  const Vec3d own_edge = own[(k + 2) % 3] - own[(k + 1) % 3];
  const double share = dot(other[twin % 3] - start, edge) / dot(edge, edge);
  const double height = 2 * area_of(other) / norm(edge);
  return own[(k + 1) % 3] + share * own_edge + height * normalized(cross(own_edge, {0, 0, 1}));
}

// The curvature that a unit angle at a hinge gives, as its warp, weft and twist parts, each weighted so that their
// squares sum to twice the energy per area.
Vec3d weighted_curvature(const FlatTriangle& flat, int k, double wing_area, const std::array<double, 2>& bending) {
  const Vec3d edge = flat[(k + 2) % 3] - flat[(k + 1) % 3];
  const Vec3d across = normalized(cross(edge, {0, 0, 1}));
  const double warp = std::sqrt(bending[0]);
  const double weft = std::sqrt(bending[1]);
  return (norm(edge) / (area_of(flat) + wing_area)) * Vec3d{warp * across.x * across.x, weft * across.y * across.y,
                                                            std::sqrt(2 * warp * weft) * across.x * across.y};
}

Vec3f rest_angles(const Surface& surface, const RestPlate& rest) {
  if (surface.cloth[rest.stencil[0]]->rest == RestShape::kUv) return {};
  Stencil<float> stencil{};
  for (int k = 0; k < 3; ++k) {
    const Vec3d& origin = surface.rest_points[rest.stencil[0]];
    stencil.corners[k] = vec_cast<float>(surface.rest_points[rest.stencil[k]] - origin);
    stencil.wings[k] = vec_cast<float>(surface.rest_points[rest.stencil[3 + k]] - origin);
  }
  return {hinge_of(stencil, rest.plate, 0).angle, hinge_of(stencil, rest.plate, 1).angle,
          hinge_of(stencil, rest.plate, 2).angle};
}

// On an irregular mesh even a uniform curvature comes out unevenly, which makes the plate too stiff: a cantilever drops
// up to 15% too little. Scaling that energy right makes it 6 to 9% too limp, as the mesh finds a way round part of the
// excess. The geometric mean of the two is returned; it is 1 on a regular mesh.
float irregularity(const RestPlate& rest, const FlatTriangle& flat) {
  if (std::ranges::count(rest.twins, -1) > 0) return 1;
  const auto energy_of = [&](const auto& height) {
    Vec3d curvature{};
    for (int k = 0; k < 3; ++k) {
      const Hinge<float> hinge = hinge_of(rest.unfolded, rest.plate, k);
      const Vec3f* corners = rest.unfolded.corners;
      const double angle = hinge.corner.z * height(corners[k]) + hinge.start.z * height(corners[(k + 1) % 3]) +
                           hinge.end.z * height(corners[(k + 2) % 3]) + hinge.wing.z * height(rest.unfolded.wings[k]);
      curvature += angle * weighted_curvature(flat, k, area_of(flat) * component(rest.plate.wing_areas, k), {1, 1});
    }
    return dot(curvature, curvature);
  };
  // Cylinders of unit curvature in three directions give the mean over all.
  double ratio = 0;
  for (const Vec3d& across : {Vec3d{1, 0, 0}, Vec3d{0.5, std::sqrt(0.75), 0}, Vec3d{-0.5, std::sqrt(0.75), 0}}) {
    const auto height = [&](const Vec3f& point) {
      const double along = dot(across, vec_cast<double>(point));
      return along * along / 2;
    };
    ratio += energy_of(height) / 3;
  }
  return static_cast<float>(std::sqrt(std::clamp(ratio, 0.5, 4.0)));
}

// Under its weight, cloth bends over about its bending length c, and edges of length e make it limper there: a strip of
// n = 2 c / e edges droops by 1 / n^2 too much. This makes that up, as far as n = 1.
std::array<double, 2> bending_on_mesh(const Fabric& fabric, double area, double gravity) {
  std::array<double, 2> bending = fabric.bending;
  for (double& stiffness : bending) {
    if (stiffness == 0) continue;
    const double over_length = std::cbrt(fabric.density * gravity / stiffness);
    stiffness *= 1 + std::min(0.5 * area * over_length * over_length, 1.0);
  }
  return bending;
}

RestPlate rest_plate(const Surface& surface, int index, const std::vector<int>& twins, double gravity) {
  const Triangle& corners = surface.triangles[index];
  const FlatTriangle& flat = surface.flat[index];
  const double area = area_of(flat);
  const std::array<double, 2> bending = bending_on_mesh(*surface.triangle_fabric[index], area, gravity);
  RestPlate rest{};
  std::array<Vec3d, 3> parts{};
  std::array<double, 3> wing_areas{area, area, area};
  for (int k = 0; k < 3; ++k) {
    const int twin = twins[3 * index + k];
    rest.twins[k] = twin;
    rest.stencil[k] = corners[k];
    rest.stencil[3 + k] = twin < 0 ? corners[k] : surface.triangles[twin / 3][twin % 3];
    rest.unfolded.corners[k] = vec_cast<float>(flat[k]);
    rest.unfolded.wings[k] = vec_cast<float>(twin < 0 ? flat[k] : unfolded_wing(surface, index, k, twin));
    if (twin < 0) continue;
    wing_areas[k] = area_of(surface.flat[twin / 3]);
    parts[k] = weighted_curvature(flat, k, wing_areas[k], bending);
  }
  const auto between = [&](int a, int b) { return static_cast<float>(area * dot(parts[a], parts[b])); };
  rest.plate.stiffness = {{between(0, 0), between(1, 1), between(2, 2)}, {between(1, 2), between(2, 0), between(0, 1)}};
  rest.plate.wing_areas = vec_cast<float>((1 / area) * Vec3d{wing_areas[0], wing_areas[1], wing_areas[2]});
  rest.plate.area = static_cast<float>(area);
  rest.plate.stiffness = (1 / irregularity(rest, flat)) * rest.plate.stiffness;
  rest.plate.rest_angles = rest_angles(surface, rest);
  rest.gain = surface.triangle_fabric[index]->bending_hysteresis > 0 ? 1 + kDampedCreaseStick : 1;
  return rest;
}

}  // namespace

std::vector<RestPlate> rest_plates(const Surface& surface, double gravity) {
  const std::vector<int> twins = twin_sides(surface.triangles);
  std::vector<RestPlate> plates;
  plates.reserve(surface.triangles.size());
  for (int index = 0; index < std::ssize(surface.triangles); ++index)
    plates.push_back(rest_plate(surface, index, twins, gravity));
  add_folds(surface, plates);
  return plates;
}

}  // namespace sateen
