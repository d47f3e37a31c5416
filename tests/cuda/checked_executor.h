// The CUDA executor on the checking runtime, which needs no GPU. docs/cuda.md says what it catches.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "cuda/device.h"

namespace sateen {

// What the host has asked of the runtime, on all threads and streams. A graph's work counts each time that it runs.
struct CheckedCounts {
  std::int64_t launches = 0;  // kernels, CUB's own too
  std::int64_t copies = 0;    // in any direction, and fills
  std::int64_t allocations = 0;
  std::int64_t waits = 0;
  std::int64_t graphs = 0;  // that were built
  std::int64_t graph_launches = 0;
  std::int64_t pageable_copies = 0;  // those of the copies whose host memory is not pinned
  std::int64_t host_bytes = 0;       // copied to or from the host
  std::int64_t device_bytes = 0;     // copied or filled within the device, by copies
  std::int64_t threads = 0;          // of our kernels
};

// Since the program started. Subtract two readings to count what lies between.
CheckedCounts checked_counts();

inline CheckedCounts operator-(const CheckedCounts& a, const CheckedCounts& b) {
  return {a.launches - b.launches,
          a.copies - b.copies,
          a.allocations - b.allocations,
          a.waits - b.waits,
          a.graphs - b.graphs,
          a.graph_launches - b.graph_launches,
          a.pageable_copies - b.pageable_copies,
          a.host_bytes - b.host_bytes,
          a.device_bytes - b.device_bytes,
          a.threads - b.threads};
}

CudaDevices find_checked_cuda_devices();
std::string checked_driver_description();
// A ProfilerCapture, until the pointer is dropped.
std::shared_ptr<void> make_checked_profiler_capture(int device);
std::unique_ptr<Executor> make_checked_cuda_executor(const CudaOptions& options);

}  // namespace sateen
