#pragma once

#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace sateen {

// While it lives, this thread rounds to nearest and flushes denormals to zero, as the GPU kernels do. Decaying
// velocities would otherwise end in slow arithmetic, and the caller's own mode would change the bits.
class FlushDenormals {
 public:
  FlushDenormals() : saved_(mode()) { set_mode(kFlushing); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { set_mode(saved_); }

 private:
#ifdef __x86_64__
  static constexpr std::uint64_t kFlushing = 0x9FC0;
  static std::uint64_t mode() { return _mm_getcsr(); }
  static void set_mode(std::uint64_t value) { _mm_setcsr(static_cast<unsigned>(value)); }
#elif defined(__aarch64__)
  static constexpr std::uint64_t kFlushing = 1U << 24U;
  static std::uint64_t mode() {
    std::uint64_t value = 0;
    asm volatile("mrs %0, fpcr" : "=r"(value));
    return value;
  }
  static void set_mode(std::uint64_t value) { asm volatile("msr fpcr, %0" : : "r"(value) : "memory"); }
#else
  static constexpr std::uint64_t kFlushing = 0;
  static std::uint64_t mode() { return 0; }
  static void set_mode(std::uint64_t /*value*/) {}
#endif

  std::uint64_t saved_;
};

}  // namespace sateen
