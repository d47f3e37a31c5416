// Small rigid motions, the forces that go with them, and the stiffness between the two.
#pragma once

#include "kernels/math/rotation.h"
#include "kernels/math/sym3.h"

namespace sateen {

// A shift and a turn in radians, their rates, or a force and a torque: about one point, in world axes.
struct Screw {
  Vec3d linear, angular;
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

SATEEN_FN void add_at(RigidBlock& sum, const Block<float>& block, const Vec3f& arm) {
  const Mat3<float> sweep{{0, -arm.z, arm.y}, {arm.z, 0, -arm.x}, {-arm.y, arm.x, 0}};
  const Mat3<float> lever{block.stiffness * sweep.x, block.stiffness * sweep.y, block.stiffness * sweep.z};
  sum.force += block.force;
  sum.torque += cross(arm, block.force);
  sum.shift = sum.shift + block.stiffness;
  sum.lever = {sum.lever.x + lever.x, sum.lever.y + lever.y, sum.lever.z + lever.z};
  sum.turn = sum.turn + Sym3<float>{{dot(sweep.x, lever.x), dot(sweep.y, lever.y), dot(sweep.z, lever.z)},
                                    {dot(sweep.y, lever.z), dot(sweep.z, lever.x), dot(sweep.x, lever.y)}};
}

SATEEN_FN void operator+=(RigidBlock& a, const RigidBlock& b) {
  a = {a.force + b.force,
       a.torque + b.torque,
       a.shift + b.shift,
       {a.lever.x + b.lever.x, a.lever.y + b.lever.y, a.lever.z + b.lever.z},
       a.turn + b.turn};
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

}  // namespace sateen
