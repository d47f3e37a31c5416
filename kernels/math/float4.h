// Sixteen-byte records: the unit in which vertices and rows are stored, and loaded whole.
#pragma once

#include "kernels/math/vec3.h"

namespace sateen {

// Four weights, a padded vector, or the sum of other records.
struct alignas(16) Float4 {
  float x, y, z, w;
  SATEEN_FIELDS(x, y, z)
};

struct alignas(16) Int4 {
  int at[4];
};

// A vector and a number, or four numbers, each under its own name. One that wide kernels load is a template on Real.
template <class T>
concept Record = sizeof(T) == 16 && alignof(T) == 16 && std::is_aggregate_v<T> &&
                 (requires { T{Vec3f{}, 0.F}; } || requires { T{0.F, 0.F, 0.F, 0.F}; });

template <class Real>
inline constexpr int kRecordAlignment = alignof(Real) > 16 ? alignof(Real) : 16;

// A record in lanes, without its names.
template <class Real>
struct Quad {
  Vec3<Real> xyz;
  Real w;
};

template <class T, class Real>
inline constexpr bool kStartsWithVector = requires(Quad<Real> quad) { T{quad.xyz, quad.w}; };

template <class T, class Real>
SATEEN_FN T named(const Quad<Real>& a) {
  if constexpr (kStartsWithVector<T, Real>) {
    return {a.xyz, a.w};
  } else {
    return {a.xyz.x, a.xyz.y, a.xyz.z, a.w};
  }
}

template <class Real, class T>
SATEEN_FN Quad<Real> unnamed(const T& a) {
  if constexpr (kStartsWithVector<T, Real>) {
    const auto& [vector, last] = a;
    return {vector, last};
  } else {
    const auto& [x, y, z, w] = a;
    return {{x, y, z}, w};
  }
}

SATEEN_FN Vec3f xyz(const Record auto& a) { return unnamed<float>(a).xyz; }
SATEEN_FN Float4 pack(const Vec3f& a) { return {a.x, a.y, a.z, 0}; }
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
SATEEN_FN Register4 in_register(const Record auto& a) { return *reinterpret_cast<const Register4*>(&a); }
template <Record T = Float4>
SATEEN_FN T from_register(Register4 a) {
  T result;
  *reinterpret_cast<Register4*>(&result) = a;
  return result;
}
template <Record T>
SATEEN_FN T as(const Record auto& a) {
  return from_register<T>(in_register(a));
}
SATEEN_FN Float4 operator+(const Record auto& a, const Record auto& b) {
  return from_register(in_register(a) + in_register(b));
}
SATEEN_FN Float4 operator-(const Record auto& a, const Record auto& b) {
  return from_register(in_register(a) - in_register(b));
}
SATEEN_FN Float4 operator*(float s, const Record auto& a) { return from_register(s * in_register(a)); }
SATEEN_FN Float4 operator*(const Float4& a, const Float4& b) { return from_register(in_register(a) * in_register(b)); }
SATEEN_FN Float4 abs(const Float4& a) {
  using Bits = int __attribute__((vector_size(16)));
  return from_register(reinterpret_cast<Register4>(reinterpret_cast<Bits>(in_register(a)) & 0x7FFFFFFF));
}
SATEEN_FN Float4 min(const Float4& a, const Float4& b) {
  return from_register(in_register(a) < in_register(b) ? in_register(a) : in_register(b));
}
SATEEN_FN Float4 max(const Float4& a, const Float4& b) {
  return from_register(in_register(a) > in_register(b) ? in_register(a) : in_register(b));
}
SATEEN_FN Float4 low_bits(const Int4& a, int mask) {
  using Bits = int __attribute__((vector_size(16), may_alias));
  return from_register(__builtin_convertvector(*reinterpret_cast<const Bits*>(&a) & mask, Register4));
}
#else
template <Record T>
SATEEN_FN T as(const Record auto& a) {
  return named<T>(unnamed<float>(a));
}
SATEEN_FN Float4 low_bits(const Int4& a, int mask) {
  return {static_cast<float>(a.at[0] & mask), static_cast<float>(a.at[1] & mask), static_cast<float>(a.at[2] & mask),
          static_cast<float>(a.at[3] & mask)};
}
SATEEN_FN Float4 min(const Float4& a, const Float4& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z), min(a.w, b.w)};
}
SATEEN_FN Float4 max(const Float4& a, const Float4& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z), max(a.w, b.w)};
}
SATEEN_FN Float4 operator*(const Float4& a, const Float4& b) { return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}; }
SATEEN_FN Float4 abs(const Float4& a) { return {abs(a.x), abs(a.y), abs(a.z), abs(a.w)}; }
SATEEN_FN Float4 operator+(const Record auto& a, const Record auto& b) {
  return named<Float4, float>({xyz(a) + xyz(b), as<Float4>(a).w + as<Float4>(b).w});
}
SATEEN_FN Float4 operator-(const Record auto& a, const Record auto& b) {
  return named<Float4, float>({xyz(a) - xyz(b), as<Float4>(a).w - as<Float4>(b).w});
}
SATEEN_FN Float4 operator*(float s, const Record auto& a) {
  return named<Float4, float>({s * xyz(a), s * as<Float4>(a).w});
}
#endif
template <Record T>
SATEEN_FN void operator+=(T& a, const Record auto& b) {
  a = as<T>(a + b);
}
// A bit for each part.
SATEEN_FN unsigned parts_below(const Float4& a, float limit) {
#if defined(SATEEN_SIMD) && defined(__SSE__)
  return __builtin_ia32_movmskps(reinterpret_cast<Register4>(in_register(a) < limit));
#else
  return bits_of(a.x < limit) | bits_of(a.y < limit) << 1U | bits_of(a.z < limit) << 2U | bits_of(a.w < limit) << 3U;
#endif
}
// By multiplying, as writing one part of a record stalls the next load of the whole.
SATEEN_FN Float4 without_w(const Record auto& a) { return as<Float4>(a) * Float4{1, 1, 1, 0}; }
SATEEN_FN Float4 only_w(const Float4& a) { return a * Float4{0, 0, 0, 1}; }
SATEEN_FN Float4 all_w(const Float4& a) { return {a.w, a.w, a.w, a.w}; }

}  // namespace sateen
