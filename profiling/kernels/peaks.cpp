#include "profiling/kernels/peaks.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <span>
#include <vector>

#include "host/base/stopwatch.h"
#include "host/engine/cpu/instruction_sets.h"

namespace sateen::kernel_bench {
namespace {

constexpr int kChains = 7;  // of each operation: enough to hide its latency, and all fit in 16 registers
constexpr int kSteps = 200'000;
constexpr int kTries = 8;
constexpr std::size_t kLeastBytes = 16 << 10;
constexpr std::size_t kMostBytes = 256 << 20;  // beyond a core's share of any cache
constexpr std::size_t kBytesPerTry = 64 << 20;

struct alignas(256) Chunk {
  float values[64];
};

using Vector4 = float __attribute__((vector_size(16), may_alias));
using Vector8 = float __attribute__((vector_size(32), may_alias));
using Vector16 = float __attribute__((vector_size(64), may_alias));

// Keeps the compiler from knowing the factor, and from dropping the result.
volatile float one = 1;
volatile float sink = 0;

template <class Vector, std::size_t Count>
[[gnu::always_inline]] inline void consume(const Vector (&values)[Count]) {
  Vector sum{};
#pragma GCC unroll 16
  for (const Vector& value : values) sum += value;
  for (std::size_t lane = 0; lane < sizeof(Vector) / sizeof(float); ++lane) sink = sink + sum[lane];
}

// Each of these three returns the flops or the bytes that it got through.
template <class Vector>
[[gnu::always_inline]] inline double compute() {
  const Vector factor = one - Vector{};
  Vector chains[2 * kChains];
#pragma GCC unroll 16
  for (Vector& chain : chains) chain = one - Vector{};
  for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll 16
    for (int k = 0; k < kChains; ++k) {
      chains[2 * k] *= factor;
      chains[2 * k + 1] += factor;
    }
  }
  consume(chains);
  return 2.0 * kChains * kSteps * sizeof(Vector) / sizeof(float);
}

template <class Vector>
[[gnu::always_inline]] inline double read(std::span<Chunk> data, std::size_t passes) {
  constexpr std::size_t kWays = 8;
  const auto* vectors = reinterpret_cast<const Vector*>(data.data());
  Vector sums[kWays]{};
  for (std::size_t pass = 0; pass < passes; ++pass) {
    for (std::size_t at = 0; at < data.size_bytes() / sizeof(Vector); at += kWays) {
#pragma GCC unroll 8
      for (std::size_t way = 0; way < kWays; ++way) sums[way] += vectors[at + way];
    }
  }
  consume(sums);
  return static_cast<double>(passes * data.size_bytes());
}

template <class Vector>
[[gnu::always_inline]] inline double update(std::span<Chunk> data, std::size_t passes) {
  const Vector factor = one - Vector{};
  auto* vectors = reinterpret_cast<Vector*>(data.data());
  const std::size_t count = data.size_bytes() / sizeof(Vector);
  for (std::size_t pass = 0; pass < passes; ++pass) {
#pragma GCC unroll 8
    for (std::size_t at = 0; at < count; ++at) vectors[at] *= factor;
    benchmark::ClobberMemory();
  }
  return static_cast<double>(2 * passes * data.size_bytes());
}

enum class Work : std::uint8_t { kCompute, kRead, kUpdate };

template <class Vector>
[[gnu::always_inline]] inline double perform(Work work, std::span<Chunk> data) {
  if (work == Work::kCompute) return compute<Vector>();
  const std::size_t passes = std::max<std::size_t>(kBytesPerTry / data.size_bytes(), 1);
  return work == Work::kRead ? read<Vector>(data, passes) : update<Vector>(data, passes);
}

#ifdef __x86_64__
[[gnu::target("avx512f")]] double with_avx512(Work work, std::span<Chunk> data) {
  return perform<Vector16>(work, data);
}
[[gnu::target("avx2")]] double with_avx2(Work work, std::span<Chunk> data) { return perform<Vector8>(work, data); }
#endif

double with_widest([[maybe_unused]] const std::string& set, Work work, std::span<Chunk> data) {
#ifdef __x86_64__
  if (set == "avx512") return with_avx512(work, data);
  if (set == "avx2") return with_avx2(work, data);
#endif
  return perform<Vector4>(work, data);
}

double best_rate(Work work, std::span<Chunk> data = {}) {
  const std::string set = instruction_set("auto").name;
  double best = 0;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const Stopwatch stopwatch;
    const double amount = with_widest(set, work, data);
    best = std::max(best, amount / stopwatch.wall());
  }
  return best;
}

}  // namespace

double Peaks::bandwidth_for(double bytes) const {
  const auto larger = bandwidth.upper_bound(bytes);
  return (larger == bandwidth.begin() ? larger : std::prev(larger))->second;
}

Peaks measure_peaks() {
  Peaks peaks{best_rate(Work::kCompute), {}};
  std::vector<Chunk> data(kMostBytes / sizeof(Chunk));
  for (std::size_t bytes = kLeastBytes; bytes <= kMostBytes; bytes *= 4) {
    const std::span<Chunk> part = std::span(data).first(bytes / sizeof(Chunk));
    peaks.bandwidth[static_cast<double>(bytes)] =
        std::max(best_rate(Work::kRead, part), best_rate(Work::kUpdate, part));
  }
  return peaks;
}

}  // namespace sateen::kernel_bench
