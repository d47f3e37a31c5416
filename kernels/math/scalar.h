// The operations of a lane, for plain numbers. Each gives the bits that its twin in lanes.h gives.
#pragma once

#include <cmath>
#include <concepts>

#include "kernels/math/function.h"

namespace sateen {

inline constexpr float kHuge = 3e38F;
inline constexpr float kTiny = 1e-30F;

template <class T>
concept Number = std::integral<T> || std::floating_point<T>;

template <Number T>
SATEEN_FN T select(bool mask, T a, T b) {
  return mask ? a : b;
}
template <Number T>
SATEEN_FN T min(T a, T b) {
  return a < b ? a : b;
}
template <Number T>
SATEEN_FN T max(T a, T b) {
  return a > b ? a : b;
}
#if defined(SATEEN_SIMD) && defined(__AVX__)
// Where one side is a constant, GCC makes a branch of these, and in geometry that is often guessed wrong.
SATEEN_FN float min(float a, float b) {
  asm("vminss %2, %1, %0" : "=v"(a) : "v"(a), "vm"(b));
  return a;
}
SATEEN_FN float max(float a, float b) {
  asm("vmaxss %2, %1, %0" : "=v"(a) : "v"(a), "vm"(b));
  return a;
}
#endif
template <class T>
SATEEN_FN T clamped(T a, T low, T high) {
  return min(max(a, low), high);
}
// A bit per lane.
SATEEN_FN unsigned bits_of(bool mask) { return static_cast<unsigned>(mask); }
SATEEN_FN int lowest_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}
template <std::unsigned_integral Bits>
SATEEN_FN int bit_count(Bits bits) {
#ifdef __CUDA_ARCH__
  return sizeof bits > 4 ? __popcll(bits) : __popc(static_cast<unsigned>(bits));
#else
  return sizeof bits > 4 ? __builtin_popcountll(bits) : __builtin_popcount(static_cast<unsigned>(bits));
#endif
}
// Of 1 to 32.
SATEEN_FN unsigned first_bits(int count) { return ~0U >> (32 - count); }
SATEEN_FN int bit_count_below(unsigned bits, int place) { return bit_count(bits & ((1U << place) - 1)); }
SATEEN_FN float sqrt(float a) { return ::sqrtf(a); }
SATEEN_FN double sqrt(double a) { return ::sqrt(a); }
SATEEN_FN float abs(float a) { return ::fabsf(a); }
SATEEN_FN double abs(double a) { return ::fabs(a); }

}  // namespace sateen
