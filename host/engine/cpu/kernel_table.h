// The kernels as compiled for one instruction set.
#pragma once

#include "kernels/data/view.h"
#include "kernels/kernel_list.h"

namespace sateen {

// Works on items [begin, end). For a wide kernel, begin is a multiple of kBlock, and arrays are padded past the end.
using KernelLoop = void (*)(const View& view, Pass pass, int begin, int end);

struct KernelTable {
  KernelLoop loops[static_cast<int>(Kernel::kCount)];
};

// Those that suit the target machine are built.
extern const KernelTable kScalarKernels;
extern const KernelTable kSse2Kernels;
extern const KernelTable kAvx2Kernels;
extern const KernelTable kAvx512Kernels;
extern const KernelTable kNeonKernels;

}  // namespace sateen
