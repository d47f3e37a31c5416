#include "cuda/transfers.h"

#include <cstring>

#include "cuda/handles.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

Transfers::Transfers(cudaStream_t stream) : stream_(stream) {
  void* memory = nullptr;
  require(cudaMallocHost(&memory, kPinnedBytes), "allocate pinned memory");
  pinned_.reset(static_cast<std::byte*>(memory));
}

void Transfers::upload(void* to, const void* from, std::size_t bytes) {
  const bool small = bytes <= kPinnedBytes;
  const void* source = small ? std::memcpy(take(bytes), from, bytes) : from;
  require(cudaMemcpyAsync(to, source, bytes, cudaMemcpyHostToDevice, stream_), "copy to the GPU");
  // Without the wait, CUDA may read the caller's array after the call has returned.
  if (!small) wait();
}

// The stream has finished every earlier upload when it comes to this copy, so it may write over their bytes.
void Transfers::download(void* to, const void* from, std::size_t bytes) {
  const bool small = bytes <= kPinnedBytes;
  require(cudaMemcpyAsync(small ? pinned_.get() : to, from, bytes, cudaMemcpyDeviceToHost, stream_),
          "copy from the GPU");
  wait();
  if (small) std::memcpy(to, pinned_.get(), bytes);
}

std::byte* Transfers::take(std::size_t bytes) {
  constexpr std::size_t kAlignment = 64;
  static_assert(kPinnedBytes % kAlignment == 0);
  if (bytes > kPinnedBytes - taken_) wait();
  std::byte* memory = pinned_.get() + taken_;
  taken_ += (bytes + kAlignment - 1) / kAlignment * kAlignment;
  return memory;
}

void Transfers::wait() {
  wait_for(stream_);
  taken_ = 0;
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
