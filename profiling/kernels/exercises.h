// Short scenes which between them launch every kernel.
#pragma once

#include "host/simulation/engine.h"

namespace sateen::kernel_bench {

struct Exercise {
  const char* name;
  void (*play)(const EngineOptions& options);
};

// A kernel is measured in the first that launches it, so the plainer ones come first.
std::span<const Exercise> exercises();

}  // namespace sateen::kernel_bench
