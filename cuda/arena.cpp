#include "cuda/arena.h"

#include <algorithm>

#include "sateen/error.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {
namespace {

constexpr std::size_t kAlignment = 256;  // as cudaMalloc's
constexpr std::size_t kLeastSlab = std::size_t{8} << 20U;
constexpr std::size_t kMostSpare = std::size_t{256} << 20U;

}  // namespace

void* Arena::take(std::size_t bytes) {
  // An empty array gets an address of its own too, by which it can be given back.
  bytes = (std::max<std::size_t>(bytes, 1) + kAlignment - 1) / kAlignment * kAlignment;
  if (void* memory = cut(bytes)) return memory;
  reclaim();
  if (void* memory = cut(bytes)) return memory;
  add_slab(bytes);
  return cut(bytes);
}

bool Arena::give_back(void* memory) {
  auto entry = taken_.extract(memory);
  if (entry) given_back_.push_back(entry.mapped());
  return !entry.empty();
}

void* Arena::cut(std::size_t bytes) {
  for (Slab& slab : slabs_) {
    const auto gap = std::ranges::find_if(slab.gaps, [&](const auto& each) { return each.second >= bytes; });
    if (gap == slab.gaps.end()) continue;
    const auto [memory, width] = *gap;
    slab.gaps.erase(gap);
    if (width > bytes) slab.gaps.emplace(memory + bytes, width - bytes);
    taken_.emplace(memory, Part{&slab, memory, bytes});
    return memory;
  }
  return nullptr;
}

// Other libraries may still be reading what we lent them, so this waits for the whole device, as cudaFree would. CUDA
// refuses that while a stream captures, and the arena then grows.
void Arena::reclaim() {
  if (given_back_.empty()) return;
  const cudaError_t status = cudaDeviceSynchronize();
  dismiss(status);
  if (status != cudaSuccess) return;
  for (const auto& [slab, memory, bytes] : given_back_) {
    auto gap = slab->gaps.emplace(memory, bytes).first;
    if (gap != slab->gaps.begin() && std::prev(gap)->first + std::prev(gap)->second == memory) --gap;
    while (std::next(gap) != slab->gaps.end() && gap->first + gap->second == std::next(gap)->first) {
      gap->second += std::next(gap)->second;
      slab->gaps.erase(std::next(gap));
    }
  }
  given_back_.clear();
}

void Arena::add_slab(std::size_t least) {
  std::size_t total = 0;
  for (const Slab& slab : slabs_) total += slab.bytes;
  slabs_.remove_if([](const Slab& slab) { return !slab.gaps.empty() && slab.gaps.begin()->second == slab.bytes; });
  Slab slab{nullptr, std::max(least, std::clamp(2 * total, kLeastSlab, kMostSpare)), {}};
  try {
    slab.memory = allocate_on_device(slab.bytes);
  } catch (const Error&) {
    slab.bytes = least;
    slab.memory = allocate_on_device(least);
  }
  slab.gaps.emplace(static_cast<std::byte*>(slab.memory.get()), slab.bytes);
  slabs_.push_back(std::move(slab));
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
