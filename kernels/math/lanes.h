// The widest float vector of the instruction set being compiled. Only correctly rounded operations are offered, so
// every width gives the same bits.
#pragma once

#ifdef __SSE2__
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#include "kernels/math/lane.h"

namespace sateen {
// Each instruction set has its own translation unit, and its own Lanes.
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

// Where one side is a constant, GCC would make a comparison and a blend of a minimum, which takes thrice as long.
// join() fills each 128-bit part of a register from one record; split() takes it apart again.
#ifdef __AVX512F__
using Native = __m512;
SATEEN_FN Native native_root(Native a) { return _mm512_maskz_sqrt_ps(0xFFFF, a); }
SATEEN_FN Native native_min(Native a, Native b) { return _mm512_maskz_min_ps(0xFFFF, a, b); }
SATEEN_FN Native native_max(Native a, Native b) { return _mm512_maskz_max_ps(0xFFFF, a, b); }
SATEEN_FN Native spread_w(Native a) { return _mm512_maskz_permute_ps(0xFFFF, a, 0xFF); }
SATEEN_FN unsigned sign_bits(Native a) { return _mm512_movepi32_mask(_mm512_castps_si512(a)); }
SATEEN_FN Native join(const Register4 (&parts)[4]) {
  const Native two = _mm512_insertf32x4(_mm512_castps128_ps512(parts[0]), parts[1], 1);
  return _mm512_insertf32x4(_mm512_insertf32x4(two, parts[2], 2), parts[3], 3);
}
SATEEN_FN void split(Native a, Register4 (&parts)[4]) {
  parts[0] = _mm512_maskz_extractf32x4_ps(0xF, a, 0);
  parts[1] = _mm512_maskz_extractf32x4_ps(0xF, a, 1);
  parts[2] = _mm512_maskz_extractf32x4_ps(0xF, a, 2);
  parts[3] = _mm512_maskz_extractf32x4_ps(0xF, a, 3);
}
#elif defined(__AVX2__)
using Native = __m256;
SATEEN_FN Native native_root(Native a) { return _mm256_sqrt_ps(a); }
SATEEN_FN Native native_min(Native a, Native b) { return _mm256_min_ps(a, b); }
SATEEN_FN Native native_max(Native a, Native b) { return _mm256_max_ps(a, b); }
SATEEN_FN Native zip_low(Native a, Native b) { return _mm256_unpacklo_ps(a, b); }
SATEEN_FN Native zip_high(Native a, Native b) { return _mm256_unpackhi_ps(a, b); }
SATEEN_FN Native spread_w(Native a) { return _mm256_permute_ps(a, 0xFF); }
SATEEN_FN unsigned sign_bits(Native a) { return _mm256_movemask_ps(a); }
SATEEN_FN Native join(const Register4 (&parts)[2]) { return _mm256_set_m128(parts[1], parts[0]); }
SATEEN_FN void split(Native a, Register4 (&parts)[2]) {
  parts[0] = _mm256_castps256_ps128(a);
  parts[1] = _mm256_extractf128_ps(a, 1);
}
#else
#ifdef __SSE2__
using Native = __m128;
SATEEN_FN Native native_root(Native a) { return _mm_sqrt_ps(a); }
SATEEN_FN Native native_min(Native a, Native b) { return _mm_min_ps(a, b); }
SATEEN_FN Native native_max(Native a, Native b) { return _mm_max_ps(a, b); }
SATEEN_FN Native zip_low(Native a, Native b) { return _mm_unpacklo_ps(a, b); }
SATEEN_FN Native zip_high(Native a, Native b) { return _mm_unpackhi_ps(a, b); }
SATEEN_FN Native spread_w(Native a) { return _mm_shuffle_ps(a, a, 0xFF); }
SATEEN_FN unsigned sign_bits(Native a) { return _mm_movemask_ps(a); }
#else
using Native = float32x4_t;
SATEEN_FN Native native_root(Native a) { return vsqrtq_f32(a); }
SATEEN_FN Native native_min(Native a, Native b) { return a < b ? a : b; }
SATEEN_FN Native native_max(Native a, Native b) { return a > b ? a : b; }
SATEEN_FN Native zip_low(Native a, Native b) { return vzip1q_f32(a, b); }
SATEEN_FN Native zip_high(Native a, Native b) { return vzip2q_f32(a, b); }
SATEEN_FN Native spread_w(Native a) { return vdupq_laneq_f32(a, 3); }
SATEEN_FN unsigned sign_bits(Native a) {
  return vaddvq_u32(vshrq_n_u32(vreinterpretq_u32_f32(a), 31) * uint32x4_t{1, 2, 4, 8});
}
#endif
SATEEN_FN Native join(const Register4 (&parts)[1]) { return parts[0]; }
SATEEN_FN void split(Native a, Register4 (&parts)[1]) { parts[0] = a; }
#endif

using NativeMask = int __attribute__((vector_size(sizeof(Native))));

struct Mask {
  NativeMask bits;
};

struct Lanes {
  Native values;

