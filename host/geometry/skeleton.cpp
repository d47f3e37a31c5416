#include "host/geometry/skeleton.h"

#include <algorithm>
#include <cmath>

#include "host/geometry/rigid_fit.h"

namespace sateen {

Posture rest_posture(const Skeleton& skeleton) {
  Posture posture(skeleton.size());
  for (std::size_t joint = 0; joint < skeleton.size(); ++joint) posture[joint].position = skeleton[joint].position;
  return posture;
}

Posture local_posture(const Skeleton& skeleton, const Posture& world) {
  Posture local = world;
  for (std::size_t joint = 0; joint < skeleton.size(); ++joint) {
    if (skeleton[joint].parent < 0) continue;
    const Pose& parent = world[skeleton[joint].parent];
    const Quaternion back = inverse(parent.rotation);
    local[joint] = {back * world[joint].rotation, rotated(back, world[joint].position - parent.position)};
  }
  return local;
}

Posture world_posture(const Skeleton& skeleton, Posture local) {
  for (std::size_t joint = 0; joint < skeleton.size(); ++joint) {
    if (skeleton[joint].parent < 0) continue;
    const Pose& parent = local[skeleton[joint].parent];
    local[joint] = {normalized(parent.rotation * local[joint].rotation), transformed(parent, local[joint].position)};
  }
  return local;
}

Posture posture_between(const Skeleton& skeleton, const Posture& from, const Posture& to, double share) {
  Posture local = local_posture(skeleton, from);
  const Posture goal = local_posture(skeleton, to);
  for (std::size_t joint = 0; joint < skeleton.size(); ++joint) {
    local[joint].rotation = rotation_between(local[joint].rotation, goal[joint].rotation, share);
    local[joint].position += share * (goal[joint].position - local[joint].position);
  }
  return world_posture(skeleton, std::move(local));
}

Posture carried(Posture posture, const Pose& motion) {
  for (Pose& pose : posture) pose = {motion.rotation * pose.rotation, transformed(motion, pose.position)};
  return posture;
}

bool is_below(const Skeleton& skeleton, int joint, int ancestor) {
  while (joint > ancestor) joint = skeleton[joint].parent;
  return joint == ancestor;
}

int common_ancestor(const Skeleton& skeleton, int a, int b) {
  while (a != b) {
    int& later = a > b ? a : b;
    later = skeleton[later].parent;
  }
  return a;
}

Vec3d skinned_point(const SkinnedMesh& skin, const Posture& posture, std::size_t vertex) {
  Vec3d point{};
  for (const auto& [joint, weight] : skin.weights[vertex]) {
    point += weight * transformed(posture[joint], skin.mesh.points[vertex] - skin.skeleton[joint].position);
  }
  return point;
}

std::vector<Vec3d> skinned_points(const SkinnedMesh& skin, const Posture& posture) {
  std::vector<Vec3d> points(skin.weights.size());
  for (std::size_t vertex = 0; vertex < points.size(); ++vertex) points[vertex] = skinned_point(skin, posture, vertex);
  return points;
}

std::vector<std::vector<int>> vertices_by_joint(const SkinnedMesh& skin) {
  std::vector<std::vector<int>> vertices(skin.skeleton.size());
  for (int vertex = 0; vertex < std::ssize(skin.weights); ++vertex) {
    vertices[std::ranges::max(skin.weights[vertex], {}, &SkinWeight::weight).joint].push_back(vertex);
  }
  return vertices;
}

Quaternion rotation_between(const Quaternion& from, const Quaternion& to, double share) {
  return from_rotation_vector(share * to_rotation_vector(to * inverse(from))) * from;
}

Quaternion shortest_arc(const Vec3d& from, const Vec3d& to) {
  const Vec3d a = normalized(from);
  const Vec3d b = normalized(to);
  if (dot(a, b) > 1e-12 - 1) return normalized(Quaternion{1 + dot(a, b), cross(a, b)});
  return {0, normalized(cross(a, std::abs(a.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}))};
}

}  // namespace sateen
