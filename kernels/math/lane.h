// Kernels are templates on Real: a float on the GPU, and Lanes (lanes.h) on a SIMD unit.
#pragma once

#include "kernels/math/float4.h"

namespace sateen {

// Arrays are padded to blocks of this many items, which every SIMD width divides. A block never spans two worlds.
inline constexpr int kBlock = 16;

// A Float4 for each lane, transposed.
template <class Real>
struct Quad {
  Vec3<Real> xyz;
  Real w;
};

// Moves data between memory and lanes. Strides count records or indices from one lane to the next.
template <class Real>
struct Lane;

// A Float4 for each lane, as they lie in memory. Sums and differences need no transposing.
template <class Real>
using Records = Lane<Real>::Records;

template <>
struct Lane<float> {
  static constexpr int kWidth = 1;
  using Records = Float4;

  static SATEEN_FN Records read(const Float4* from, int /*stride*/ = 1) { return *from; }
  static SATEEN_FN Records pick(const Float4* from, const int* indices, int /*stride*/ = 1) { return from[*indices]; }
  static SATEEN_FN void pick_both(const Float4* first, const Float4* second, const int* indices, int /*stride*/,
                                  Records& of_first, Records& of_second) {
    of_first = first[*indices];
    of_second = second[*indices];
  }
  static SATEEN_FN void write(Float4* to, const Records& records, int /*stride*/ = 1) { *to = records; }
  static SATEEN_FN Quad<float> unzip(const Records& records) { return {xyz(records), records.w}; }
  static SATEEN_FN Records zip(const Quad<float>& value) { return pack(value.xyz, value.w); }

  static SATEEN_FN Quad<float> load(const Float4* from, int /*stride*/ = 1) { return unzip(read(from)); }
  static SATEEN_FN Quad<float> gather(const Float4* from, const int* indices, int /*stride*/ = 1) {
    return unzip(pick(from, indices));
  }
  static SATEEN_FN void store(Float4* to, const Quad<float>& value, int /*stride*/ = 1) { *to = zip(value); }
  static SATEEN_FN float convert(const int* from) { return static_cast<float>(*from); }
  static SATEEN_FN unsigned equal(const int* from, int value) { return bits_of(*from == value); }
  // Of indices into up to three arrays of `count` that lie end to end: the array, and the place in it.
  static SATEEN_FN float unstack(const int* indices, int count, int (&places)[1]) {
    const int array = static_cast<int>(*indices >= count) + static_cast<int>(*indices >= 2 * count);
    places[0] = *indices - array * count;
    return static_cast<float>(array);
  }
  static SATEEN_FN float indices() { return 0; }
  static SATEEN_FN float least(float value) { return value; }
  static SATEEN_FN float load(const float* from) { return *from; }
  static SATEEN_FN void store(float* to, float value) { *to = value; }
};

// An array with an entry for each lane stays in a GPU's registers only if the compiler knows every index.
template <class T, int kRoom>
SATEEN_FN T& entry_of(T (&array)[kRoom], int index) {
  return array[kRoom == 1 ? 0 : index];
}

}  // namespace sateen