  Lanes() = default;
  SATEEN_FN Lanes(Native native) : values(native) {}
  SATEEN_FN Lanes(float value) : values(value - Native{}) {}

  friend SATEEN_FN Lanes operator+(Lanes a, Lanes b) { return a.values + b.values; }
  friend SATEEN_FN Lanes operator-(Lanes a, Lanes b) { return a.values - b.values; }
  friend SATEEN_FN Lanes operator*(Lanes a, Lanes b) { return a.values * b.values; }
  friend SATEEN_FN Lanes operator/(Lanes a, Lanes b) { return a.values / b.values; }
  friend SATEEN_FN Lanes operator-(Lanes a) { return -a.values; }
  friend SATEEN_FN Mask operator<(Lanes a, Lanes b) { return {a.values < b.values}; }
  friend SATEEN_FN Mask operator>(Lanes a, Lanes b) { return {a.values > b.values}; }
};

SATEEN_FN Lanes select(Mask mask, Lanes a, Lanes b) { return mask.bits ? a.values : b.values; }
SATEEN_FN unsigned bits_of(Mask mask) { return sign_bits(reinterpret_cast<Native>(mask.bits)); }
SATEEN_FN Lanes min(Lanes a, Lanes b) { return native_min(a.values, b.values); }
SATEEN_FN Lanes max(Lanes a, Lanes b) { return native_max(a.values, b.values); }
SATEEN_FN Lanes sqrt(Lanes a) { return native_root(a.values); }
SATEEN_FN Lanes abs(Lanes a) { return reinterpret_cast<Native>(reinterpret_cast<NativeMask>(a.values) & 0x7FFFFFFF); }

inline constexpr int kParts = sizeof(Native) / sizeof(Float4);

// Each row holds kParts whole records.
struct LaneRecords {
  Lanes rows[4];

