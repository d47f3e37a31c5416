// Perfect plasticity: whatever goes past the yield point joins the rest shape.
#pragma once

#include "kernels/math/series.h"
#include "kernels/math/vec3.h"

namespace sateen {

// `bent` is measured from the first rest shape. Returns the new set.
template <class Real>
SATEEN_FN Real yielded_angle(Real bent, Real set, Real limit) {
  const Real elastic = wrapped(wrapped(bent) - set);
  return wrapped(set + (elastic - clamped(elastic, -limit, limit)));
}

// Threads yield under tension alone: under compression, cloth buckles.
template <class Real>
SATEEN_FN Vec3<Real> yielded_strain(const Vec3<Real>& strain, const Vec3<Real>& set, Real limit) {
  return {max(set.x, strain.x - limit), max(set.y, strain.y - limit), 0.F};
}

}  // namespace sateen
