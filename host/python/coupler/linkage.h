// How some geoms of a model move with its joints, and how forces on them reach those. Wrenches and motions are of the
// geoms' origins, in world axes. `data` must have its kinematics up to date.
#pragma once

#include <span>

#include "host/engine/steering.h"
#include "host/python/coupler/restraint.h"

namespace sateen::mujoco {

// A geom as a collider.
struct Link {
  int geom = 0;
  Quaternion axes;  // the collider's, in the geom's frame
  double lift = 0;  // m along the geom's z
};

// The shift and the turn that each degree of freedom of a link's tree makes.
using Jacobian = Eigen::Matrix<double, 6, Eigen::Dynamic>;
using Column = Eigen::Matrix<double, 6, 1>;

inline Column column_of(const Wrench& wrench) {
  const auto& [force, torque] = wrench;
  return {force.x, force.y, force.z, torque.x, torque.y, torque.z};
}

class Linkage {
 public:
  Linkage(const Mujoco& mujoco, std::vector<Link> links);

  [[nodiscard]] int size() const { return static_cast<int>(links_.size()); }
  // A tree's degrees of freedom become the modes that all its geoms share.
  [[nodiscard]] int first_mode(int link) const;
  [[nodiscard]] int mode_count(int link) const;

  [[nodiscard]] Pose pose(const void* data, int link) const;
  [[nodiscard]] std::vector<Jacobian> jacobians(const void* data) const;
  // The same in coordinates of unit mass, each with its own damping.
  void set_modes(std::span<const Jacobian> jacobians, const Restraint& restraint, std::span<Course> courses) const;
  // The entries of a link's tree, among those of all degrees of freedom.
  [[nodiscard]] auto joints_of(auto& values, int link) const {
    return values.segment(tree_of_[link] < 0 ? 0 : trees_[tree_of_[link]].first_joint, mode_count(link));
  }
  [[nodiscard]] Vector on_joints(const void* data, std::span<const Wrench> wrenches) const;
  // Adds to xfrc_applied.
  void apply(void* data, int link, const Wrench& wrench) const;

 private:
  struct Tree {
    int first_joint, joint_count;
    int first_mode;
  };

  const Mujoco& mujoco_;
  std::vector<Link> links_;
  std::vector<Tree> trees_;
  std::vector<int> tree_of_;  // per link; -1 for one that no joint moves
};

}  // namespace sateen::mujoco
