// Sixteen-byte records: the unit in which vertices and rows are stored, and loaded whole.
#pragma once

#include "kernels/math/vec3.h"

namespace sateen {

struct alignas(16) Float4 {
  float x, y, z, w;
};

struct alignas(16) Int4 {
  int at[4];
};

SATEEN_FN Vec3f xyz(const Float4& a) { return {a.x, a.y, a.z}; }
SATEEN_FN Float4 pack(const Vec3f& a, float w = 0) { return {a.x, a.y, a.z, w}; }
SATEEN_FN float part(const Float4& a, int k) {
  return select(k < 2, select(k == 0, a.x, a.y), select(k == 2, a.z, a.w));
}

SATEEN_FN float float_of_bits(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __uint_as_float(bits);
#else
  return __builtin_bit_cast(float, bits);
#endif
}

// Sums of records need no transposing, so a SIMD build gives each record one instruction.
#ifdef SATEEN_SIMD
using Register4 = float __attribute__((vector_size(16), may_alias));
SATEEN_FN Register4 in_register(const Float4& a) { return *reinterpret_cast<const Register4*>(&a); }
SATEEN_FN Float4 from_register(Register4 a) {
  Float4 result;
  *reinterpret_cast<Register4*>(&result) = a;
  return result;
}
SATEEN_FN Float4 operator+(const Float4& a, const Float4& b) { return from_register(in_register(a) + in_register(b)); }
SATEEN_FN Float4 operator-(const Float4& a, const Float4& b) { return from_register(in_register(a) - in_register(b)); }
SATEEN_FN Float4 operator*(float s, const Float4& a) { return from_register(s * in_register(a)); }
SATEEN_FN Float4 operator*(const Float4& a, const Float4& b) { return from_register(in_register(a) * in_register(b)); }
SATEEN_FN Float4 magnitude(const Float4& a) {
  using Bits = int __attribute__((vector_size(16)));
  return from_register(reinterpret_cast<Register4>(reinterpret_cast<Bits>(in_register(a)) & 0x7FFFFFFF));
}
SATEEN_FN Float4 lesser(const Float4& a, const Float4& b) {
  return from_register(in_register(a) < in_register(b) ? in_register(a) : in_register(b));
}
SATEEN_FN Float4 greater(const Float4& a, const Float4& b) {
  return from_register(in_register(a) > in_register(b) ? in_register(a) : in_register(b));
}
SATEEN_FN Float4 low_bits(const Int4& a, int mask) {
  using Bits = int __attribute__((vector_size(16), may_alias));
  return from_register(__builtin_convertvector(*reinterpret_cast<const Bits*>(&a) & mask, Register4));
}
#else
SATEEN_FN Float4 low_bits(const Int4& a, int mask) {
  return {static_cast<float>(a.at[0] & mask), static_cast<float>(a.at[1] & mask), static_cast<float>(a.at[2] & mask),
          static_cast<float>(a.at[3] & mask)};
}
SATEEN_FN Float4 lesser(const Float4& a, const Float4& b) { return pack(lesser(xyz(a), xyz(b)), lesser(a.w, b.w)); }
SATEEN_FN Float4 greater(const Float4& a, const Float4& b) { return pack(greater(xyz(a), xyz(b)), greater(a.w, b.w)); }
SATEEN_FN Float4 operator*(const Float4& a, const Float4& b) { return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}; }
SATEEN_FN Float4 magnitude(const Float4& a) { return {magnitude(a.x), magnitude(a.y), magnitude(a.z), magnitude(a.w)}; }
SATEEN_FN Float4 operator+(const Float4& a, const Float4& b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
SATEEN_FN Float4 operator-(const Float4& a, const Float4& b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
SATEEN_FN Float4 operator*(float s, const Float4& a) { return {s * a.x, s * a.y, s * a.z, s * a.w}; }
#endif
SATEEN_FN void operator+=(Float4& a, const Float4& b) { a = a + b; }
// By multiplying, as writing one part of a record stalls the next load of the whole.
SATEEN_FN Float4 without_w(const Float4& a) { return a * Float4{1, 1, 1, 0}; }
SATEEN_FN Float4 only_w(const Float4& a) { return a * Float4{0, 0, 0, 1}; }
SATEEN_FN Float4 all_w(const Float4& a) { return {a.w, a.w, a.w, a.w}; }

}  // namespace sateen
