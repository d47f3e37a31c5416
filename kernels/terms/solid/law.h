// The stable Neo-Hookean solid (Smith, de Goes and Kim 2018, without its barrier at the origin). Per volume, its energy
// is mu/2 (|F|^2 - 3) - mu (J - 1) + lambda/2 (J - 1)^2, which is finite for a crushed or inverted element too.
#pragma once

#include "kernels/math/sym3.h"

namespace sateen {

// The columns of F: the unit material axes as they now lie in space.
template <class Real>
struct Axes {
  Vec3<Real> at[3];
};

template <class Real>
struct SolidLaw {
  Real mu;      // J: times the volume
  Real lambda;  // likewise; it is Lame's first parameter plus mu
  Real rate;    // the damping time over h
  Real hand;    // the sign of J at rest
};

// The force and the stiffness along each axis. Damping acts on the change of Green's strain since `start`, so it
// leaves rigid motion alone. All three answer one evaluation, so each takes a bound on what they resist together.
template <class Real>
SATEEN_FN void solid_blocks(const SolidLaw<Real>& law, const Axes<Real>& now, const Axes<Real>& start,
                            Block<Real> (&blocks)[3]) {
  const Vec3<Real>* f = now.at;
  const Real pressure = law.lambda * (law.hand * dot(f[0], cross(f[1], f[2])) - 1.F) - law.mu;
  const Real longest = max(dot(f[0], f[0]), max(dot(f[1], f[1]), dot(f[2], f[2])));
  const Real twist = max(-pressure, 2.F * pressure) * sqrt(longest);
  const Real viscous_mu = law.rate * law.mu;
  const Real viscous_lambda = law.rate * max(law.lambda - law.mu, Real(0.F));
  Real swelling = 0.F;
  SATEEN_UNROLL
  for (int k = 0; k < 3; ++k) swelling = swelling + 0.5F * dot(f[k] - start.at[k], f[k] + start.at[k]);
  SATEEN_UNROLL
  for (int k = 0; k < 3; ++k) {
    const Vec3<Real> cofactor = law.hand * cross(f[(k + 1) % 3], f[(k + 2) % 3]);
    Vec3<Real> stress = (law.mu + viscous_lambda * swelling) * f[k] + pressure * cofactor;
    SATEEN_UNROLL
    for (int j = 0; j < 3; ++j) {
      stress += (viscous_mu * (dot(f[j] - start.at[j], f[k]) + dot(start.at[j], f[k] - start.at[k]))) * f[j];
    }
    const Sym3<Real> along =
        outer((3.F * law.lambda) * cofactor, cofactor) + outer((3.F * viscous_lambda) * f[k], f[k]);
    blocks[k] = {-stress, plus_identity(along, law.mu + twist + 2.F * viscous_mu * longest)};
  }
}

}  // namespace sateen
