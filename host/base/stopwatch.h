#pragma once

#include <chrono>
#include <ctime>

namespace sateen {

// Seconds since it was made.
class Stopwatch {
 public:
  [[nodiscard]] double wall() const { return std::chrono::duration<double>(Clock::now() - wall_start_).count(); }
  // Summed over all threads.
  [[nodiscard]] double cpu() const { return static_cast<double>(std::clock() - cpu_start_) / CLOCKS_PER_SEC; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point wall_start_ = Clock::now();
  std::clock_t cpu_start_ = std::clock();
};

}  // namespace sateen
