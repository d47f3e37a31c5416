// Explicit steps, for cloth that touches nothing. A leap costs a small part of a substep of the descent and leaves
// nothing unsolved, so where few keep up with the fastest wave, they take the descent's place. They are Stoermer and
// Verlet's: half a drift, then kicks with whole drifts between them, and half a drift.
//
// They run while the substep opens, so detection sees the true way. Bending is evaluated once, half way along it.
// Meanwhile the trial holds where forces are next evaluated; for the membrane that is a little ahead, which damps the
// fastest waves.
#pragma once

#include "kernels/terms/shell/kernels.h"

namespace sateen {

// s
struct LeapTimes {
  float leap, ahead;
};

SATEEN_FN LeapTimes leap_times(const View& view, const Clock& clock) {
  const float leap = clock.h / static_cast<float>(clock.leaps);
  return {leap, view.tuning.leap_damping * leap};
}

template <class Real>
SATEEN_FN Vec3<Real> leap_velocity(const Thrust<Real>& thrust, const Vec3<Real>& flight) {
  return select(thrust.mobility > 0.F, flight, thrust.xyz);
}

template <class Real>
SATEEN_FN void start_leaps(const View& view, Pass pass, int first) {
  const Clock& clock = view.clocks[world_of_vertex(view, first)];
  if (!is_leaping(clock, pass)) return;
  const VertexView& vertices = view.vertices;
  const Offset<Real> coasting = Lane<Real>::load(vertices.trial + first);
  const Vec3<Real> start = Lane<Real>::load(vertices.residue + first).xyz;
  const Vec3<Real> fall = Lane<Real>::load(vertices.target + first).xyz - coasting.xyz;
  const Velocity<Real> velocity = Lane<Real>::load(vertices.velocity + first);
  const auto free = coasting.freedom > 0.F;
  const Thrust<Real> thrust{
      select(free, Real(1 / (clock.h * clock.h)) * fall, Real(1 / clock.h) * (coasting.xyz - start)),
      select(free, 1.F / Lane<Real>::load(vertices.position + first).mass, Real(0.F))};
  Lane<Real>::store(vertices.thrust + first, thrust);
  Lane<Real>::store(vertices.flight + first, {coasting.freedom * velocity.xyz,
                                              decay(coasting.freedom * velocity.drag * leap_times(view, clock).leap)});
  Lane<Real>::store(vertices.trial + first, {Real(0.5F) * (start + coasting.xyz), coasting.freedom});
}

// After bending.
template <class Real>
SATEEN_FN void aim_leaps(const View& view, Pass pass, int first) {
  const Clock& clock = view.clocks[world_of_vertex(view, first)];
  if (!is_leaping(clock, pass)) return;
  const VertexView& vertices = view.vertices;
  const auto [leap, ahead] = leap_times(view, clock);
  const Thrust<Real> thrust = Lane<Real>::load(vertices.thrust + first);
  const Vec3<Real> bending = thrust.mobility * Lane<Real>::load(vertices.bending + first).force;
  Lane<Real>::store(vertices.thrust + first, {thrust.xyz + bending, thrust.mobility});
  const Vec3<Real> drift =
      Real(0.5F * leap + ahead) * leap_velocity(thrust, Lane<Real>::load(vertices.flight + first).xyz);
  Lane<Real>::store(vertices.trial + first, {Lane<Real>::load(vertices.residue + first).xyz + drift,
                                             Lane<Real>::load(vertices.trial + first).freedom});
}

// The last one leaves the lead that gives the final velocity, and no history.
template <class Real>
SATEEN_FN void leap_vertices(const View& view, Pass pass, int first) {
  const Clock& clock = view.clocks[world_of_vertex(view, first)];
  if (!is_leaping(clock, pass)) return;
  const VertexView& vertices = view.vertices;
  const auto [leap, ahead] = leap_times(view, clock);
  const bool is_last = pass.iteration + 1 == clock.leaps;
  const Vec3<Real> force = Lane<Real>::unzip(sum_of_corners<Real>(view, first)).xyz;
  const Thrust<Real> thrust = Lane<Real>::load(vertices.thrust + first);
  const auto [before, kept] = Lane<Real>::load(vertices.flight + first);
  const Vec3<Real> after =
      kept * before +
      (0.5F * leap) * (1.F + kept) * select(thrust.mobility > 0.F, thrust.xyz + thrust.mobility * force, force);
  const Vec3<Real> velocity = leap_velocity(thrust, after);
  const Offset<Real> trial = Lane<Real>::load(vertices.trial + first);
  const float drift = is_last ? 0.5F * leap : leap + ahead;
  const Vec3<Real> moved = trial.xyz + (Real(drift) * velocity - Real(ahead) * leap_velocity(thrust, before));
  Lane<Real>::store(vertices.flight + first, {after, kept});
  Lane<Real>::store(vertices.trial + first, {moved, trial.freedom});
  if (!is_last) return;
  const Vec3<Real> mean = Real(1 / clock.h) * (moved - Lane<Real>::load(vertices.residue + first).xyz);
  Lane<Real>::store(vertices.lead + first, {trial.freedom * (velocity - mean), 0.F});
}

}  // namespace sateen
