// What triangles hand on to their piece when the sweeps are done: their work along its stride, their stiffness against
// that, their jolt, and at the end of a frame their energy.
#pragma once

#include "kernels/terms/shell/kernels.h"

namespace sateen {

template <class Real>
SATEEN_FN Stencil<Real> load_strides(const View& view, int first) {
  const int* stencil = view.triangles.stencil + first;
  const Records<Real> corner = Lane<Real>::pick(view.vertices.stride, stencil);
  Stencil<Real> motion;
  motion.corners[0] = {0.F, 0.F, 0.F};
  SATEEN_UNROLL
  for (int place = 1; place < 6; ++place) {
    Vec3<Real>& to = place < 3 ? motion.corners[place % 3] : motion.wings[place % 3];
    to = Lane<Real>::unzip(Lane<Real>::pick(view.vertices.stride, stencil + place * view.triangles.count) - corner).xyz;
  }
  return motion;
}

// The strain by which a stride works on a triangle's wrinkles, or 1 at a strain limit.
template <class Real>
SATEEN_FN Real jolt_of(const View& view, const World& world, int first, const Tangents<Real>& tangents,
                       const Stress<Real>& stress, const Tangents<Real>& change) {
  const Real jolt = wrinkling(tangents, stress, change);
  if (!world.limited) return jolt;
  return select(nears_limit(tangents, change, Lane<Real>::load(view.triangles.wing_areas + first).squared_limit),
                Real(1.F), jolt);
}

template <class Real>
SATEEN_FN void evaluate_work(const View& view, Pass /*pass*/, int first) {
  const int index = world_of_triangle(view, first);
  const Clock& clock = view.clocks[index];
  if (!is_solving(clock)) return;
  const World& world = view.worlds[index];
  const TriangleView& triangles = view.triangles;
  const InOrder<Real> read{first};
  Real free[6];
  const Stencil<Real> stencil = load_stencil<Real>(view, view.vertices.trial, first, free);
  const Stencil<Real> motion = load_strides<Real>(view, first);
  const Plate<Real> plate = present_plate(view, world, first, free);
  const Slopes<Real> slopes = read(triangles.slopes);
  const Tangents<Real> tangents = tangents_of(slopes, stencil.corners[1], stencil.corners[2]);
  const Tangents<Real> change = tangents_of(slopes, motion.corners[1], motion.corners[2]);
  const Stress<Real> stress = stress_of(view, world, tangents, read);
  const Work<Real> work = membrane_work(tangents, stress, change) +
                          bending_work(stencil, plate, start_angles_of<Real>(view, world, first), motion);
  Real energy = 0.F;
  if (clock.substep + 1 == clock.substeps) {
    energy = membrane_energy(strain_of(tangents) - set_of<Real>(view, world, read), membrane_of<Real>(view, read)) +
             bending_energy(stencil, plate);
  }
  const Records<Real> third = Lane<Real>::zip(
      unnamed<Real>(FanWork<Real>{(1.F / 3) * work.done, (1.F / 3) * work.stiffness,
                                  jolt_of(view, world, first, tangents, stress, change), (1.F / 3) * energy}));
  SATEEN_UNROLL
  for (int corner = 0; corner < 3; ++corner) {
    Lane<Real>::write(triangles.corner_forces + corner * triangles.count + first, third);
  }
}

// Into the force of each vertex's load, which the patches have done with.
template <class Real>
SATEEN_FN void sum_work(const View& view, Pass /*pass*/, int first) {
  if (!is_solving(view.clocks[world_of_vertex(view, first)])) return;
  Lane<Real>::write(&view.vertices.loads[first].block.force, sum_of_corners<Real>(view, first), kLoadRecords);
}

template <class Real>
SATEEN_FN FanWork<Real> fan_work(const View& view, int first) {
  return named<FanWork<Real>>(Lane<Real>::load(&view.vertices.loads[first].block.force, kLoadRecords));
}

}  // namespace sateen
