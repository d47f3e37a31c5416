#include "cuda/foreign.h"

#include <bit>

#include "cuda/device_scope.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

void wait_for_stream(std::uintptr_t stream) {
  require(cudaStreamSynchronize(std::bit_cast<cudaStream_t>(stream)), "wait for the stream");
}

void wait_for_default_stream(int device) {
  const DeviceScope scope(device);
  require(cudaStreamSynchronize(cudaStreamLegacy), "wait for an array's producer");
}

void copy_from_gpu(int device, const void* from, std::span<std::byte> to) {
  const DeviceScope scope(device);
  require(cudaMemcpy(to.data(), from, to.size(), cudaMemcpyDeviceToHost), "copy an array to the host");
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
