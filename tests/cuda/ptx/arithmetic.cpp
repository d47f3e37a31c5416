// Instructions on registers alone.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "tests/cuda/ptx/instructions.h"

namespace ptx {
namespace {

using std::int16_t, std::int32_t, std::int64_t, std::int8_t, std::uint16_t, std::uint32_t, std::uint8_t;

template <class Function, class... Sources>
void compute(Warp& warp, const Instruction& instruction, Mask lanes) {
  [&]<std::size_t... k>(std::index_sequence<k...>) {
    Word* const result = warp.operand(instruction, 0).data();
    const std::array<const Word*, sizeof...(k)> sources{warp.operand(instruction, k + 1).data()...};
    for_each_lane(lanes,
                  [&](unsigned lane) { result[lane] = word_of(Function{}(value_of<Sources>(sources[k][lane])...)); });
  }(std::index_sequence_for<Sources...>{});
}

template <class... Sources, class Function>
Opcode of(Function /*function*/) {
  return {compute<Function, Sources...>, 1 + sizeof...(Sources)};
}

// Sums, products and logic have the same low bits at any width.
void add_wrapping(Opcodes& opcodes) {
  const Opcode move = of<Word>(std::identity{});
  const Opcode select = of<Word, Word, Word>([](Word a, Word b, Word holds) { return (holds & 1U) != 0 ? a : b; });
  opcodes["cvta.to.global.u64"] = opcodes["cvta.global.u64"] = opcodes["cvta.local.u64"] =
      opcodes["cvta.to.local.u64"] = move;
  for (const std::string type : {"b16", "b32", "b64", "u16", "u32", "u64", "s16", "s32", "s64", "f32", "f64", "pred"}) {
    opcodes["mov." + type] = move;
    opcodes["selp." + type] = select;
    if (type[0] == 'b' || type[0] == 'p') {
      opcodes["and." + type] = of<Word, Word>(std::bit_and{});
      opcodes["or." + type] = of<Word, Word>(std::bit_or{});
      opcodes["xor." + type] = of<Word, Word>(std::bit_xor{});
      opcodes["not." + type] = of<Word>(std::bit_not{});
    } else if (type[0] != 'f') {
      opcodes["add." + type] = of<Word, Word>(std::plus{});
      opcodes["sub." + type] = of<Word, Word>(std::minus{});
      opcodes["neg." + type] = of<Word>(std::negate{});
      opcodes["mul.lo." + type] = of<Word, Word>(std::multiplies{});
      opcodes["mad.lo." + type] = of<Word, Word, Word>([](Word a, Word b, Word c) { return a * b + c; });
    }
  }
}

template <class T>
void add_comparisons(Opcodes& opcodes, const std::string& type) {
  opcodes["setp.eq." + type] = of<T, T>(std::equal_to{});
  opcodes["setp.ne." + type] = of<T, T>([](T a, T b) { return a < b || a > b; });
  opcodes["setp.lt." + type] = of<T, T>(std::less{});
  opcodes["setp.le." + type] = of<T, T>(std::less_equal{});
  opcodes["setp.gt." + type] = of<T, T>(std::greater{});
  opcodes["setp.ge." + type] = of<T, T>(std::greater_equal{});
}

template <class T>
void add_integer(Opcodes& opcodes, const std::string& type) {
  using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, Word>;
  constexpr uint32_t kBits = 8 * sizeof(T);
  add_comparisons<T>(opcodes, type);
  opcodes["min." + type] = of<T, T>([](T a, T b) { return std::min(a, b); });
  opcodes["max." + type] = of<T, T>([](T a, T b) { return std::max(a, b); });
  opcodes["shr." + type] = of<T, uint32_t>(
      [](Wide a, uint32_t by) { return by >= kBits && !std::is_signed_v<T> ? 0 : a >> std::min(by, kBits - 1); });
  // The result of a division by zero is the machine's to choose.
  opcodes["div." + type] = of<T, T>([](Wide a, Wide b) { return b == 0 ? ~Wide{0} : a / b; });
  opcodes["rem." + type] = of<T, T>([](Wide a, Wide b) { return b == 0 ? ~Wide{0} : a % b; });
  if constexpr (sizeof(T) < sizeof(Wide)) {
    opcodes["mul.wide." + type] = of<T, T>([](Wide a, Wide b) { return a * b; });
    opcodes["mul.hi." + type] = of<T, T>([](Wide a, Wide b) { return a * b >> kBits; });
  }
}

template <class T>
void add_bits(Opcodes& opcodes, const std::string& type) {
  constexpr uint32_t kBits = 8 * sizeof(T);
  add_comparisons<T>(opcodes, type);
  opcodes["shl." + type] = of<Word, uint32_t>([](Word a, uint32_t by) { return by < kBits ? a << by : 0; });
  opcodes["popc." + type] = of<T>([](T a) { return std::popcount(a); });
  opcodes["clz." + type] = of<T>([](T a) { return std::countl_zero(a); });
  opcodes["bfi." + type] = of<Word, Word, uint8_t, uint8_t>([](Word field, Word into, unsigned at, unsigned length) {
    if (at >= kBits) return into;
    const Word mask = (length < kBits ? (Word{1} << length) - 1 : ~Word{0}) << at;
    return (into & ~mask) | (field << at & mask);
  });
}

uint32_t reversed(uint32_t bits) {
  uint32_t result = 0;
  for (unsigned k = 0; k < 32; ++k) result |= (bits >> k & 1U) << (31 - k);
  return result;
}

// Each digit of the choice names one of the eight bytes, and its top bit asks for that byte's sign.
uint32_t permuted(Word low, Word high, uint32_t choice) {
  uint32_t result = 0;
  for (unsigned k = 0; k < 4; ++k, choice >>= 4U) {
    const auto byte = static_cast<uint8_t>((high << 32U | low) >> 8 * (choice & 7U));
    result |= ((choice & 8U) != 0 ? 0xFFU * (byte >> 7U) : byte) << 8 * k;
  }
  return result;
}

// The runtime has the processor flush the denormals of arithmetic. These only move bits, and so flush their own.
template <class T>
T flushed(T a) {
  return std::is_same_v<T, float> && std::abs(a) < std::numeric_limits<T>::min() ? std::copysign(T{0}, a) : a;
}

// A NaN loses, and -0 is less than 0.
template <class T, bool kLeast>
T extreme(T a, T b) {
  if (std::isnan(a) || std::isnan(b)) return flushed(std::isnan(a) ? b : a);
  return flushed((a == b ? std::signbit(a) : a < b) == kLeast ? a : b);
}

// There is no fused multiply-add and no approximation, so a kernel that has one is refused.
template <class T>
void add_real(Opcodes& opcodes, const std::string& type) {
  add_comparisons<T>(opcodes, type);
  opcodes["setp.equ." + type] = of<T, T>([](T a, T b) { return !(a < b || a > b); });
  opcodes["setp.neu." + type] = of<T, T>(std::not_equal_to{});
  opcodes["setp.ltu." + type] = of<T, T>([](T a, T b) { return !(a >= b); });
  opcodes["setp.leu." + type] = of<T, T>([](T a, T b) { return !(a > b); });
  opcodes["setp.gtu." + type] = of<T, T>([](T a, T b) { return !(a <= b); });
  opcodes["setp.geu." + type] = of<T, T>([](T a, T b) { return !(a < b); });
  opcodes["add.rn." + type] = of<T, T>(std::plus{});
  opcodes["sub.rn." + type] = of<T, T>(std::minus{});
  opcodes["mul.rn." + type] = of<T, T>(std::multiplies{});
  opcodes["div.rn." + type] = of<T, T>(std::divides{});
  opcodes["rcp.rn." + type] = of<T>([](T a) { return 1 / a; });
  opcodes["sqrt.rn." + type] = of<T>([](T a) { return std::sqrt(a); });
  opcodes["neg." + type] = of<T>([](T a) { return -flushed(a); });
  opcodes["abs." + type] = of<T>([](T a) { return std::abs(flushed(a)); });
  opcodes["min." + type] = of<T, T>([](T a, T b) { return extreme<T, true>(a, b); });
  opcodes["max." + type] = of<T, T>([](T a, T b) { return extreme<T, false>(a, b); });
}

template <class To, class From>
Opcode conversion() {
  return of<From>([](From a) { return static_cast<To>(a); });
}

// It saturates. A NaN gives 0, or the top bit alone where either type has 64 bits.
template <class To, class From>
Opcode truncation() {
  return of<From>([](From a) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(a))
      return static_cast<To>(sizeof(To) == 8 || sizeof(From) == 8 ? Word{1} << (8 * sizeof(To) - 1) : 0);
    if (a >= static_cast<From>(Limits::max())) return Limits::max();
    return a <= static_cast<From>(Limits::min()) ? Limits::min() : static_cast<To>(a);
  });
}

