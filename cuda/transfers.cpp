#include "cuda/transfers.h"

#include <cstring>
#include <utility>
#include <vector>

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

// The stream has finished every earlier upload when it comes to these copies, so they may write over its bytes.
void Transfers::download(std::span<const Copy> copies) {
  std::vector<Copy> pinned;
  std::size_t used = 0;
  for (const auto& [to, from, bytes] : copies) {
    if (bytes == 0) continue;
    void* target = to;
    if (bytes <= kPinnedBytes - used) {
      target = pinned_.get() + std::exchange(used, used + bytes);
      pinned.push_back({to, target, bytes});
    }
    require(cudaMemcpyAsync(target, from, bytes, cudaMemcpyDeviceToHost, stream_), "copy from the GPU");
  }
  wait();
  for (const auto& [to, from, bytes] : pinned) std::memcpy(to, from, bytes);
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
