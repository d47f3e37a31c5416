// CUB's scan and sort, and Thrust's set-up, as work on a stream. Null storage asks for its size, as in CUB.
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

struct DeviceRadixSort {
  static cudaError_t SortPairs(void* storage, std::size_t& bytes, const unsigned* keys, unsigned* sorted_keys,
                               const int* values, int* sorted_values, int count, int begin_bit, int end_bit,
                               cudaStream_t stream);
};

// Both wait, as Thrust does. The first stands for work on the default stream.
void zero_and_wait(void* memory, std::size_t bytes);
cudaError_t number_and_wait(int* items, std::size_t count, cudaStream_t stream);

}  // namespace checked_cuda

namespace cub = checked_cuda;
