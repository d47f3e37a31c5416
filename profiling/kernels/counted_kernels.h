// A scalar build of the kernels that counts its arithmetic, and reports each access to footprint.cpp.
#pragma once

#include <cstdint>

#include "host/engine/cpu/kernel_table.h"

// Additions, subtractions, multiplications, divisions and square roots, of floats and doubles.
extern "C" std::uint64_t sateen_flops;

namespace sateen {

extern const KernelTable kCountedKernels;

// y = a x + y, in the same build: a check on the counting.
void counted_axpy(float a, const float* x, float* y, int count);

}  // namespace sateen
