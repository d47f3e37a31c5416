// The orthotropic membrane. A triangle's warp and weft are its unit material axes as they now lie in space, and its
// energy is quadratic in their two elongations and in their dot product.
#pragma once

#include "kernels/math/sym3.h"

namespace sateen {

template <class Real>
struct Tangents {
  Vec3<Real> warp, weft;
};

// `slopes` holds how much of each edge goes into the warp (x, y) and into the weft (z, w).
template <class Real>
SATEEN_FN Tangents<Real> tangents_of(const Quad<Real>& slopes, const Vec3<Real>& first, const Vec3<Real>& second) {
  return {slopes.xyz.x * first + slopes.xyz.y * second, slopes.xyz.z * first + slopes.w * second};
}

// A symmetric tensor in the cloth's plane.
template <class Real>
struct Sym2 {
  Real warp, weft, shear;
};

// What any energy of the tangents comes to, times the area. The moduli are with respect to Green's strain.
template <class Real>
struct Stress {
  Sym2<Real> second_piola;
  Sym2<Real> tension;  // what stiffens the cloth sideways
  Sym2<Real> moduli;
  Real coupling;  // between warp and weft
};

template <class Real>
SATEEN_FN Vec3<Real> strain_of(const Tangents<Real>& t) {
  return {norm(t.warp) - 1.F, norm(t.weft) - 1.F, dot(t.warp, t.weft)};
}

// `start` is the strain at the substep's start, and the damping time over h. Damping acts on the change of strain,
// so it leaves rigid motion alone. `set` is the strain that has yielded.
template <class Real>
SATEEN_FN Stress<Real> membrane_stress(const Tangents<Real>& t, const Quad<Real>& moduli, const Quad<Real>& start,
                                       const Vec3<Real>& set = {0.F, 0.F, 0.F}) {
  const Real warp_length = greater(norm(t.warp), Real(1e-6F));
  const Real weft_length = greater(norm(t.weft), Real(1e-6F));
  const Vec3<Real> elastic{warp_length - 1.F, weft_length - 1.F, dot(t.warp, t.weft)};
  const Vec3<Real> strain = (elastic - set) + start.w * (elastic - start.xyz);
  const Real over_warp = 1.F / warp_length;
  const Real over_weft = 1.F / weft_length;
  const Real warp = (moduli.xyz.x * strain.x + moduli.xyz.z * strain.y) * over_warp;
  const Real weft = (moduli.xyz.y * strain.y + moduli.xyz.z * strain.x) * over_weft;
  const Real shear = moduli.w * strain.z;
  // Compression would make the block indefinite. Taking its size instead keeps a buckling step from overshooting.
  const Sym2<Real> tension{magnitude(warp), magnitude(weft), shear};
  const Real gain = 1.F + start.w;
  return {{warp, weft, shear},
          tension,
          {(gain * moduli.xyz.x - greater(warp, Real(0.F))) * over_warp * over_warp,
           (gain * moduli.xyz.y - greater(weft, Real(0.F))) * over_weft * over_weft, gain * moduli.w},
          gain * moduli.xyz.z * over_warp * over_weft};
}

// The energy's gradient with respect to the tangents.
template <class Real>
SATEEN_FN Tangents<Real> traction(const Tangents<Real>& t, const Stress<Real>& stress) {
  const Sym2<Real>& s = stress.second_piola;
  return {s.warp * t.warp + s.shear * t.weft, s.weft * t.weft + s.shear * t.warp};
}

// The stiffness against a motion that changes the warp by a and the weft by b times itself; `squares` is aa, bb, ab.
template <class Real>
SATEEN_FN Sym3<Real> stiffness_along(const Tangents<Real>& t, const Stress<Real>& stress, const Sym2<Real>& squares) {
  const Real warp = squares.warp * stress.moduli.warp + squares.weft * stress.moduli.shear;
  const Real weft = squares.weft * stress.moduli.weft + squares.warp * stress.moduli.shear;
  const Real mixed = squares.shear * (stress.coupling + stress.moduli.shear);
  const Real sideways = squares.warp * stress.tension.warp + squares.weft * stress.tension.weft +
                        magnitude(2.F * squares.shear * stress.tension.shear);
  return plus_identity(outer(warp * t.warp + mixed * t.weft, t.warp) + outer(weft * t.weft + mixed * t.warp, t.weft),
                       sideways);
}

// The block of the corner that both edges of tangents_of() leave.
template <class Real>
SATEEN_FN Block<Real> corner_block(const Tangents<Real>& t, const Stress<Real>& stress, const Quad<Real>& slopes) {
  const Real a = slopes.xyz.x + slopes.xyz.y;
  const Real b = slopes.xyz.z + slopes.w;
  const Tangents<Real> pull = traction(t, stress);
  return {a * pull.warp + b * pull.weft, stiffness_along(t, stress, {a * a, b * b, a * b})};
}

}  // namespace sateen
