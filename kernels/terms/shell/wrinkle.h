// Fabric buckles at a far smaller scale than a triangle. So past the buckling load, its threads take up any further
// shortening as a wrinkle that the mesh does not show. Triangles that could not shorten could not bend, either.
#pragma once

#include "kernels/terms/shell/records.h"

namespace sateen {

// A thread that has shortened by this share is stiff again, so that no load flattens a triangle into a line.
inline constexpr float kDeepestWrinkle = 0.3F;

template <class Real>
struct Wrinkle {
  Real warp, weft;  // strains, from 0 up
};

// The wrinkle of least energy in one thread, for the stress that there would be without it.
template <class Real>
SATEEN_FN Real wrinkle_of(Real stress, Real modulus, Real load, Real slope) {
  return clamped((stress + load) * (-1.F / max(modulus + slope, Real(kTiny))), Real(0.F), Real(kDeepestWrinkle));
}

// The same for two that are coupled. With two unknowns, the bounded minimum has a closed form.
template <class Real>
SATEEN_FN Wrinkle<Real> wrinkle_of(Real warp_stress, Real weft_stress, const Moduli<Real>& moduli,
                                   const Buckling<Real>& buckling) {
  const auto bounded = [](Real strain) { return clamped(strain, Real(0.F), Real(kDeepestWrinkle)); };
  const Real warp = -(warp_stress + buckling.warp);
  const Real weft = -(weft_stress + buckling.weft);
  const Real warp_modulus = moduli.warp + buckling.slope;
  const Real weft_modulus = moduli.weft + buckling.slope;
  const Real coupling = moduli.coupling;
  const Real over_both = 1.F / max(warp_modulus * weft_modulus, Real(kTiny));
  const Real scale = 1.F / max(warp_modulus * weft_modulus - coupling * coupling, Real(kTiny));
  return {bounded((warp - coupling * bounded(scale * (warp_modulus * weft - coupling * warp))) *
                  (weft_modulus * over_both)),
          bounded((weft - coupling * bounded(scale * (weft_modulus * warp - coupling * weft))) *
                  (warp_modulus * over_both))};
}

// The share of a thread's modulus that the descent is given. The true one drops to nearly nothing as a wrinkle starts,
// and a step taken with that would land far into tension.
template <class Real>
SATEEN_FN Real tautness(Real wrinkle, Real knee) {
  return knee / (knee + min(wrinkle, kDeepestWrinkle - wrinkle));
}

}  // namespace sateen
