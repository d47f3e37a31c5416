// Kernels are templates on Real: a float on the GPU, and Lanes (lanes.h) on a SIMD unit.
#pragma once

#include "kernels/math/float4.h"

namespace sateen {

// Arrays are padded to blocks of this many items, which every SIMD width divides. A block never spans two worlds.
inline constexpr int kBlock = 16;

template <class T, class Real>
struct Widened {
  using Type = Quad<Real>;
};
template <template <class> class T, class Real>
struct Widened<T<float>, Real> {
  using Type = T<Real>;
};

// A record for each lane, transposed.
template <class T, class Real>
using Wide = Widened<T, Real>::Type;

// Moves data between memory and lanes. Strides count records or indices from one lane to the next.
template <class Real>
struct Lane;

// A record for each lane, as they lie in memory. Sums and differences need no transposing.
template <class Real>
using Records = Lane<Real>::Records;

template <>
struct Lane<float> {
  static constexpr int kWidth = 1;
  using Records = Float4;

  static SATEEN_FN Records read(const Record auto* from, int /*stride*/ = 1) { return as<Float4>(*from); }
  static SATEEN_FN Records pick(const Record auto* from, const int* indices, int /*stride*/ = 1) {
    return read(from + *indices);
  }
  static SATEEN_FN void pick_both(const Record auto* first, const Record auto* second, const int* indices,
                                  int /*stride*/, Records& of_first, Records& of_second) {
    of_first = pick(first, indices);
    of_second = pick(second, indices);
  }
  template <Record T>
  static SATEEN_FN void write(T* to, const Records& records, int /*stride*/ = 1) {
    *to = as<T>(records);
  }
  static SATEEN_FN Quad<float> unzip(const Records& records) { return unnamed<float>(records); }
  static SATEEN_FN Records zip(const Quad<float>& value) { return named<Float4>(value); }

  // One lane needs no transposing.
  template <Record T>
  static SATEEN_FN Wide<T, float> load(const T* from, int /*stride*/ = 1) {
    return named<Wide<T, float>>(unnamed<float>(*from));
  }
  template <Record T>
  static SATEEN_FN Wide<T, float> gather(const T* from, const int* indices, int /*stride*/ = 1) {
    return load(from + *indices);
  }
  template <Record T>
  static SATEEN_FN void store(T* to, const Wide<T, float>& value, int /*stride*/ = 1) {
    *to = named<T>(unnamed<float>(value));
  }
  static SATEEN_FN float convert(const int* from) { return static_cast<float>(*from); }
  // Of the runs that start at these places, each up to the next.
  static SATEEN_FN float lengths(const int* first) { return static_cast<float>(first[1] - first[0]); }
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

// value(lane) in each.
template <class Real>
SATEEN_FN Real in_lanes(auto value) {
  float values[Lane<Real>::kWidth];
  for (int lane = 0; lane < Lane<Real>::kWidth; ++lane) values[lane] = value(lane);
  return Lane<Real>::load(values);
}

// One record, in every lane.
template <class Real, Record T>
SATEEN_FN Wide<T, Real> in_all_lanes(const T& record) {
  const Quad<float> own = unnamed<float>(record);
  return named<Wide<T, Real>, Real>({vec_cast<Real>(own.xyz), own.w});
}

// An array with an entry for each lane stays in a GPU's registers only if the compiler knows every index.
template <class T, int kRoom>
SATEEN_FN T& entry_of(T (&array)[kRoom], int index) {
  return array[kRoom == 1 ? 0 : index];
}

}  // namespace sateen
