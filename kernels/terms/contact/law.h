// Contact with friction. The force rises with slope K as a pair closes inside its margin, up to a wall. One slack
// variable, the part of the penetration that the spring takes, joins the two regimes; the multiplier holds the rest.
#pragma once

#include "kernels/data/point_row.h"

namespace sateen {

// A wall gives way at this multiple of the force at which it is reached, so a squeeze with no way out stays finite.
inline constexpr float kWallStrength = 4;

template <class Real>
struct ContactRow {
  Vec3<Real> normal;
  Real friction;
  Real penetration;  // m, of the margin, before the contact point moves
  Vec3<Real> friction_multiplier;
  Real multiplier;
  Real stiffness;  // N/m: K
  Real penalty;
  Real friction_penalty;
  Real depth;  // m: from the margin to the wall
};

// The two forces are also the next multipliers.
template <class Real>
struct ContactResponse {
  Real pressure;  // N, along the normal
  Vec3<Real> friction;
  Real unclamped_pressure;
  Real normal_stiffness;  // once closed
  Real friction_stiffness;
};

// `motion` is the contact point's, against the other side.
template <class Real>
SATEEN_FN ContactResponse<Real> respond(const ContactRow<Real>& row, const Vec3<Real>& motion) {
  const Real zero = 0.F;
  const Real opening = dot(row.normal, motion);
  const Real load = row.multiplier + row.penalty * (row.penetration - opening);
  const Real softness = row.stiffness / (row.stiffness + row.penalty);
  const Real on_spring = softness * load;
  const Real on_wall = load - row.penalty * row.depth;
  const Real strength = kWallStrength * row.stiffness * row.depth;
  const Real unclamped = min(max(on_spring, on_wall), strength);
  const Real pressure = max(unclamped, zero);
  const Real normal_stiffness = select(on_wall > on_spring, row.penalty, softness * row.penalty);

  // Sliding takes the secant stiffness, which bounds the energy from above in every direction. The grip follows the
  // multiplier, so that it holds still while the vertices move.
  const Vec3<Real> sticking = row.friction_multiplier - row.friction_penalty * (motion - opening * row.normal);
  const Real grip = row.friction * row.multiplier;
  const Real held = grip / max(max(norm(sticking), grip), Real(kTiny));
  return {pressure, held * sticking, unclamped, normal_stiffness, held * row.friction_penalty};
}

template <class Real>
SATEEN_FN PointRow<Real> contact_row(const ContactRow<Real>& row, const Vec3<Real>& motion) {
  const ContactResponse<Real> response = respond(row, motion);
  const Real along = select(response.pressure > 0.F, response.normal_stiffness, Real(0.F));
  return {{response.pressure * row.normal + response.friction, axial(row.normal, along, response.friction_stiffness)},
          {row.normal, response.unclamped_pressure, response.normal_stiffness}};
}

// How much of a standing error a substep removes.
struct Recovery {
  float share;
  float slow_share;  // of the part within the band, which rings in a deep stack if it is removed faster
  float band;        // m
  float most;        // m; it keeps cloth that starts deep inside from being thrown out
};

// The penetration that a row starts a substep with. An error that is already there is removed a little at a time:
// all at once it would become velocity, and a fully kept multiplier would ring.
SATEEN_FN float eased_penetration(float penetration, float multiplier, float stiffness, float depth,
                                  const Recovery& recovery) {
  const float error = penetration - min(multiplier / stiffness, depth);
  // A row that carries load eases a small opening too; easing only one way pumps energy in.
  const float least = multiplier > 0 ? -0.125F * depth : 0;
  const float standing = max(error, least);
  const float slight = clamped(standing, -recovery.band, recovery.band);
  return penetration - standing +
         min(recovery.slow_share * slight + recovery.share * (standing - slight), recovery.most);
}

}  // namespace sateen
