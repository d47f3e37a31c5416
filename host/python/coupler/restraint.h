// What holds a linkage: its inertia, and its dampers, springs, servos and equality constraints.
//
// Dampers reach the cloth as they are. Over a time T, a spring K answers a push as the mass K T^2 would, and so does a
// constraint. Contacts and limits hold only one way, and are left out.
#pragma once

#include <Eigen/Core>

#include "host/python/coupler/mujoco.h"

namespace sateen::mujoco {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

// Each is nv by nv.
struct Restraint {
  Matrix inertia;
  Matrix mass;  // the inertia, and all that counts as more of it
  Matrix damping;
  double span = 0;  // s: T

  // The share of an acceleration that is left by all this.
  [[nodiscard]] Matrix freedom() const;
};

// `data` must have been through mj_fwdPosition.
Restraint restraint_of(const Mujoco& mujoco, void* data, double frame);

}  // namespace sateen::mujoco
