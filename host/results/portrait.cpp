#include "host/results/portrait.h"

#include <algorithm>
#include <cmath>

#include "host/results/render/beads.h"
#include "host/scene/deformation.h"
#include "host/scene/shapes.h"

namespace sateen {
namespace {

using render::Colour;

constexpr Colour kUndyed{0.85, 0.68, 0.48};
constexpr Colour kBackdrop{0.8, 0.79, 0.77};
constexpr double kClothCrease = 80;   // degrees
constexpr double kLeastRadius = 0.5;  // pixels, or hair would fade from the picture

// Each vertex, and around one with a radius the corners of an octahedron that reaches as far.
std::vector<Vec3d> outline_of(const Mesh& cloth, const Strands& strands) {
  std::vector<Vec3d> points = cloth.points;
  for (std::size_t vertex = 0; vertex < strands.radii.size(); ++vertex) {
    const double radius = strands.radii[vertex];
    if (radius == 0) continue;
    for (const Vec3d& arm : {Vec3d{radius, 0, 0}, Vec3d{0, radius, 0}, Vec3d{0, 0, radius}}) {
      points.insert(points.end(), {cloth.points[vertex] + arm, cloth.points[vertex] - arm});
    }
  }
  return points;
}

// Strands and particles have facets in keeping with their size in the picture. `pixel` is in metres.
Mesh surface_of(const Part& part, double pixel) {
  if (part.kind == Part::Kind::kSurface) return part.mesh;
  const auto bead = [&](std::size_t vertex) {
    return render::Sphere{part.mesh.points[vertex], std::max<double>(part.strands.radii[vertex], kLeastRadius * pixel)};
  };
  const auto sides = [&](std::size_t vertex) {
    return static_cast<int>(std::clamp(4 * std::sqrt(bead(vertex).radius / pixel), 4.0, 48.0));
  };
  Mesh surface;
  for (const auto& [a, b] : part.strands.segments) render::add_tube(surface, bead(a), bead(b), sides(a));
  for (std::size_t vertex = 0; vertex < part.vertices.size(); ++vertex) {
    const bool is_seen = part.kind == Part::Kind::kParticles || bead(vertex).radius > pixel;
    if (is_seen) render::add_sphere(surface, bead(vertex), sides(vertex));
  }
  return surface;
}

void add_colliders(render::Scenery& scenery, const SceneDescription& scene, std::span<const Pose> poses, double time) {
  for (std::size_t index = 0; index < poses.size(); ++index) {
    const Collider& collider = scene.colliders[index];
    const Pose& pose = poses[index];
    if (collider.shape == Shape::kPlane) {
      scenery.grounds.push_back({pose.position, rotated(pose.rotation, collider.normal), kGroundColour});
    } else {
      const Mesh surface = collider.deformation ? surface_at(collider, time) : posed_surface(collider, pose);
      scenery.surfaces.push_back({surface, kColliderColour, kColliderColour});
    }
  }
}

}  // namespace

Vec3d up_of(const SceneDescription& scene) { return scene.up == Axis::kZ ? Vec3d{0, 0, 1} : Vec3d{0, 1, 0}; }

render::Image draw_shot(const Sitting& sitting, const Shot& shot, render::Settings settings) {
  const render::View& view = shot.view;
  render::Scenery scenery;
  scenery.up = up_of(sitting.scene);
  // Over the viewer's left shoulder, and below the cloth only when the viewer is well below it.
  scenery.lamp = render::direction_to(view.azimuth - 50, view.elevation < -30 ? -30 : 48, scenery.up);
  scenery.backdrop = kBackdrop;
  scenery.focus = shot.subject;
  scenery.focus.radius *= 2.5;  // room for the shadows of the cloth and of what carries it
  const double pixel = norm(scenery.focus.centre - shot.camera.position) / shot.camera.focal_x;
  for (const Part& part : parts_of(sitting.scene, sitting.cloth, sitting.strands, sitting.looks)) {
    const bool is_cloth = part.kind == Part::Kind::kSurface;
    const Colour back = is_cloth ? 0.7 * part.colour + 0.3 * kUndyed : part.colour;
    scenery.surfaces.push_back({surface_of(part, pixel), part.colour, back, kClothCrease, part.looks});
    if (!is_cloth || sitting.chart.empty()) continue;
    for (const int vertex : part.vertices) scenery.surfaces.back().chart.push_back(sitting.chart[vertex]);
  }
  add_colliders(scenery, sitting.scene, sitting.poses, sitting.time);
  settings.shadow_size = std::clamp(2 * std::min(view.width, view.height), 256, 4096);
  return render::draw(scenery, shot.camera, settings);
}

render::Image draw_portrait(const Sitting& sitting, const render::View& view, int passes) {
  const std::vector<Vec3d> outline = outline_of(sitting.cloth, sitting.strands);
  const Shot shot{view, render::frame(outline, up_of(sitting.scene), view), render::sphere_around(outline)};
  return draw_shot(sitting, shot, {.passes = passes});
}

}  // namespace sateen
