#pragma once

#include "kernels/math/lane.h"

namespace sateen {

// A symmetric 3x3 matrix.
template <class Real>
struct Sym3 {
  Vec3<Real> diagonal;
  Vec3<Real> off;  // yz, zx, xy
};

template <class Real>
SATEEN_FN Sym3<Real> operator+(const Sym3<Real>& a, const Sym3<Real>& b) {
  return {a.diagonal + b.diagonal, a.off + b.off};
}
template <class Real>
SATEEN_FN Sym3<Real> operator*(const std::type_identity_t<Real>& s, const Sym3<Real>& a) {
  return {s * a.diagonal, s * a.off};
}
template <class Real>
SATEEN_FN Vec3<Real> operator*(const Sym3<Real>& m, const Vec3<Real>& a) {
  return {m.diagonal.x * a.x + m.off.z * a.y + m.off.y * a.z, m.off.z * a.x + m.diagonal.y * a.y + m.off.x * a.z,
          m.off.y * a.x + m.off.x * a.y + m.diagonal.z * a.z};
}
template <class Real>
SATEEN_FN Sym3<Real> plus_identity(const Sym3<Real>& a, const std::type_identity_t<Real>& s) {
  return {a.diagonal + Vec3<Real>{s, s, s}, a.off};
}
// The upper triangle of a b^T, for terms whose sum is known to be symmetric.
template <class Real>
SATEEN_FN Sym3<Real> outer(const Vec3<Real>& a, const Vec3<Real>& b) {
  return {{a.x * b.x, a.y * b.y, a.z * b.z}, {a.y * b.z, a.x * b.z, a.x * b.y}};
}
// Stiffness `along` a unit direction, and `across` it.
template <class Real>
SATEEN_FN Sym3<Real> axial(const Vec3<Real>& direction, Real along, Real across) {
  return plus_identity(outer((along - across) * direction, direction), across);
}

// Solves m x = b for a positive definite m, by LDL^T. A pivot lost to rounding is raised, which shortens the step.
template <class Real>
SATEEN_FN Vec3<Real> solve(const Sym3<Real>& m, const Vec3<Real>& b) {
  const Real floor = 1e-6F * (m.diagonal.x + m.diagonal.y + m.diagonal.z) + kTiny;
  const Real over_x = 1.F / max(m.diagonal.x, floor);
  const Real yx = m.off.z * over_x;
  const Real zx = m.off.y * over_x;
  const Real over_y = 1.F / max(m.diagonal.y - yx * m.off.z, floor);
  const Real coupling = m.off.x - zx * m.off.z;
  const Real zy = coupling * over_y;
  const Real pivot_z = max(m.diagonal.z - zx * m.off.y - zy * coupling, floor);
  const Real rest_y = b.y - yx * b.x;
  const Real z = (b.z - zx * b.x - zy * rest_y) / pivot_z;
  const Real y = rest_y * over_y - zy * z;
  return {b.x * over_x - yx * y - zx * z, y, z};
}

// A force, and the stiffness with which it changes: one 3x3 system of the descent.
template <class Real>
struct Block {
  Vec3<Real> force;
  Sym3<Real> stiffness;
};

template <class Real>
SATEEN_FN void operator+=(Block<Real>& a, const Block<Real>& b) {
  a = {a.force + b.force, a.stiffness + b.stiffness};
}

// A Block with one degree of freedom, a given motion: the work that the forces do along it, and their stiffness (J).
template <class Real>
struct Work {
  Real done, stiffness;
};

template <class Real>
SATEEN_FN Work<Real> operator+(const Work<Real>& a, const Work<Real>& b) {
  return {a.done + b.done, a.stiffness + b.stiffness};
}

// A force whose stiffness is alike in all directions.
template <class Real>
struct alignas(kRecordAlignment<Real>) ScalarBlock {
  Vec3<Real> force;
  Real stiffness;
};

// A Block as it is stored and summed.
struct PackedBlock {
  Float4 force, diagonal, off;
};
inline constexpr int kBlockRecords = sizeof(PackedBlock) / sizeof(Float4);

SATEEN_FN void operator+=(PackedBlock& a, const PackedBlock& b) {
  a.force += b.force;
  a.diagonal += b.diagonal;
  a.off += b.off;
}
SATEEN_FN Block<float> unpacked(const auto& a) { return {xyz(a.force), {xyz(a.diagonal), xyz(a.off)}}; }
template <class Real>
SATEEN_FN Block<Real> load_block(const PackedBlock* from) {
  return {Lane<Real>::load(&from->force, kBlockRecords).xyz,
          {Lane<Real>::load(&from->diagonal, kBlockRecords).xyz, Lane<Real>::load(&from->off, kBlockRecords).xyz}};
}
template <class Real>
SATEEN_FN void store_block(PackedBlock* to, const Block<Real>& block) {
  Lane<Real>::store(&to->force, {block.force, 0.F}, kBlockRecords);
  Lane<Real>::store(&to->diagonal, {block.stiffness.diagonal, 0.F}, kBlockRecords);
  Lane<Real>::store(&to->off, {block.stiffness.off, 0.F}, kBlockRecords);
}

}  // namespace sateen
