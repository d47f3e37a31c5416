#include "host/results/export/footage.h"

#include <fmt/core.h>

#include "host/results/render/framing.h"
#include "host/scene/deformation.h"
#include "host/scene/shapes.h"

namespace sateen {
namespace {

constexpr double kPlaneReach = 3;  // radii of the cloth's first and last frames together

bool differ(const Pose& a, const Pose& b) {
  return norm(a.position - b.position) > 0 || norm(a.rotation.axis - b.rotation.axis) > 0 ||
         a.rotation.w != b.rotation.w;
}

}  // namespace

Footage::Footage(const std::filesystem::path& result, std::optional<int> frame)
    : result_(result), first_(frame.value_or(result_.first_frame())), last_(frame.value_or(result_.last_frame())) {
  for (Part& part : parts_of(scene(), cloth(first_), result_.strands(), result_.looks(), result_.atlas())) {
    actors_.push_back({.part = std::move(part), .deforms = true});
  }
  for (int index = 0; index < std::ssize(scene().colliders); ++index) actors_.push_back(collider_actor(index));
  find_movers();
}

Actor Footage::collider_actor(int index) {
  const Collider& collider = scene().colliders[index];
  Actor actor{{.name = collider.name, .colour = kColliderColour}, index, collider.deformation.has_value()};
  if (collider.shape == Shape::kPlane) {
    actor.part.mesh = plane_mesh(index);
    actor.part.colour = kGroundColour;
  } else {
    actor.part.mesh = actor.deforms ? surface_at(collider, first_ / scene().time.fps) : collider_surface(collider);
  }
  return actor;
}

Mesh Footage::plane_mesh(int index) {
  std::vector<Vec3d> seen;  // in the plane's own axes
  for (const int frame : {first_, last_}) {
    const Pose pose = result_.collider_poses(frame)[index];
    for (const Vec3d& point : result_.cloth(frame).points) {
      seen.push_back(rotated(inverse(pose.rotation), point - pose.position));
    }
  }
  const auto [middle, radius] = render::sphere_around(seen);
  const Vec3d& normal = scene().colliders[index].normal;
  const Vec3d centre = middle - dot(middle, normal) * normal;
  const Vec3d u = kPlaneReach * radius * render::across(normal);
  const Vec3d v = cross(normal, u);
  return {{centre - u - v, centre + u - v, centre + u + v, centre - u + v}, {{0, 1, 2}, {0, 2, 3}}, {}, {}};
}

void Footage::find_movers() {
  const std::vector<Pose> start = result_.collider_poses(first_);
  for (int frame = first_ + 1; frame <= last_; ++frame) {
    const std::vector<Pose> poses = result_.collider_poses(frame);
    for (Actor& actor : actors_) actor.moves |= !actor.deforms && differ(poses[actor.collider], start[actor.collider]);
  }
}

std::vector<Vec3d> Footage::points(const Actor& actor, int frame) {
  if (!actor.deforms) return actor.part.mesh.points;
  if (actor.collider >= 0) return deformed_points(scene().colliders[actor.collider], frame / scene().time.fps);
  if (frame != held_frame_) held_positions_ = result_.positions(frame);
  held_frame_ = frame;
  std::vector<Vec3d> points;
  points.reserve(actor.part.vertices.size());
  for (const std::size_t vertex : actor.part.vertices) {
    points.push_back({held_positions_[3 * vertex], held_positions_[3 * vertex + 1], held_positions_[3 * vertex + 2]});
  }
  return points;
}

Pose Footage::pose(const Actor& actor, int frame) {
  return actor.deforms ? Pose{} : result_.collider_poses(frame)[actor.collider];
}

std::string Footage::frames_in_words() const {
  return first_ == last_ ? fmt::format("frame {}", first_) : fmt::format("frames {} to {}", first_, last_);
}

}  // namespace sateen
