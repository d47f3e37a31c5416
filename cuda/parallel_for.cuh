// The one shape of launch: a thread or a warp per item, with no barrier between warps.
#pragma once

#include <cstdint>

#include "cuda/status.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

// Four warps, so that the small launches of a colour or a coarse level still spread over many multiprocessors.
// It fits at any register count, so kernels have no launch bounds; with them, ptxas spilled in three kernels on sm_90.
inline constexpr unsigned kBlockThreads = 128;
inline constexpr unsigned kWarpThreads = 32;

// Unsigned, since the last block of the largest launch reaches past the largest int.
__device__ inline unsigned thread_item() { return blockIdx.x * kBlockThreads + threadIdx.x; }
__device__ inline unsigned warp_item() {
  return blockIdx.x * (kBlockThreads / kWarpThreads) + threadIdx.x / kWarpThreads;
}

__device__ inline unsigned items_in(Extent extent) {
  return static_cast<unsigned>(extent.count ? clamped(*extent.count, 0, extent.capacity) : extent.capacity);
}

// CUDA refuses an empty grid, so no threads means no launch.
template <class Entry, class... Arguments>
void parallel_for(const char* name, Entry entry, std::int64_t threads, cudaStream_t stream,
                  const Arguments&... arguments) {
  if (threads <= 0) return;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>((threads + kBlockThreads - 1) / kBlockThreads));
  config.blockDim = dim3(kBlockThreads);
  config.stream = stream;
  require(cudaLaunchKernelEx(&config, entry, arguments...), "launch", name);
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
