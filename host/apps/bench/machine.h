// Where a measurement was taken.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace sateen::bench {

struct Machine {
  std::string cpu;
  int cores = 0;           // that affinity and cgroups allow
  std::size_t memory = 0;  // bytes
  std::string simd;        // the one that the CPU executor takes by default
  std::string gpu;         // empty unless one is in use
  std::string driver;      // empty without one
};

Machine describe_machine(std::optional<int> gpu);

// The most memory that the process has had resident since this was made.
class PeakMemory {
 public:
  PeakMemory();
  // Bytes. Nothing where the system keeps only a peak for all time, and that was reached before.
  [[nodiscard]] std::optional<std::size_t> bytes() const;

 private:
  std::size_t stale_peak_ = 0;
};

}  // namespace sateen::bench
