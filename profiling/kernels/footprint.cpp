// Stands in for the thread sanitizer's runtime, which instrumented code calls before every access to memory.
#include "profiling/kernels/footprint.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <unordered_map>

namespace sateen::kernel_bench {
namespace {

// A bit for each byte, by the address of each 64.
using Marks = std::unordered_map<std::uintptr_t, std::uint64_t>;
Marks reads;
Marks writes;

void mark(Marks& marks, const volatile void* address, std::size_t size) {
  for (auto at = reinterpret_cast<std::uintptr_t>(address), end = at + size; at < end;) {
    const std::uintptr_t count = std::min(end - at, 64 - at % 64);
    marks[at - at % 64] |= ~std::uint64_t{0} >> (64 - count) << at % 64;
    at += count;
  }
}

// Arrays start on a multiple of 64, so none shares its marks with another.
std::size_t count_within(const Marks& marks, const Memory& memory) {
  std::size_t bytes = 0;
  for (const auto& [address, bits] : marks) {
    const auto holds = [at = address](std::span<std::byte> array) {
      return at - reinterpret_cast<std::uintptr_t>(array.data()) < array.size();
    };
    if (std::ranges::any_of(memory, holds)) bytes += std::popcount(bits);
  }
  return bytes;
}

// Counting takes one thread, so these need not be atomic.
template <class T>
T read(const volatile T* address) {
  mark(reads, address, sizeof(T));
  return *address;
}

template <class T>
T exchange(volatile T* address, T value) {
  mark(writes, address, sizeof(T));
  const T old = *address;
  *address = value;
  return old;
}

}  // namespace

std::size_t footprint_of(const std::function<void()>& work, const Memory& memory) {
  reads.clear();
  writes.clear();
  work();
  return count_within(reads, memory) + count_within(writes, memory);
}

// NOLINTBEGIN(misc-use-internal-linkage): the compiler declares them
extern "C" {

void __tsan_init() {}
void __tsan_read_range(void* address, std::size_t size) { mark(reads, address, size); }
void __tsan_write_range(void* address, std::size_t size) { mark(writes, address, size); }

#define SATEEN_ACCESSES(size)                                           \
  void __tsan_read##size(void* address) { mark(reads, address, size); } \
  void __tsan_write##size(void* address) { mark(writes, address, size); }
SATEEN_ACCESSES(1)
SATEEN_ACCESSES(2)
SATEEN_ACCESSES(4)
SATEEN_ACCESSES(8)
SATEEN_ACCESSES(16)

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define SATEEN_ATOMICS(bits, T)                                                                                 \
  T __tsan_atomic##bits##_load(const volatile T* at, int) { return read(at); }                                  \
  void __tsan_atomic##bits##_store(volatile T* at, T value, int) { exchange(at, value); }                       \
  T __tsan_atomic##bits##_fetch_add(volatile T* at, T value, int) { return exchange<T>(at, read(at) + value); } \
  T __tsan_atomic##bits##_fetch_or(volatile T* at, T value, int) { return exchange<T>(at, read(at) | value); }  \
  bool __tsan_atomic##bits##_compare_exchange_weak(volatile T* at, T* expected, T value, int, int) {            \
    if (read(at) == *expected) return exchange(at, value) == *expected;                                         \
    *expected = *at;                                                                                            \
    return false;                                                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)
SATEEN_ATOMICS(8, std::uint8_t)
SATEEN_ATOMICS(32, std::uint32_t)
SATEEN_ATOMICS(64, std::uint64_t)
}
// NOLINTEND(misc-use-internal-linkage)

}  // namespace sateen::kernel_bench
