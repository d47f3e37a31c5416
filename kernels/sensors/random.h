// Random numbers that depend on a key alone, and so not on the order of the threads.
#pragma once

#include "kernels/sensors/records.h"

namespace sateen::sensing {

// The finaliser of SplitMix64.
SATEEN_FN Word scrambled(Word value) {
  value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  value = (value ^ (value >> 27U)) * 0x94D049BB133111EBULL;
  return value ^ (value >> 31U);
}

SATEEN_FN Word key_of(Word seed) { return scrambled(seed + 0x9E3779B97F4A7C15ULL); }

// Mean 0 and deviation 1. A sum of four even draws needs no logarithm, whose bits differ between devices.
SATEEN_FN float bell_of(Word bits) {
  constexpr Word kPart = 0xFFFF;
  const auto sum = static_cast<int>((bits & kPart) + (bits >> 16U & kPart) + (bits >> 32U & kPart) + (bits >> 48U));
  return static_cast<float>(sum - 2 * 0xFFFF) * (1.7320508F / 65536);
}

}  // namespace sateen::sensing
