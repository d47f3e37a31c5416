#include "host/python/coupler/linkage.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>

namespace sateen::mujoco {
namespace {

Vec3d row_of(const double* rows, int index) { return {rows[3 * index], rows[3 * index + 1], rows[3 * index + 2]}; }

}  // namespace

Linkage::Linkage(const Mujoco& mujoco, std::vector<Link> links) : mujoco_(mujoco), links_(std::move(links)) {
  const Model& model = mujoco.model;
  const auto tree_at = [&](const Link& link) { return model.body_treeid[model.geom_bodyid[link.geom]]; };
  std::map<int, int> used;
  for (const Link& link : links_) {
    if (tree_at(link) >= 0) used[tree_at(link)] = 0;
  }
  const std::span joints(model.dof_treeid, model.nv);
  int modes = 0;
  for (auto& [tree, place] : used) {
    const auto first = static_cast<int>(std::ranges::find(joints, tree) - joints.begin());
    place = static_cast<int>(trees_.size());
    trees_.push_back({first, static_cast<int>(std::ranges::count(joints, tree)), modes});
    modes += trees_.back().joint_count;
  }
  for (const Link& link : links_) tree_of_.push_back(tree_at(link) < 0 ? -1 : used[tree_at(link)]);
}

int Linkage::first_mode(int link) const { return tree_of_[link] < 0 ? 0 : trees_[tree_of_[link]].first_mode; }

int Linkage::mode_count(int link) const { return tree_of_[link] < 0 ? 0 : trees_[tree_of_[link]].joint_count; }

Pose Linkage::pose(const void* data, int link) const {
  const auto& [geom, axes, lift] = links_[link];
  const double* matrix = mujoco_.data.geom_xmat(data) + 9 * geom;
  std::array<double, 4> turn{};
  mujoco_.call.mat_to_quat(turn.data(), matrix);
  return {Quaternion{turn[0], {turn[1], turn[2], turn[3]}} * axes,
          row_of(mujoco_.data.geom_xpos(data), geom) + lift * Vec3d{matrix[2], matrix[5], matrix[8]}};
}

std::vector<Jacobian> Linkage::jacobians(const void* data) const {
  const Model& model = mujoco_.model;
  const double* motions = mujoco_.data.cdof(data);
  std::vector<Jacobian> all;
  for (int link = 0; link < size(); ++link) {
    Jacobian& jacobian = all.emplace_back(Jacobian::Zero(6, mode_count(link)));
    int body = model.geom_bodyid[links_[link].geom];
    const Vec3d arm = row_of(mujoco_.data.geom_xpos(data), links_[link].geom) -
                      row_of(mujoco_.data.subtree_com(data), model.body_rootid[body]);
    for (; body > 0; body = model.body_parentid[body]) {
      for (int k = 0; k < model.body_dofnum[body]; ++k) {
        const int joint = model.body_dofadr[body] + k;
        const Vec3d turn = row_of(motions, 2 * joint);
        const Vec3d shift = row_of(motions, 2 * joint + 1) + cross(turn, arm);
        jacobian.col(joint - trees_[tree_of_[link]].first_joint) << shift.x, shift.y, shift.z, turn.x, turn.y, turn.z;
      }
    }
  }
  return all;
}

void Linkage::set_modes(std::span<const Jacobian> jacobians, const Restraint& restraint,
                        std::span<Course> courses) const {
  const Matrix mobility = restraint.mass.llt().solve(Matrix::Identity(mujoco_.model.nv, mujoco_.model.nv));
  for (int tree = 0; tree < std::ssize(trees_); ++tree) {
    const auto [first, count, first_mode] = trees_[tree];
    const Matrix unit = Matrix(mobility.block(first, first, count, count)).llt().matrixL();
    const Matrix dampers = restraint.damping.block(first, first, count, count);
    const Eigen::SelfAdjointEigenSolver<Matrix> damped(Matrix(unit.transpose() * Matrix(dampers * unit)));
    const Matrix basis = unit * damped.eigenvectors();
    for (int link = 0; link < size(); ++link) {
      if (tree_of_[link] != tree) continue;
      const Jacobian modes = jacobians[link].lazyProduct(basis);
      for (int k = 0; k < count; ++k) {
        std::copy_n(modes.col(k).data(), 6, courses[link].modes.emplace_back().begin());
        courses[link].damping.push_back(std::max(damped.eigenvalues()[k], 0.0));
      }
    }
  }
}

Vector Linkage::on_joints(const void* data, std::span<const Wrench> wrenches) const {
  const std::vector<Jacobian> motions = jacobians(data);
  Vector loads = Vector::Zero(mujoco_.model.nv);
  for (int link = 0; link < size(); ++link) {
    if (tree_of_[link] >= 0) joints_of(loads, link) += motions[link].transpose().lazyProduct(column_of(wrenches[link]));
  }
  return loads;
}

void Linkage::apply(void* data, int link, const Wrench& wrench) const {
  const int body = mujoco_.model.geom_bodyid[links_[link].geom];
  const Vec3d arm = row_of(mujoco_.data.geom_xpos(data), links_[link].geom) - row_of(mujoco_.data.xipos(data), body);
  Eigen::Map<Column>(mujoco_.data.xfrc_applied(data) + 6 * body) +=
      column_of({wrench.force, wrench.torque + cross(arm, wrench.force)});
}

}  // namespace sateen::mujoco
