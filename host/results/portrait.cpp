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

render::Image draw_portrait(const SceneDescription& scene, const Mesh& cloth, std::span<const Pose> poses, double time,
                            const render::View& view, const Strands& strands, int passes) {
  const std::vector<Vec3d> outline = outline_of(cloth, strands);
  render::Scenery scenery;
  scenery.up = scene.up == Axis::kZ ? Vec3d{0, 0, 1} : Vec3d{0, 1, 0};
  // Over the viewer's left shoulder, and below the cloth only when the viewer is well below it.
  scenery.lamp = render::direction_to(view.azimuth - 50, view.elevation < -30 ? -30 : 48, scenery.up);
  scenery.backdrop = kBackdrop;
  scenery.focus = render::sphere_around(outline);
  scenery.focus.radius *= 2.5;  // room for the shadows of the cloth and of what carries it
  const render::Camera camera = render::frame(outline, scenery.up, view);
  const double pixel = norm(scenery.focus.centre - camera.position) / camera.focal_x;
  for (const Part& part : parts_of(scene, cloth, strands)) {
    const Colour back = part.kind == Part::Kind::kSurface ? 0.7 * part.colour + 0.3 * kUndyed : part.colour;
    scenery.surfaces.push_back({surface_of(part, pixel), part.colour, back, kClothCrease});
  }
  add_colliders(scenery, scene, poses, time);
  const int shadow_size = std::clamp(2 * std::min(view.width, view.height), 256, 4096);
  return render::draw(scenery, camera, {.passes = passes, .shadow_size = shadow_size});
}

}  // namespace sateen
