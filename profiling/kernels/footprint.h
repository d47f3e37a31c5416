#pragma once

#include "profiling/kernels/tap.h"

namespace sateen::kernel_bench {

// The distinct bytes of `memory` that instrumented code read during `work`, plus the distinct bytes that it wrote.
std::size_t footprint_of(const std::function<void()>& work, const Memory& memory);

}  // namespace sateen::kernel_bench
