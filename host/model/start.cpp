#include "host/model/start.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/geometry/box_tree.h"
#include "host/scene/deformation.h"
#include "host/scene/placement.h"
#include "host/scene/shapes.h"

namespace sateen {
namespace {

// A plane is a slab that reaches well past the cloth.
Mesh obstacle_of(const Collider& collider, const Boxd& cloth) {
  // No time is earlier than the start of its blend.
  if (collider.shape != Shape::kPlane) return surface_at(collider, -kUnlimited);
  const Pose pose = pose_at(collider, 0);
  const Vec3d normal = rotated(pose.rotation, collider.normal);
  const Vec3d foot = cloth.low - dot(cloth.low - pose.position, normal) * normal;
  const double size = 4 * norm(cloth.high - cloth.low);
  const Vec3d along = size * normalized(cross(normal, std::abs(normal.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}));
  const Vec3d across = cross(normal, along);
  return convex_hull({foot + along, foot + across, foot - along, foot - across, foot - size * normal});
}

UntangleOptions options_of(const SceneDescription& scene, const Surface& surface) {
  UntangleOptions options;
  options.expel_enclosed = false;  // a closed mesh may be a room or a drum
  options.up = scene.up == Axis::kY ? Vec3d{0, 1, 0} : Vec3d{0, 0, 1};
  options.gap = std::ranges::max(surface.triangle_fabric, {}, &Fabric::thickness)->thickness;
  for (const int first : surface.first_vertex) {
    for (const Pin& pin : surface.cloth[first]->pins) {
      for (const int vertex : pin.vertices) options.fixed.push_back(first + vertex);
    }
  }
  return options;
}

// The solver pushes cloth out of smooth shapes by itself, so they are no reason to untangle, and neither are distant
// colliders. But once cloth moves, it must not move into them.
Untangling clear(const SceneDescription& scene, const Surface& surface, Mesh& cloth) {
  UntangleOptions options = options_of(scene, surface);
  const Boxd bounds = box_around(cloth.points);
  std::vector<const Collider*> others;
  for (const Collider& collider : scene.colliders) {
    if (!collider.solid) continue;
    Mesh obstacle = has_facets(collider.shape) ? obstacle_of(collider, bounds) : Mesh{};
    if (meet(bounds, box_around(obstacle.points))) {
      options.obstacles.push_back(std::move(obstacle));
    } else {
      others.push_back(&collider);
    }
  }
  Untangling result = untangle(cloth, options);
  if (result.most_moved == 0 || others.empty()) return result;

  for (const Collider* collider : others) options.obstacles.push_back(obstacle_of(*collider, bounds));
  Mesh again = cloth;
  const Untangling second = untangle(again, options);
  if (second.crossings_after > 0) return result;
  cloth = std::move(again);
  result.rounds += second.rounds;
  result.crossings_after = 0;
  result.most_moved = 0;
  for (int vertex = 0; vertex < surface.size(); ++vertex) {
    result.most_moved = std::max(result.most_moved, norm(cloth.points[vertex] - surface.points[vertex]));
  }
  return result;
}

void describe(const Untangling& result, std::vector<std::string>& warnings) {
  if (result.pieces_lifted > 0) {
    warnings.push_back(
        fmt::format("pieces of cloth that were placed in others, and lifted off them: {}", result.pieces_lifted));
  }
  if (result.crossings_after > 0) {
    warnings.push_back(fmt::format(
        "{} of the {} edges that cross at the start could not be untangled; place the cloth and its pins clear",
        result.crossings_after, result.crossings_before));
  } else if (result.crossings_before > 0) {
    warnings.push_back(fmt::format("{} edges that cross at the start were untangled, by moves of up to {:.3g} mm",
                                   result.crossings_before, 1000 * result.most_moved));
  }
}

}  // namespace

Start start_of(const SceneDescription& scene, const Surface& surface, std::vector<std::string>& warnings) {
  const auto is_finite = [](const Vec3d& point) { return std::isfinite(dot(point, point)); };
  if (!scene.solver.untangle || scene.changes || scene.solver.self_contact != SelfContact::kCertified ||
      surface.triangles.empty() || !std::ranges::all_of(surface.points, is_finite)) {
    return {surface.points, {}};
  }
  Mesh cloth{surface.points, surface.triangles, {}, {}};
  const Untangling result = clear(scene, surface, cloth);
  describe(result, warnings);
  return {std::move(cloth.points), result};
}

}  // namespace sateen
