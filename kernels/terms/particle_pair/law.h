// The cheap self-collision: two vertices nearer than their radii push each other apart.
#pragma once

#include "kernels/data/point_row.h"

namespace sateen {

template <class Real>
SATEEN_FN PointRow<Real> particle_pair_row(const Vec3<Real>& apart, Real reach, Real penalty) {
  const Real distance = norm(apart);
  const Vec3<Real> direction = (1.F / max(distance, Real(1e-12F))) * apart;
  const Real stiffness = select(distance < reach, penalty, Real(0.F));
  return {{(stiffness * (reach - distance)) * direction, outer(stiffness * direction, direction)},
          {direction, penalty * (reach - distance), penalty}};
}

}  // namespace sateen
