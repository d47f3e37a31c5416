// Short scenes which between them launch every kernel.
#pragma once

#include "host/engine/engine.h"
#include "kernels/kernel_list.h"

namespace sateen::kernel_bench {

struct Exercise {
  const char* name;
  std::uint64_t (*play)(const EngineOptions& options);  // returns a digest of its results
  std::span<const Kernel> only{};                       // if not empty, it stands for no other kernels
};

// A kernel is measured in the first that launches it, so the plainer ones come first.
std::span<const Exercise> exercises();

}  // namespace sateen::kernel_bench
