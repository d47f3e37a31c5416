// Stands in for CUDA's profiler control, and lets tests see where a profiler would be recording.
#pragma once

#include <cuda_runtime.h>

#include <set>

namespace checked_cuda {

inline std::set<int> profiled_devices;

cudaError_t cudaProfilerStart();
cudaError_t cudaProfilerStop();

}  // namespace checked_cuda
