// What a row on one point in space gives the descent, whatever its kind.
#pragma once

#include "kernels/math/sym3.h"

namespace sateen {

// The part of a row that only pushes. While the pressure is positive, the row's block includes it.
template <class Real>
struct Stop {
  Vec3<Real> normal;
  Real pressure;   // N; negative while it is open
  Real stiffness;  // N/m, once closed; 0 for a row that pulls too
};

template <class Real>
struct PointRow {
  Block<Real> block;
  Stop<Real> stop;
};

// As stored: the w of the block's `diagonal` is the row's spread, and that of its `off` the stop's stiffness.
struct PackedRow {
  PackedBlock block;
  Float4 stop;  // normal and pressure
};

// The spread is the sum of the sizes of the weights.
template <class Real>
SATEEN_FN void store_row(PackedRow* to, const PointRow<Real>& row, const Quad<Real>& weights) {
  constexpr int kRecords = sizeof(PackedRow) / sizeof(Float4);
  const Real spread =
      magnitude(weights.xyz.x) + magnitude(weights.xyz.y) + magnitude(weights.xyz.z) + magnitude(weights.w);
  Lane<Real>::store(&to->block.force, {row.block.force, 0.F}, kRecords);
  Lane<Real>::store(&to->block.diagonal, {row.block.stiffness.diagonal, spread}, kRecords);
  Lane<Real>::store(&to->block.off, {row.block.stiffness.off, row.stop.stiffness}, kRecords);
  Lane<Real>::store(&to->stop, {row.stop.normal, row.stop.pressure}, kRecords);
}

SATEEN_FN float spread_of(const PackedRow& row) { return row.block.diagonal.w; }
SATEEN_FN Stop<float> stop_of(const PackedRow& row) { return {xyz(row.stop), row.stop.w, row.block.off.w}; }

}  // namespace sateen
