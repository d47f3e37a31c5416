// Tetrahedra. Each material axis is a weighted sum of the four corners, and so a point row.
#pragma once

#include "kernels/data/point_row.h"
#include "kernels/terms/solid/law.h"

namespace sateen {

template <class Real>
struct alignas(kRecordAlignment<Real>) SolidMaterial {
  Real shear;    // J: the modulus times the volume
  Real volume;   // J: likewise
  Real damping;  // s
  Real hand;     // -1 if the axes are mirrored
};

template <class Store>
struct SolidArrays {
  SATEEN_COUNT(count, laws);
  SATEEN_MODEL(int, block_world);
  SATEEN_MATERIAL(SolidMaterial<float>, laws, kTetrahedron);
};

#define SATEEN_KERNELS_OF_Solid(WIDE, NARROW) WIDE(evaluate_solids, kRows, view.solids.count)

// A block's rows go axis by axis.
SATEEN_FN int solid_row(int tetrahedron, int axis) {
  return (3 * (tetrahedron / kBlock) + axis) * kBlock + tetrahedron % kBlock;
}

template <class Real>
SATEEN_FN Axes<Real> load_axes(const auto& view, const Offset<float>* offsets, int first) {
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

template <class Real>
SATEEN_FN void evaluate_solids(const auto& view, Pass pass, int first) {
  const int world = view.solids.block_world[first / kBlock];
  const Clock& clock = view.clocks[world];
  if (!is_relaxing(clock, pass)) return;
  const SolidMaterial<Real> law = Lane<Real>::load(view.solids.laws + first);
  const Axes<Real> now = load_axes<Real>(view, view.vertices.trial, first);
  const Axes<Real> start = view.worlds[world].damping > 0 ? load_axes<Real>(view, view.vertices.residue, first) : now;
  Block<Real> blocks[3];
  solid_blocks<Real>({law.shear, law.volume, law.damping / clock.h, law.hand}, now, start, blocks);
  SATEEN_UNROLL
  for (int k = 0; k < 3; ++k) {
    store_row<Real>(view.rows[kSolidRows], solid_row(first, k), {blocks[k], {{0.F, 0.F, 0.F}, 0.F, 0.F}});
  }
}

}  // namespace sateen
