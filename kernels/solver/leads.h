// Second order in time, by Houbolt's formula: m (2 u1 - 3 u0 + u-1) / h = force, for the mean velocities u of three
// substeps. A vertex keeps its velocity v, and its lead b = v - u, which is h/2 times its acceleration.
//
// Like any such formula it rebounds from a sudden stop, and among many stops it gains energy. So a vertex takes an
// implicit Euler step if it has a point row, or if a thread beside it may snap taut. Either step keeps m (v + b), so a
// vertex changes between them with no loss of momentum.
#pragma once

#include "kernels/data/point_rows.h"
#include "kernels/terms/shell/work.h"

namespace sateen {

SATEEN_FN Float4 lead_for(const Lead<float>& last, float h) {
  return (last.step == 0 ? 0.F : h / abs(last.step)) * without_w(last);
}

// The target so far is Euler's, from v. Houbolt's is Euler's from v + b, and as much inertia again from v - b.
// Without a history, all of a change of u is the next lead.
SATEEN_FN void aim_vertices(const View& view, Pass /*pass*/, int vertex) {
  const Clock& clock = view.clocks[world_of_vertex(view, vertex)];
  if (!is_solving(clock)) return;
  const VertexView& vertices = view.vertices;
  const Offset<float> coasting = vertices.trial[vertex];
  const Lead<float> last = vertices.lead[vertex];
  const Float4 lead = lead_for(last, clock.h);
  const bool smooth = coasting.freedom > 0 && last.step >= 0 && !clock.first_order && !has_rows(view, vertex, 1) &&
                      !is_ball(view, vertex);
  vertices.lead[vertex] = as<Lead<float>>(lead);
  vertices.stride[vertex] = {{}, smooth ? select(last.step > 0, 0.5F, 1.F) : 0};
  if (coasting.freedom == 0) return;
  const Target<float> target = vertices.target[vertex];
  const float inertia = vertices.position[vertex].mass * (1 / (clock.h * clock.h));
  const float total = smooth ? target.inertia + inertia : target.inertia;
  const Float4 aim = smooth ? coasting - target : clock.h * lead;
  vertices.target[vertex] = as<Target<float>>(without_w(target + (inertia / total) * aim) + Target<float>{{}, total});
}

template <class Real>
struct EndVelocity {
  Vec3<Real> mean, lead;  // m/s
  Real gain;
};

// If the substep ended at the trial.
template <class Real>
SATEEN_FN EndVelocity<Real> trial_velocity(const VertexView& vertices, int first, float h) {
  const Vec3<Real> mean =
      Real(1 / h) * (Lane<Real>::load(vertices.trial + first).xyz - Lane<Real>::load(vertices.residue + first).xyz);
  const Vec3<Real> last = Lane<Real>::load(vertices.velocity + first).xyz - Lane<Real>::load(vertices.lead + first).xyz;
  const Real gain = Lane<Real>::load(vertices.stride + first).gain;
  return {mean, gain * (mean - last), gain};
}

// A pin has none.
template <class Real>
SATEEN_FN void find_strides(const View& view, Pass /*pass*/, int first) {
  const Clock& clock = view.clocks[world_of_vertex(view, first)];
  if (!is_solving(clock)) return;
  const VertexView& vertices = view.vertices;
  const EndVelocity<Real> velocity = trial_velocity<Real>(vertices, first, clock.h);
  const Real step = clock.h * Lane<Real>::load(vertices.trial + first).freedom;
  Lane<Real>::store(vertices.stride + first, {step * (velocity.mean + velocity.lead), velocity.gain});
}

// Before the certificate, so that what it holds back does not rebound. A pin leaves no history.
template <class Real>
SATEEN_FN void note_leads(const View& view, Pass /*pass*/, int first) {
  const Clock& clock = view.clocks[world_of_vertex(view, first)];
  if (!is_solving(clock)) return;
  const VertexView& vertices = view.vertices;
  const Real step = select(fan_work<Real>(view, first).jolt > view.tuning.least_jolt, Real(-clock.h), Real(clock.h));
  Lane<Real>::store(vertices.lead + first, {trial_velocity<Real>(vertices, first, clock.h).lead,
                                            step * Lane<Real>::load(vertices.trial + first).freedom});
}

}  // namespace sateen
