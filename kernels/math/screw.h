// Small rigid motions, the forces that go with them, and the stiffness between the two.
#pragma once

#include "kernels/math/rotation.h"
#include "kernels/math/sym3.h"

namespace sateen {

// A shift and a turn in radians, their rates, or a force and a torque: about one point, in world axes.
struct Screw {
  Vec3d linear, angular;
  SATEEN_FIELDS(linear, angular)
};

SATEEN_FN Screw operator+(const Screw& a, const Screw& b) { return {a.linear + b.linear, a.angular + b.angular}; }
SATEEN_FN Screw operator-(const Screw& a, const Screw& b) { return {a.linear - b.linear, a.angular - b.angular}; }
SATEEN_FN Screw operator*(double s, const Screw& a) { return {s * a.linear, s * a.angular}; }
SATEEN_FN void operator+=(Screw& a, const Screw& b) { a = a + b; }
SATEEN_FN double dot(const Screw& a, const Screw& b) { return dot(a.linear, b.linear) + dot(a.angular, b.angular); }

SATEEN_FN Vec3d motion_at(const Screw& motion, const Vec3d& arm) { return motion.linear + cross(motion.angular, arm); }
SATEEN_FN Screw acting_at(const Vec3d& force, const Vec3d& arm) { return {force, cross(arm, force)}; }

template <class To, class From>
SATEEN_FN Sym3<To> sym_cast(const Sym3<From>& m) {
  return {vec_cast<To>(m.diagonal), vec_cast<To>(m.off)};
}

// A Block with six degrees of freedom.
struct RigidBlock {
  Vec3f force, torque;
  Sym3<float> shift;  // force per shift
  Mat3<float> lever;  // force per turn
  Sym3<float> turn;   // torque per turn
};

// The motion at an arm, per turn about each axis.
SATEEN_FN Mat3<float> sweep_of(const Vec3f& arm) {
  return {{0, -arm.z, arm.y}, {arm.z, 0, -arm.x}, {-arm.y, arm.x, 0}};
}

// The upper triangle of a^T b.
SATEEN_FN Sym3<float> inner(const Mat3<float>& a, const Mat3<float>& b) {
  return {{dot(a.x, b.x), dot(a.y, b.y), dot(a.z, b.z)}, {dot(a.y, b.z), dot(a.z, b.x), dot(a.x, b.y)}};
}

// For a block on a point that moves by `share` times the shift, plus the turn across `arm`.
SATEEN_FN void add_at(RigidBlock& sum, const Block<float>& block, const Vec3f& arm, float share = 1) {
  const Mat3<float> sweep = sweep_of(arm);
  const Mat3<float> lever{block.stiffness * sweep.x, block.stiffness * sweep.y, block.stiffness * sweep.z};
  sum.force += share * block.force;
  sum.torque += cross(arm, block.force);
  sum.shift = sum.shift + (share * share) * block.stiffness;
  sum.lever = {sum.lever.x + share * lever.x, sum.lever.y + share * lever.y, sum.lever.z + share * lever.z};
  sum.turn = sum.turn + inner(sweep, lever);
}

SATEEN_FN void operator+=(RigidBlock& a, const RigidBlock& b) {
  a = {a.force + b.force,
       a.torque + b.torque,
       a.shift + b.shift,
       {a.lever.x + b.lever.x, a.lever.y + b.lever.y, a.lever.z + b.lever.z},
       a.turn + b.turn};
}

// For a block about a point at `arm`.
SATEEN_FN void add_at(RigidBlock& sum, const RigidBlock& block, const Vec3f& arm) {
  const Mat3<float> sweep = sweep_of(arm);
  add_at(sum, Block<float>{block.force, block.shift}, arm);
  sum += {{}, block.torque, {}, block.lever, block.turn + inner(sweep, block.lever) + inner(block.lever, sweep)};
}

SATEEN_FN Screw wrench_of(const RigidBlock& block) {
  return {vec_cast<double>(block.force), vec_cast<double>(block.torque)};
}

// By how much a motion lessens the block's wrench.
SATEEN_FN Screw resistance(const RigidBlock& block, const Screw& motion) {
  const Mat3<double> lever = mat_cast<double>(block.lever);
  return {sym_cast<double>(block.shift) * motion.linear + lever * motion.angular,
          transposed_times(lever, motion.linear) + sym_cast<double>(block.turn) * motion.angular};
}

// A RigidBlock with its shift eliminated, in double precision.
struct RigidSolver {
  Sym3<double> shift;
  Mat3<double> follows;  // the shift that each turn undoes
  Sym3<double> turn;

  // A turn that the sums cannot tell from none, as a strand's about itself, is held back.
  SATEEN_FN explicit RigidSolver(const RigidBlock& block) : shift(sym_cast<double>(block.shift)) {
    const Mat3<double> lever = mat_cast<double>(block.lever);
    const Sym3<double> own = sym_cast<double>(block.turn);
    follows = {solve(shift, lever.x), solve(shift, lever.y), solve(shift, lever.z)};
    turn = plus_identity(
        own + Sym3<double>{{-dot(lever.x, follows.x), -dot(lever.y, follows.y), -dot(lever.z, follows.z)},
                           {-dot(lever.y, follows.z), -dot(lever.z, follows.x), -dot(lever.x, follows.y)}},
        1e-6 * (own.diagonal.x + own.diagonal.y + own.diagonal.z));
  }

  [[nodiscard]] SATEEN_FN Screw motion_under(const Screw& wrench) const {
    const Vec3d angular = solve(turn, wrench.angular - transposed_times(follows, wrench.linear));
    return {solve(shift, wrench.linear) - follows * angular, angular};
  }
};

}  // namespace sateen
