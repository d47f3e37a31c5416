#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "cuda/status.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

// Copies between the host and one stream. Small ones pass through pinned memory, which the GPU reaches directly, and
// so small uploads need no wait.
class Transfers {
 public:
  // Holds the clocks or the tallies of some thousands of worlds.
  static constexpr std::size_t kPinnedBytes = std::size_t{1} << 20U;

  // The stream must be idle when this is destroyed.
  explicit Transfers(cudaStream_t stream);

  // `from` may be reused as soon as this returns.
  void upload(void* to, const void* from, std::size_t bytes);
  void download(std::span<const Copy> copies);

 private:
  struct FreePinned {
    void operator()(std::byte* memory) const noexcept { dismiss(cudaFreeHost(memory)); }
  };

  // Pinned bytes that no queued copy uses. Waits if there are too few.
  std::byte* take(std::size_t bytes);
  void wait();

  cudaStream_t stream_;
  std::unique_ptr<std::byte, FreePinned> pinned_;
  std::size_t taken_ = 0;  // since the last wait
};

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
