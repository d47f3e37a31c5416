#include "host/scene/deformation.h"

#include <algorithm>
#include <cmath>

#include "host/geometry/rigid_fit.h"
#include "host/scene/placement.h"
#include "host/scene/shapes.h"

namespace sateen {
namespace {

std::vector<Vec3d> moved_points(std::vector<Vec3d> points, const Pose& pose, double scale = 1) {
  const Mat3<double> rotation = to_matrix(pose.rotation);
  for (Vec3d& point : points) point = rotation * (scale * point) + pose.position;
  return points;
}

std::vector<Vec3d> mesh_pose(const Collider& body) {
  return moved_points(body.source.mesh->points, pose_of(body.placement), body.placement.scale);
}

std::vector<Vec3d> animated_points(const Collider& body, double time) {
  const Deformation& deformation = *body.deformation;
  const double duration = deformation.animation->duration();
  const double own_time = deformation.loop && duration > 0 ? std::fmod(time, duration) : std::min(time, duration);
  const Placement placement = deformation.placement.value_or(body.placement);
  const MotionKey key = key_at(body.motion.keys.data(), static_cast<int>(body.motion.keys.size()), time);
  return moved_points(deformation.animation->points_at(own_time), moved(pose_of(placement), body.motion.pivot, key),
                      placement.scale);
}

bool blends(const Collider& collider) { return collider.deformation && collider.deformation->blend > 0; }

struct Carry {
  Vec3d from;  // the middle of the body's mesh
  Pose motion;
};

void carry_motion(Motion& motion, const Pose& pose) { motion.pivot = transformed(pose, motion.pivot); }

template <class Tether>
void carry_tethers(std::vector<Tether>& tethers, const Pose& pose) {
  for (Tether& tether : tethers) {
    carry_motion(tether.motion, pose);
    if (tether.mount && tether.mount->anchor) tether.mount->anchor = transformed(pose, *tether.mount->anchor);
  }
}

void carry_cloth(Cloth& cloth, const Pose& pose) {
  Placement& placement = cloth.placement;
  placement.rotate = to_rotation_vector(pose.rotation * from_rotation_vector(placement.rotate));
  placement.translate = transformed(pose, placement.translate);
  cloth.velocity = rotated(pose.rotation, cloth.velocity);
  carry_tethers(cloth.pins, pose);
  carry_tethers(cloth.leashes, pose);
  carry_tethers(cloth.backstops, pose);
}

}  // namespace

std::vector<Vec3d> deformed_points(const Collider& body, double time) {
  std::vector<Vec3d> points = animated_points(body, std::max(time, 0.0));
  if (time >= 0 || !blends(body)) return points;
  const std::vector<Vec3d> own = mesh_pose(body);
  const std::vector<Vec3d> carried = moved_points(own, best_fit(own, points));
  // It starts and ends at rest.
  const double left = std::min(-time / body.deformation->blend, 1.0);
  const double share = left * left * (3 - 2 * left);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] += share * (carried[i] - points[i]);
  return points;
}

Mesh surface_at(const Collider& collider, double time) {
  if (collider.deformation) return {deformed_points(collider, time), collider.source.mesh->triangles, {}, {}};
  return posed_surface(collider, pose_at(collider, std::max(time, 0.0)));
}

int blend_frames(const SceneDescription& scene) {
  double blend = 0;
  for (const Collider& collider : scene.colliders) {
    if (blends(collider)) blend = std::max(blend, collider.deformation->blend);
  }
  return static_cast<int>(std::ceil(blend * scene.time.fps));
}

double start_time(const SceneDescription& scene) { return -blend_frames(scene) / scene.time.fps; }

std::shared_ptr<const SceneDescription> carried_to_blend(std::shared_ptr<const SceneDescription> scene) {
  std::vector<Carry> carries;
  for (const Collider& collider : scene->colliders) {
    if (!blends(collider)) continue;
    const std::vector<Vec3d> own = mesh_pose(collider);
    carries.push_back({mean_of(own), best_fit(own, animated_points(collider, 0))});
  }
  if (carries.empty()) return scene;
  auto carried = std::make_shared<SceneDescription>(*scene);
  for (Cloth& cloth : carried->cloths) {
    const Vec3d middle = mean_of(placed_points(cloth));
    carry_cloth(cloth, std::ranges::min(carries, {}, [&](const Carry& c) { return norm(c.from - middle); }).motion);
  }
  return carried;
}

}  // namespace sateen
