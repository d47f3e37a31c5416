// Updates whose result does not depend on their order. Each looks first, as most change nothing.
#pragma once

#include <cstdint>

#include "kernels/math/scalar.h"

namespace sateen {

template <class T>
SATEEN_FN T peek(const T& shared) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(&shared);
#else
  return __atomic_load_n(&shared, __ATOMIC_RELAXED);
#endif
}

template <class T>
SATEEN_FN void raise_to(T& shared, T value) {
  T old = peek(shared);
#ifdef __CUDA_ARCH__
  if (old < value) atomicMax(&shared, value);
#else
  while (old < value && !__atomic_compare_exchange_n(&shared, &old, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

// Floats that are not negative are in the order of their bits.
SATEEN_FN void raise_to(float& shared, float value) {
#ifdef __CUDA_ARCH__
  raise_to(reinterpret_cast<int&>(shared), __float_as_int(value));
#else
  raise_to(reinterpret_cast<int&>(shared), __builtin_bit_cast(int, value));
#endif
}

template <class T>
SATEEN_FN void set_bits(T& shared, T bits) {
  if ((peek(shared) & bits) == bits) return;
#ifdef __CUDA_ARCH__
  atomicOr(&shared, bits);
#else
  __atomic_fetch_or(&shared, bits, __ATOMIC_RELAXED);
#endif
}

// Returns what it was before.
SATEEN_FN int add_to(int& shared, int amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&shared, amount);
#else
  return __atomic_fetch_add(&shared, amount, __ATOMIC_RELAXED);
#endif
}

SATEEN_FN void clear_flag(std::uint8_t& shared) {
#ifdef __CUDA_ARCH__
  shared = 0;
#else
  __atomic_store_n(&shared, 0, __ATOMIC_RELAXED);
#endif
}

}  // namespace sateen
