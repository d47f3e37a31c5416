// Tetrahedra. Each material axis is a weighted sum of the four corners, and so a point row.
#pragma once

#include "kernels/rows/solid.h"
#include "kernels/stages/access.h"

namespace sateen {

template <class Real>
SATEEN_FN Axes<Real> load_axes(const View& view, const Float4* offsets, int first) {
  const RowView& rows = view.rows[kSolidRows];
  const int* corners = reinterpret_cast<const int*>(rows.vertices + solid_row(first, 0));
  const Point<Real> origin = gather_point<Real>(view, offsets, corners, 4);
  const Vec3<Real> b = gather_point<Real>(view, offsets, corners + 1, 4) - origin;
  const Vec3<Real> c = gather_point<Real>(view, offsets, corners + 2, 4) - origin;
  const Vec3<Real> d = gather_point<Real>(view, offsets, corners + 3, 4) - origin;
  Axes<Real> axes;
  SATEEN_UNROLL
  for (int k = 0; k < 3; ++k) {
    const Quad<Real> weights = Lane<Real>::load(rows.weights + solid_row(first, k));
    axes.at[k] = weights.xyz.y * b + weights.xyz.z * c + weights.w * d;
  }
  return axes;
}

// The extent counts tetrahedra, not rows.
template <class Real>
SATEEN_FN void evaluate_solids(const View& view, Pass pass, int first) {
  const int world = view.solids.block_world[first / kBlock];
  const Clock& clock = view.clocks[world];
  if (!is_relaxing(clock, pass)) return;
  const Quad<Real> law = Lane<Real>::load(view.solids.laws + first);
  const Axes<Real> now = load_axes<Real>(view, view.vertices.trial, first);
  const Axes<Real> start = view.worlds[world].damping > 0 ? load_axes<Real>(view, view.vertices.residue, first) : now;
  Block<Real> blocks[3];
  solid_blocks<Real>({law.xyz.x, law.xyz.y, law.xyz.z / clock.h, law.w}, now, start, blocks);
  SATEEN_UNROLL
  for (int k = 0; k < 3; ++k) {
    store_row<Real>(view.rows[kSolidRows], solid_row(first, k), {blocks[k], {{0.F, 0.F, 0.F}, 0.F, 0.F}});
  }
}

}  // namespace sateen
