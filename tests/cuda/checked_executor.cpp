// In this file's build, cuda/device.h names the checked copy of the executor.
#include "tests/cuda/checked_executor.h"

namespace sateen {

CudaDevices find_checked_cuda_devices() { return checked::find_cuda_devices(); }

std::string checked_driver_description() { return checked::driver_description(); }

std::shared_ptr<void> make_checked_profiler_capture(int device) {
  return std::make_shared<checked::ProfilerCapture>(device);
}

std::unique_ptr<Executor> make_checked_cuda_executor(const CudaOptions& options) {
  return checked::make_cuda_executor(options);
}

}  // namespace sateen
