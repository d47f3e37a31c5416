// Joints, their postures, and a mesh that follows them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/geometry/mesh.h"
#include "kernels/geometry/track.h"

namespace sateen {

struct SkeletonJoint {
  std::string name;
  int parent = -1;
  Vec3d position{};  // in the rest pose, where every joint has the world's axes
};

// Parents come before their children.
using Skeleton = std::vector<SkeletonJoint>;

// Where each joint is, and how it has turned since the rest pose. In the world, unless it is called local.
using Posture = std::vector<Pose>;

struct SkeletalClip {
  Skeleton skeleton;
  double duration = 0;                     // s
  std::function<Posture(double time)> at;  // from 0 to the duration
};

struct SkinWeight {
  int joint = 0;
  double weight = 0;
};

struct SkinnedMesh {
  Mesh mesh;  // in the rest pose
  Skeleton skeleton;
  std::vector<std::vector<SkinWeight>> weights;  // of each vertex; they sum to 1
};

Posture rest_posture(const Skeleton& skeleton);
// From the world to each joint's parent, and back.
Posture local_posture(const Skeleton& skeleton, const Posture& world);
Posture world_posture(const Skeleton& skeleton, Posture local);
// Part of the way from one to the other, by turning the joints: bones keep their lengths.
Posture posture_between(const Skeleton& skeleton, const Posture& from, const Posture& to, double share);
// All of it, moved rigidly.
Posture carried(Posture posture, const Pose& motion);

// A joint counts as below itself.
bool is_below(const Skeleton& skeleton, int joint, int ancestor);
// The lowest joint that has both below it; -1 if there is none.
int common_ancestor(const Skeleton& skeleton, int a, int b);

// By linear blend skinning.
Vec3d skinned_point(const SkinnedMesh& skin, const Posture& posture, std::size_t vertex);
std::vector<Vec3d> skinned_points(const SkinnedMesh& skin, const Posture& posture);
// For each joint, the vertices that follow it more than any other.
std::vector<std::vector<int>> vertices_by_joint(const SkinnedMesh& skin);

// The short way round.
Quaternion rotation_between(const Quaternion& from, const Quaternion& to, double share);
// The least rotation that takes one direction to another.
Quaternion shortest_arc(const Vec3d& from, const Vec3d& to);

}  // namespace sateen