  friend SATEEN_FN LaneRecords operator+(const LaneRecords& a, const LaneRecords& b) {
    return {{a.rows[0] + b.rows[0], a.rows[1] + b.rows[1], a.rows[2] + b.rows[2], a.rows[3] + b.rows[3]}};
  }
  friend SATEEN_FN LaneRecords operator-(const LaneRecords& a, const LaneRecords& b) {
    return {{a.rows[0] - b.rows[0], a.rows[1] - b.rows[1], a.rows[2] - b.rows[2], a.rows[3] - b.rows[3]}};
  }
  friend SATEEN_FN LaneRecords operator*(const LaneRecords& a, const LaneRecords& b) {
    return {{a.rows[0] * b.rows[0], a.rows[1] * b.rows[1], a.rows[2] * b.rows[2], a.rows[3] * b.rows[3]}};
  }
  friend SATEEN_FN LaneRecords operator*(const LaneRecords& a, const Float4& b) {
    Register4 parts[kParts];
    SATEEN_UNROLL
    for (Register4& part : parts) part = in_register(b);
    const Lanes all = join(parts);
    return a * LaneRecords{{all, all, all, all}};
  }
  friend SATEEN_FN void operator+=(LaneRecords& a, const LaneRecords& b) { a = a + b; }
};

SATEEN_FN LaneRecords without_w(const LaneRecords& a) { return a * Float4{1, 1, 1, 0}; }
SATEEN_FN LaneRecords only_w(const LaneRecords& a) { return a * Float4{0, 0, 0, 1}; }
SATEEN_FN LaneRecords all_w(const LaneRecords& a) {
  return {
      {spread_w(a.rows[0].values), spread_w(a.rows[1].values), spread_w(a.rows[2].values), spread_w(a.rows[3].values)}};
}
SATEEN_FN LaneRecords abs(const LaneRecords& a) {
  return {{abs(a.rows[0]), abs(a.rows[1]), abs(a.rows[2]), abs(a.rows[3])}};
}

#ifdef __AVX512F__
// Its shuffles reach across the whole register, so a row holds consecutive records and is one load.
SATEEN_FN int lane_at(int row, int part) { return 4 * row + part; }

SATEEN_FN Native shuffled(Lanes a, Lanes b, NativeMask order) {
  return _mm512_permutex2var_ps(a.values, reinterpret_cast<__m512i>(order), b.values);
}
SATEEN_FN Native low_halves(Lanes a, Lanes b) { return _mm512_maskz_shuffle_f32x4(0xFFFF, a.values, b.values, 0x44); }
SATEEN_FN Native high_halves(Lanes a, Lanes b) { return _mm512_maskz_shuffle_f32x4(0xFFFF, a.values, b.values, 0xEE); }

SATEEN_FN Quad<Lanes> unzipped(const Lanes (&rows)[4]) {
  const NativeMask xy{0, 4, 8, 12, 16, 20, 24, 28, 1, 5, 9, 13, 17, 21, 25, 29};
  const Lanes early_xy = shuffled(rows[0], rows[1], xy);
  const Lanes late_xy = shuffled(rows[2], rows[3], xy);
  const Lanes early_zw = shuffled(rows[0], rows[1], xy + 2);
  const Lanes late_zw = shuffled(rows[2], rows[3], xy + 2);
  return {{low_halves(early_xy, late_xy), high_halves(early_xy, late_xy), low_halves(early_zw, late_zw)},
          high_halves(early_zw, late_zw)};
}

SATEEN_FN LaneRecords zipped(const Quad<Lanes>& value) {
  const NativeMask four{0, 8, 16, 24, 1, 9, 17, 25, 2, 10, 18, 26, 3, 11, 19, 27};
  const Lanes early_xy = low_halves(value.xyz.x, value.xyz.y);
  const Lanes late_xy = high_halves(value.xyz.x, value.xyz.y);
  const Lanes early_zw = low_halves(value.xyz.z, value.w);
  const Lanes late_zw = high_halves(value.xyz.z, value.w);
  return {{shuffled(early_xy, early_zw, four), shuffled(early_xy, early_zw, four + 4), shuffled(late_xy, late_zw, four),
           shuffled(late_xy, late_zw, four + 4)}};
}
#else
// Shuffles stay within 128 bits, so a row holds every fourth record.
SATEEN_FN int lane_at(int row, int part) { return 4 * part + row; }

SATEEN_FN Quad<Lanes> unzipped(const Lanes (&rows)[4]) {
  const Native low_even = zip_low(rows[0].values, rows[2].values);
  const Native low_odd = zip_low(rows[1].values, rows[3].values);
  const Native high_even = zip_high(rows[0].values, rows[2].values);
  const Native high_odd = zip_high(rows[1].values, rows[3].values);
  return {{zip_low(low_even, low_odd), zip_high(low_even, low_odd), zip_low(high_even, high_odd)},
          zip_high(high_even, high_odd)};
}

// A transposition is its own inverse.
SATEEN_FN LaneRecords zipped(const Quad<Lanes>& value) {
  const Quad<Lanes> rows = unzipped({value.xyz.x, value.xyz.y, value.xyz.z, value.w});
  return {{rows.xyz.x, rows.xyz.y, rows.xyz.z, rows.w}};
}
#endif

}  // namespace

// Whole records loaded and transposed beat hardware gathers of single floats.
template <>
struct Lane<Lanes> {
  static constexpr int kWidth = sizeof(Native) / sizeof(float);
  using Records = LaneRecords;

