// Allocation, copies and fills.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>

#include "tests/cuda/runtime/arena.h"
#include "tests/cuda/runtime/machine.h"
#include "tests/cuda/runtime/state.h"

namespace checked_cuda {
namespace {

// By their first byte. Never destroyed, as an executor may outlive any other static.
auto& pinned_blocks() {
  static auto* const blocks = new std::map<const void*, std::vector<std::byte>>;
  return *blocks;
}

// Null for pageable memory.
const std::vector<std::byte>* pinned_block_at(const void* memory) {
  const auto after = pinned_blocks().upper_bound(memory);
  if (after == pinned_blocks().begin()) return nullptr;
  const std::vector<std::byte>& block = std::prev(after)->second;
  return memory < block.data() + block.size() ? &block : nullptr;
}

cudaError_t check_host_memory(const void* memory, std::size_t bytes) {
  const std::vector<std::byte>* block = pinned_block_at(memory);
  if (!block) {
    ++counts.pageable_copies;
  } else if (static_cast<const std::byte*>(memory) - block->data() + bytes > block->size()) {
    return fail(cudaErrorInvalidValue, "the copy runs past the end of pinned memory");
  }
  return cudaSuccess;
}

std::size_t free_bytes() { return machine.memory - std::min(machine.memory, Arena::instance().bytes_in_use()); }

cudaError_t check_end_of_copy(const void* memory, std::size_t bytes, bool on_device) {
  if (!memory || Arena::instance().covers(memory) != on_device) {
    return fail(cudaErrorInvalidValue, "the copy's direction does not match its pointers");
  }
  if (!on_device) return check_host_memory(memory, bytes);
  // Addresses are unified, so a copy may reach a peer. A conditional node's body may not.
  for (int peer = 0; !capturing_stream && peer < machine.devices; ++peer) {
    if (Arena::instance().holds(memory, bytes, peer)) return cudaSuccess;
  }
  return check_device_memory(memory, bytes);
}

bool overlap(const void* a, const void* b, std::size_t bytes) {
  const auto first = reinterpret_cast<std::uintptr_t>(a);
  const auto second = reinterpret_cast<std::uintptr_t>(b);
  return std::max(first, second) - std::min(first, second) < bytes;
}

}  // namespace

std::size_t memory_in_use() {
  const std::scoped_lock lock(runtime_mutex);
  return Arena::instance().bytes_in_use();
}

cudaError_t check_device_memory(const void* memory, std::size_t bytes) {
  if (Arena::instance().holds(memory, bytes, current_device)) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "the bytes are not within one live allocation of the current device");
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const std::scoped_lock lock(runtime_mutex);
  *free = free_bytes();
  *total = machine.memory;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  const std::scoped_lock lock(runtime_mutex);
  if (const cudaError_t status = refuse_in_capture("a capture cannot allocate"); status != cudaSuccess) return status;
  *memory = nullptr;
  if (bytes == 0) return cudaSuccess;
  if (bytes <= free_bytes()) *memory = Arena::instance().allocate(bytes, current_device);
  if (!*memory) return fail(cudaErrorMemoryAllocation, "out of memory");
  ++counts.allocations;
  return cudaSuccess;
}

// It does not wait for queued work, which CUDA does not promise either.
cudaError_t cudaFree(void* memory) {
  const std::scoped_lock lock(runtime_mutex);
  if (const cudaError_t status = refuse_in_capture("a capture cannot free"); status != cudaSuccess) return status;
  if (!memory || Arena::instance().free(memory)) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "what was freed is not the start of a live allocation");
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  const std::scoped_lock lock(runtime_mutex);
  if (const cudaError_t status = refuse_in_capture("a capture cannot allocate"); status != cudaSuccess) return status;
  std::vector<std::byte> block(bytes);
  *memory = block.data();
  pinned_blocks().emplace(*memory, std::move(block));
  ++counts.allocations;
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* memory) {
  const std::scoped_lock lock(runtime_mutex);
  if (const cudaError_t status = refuse_in_capture("a capture cannot free"); status != cudaSuccess) return status;
  if (pinned_blocks().erase(memory) == 1) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "what was freed is not the start of pinned memory");
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  const std::scoped_lock lock(runtime_mutex);
  cudaError_t status = check_stream(stream);
  if (status == cudaSuccess) status = check_end_of_copy(to, bytes, kind != cudaMemcpyDeviceToHost);
  if (status == cudaSuccess) status = check_end_of_copy(from, bytes, kind != cudaMemcpyHostToDevice);
  if (status == cudaSuccess && overlap(to, from, bytes)) status = fail(cudaErrorInvalidValue, "the copy overlaps");
  if (status == cudaSuccess && kind != cudaMemcpyDeviceToDevice) {
    status = refuse_in_capture("a capture cannot copy to or from the host");
  }
  if (status != cudaSuccess) return status;
  return queue(*stream, Operation::Kind::kCopy, [=] {
    (kind == cudaMemcpyDeviceToDevice ? counts.device_bytes : counts.host_bytes) += static_cast<std::int64_t>(bytes);
    std::memcpy(to, from, bytes);
  });
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  const std::scoped_lock lock(runtime_mutex);
  cudaError_t status = check_stream(stream);
  if (status == cudaSuccess) status = check_device_memory(memory, bytes);
  if (status != cudaSuccess) return status;
  return queue(*stream, Operation::Kind::kCopy, [=] {
    counts.device_bytes += static_cast<std::int64_t>(bytes);
    std::memset(memory, value, bytes);
  });
}

}  // namespace checked_cuda
