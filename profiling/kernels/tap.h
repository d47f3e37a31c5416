// Lets a program look at each launch of a scene, just before the CPU executor makes it.
#pragma once

#include <cstddef>

#include "kernels/executor.h"
#include "profiling/kernels/exercises.h"

namespace sateen::kernel_bench {

// All that the executors have allocated.
using Memory = std::vector<std::span<std::byte>>;

struct Launch {
  Kernel kernel;
  const View* view;
  Pass pass;
  int items;
  const Memory* memory;
  Executor* executor;

  // On one thread. The scene goes on from whatever this leaves, and still makes the launch itself.
  void run() const { executor->launch(kernel, *view, pass, {items}); }
};

using Tap = std::function<void(const Launch& launch)>;

// Launches with no items are left out, as are those that skip the first.
void play_tapped(const Exercise& exercise, const Tap& tap);

// Puts back what a launch changes, and nothing else, so that the launch's own data stays in the cache.
class Undo {
 public:
  // Runs the launch once to see what that is, and undoes it.
  explicit Undo(const Launch& launch);
  void operator()() const;

 private:
  std::vector<std::span<std::byte>> changed_;
  std::vector<std::byte> originals_;
};

}  // namespace sateen::kernel_bench