  static SATEEN_FN Records read(const Record auto* from, int stride = 1) {
    Records records;
    SATEEN_UNROLL
    for (int row = 0; row < 4; ++row) {
      Register4 parts[kParts];
      SATEEN_UNROLL
      for (int k = 0; k < kParts; ++k) parts[k] = in_register(from[lane_at(row, k) * stride]);
      records.rows[row] =
          is_one_run(stride) ? load(reinterpret_cast<const float*>(from + lane_at(row, 0))) : Lanes(join(parts));
    }
    return records;
  }
  static SATEEN_FN Records pick(const Record auto* from, const int* indices, int stride = 1) {
    Records records;
    SATEEN_UNROLL
    for (int row = 0; row < 4; ++row) records.rows[row] = pick_row(from, indices, stride, row);
    return records;
  }
  // Row by row, as the indices of all four would not fit in registers.
  static SATEEN_FN void pick_both(const Record auto* first, const Record auto* second, const int* indices, int stride,
                                  Records& of_first, Records& of_second) {
    SATEEN_UNROLL
    for (int row = 0; row < 4; ++row) {
      of_first.rows[row] = pick_row(first, indices, stride, row);
      of_second.rows[row] = pick_row(second, indices, stride, row);
    }
  }
  template <Record T>
  static SATEEN_FN void write(T* to, const Records& records, int stride = 1) {
    SATEEN_UNROLL
    for (int row = 0; row < 4; ++row) {
      if (is_one_run(stride)) {
        store(reinterpret_cast<float*>(to + lane_at(row, 0)), records.rows[row]);
        continue;
      }
      Register4 parts[kParts];
      split(records.rows[row].values, parts);
      SATEEN_UNROLL
      for (int k = 0; k < kParts; ++k) to[lane_at(row, k) * stride] = from_register<T>(parts[k]);
    }
  }
  static SATEEN_FN Quad<Lanes> unzip(const Records& records) { return unzipped(records.rows); }
  static SATEEN_FN Records zip(const Quad<Lanes>& value) { return zipped(value); }

  template <Record T>
  static SATEEN_FN Wide<T, Lanes> load(const T* from, int stride = 1) {
    return named<Wide<T, Lanes>>(unzip(read(from, stride)));
  }
  template <Record T>
  static SATEEN_FN Wide<T, Lanes> gather(const T* from, const int* indices, int stride = 1) {
    return named<Wide<T, Lanes>>(unzip(pick(from, indices, stride)));
  }
  template <Record T>
  static SATEEN_FN void store(T* to, const Wide<T, Lanes>& value, int stride = 1) {
    write(to, zip(unnamed<Lanes>(value)), stride);
  }
  static SATEEN_FN Lanes convert(const int* from) { return __builtin_convertvector(integers(from), Native); }
  static SATEEN_FN Lanes lengths(const int* first) {
    return __builtin_convertvector(integers(first + 1) - integers(first), Native);
  }
  static SATEEN_FN unsigned equal(const int* from, int value) {
#ifdef __AVX512F__
    return _mm512_cmpeq_epi32_mask(reinterpret_cast<__m512i>(integers(from)), _mm512_set1_epi32(value));
#else
    return bits_of({integers(from) == value});
#endif
  }
  static SATEEN_FN Lanes unstack(const int* indices, int count, int (&places)[kWidth]) {
    const NativeMask index = integers(indices);
    const NativeMask second = index >= count;
    const NativeMask third = index >= 2 * count;
    const NativeMask place = index - (second & count) - (third & count);
    __builtin_memcpy(places, &place, sizeof place);
    // Loading them again is cheaper than taking the register apart.
    asm("" : "+m"(places));
    return __builtin_convertvector(-(second + third), Native);
  }
  // 0, 1, 2 and so on.
  static SATEEN_FN Lanes indices() {
    static constexpr float kIndices[kBlock] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(kIndices);
  }
  static SATEEN_FN float least(Lanes value) {
    Register4 parts[kParts];
    split(value.values, parts);
    Float4 low = from_register(parts[0]);
    SATEEN_UNROLL
    for (int k = 1; k < kParts; ++k) low = min(low, from_register(parts[k]));
    return min(min(low.x, low.y), min(low.z, low.w));
  }
  static SATEEN_FN Lanes load(const float* from) { return Native(*reinterpret_cast<const Unaligned*>(from)); }
  static SATEEN_FN void store(float* to, Lanes value) { *reinterpret_cast<Unaligned*>(to) = value.values; }

 private:
  using Unaligned = float __attribute__((vector_size(sizeof(Native)), aligned(4), may_alias));

  static SATEEN_FN NativeMask integers(const int* from) {
    NativeMask values;
    __builtin_memcpy(&values, from, sizeof values);
    return values;
  }

  static SATEEN_FN bool is_one_run(int stride) { return stride == 1 && lane_at(0, 1) == 1; }

  static SATEEN_FN Lanes pick_row(const Record auto* from, const int* indices, int stride, int row) {
    Register4 parts[kParts];
    SATEEN_UNROLL
    for (int k = 0; k < kParts; ++k) parts[k] = in_register(from[indices[lane_at(row, k) * stride]]);
    return join(parts);
  }
};

}  // namespace sateen
