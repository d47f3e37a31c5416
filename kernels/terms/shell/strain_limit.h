// No direction of a triangle may stretch past the limit. The constraint is on the whole strain tensor, and so is its
// multiplier, which stays well defined where both principal stretches are equal.
#pragma once

#include "kernels/terms/shell/membrane.h"

namespace sateen {

// Tensors here are vectors of warp, weft and shear.
template <class Real>
SATEEN_FN Real highest_value(const Vec3<Real>& tensor) {
  const Real half_difference = 0.5F * (tensor.x - tensor.y);
  return 0.5F * (tensor.x + tensor.y) + sqrt(half_difference * half_difference + tensor.z * tensor.z);
}

// The tensor with its negative eigenvalues set to zero.
template <class Real>
SATEEN_FN Vec3<Real> positive_part(const Vec3<Real>& tensor) {
  const Real mean = 0.5F * (tensor.x + tensor.y);
  const Real half_difference = 0.5F * (tensor.x - tensor.y);
  const Real radius = sqrt(half_difference * half_difference + tensor.z * tensor.z);
  const Real high = max(mean + radius, Real(0.F));
  const Real low = max(mean - radius, Real(0.F));
  const Real spread = 0.5F * (high - low) / max(radius, Real(kTiny));
  const Real middle = 0.5F * (high + low);
  return {middle + spread * half_difference, middle - spread * half_difference, spread * tensor.z};
}

// Half the metric: Green's strain, but for a constant.
template <class Real>
SATEEN_FN Vec3<Real> half_metric(const Tangents<Real>& t) {
  return Real(0.5F) * Vec3<Real>{dot(t.warp, t.warp), dot(t.weft, t.weft), dot(t.warp, t.weft)};
}

template <class Real>
SATEEN_FN Real greatest_stretch(const Tangents<Real>& t) {
  return sqrt(2.F * highest_value(half_metric(t)));
}

// Whether the limit holds the triangle, or may do after another such change.
template <class Real>
SATEEN_FN auto nears_limit(const Tangents<Real>& t, const Tangents<Real>& change, Real squared_stretch) {
  const Real next =
      greatest_stretch(Tangents<Real>{t.warp + Real(2.F) * change.warp, t.weft + Real(2.F) * change.weft});
  const Real most = max(next, greatest_stretch(t));
  return most * most > select(squared_stretch > 0.F, 0.998F * squared_stretch, Real(kHuge));
}

// What half_metric() may reach in this substep: the limit, and the excess at the start that is not yet recovered.
template <class Real>
SATEEN_FN Vec3<Real> limit_bound(const Tangents<Real>& start, Real squared_stretch, float recovery) {
  const Vec3<Real> limit{0.5F * squared_stretch, 0.5F * squared_stretch, 0.F};
  return limit + Real(1 - recovery) * positive_part(half_metric(start) - limit);
}

// The limit's stress if it could push too.
template <class Real>
SATEEN_FN Vec3<Real> limit_load(const Tangents<Real>& t, const LimitMultiplier<Real>& multiplier,
                                const Vec3<Real>& bound) {
  return multiplier.stress + multiplier.penalty * (half_metric(t) - bound);
}

// The limit's stress, which is also its next multiplier.
template <class Real>
SATEEN_FN Vec3<Real> limit_stress(const Tangents<Real>& t, const LimitMultiplier<Real>& multiplier,
                                  const Vec3<Real>& bound) {
  return positive_part(limit_load(t, multiplier, bound));
}

template <class Real>
SATEEN_FN Sym2<Real> plus(const Sym2<Real>& a, const Vec3<Real>& b) {
  return {a.warp + b.x, a.weft + b.y, a.shear + b.z};
}

template <class Real>
SATEEN_FN void add_limit(Stress<Real>& stress, const Tangents<Real>& t, const LimitMultiplier<Real>& multiplier,
                         const Vec3<Real>& bound, float knee) {
  const Vec3<Real> load = limit_load(t, multiplier, bound);
  const Vec3<Real> limit = positive_part(load);
  // As for a wrinkle, the descent feels the limit a little before it is reached.
  const Real reach = knee * multiplier.penalty + kTiny;
  const Real nearness = reach / (reach + max(-highest_value(load), Real(0.F)));
  const Real active = nearness * nearness * multiplier.penalty;
  stress.second_piola = plus(stress.second_piola, limit);
  stress.tension = plus(stress.tension, limit);
  stress.moduli = plus(stress.moduli, {active, active, 0.5F * active});
}

}  // namespace sateen