template <class T>
void add_conversions(Opcodes& opcodes, const std::string& type) {
  for (const char* to : {"u16.", "u32.", "u64.", "s16.", "s32.", "s64."})
    opcodes["cvt." + (to + type)] = conversion<T, T>();
  opcodes["cvt.rn.f32." + type] = conversion<float, T>();
  opcodes["cvt.rn.f64." + type] = conversion<double, T>();
  opcodes["cvt.rzi.ftz." + type + ".f32"] = truncation<T, float>();
  opcodes["cvt.rzi." + type + ".f64"] = truncation<T, double>();
}

void split(Warp& warp, const Instruction& instruction, Mask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    const Word whole = warp.operand(instruction, 2)[lane];
    warp.operand(instruction, 0)[lane] = whole;
    warp.operand(instruction, 1)[lane] = whole >> 32U;
  });
}

template <class Signed>
void add_width(Opcodes& opcodes) {
  using Unsigned = std::make_unsigned_t<Signed>;
  const std::string bits = std::to_string(8 * sizeof(Signed));
  add_integer<Signed>(opcodes, "s" + bits);
  add_integer<Unsigned>(opcodes, "u" + bits);
  add_bits<Unsigned>(opcodes, "b" + bits);
  add_conversions<Signed>(opcodes, "s" + bits);
  add_conversions<Unsigned>(opcodes, "u" + bits);
}

}  // namespace

