// Look-ups of colliders, and of how they give way.
#pragma once

#include "kernels/data/pose.h"

namespace sateen {

// Where an offset of a vertex is, seen from a point.
SATEEN_FN Vec3d arm_to(const View& view, int vertex, const Vec3f& offset, const Vec3d& from) {
  return (vec_cast<double>(xyz(view.vertices.position[vertex])) - from) + vec_cast<double>(offset);
}

SATEEN_FN const ColliderRecord& collider_of(const View& view, const World& world, int collider) {
  return view.colliders.records[world.colliders.first + collider];
}

// The stride of a collider in the table.
SATEEN_FN const Stride& stride_of(const View& view, const World& world, int collider) {
  return view.rigid.strides[world.rigids.first + collider_of(view, world, collider).rigid];
}

// Pairs and planes are made for a collider's predicted way. This is an offset as they see it, once it has given way.
template <class Real>
SATEEN_FN Vec3<Real> less_yield(const View& view, const World& world, int collider, int first,
                                const Vec3<Real>& offset) {
  if (world.modes.count == 0) return offset;
  const Stride& stride = stride_of(view, world, collider);
  const auto narrowed = [](const Vec3d& vector) { return vec_cast<Real>(vec_cast<float>(vector)); };
  const Vec3<Real> arm = (Lane<Real>::load(view.vertices.position + first).xyz - narrowed(stride.centre)) + offset;
  return offset - (narrowed(stride.yield.linear) + cross(narrowed(stride.yield.angular), arm));
}

SATEEN_FN float pressing_on(const View& view, int vertex) {
  return view.rigid.pressing == nullptr ? 0 : view.rigid.pressing[vertex];
}

// Of a margin: how near the certificate lets a vertex come to a collider. Under one that gives way, cloth may lie at
// its rows' wall for long, and the certificate must leave that to them.
SATEEN_FN float wall_share(const View& view, int vertex) {
  return pressing_on(view, vertex) > 0 ? 0.5F * view.tuning.wall : view.tuning.wall;
}

// The collider that holds a vertex, counted within its world, or -1.
SATEEN_FN int holder_of(const View& view, int vertex) {
  return view.rigid.grips == nullptr ? -1 : static_cast<int>(view.rigid.grips[vertex].holder) - 1;
}

SATEEN_FN Vec3d turn_of(const Pose& start, const Pose& end) {
  const Quaternion turn = end.rotation * inverse(start.rotation);
  return (turn.w < 0 ? -2 : 2) * turn.axis;
}

// `centre` is in the pose's own frame.
SATEEN_FN Pose displaced(const Pose& pose, const Vec3d& centre, const Screw& motion) {
  const Quaternion rotation =
      normalized(from_rotation_vector(double{kDegreesPerRadian} * motion.angular) * pose.rotation);
  return {rotation, pose.position + (motion.linear + (rotated(pose.rotation, centre) - rotated(rotation, centre)))};
}

// Adds what a wrench on a collider does to each of its modes.
SATEEN_FN void add_to_modes(const View& view, const Rigid& rigid, const Screw& wrench, double* sides) {
  for (int k = 0; k < rigid.modes.count; ++k) {
    sides[rigid.modes.first + k] += dot(view.rigid.columns[rigid.first_column + k], wrench);
  }
}

SATEEN_FN Screw motion_by_modes(const View& view, const Rigid& rigid, const double* amounts) {
  Screw motion{};
  for (int k = 0; k < rigid.modes.count; ++k) {
    motion += amounts[rigid.modes.first + k] * view.rigid.columns[rigid.first_column + k];
  }
  return motion;
}

// 1/kg: how readily a collider gives way to a unit wrench.
SATEEN_FN double mobility_along(const View& view, const Rigid& rigid, const Screw& wrench) {
  double mobility = 0;
  for (int k = 0; k < rigid.modes.count; ++k) {
    const double share = dot(view.rigid.columns[rigid.first_column + k], wrench);
    mobility += share * share;
  }
  return mobility;
}

// The same for two that are pushed at once, and may share their modes.
SATEEN_FN double mobility_between(const View& view, const Rigid& first, const Screw& on_first, const Rigid& second,
                                  const Screw& on_second) {
  double mobility = mobility_along(view, first, on_first) + mobility_along(view, second, on_second);
  for (int k = 0; first.modes.first == second.modes.first && k < min(first.modes.count, second.modes.count); ++k) {
    mobility += 2 * dot(view.rigid.columns[first.first_column + k], on_first) *
                dot(view.rigid.columns[second.first_column + k], on_second);
  }
  return max(mobility, 0.0);
}

// The same to a force in any direction, at most.
SATEEN_FN double mobility_at(const View& view, const Rigid& rigid, const Vec3d& arm) {
  return mobility_along(view, rigid, acting_at({1, 0, 0}, arm)) +
         mobility_along(view, rigid, acting_at({0, 1, 0}, arm)) +
         mobility_along(view, rigid, acting_at({0, 0, 1}, arm));
}

}  // namespace sateen
