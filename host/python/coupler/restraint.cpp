#include "host/python/coupler/restraint.h"

#include <Eigen/Cholesky>
#include <algorithm>

namespace sateen::mujoco {
namespace {

// T over a frame. It is 1 for a blow at the frame's start, and 0.7 for a steady push.
constexpr double kSpan = 0.75;

Matrix inertia_of(const Mujoco& mujoco, const void* data) {
  const int size = mujoco.model.nv;
  Matrix inertia(size, size);
  const Matrix units = Matrix::Identity(size, size);
  for (int k = 0; k < size; ++k) mujoco.call.mul_m(mujoco.model.address, data, &inertia(0, k), units.col(k).data());
  return inertia;
}

// At the end of its range a servo is a constant force.
bool is_holding(const Model& model, int actuator, const double* forces) {
  const int output = model.actuator_output[actuator];
  if (output < 0 || model.actuator_biastype[actuator] != model.affine_bias) return false;
  const double* range = model.actuator_forcerange + 2 * actuator;
  return model.actuator_forcelimited[actuator] == 0 || (range[0] < forces[output] && forces[output] < range[1]);
}

void add_servos(const Mujoco& mujoco, void* data, Restraint& restraint) {
  const auto& [call, model, fields, timestep] = mujoco;
  if (model.nactuator == 0) return;
  call.fwd_velocity(model.address, data);
  call.fwd_actuation(model.address, data);
  const double* moments = fields.actuator_moment(data);
  const int* joints = fields.moment_colind(data);
  for (int actuator = 0; actuator < model.nactuator; ++actuator) {
    if (!is_holding(model, actuator, fields.actuator_force(data))) continue;
    const double* bias = model.actuator_biasprm + model.bias_width * actuator;
    const double mass = restraint.span * restraint.span * std::max(-bias[1], 0.0);
    const int first = fields.moment_rowadr(data)[model.actuator_output[actuator]];
    const int end = first + fields.moment_rownnz(data)[model.actuator_output[actuator]];
    for (int i = first; i < end; ++i) {
      for (int j = first; j < end; ++j) {
        restraint.mass(joints[i], joints[j]) += mass * moments[i] * moments[j];
        restraint.damping(joints[i], joints[j]) += std::max(-bias[2], 0.0) * moments[i] * moments[j];
      }
    }
  }
}

// A row of MuJoCo's answers with D (a + B v + K I r), and the equalities come first.
void add_equalities(const Mujoco& mujoco, const void* data, Restraint& restraint) {
  const double span = restraint.span;
  Vector row(mujoco.model.nv);
  for (int k = 0; k < mujoco.data.ne(data); ++k) {
    const Vector unit = Vector::Unit(mujoco.data.nefc(data), k);
    mujoco.call.mul_jac_t(mujoco.model.address, data, row.data(), unit.data());
    const double* kbip = mujoco.data.efc_kbip(data) + 4 * k;
    const double mass = mujoco.data.efc_d(data)[k] * (1 + span * kbip[1] + span * span * kbip[0] * kbip[2]);
    restraint.mass.noalias() += (mass * row) * row.transpose();
  }
}

}  // namespace

Matrix Restraint::freedom() const { return Matrix(mass + span * damping).llt().solve(inertia); }

Restraint restraint_of(const Mujoco& mujoco, void* data, double frame) {
  const Model& model = mujoco.model;
  const Matrix inertia = inertia_of(mujoco, data);
  Restraint restraint{inertia, inertia, Matrix::Zero(model.nv, model.nv), kSpan * frame};
  for (int k = 0; k < model.nv; ++k) {
    restraint.mass(k, k) += restraint.span * restraint.span * std::max(model.jnt_stiffness[model.dof_jntid[k]], 0.0);
    restraint.damping(k, k) = std::max(model.dof_damping[k], 0.0);
  }
  add_servos(mujoco, data, restraint);
  add_equalities(mujoco, data, restraint);
  return restraint;
}

}  // namespace sateen::mujoco
