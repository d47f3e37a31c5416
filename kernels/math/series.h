// Functions whose library versions differ between machines in the last bit.
#pragma once

#include "kernels/math/scalar.h"

namespace sateen {

inline constexpr float kPi = 3.14159265F;

// atan2, to 3e-7. The coefficients are a minimax fit of atan on [0, 1].
template <class Real>
SATEEN_FN Real angle_of(Real y, Real x) {
  const Real up = abs(y);
  const Real along = abs(x);
  const Real t = min(up, along) / max(max(up, along), Real(kTiny));
  const Real s = t * t;
  const Real s2 = s * s;
  const Real low = (-0.33332987F + s * 0.199903964F) + s2 * (-0.141859733F + s * 0.105739244F);
  const Real high = (-0.0736669003F + s * 0.0411216732F) + s2 * (-0.0151324225F + s * 0.00262221629F);
  const Real octant = t + t * s * (low + s2 * s2 * high);
  const Real quadrant = select(up > along, kPi / 2 - octant, octant);
  const Real half = select(x < 0.F, kPi - quadrant, quadrant);
  return select(y < 0.F, -half, half);
}

// A difference of two angles, brought back into [-pi, pi].
template <class Real>
SATEEN_FN Real wrapped(Real angle) {
  return select(angle > kPi, angle - 2 * kPi, select(angle < -kPi, angle + 2 * kPi, angle));
}

// sin(2 pi turns), to 4e-6, by Taylor's series on a quarter turn.
template <class Real>
SATEEN_FN Real sine_of_turns(Real turns) {
  // Adding 1.5 times 2^23 rounds to a whole number.
  const Real part = clamped(turns - ((turns + 12582912.F) - 12582912.F), Real(-0.5F), Real(0.5F));
  const Real x = (2 * kPi) * max(min(part, 0.5F - part), -0.5F - part);
  const Real s = x * x;
  return x + x * s * (-1.F / 6 + s * (1.F / 120 + s * (-1.F / 5040 + s * (1.F / 362880))));
}

// exp(-x) for x >= 0; exactly 1 at 0.
template <class Real>
SATEEN_FN Real decay(Real x) {
  const Real y = 0.25F * x;
  const Real quarter = 1.F / (1.F + y * (1.F + y * (0.5F + y * (1.F / 6 + y * (1.F / 24)))));
  return (quarter * quarter) * (quarter * quarter);
}

}  // namespace sateen
