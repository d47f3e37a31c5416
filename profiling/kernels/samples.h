// Chooses the launches that stand for each kernel.
#pragma once

#include <set>

#include "profiling/kernels/tap.h"

namespace sateen::kernel_bench {

struct Sample {
  Kernel kernel = Kernel::kCount;
  const char* name = nullptr;
  const Exercise* exercise = nullptr;  // null if none launches it
  std::set<int> launches;              // counted among the kernel's own in that exercise
};

// One for each kernel, in the order of kernels/kernel_list.h. It plays every exercise.
std::vector<Sample> choose_samples();

// Plays the sample's exercise.
void for_each_launch(const Sample& sample, const Tap& visit);

}  // namespace sateen::kernel_bench