void add_arithmetic(Opcodes& opcodes) {
  add_wrapping(opcodes);
  add_width<int16_t>(opcodes);
  add_width<int32_t>(opcodes);
  add_width<int64_t>(opcodes);
  add_real<float>(opcodes, "ftz.f32");
  add_real<double>(opcodes, "f64");
  opcodes["mov.b64 apart"] = {split, 3};
  opcodes["mov.b64 together"] = of<uint32_t, Word>([](Word low, Word high) { return high << 32U | low; });
  opcodes["cvt.s32.s8"] = conversion<int8_t, int8_t>();
  opcodes["cvt.ftz.f64.f32"] = conversion<double, float>();
  opcodes["cvt.rn.ftz.f32.f64"] = conversion<float, double>();
  opcodes["cvt.rmi.f64.f64"] = of<double>([](double a) { return std::floor(a); });
  opcodes["brev.b32"] = of<uint32_t>([](uint32_t a) { return reversed(a); });
  opcodes["bfind.shiftamt.u32"] = of<uint32_t>([](uint32_t a) { return a == 0 ? -1 : std::countl_zero(a); });
  opcodes["prmt.b32"] = of<uint32_t, uint32_t, uint32_t>([](Word a, Word b, uint32_t c) { return permuted(a, b, c); });
}

}  // namespace ptx
