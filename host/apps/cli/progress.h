#pragma once

#include <cstdint>

#include "host/base/stopwatch.h"

namespace sateen::cli {

// On standard error: a bar with the time left on a terminal, and occasional lines otherwise.
class Progress {
 public:
  // `done` of the frames are behind it already.
  explicit Progress(std::int64_t frames, std::int64_t done = 0, const char* noun = "frame");
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  // Wipes the bar.
  ~Progress();

  void count_frame();
  // Makes room for a line, until the next count.
  void wipe();

 private:
  const char* noun_;
  std::int64_t frames_;
  std::int64_t first_;
  std::int64_t done_;
  bool terminal_;
  Stopwatch stopwatch_;
  double next_showing_;  // s
};

}  // namespace sateen::cli
