// What is checked when a kernel is launched.
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#include "tests/cuda/runtime/arena.h"
#include "tests/cuda/runtime/state.h"

namespace checked_cuda {
namespace {

// Linux puts a program's data, heap and stacks between these. Two counts or floats side by side seldom fall there, and
// if they do, next to never on a mapped page.
constexpr std::uintptr_t kLowestHostAddress = std::uintptr_t{1} << 45U;
constexpr std::uintptr_t kHighestHostAddress = std::uintptr_t{1} << 48U;

bool is_host_pointer(std::uintptr_t word) {
  if (word < kLowestHostAddress || word >= kHighestHostAddress) return false;
  if (Arena::instance().covers(std::bit_cast<void*>(word))) return false;
  // msync fails on a page that is not mapped, and does nothing else with this flag.
  return msync(std::bit_cast<void*>(word - word % getpagesize()), 1, MS_ASYNC) == 0;
}

}  // namespace

cudaError_t refuse_host_pointers(std::span<const std::byte> argument) {
  std::uintptr_t word = 0;
  for (std::size_t at = 0; at + sizeof word <= argument.size(); at += sizeof word) {
    std::memcpy(&word, &argument[at], sizeof word);
    if (is_host_pointer(word)) return fail(cudaErrorInvalidValue, "a kernel's argument holds a host pointer");
  }
  return cudaSuccess;
}

cudaError_t queue_kernel(const cudaLaunchConfig_t& config, std::function<void()> run_grid) {
  const std::scoped_lock lock(runtime_mutex);
  cudaError_t status = check_stream(config.stream);
  if (status == cudaSuccess) status = load_code();
  if (status != cudaSuccess) return status;
  if (config.gridDim.x == 0 || config.blockDim.x == 0)
    return fail(cudaErrorInvalidConfiguration, "the launch is empty");
  if (config.blockDim.x > 1024) return fail(cudaErrorInvalidConfiguration, "a block has at most 1024 threads");
  return queue(*config.stream, Operation::Kind::kLaunch,
               [threads = std::int64_t{config.gridDim.x} * config.blockDim.x, run_grid = std::move(run_grid)] {
                 counts.threads += threads;
                 run_grid();
               });
}

}  // namespace checked_cuda
