// CUB's scan, and Thrust's set-up, as work on a stream. Null storage asks for its size, as in CUB.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>

namespace checked_cuda {

struct DeviceScan {
  static cudaError_t ExclusiveScan(void* storage, std::size_t& bytes, const int* values, int* sums,
                                   const std::function<int(int, int)>& combine, int start, int count,
                                   cudaStream_t stream);
};

// Work on the default stream, for which it waits as Thrust does.
void zero_and_wait(void* memory, std::size_t bytes);

}  // namespace checked_cuda

namespace cub = checked_cuda;
