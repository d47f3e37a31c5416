// What a build without the CUDA toolkit has in place of the executor.
#include "cuda/device.h"
#include "cuda/foreign.h"
#include "sateen/error.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

CudaDevices find_cuda_devices() {
  return {0, "this build has no CUDA executor; install the CUDA Toolkit and configure with -DSATEEN_CUDA=ON"};
}

std::string driver_description() { return {}; }

ProfilerCapture::ProfilerCapture(int /*device*/) : device_(-1) {}
ProfilerCapture::~ProfilerCapture() = default;

std::unique_ptr<Executor> make_cuda_executor(const CudaOptions& options) {
  throw Error("cannot use cuda:" + std::to_string(options.device) + ": " + find_cuda_devices().why_none);
}

void wait_for_stream(std::uintptr_t /*stream*/) {
  throw Error("cannot wait for a CUDA stream: " + find_cuda_devices().why_none);
}

void wait_for_default_stream(int /*device*/) { wait_for_stream(0); }

void copy_from_gpu(int device, const void* /*from*/, std::span<std::byte> /*to*/) {
  throw Error("cannot read an array on cuda:" + std::to_string(device) + ": " + find_cuda_devices().why_none);
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
