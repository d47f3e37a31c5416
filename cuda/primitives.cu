#include "cuda/primitives.h"

#include <thrust/device_malloc_allocator.h>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <string>

#include "cuda/allocation.h"
#include "cuda/handles.h"
#include "cuda/parallel_for.cuh"
#include "sateen/error.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

// NOLINTBEGIN(misc-use-internal-linkage): an unnamed namespace would clutter their names in a profile.
namespace entry {

// CUB takes its sizes from the host, so the whole capacity is sorted. What is left out gets the last key.
__global__ void mask_keys(Grouping grouping, unsigned* masked) {
  const unsigned index = thread_item();
  const auto per_item = static_cast<unsigned>(grouping.keys_per_item);
  const auto left_out = static_cast<unsigned>(grouping.key_count);
  if (index >= static_cast<unsigned>(grouping.extent.capacity) * per_item) return;
  const bool in_use = index < items_in(grouping.extent) * per_item;
  masked[index] = in_use ? min(static_cast<unsigned>(grouping.keys[index]), left_out) : left_out;
}

// A binary search per key, which costs the same however many keys in a row have no items.
__global__ void find_groups(const unsigned* sorted, int count, int key_count, int* first) {
  const unsigned key = thread_item();
  if (key > static_cast<unsigned>(key_count)) return;
  int low = 0;
  int high = count;
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (sorted[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  first[key] = low;
}

}  // namespace entry
// NOLINTEND(misc-use-internal-linkage)

// Of two counts. Unlike a sum that wraps, a total that is too large stays so.
struct SaturatingSum {  // NOLINT(misc-use-internal-linkage): CUB's kernels are named after it
  SATEEN_FN int operator()(int a, int b) const {
    return static_cast<int>(min(static_cast<unsigned>(a) + static_cast<unsigned>(b), unsigned{INT_MAX}));
  }
};

// Gives Thrust our message for a full GPU, and a release that cannot throw from a destructor after a kernel's fault.
template <class T>
struct ScratchAllocator : thrust::device_malloc_allocator<T> {  // NOLINT(misc-use-internal-linkage)
  template <class Other>
  struct rebind {
    using other = ScratchAllocator<Other>;
  };
  thrust::device_ptr<T> allocate(std::size_t count) {
    return thrust::device_ptr<T>(static_cast<T*>(allocate_on_device(count * sizeof(T)).release()));
  }
  void deallocate(thrust::device_ptr<T> memory, std::size_t /*count*/) noexcept { FreeOnDevice{}(memory.get()); }
};

namespace {

template <class T>
using DeviceArray = thrust::device_vector<T, ScratchAllocator<T>>;

template <class T>
T* address_of(DeviceArray<T>& array) {
  return thrust::raw_pointer_cast(array.data());
}

// With no storage, CUB only says how much it needs. Fewer items or bits never need more.
std::size_t workspace_bytes(int items, cudaStream_t stream) {
  const int* const values = nullptr;
  int* const results = nullptr;
  const unsigned* const keys = nullptr;
  unsigned* const sorted_keys = nullptr;
  std::size_t to_scan = 0;
  std::size_t to_sort = 0;
  require(cub::DeviceScan::ExclusiveScan(nullptr, to_scan, values, results, SaturatingSum{}, 0, items, stream),
          "size a scan");
  require(cub::DeviceRadixSort::SortPairs(nullptr, to_sort, keys, sorted_keys, values, results, items, 0, 32, stream),
          "size a sort");
  return std::max({to_scan, to_sort, std::size_t{1}});
}

}  // namespace

struct Primitives::Scratch {
  // Thrust zeroes a new vector on the default stream and waits for it, so our stream cannot overtake that.
  Scratch(int items, cudaStream_t stream)
      : keys(items), sorted_keys(items), indices(items), workspace(workspace_bytes(items, stream)) {
    thrust::sequence(thrust::cuda::par.on(stream), indices.begin(), indices.end());
  }

  DeviceArray<unsigned> keys;
  DeviceArray<unsigned> sorted_keys;
  DeviceArray<int> indices;  // 0, 1, 2, ...
  DeviceArray<unsigned char> workspace;
};

Primitives::Primitives(cudaStream_t stream) : stream_(stream) {}
Primitives::~Primitives() = default;

void Primitives::reserve(int items) {
  if (items <= capacity_) return;
  wait_for(stream_);
  // The old memory goes first, as both may not fit.
  capacity_ = 0;
  scratch_.reset();
  try {
    scratch_ = std::make_unique<Scratch>(items, stream_);
  } catch (const thrust::system_error& error) {
    static_cast<void>(cudaGetLastError());
    throw Error(std::string("CUDA could not set up its scratch memory: ") + error.what());
  }
  capacity_ = items;
}

void Primitives::scan(const int* values, int* sums, int count) {
  if (count <= 0) return;
  require_room(count);
  std::size_t bytes = scratch_->workspace.size();
  require(cub::DeviceScan::ExclusiveScan(address_of(scratch_->workspace), bytes, values, sums, SaturatingSum{}, 0,
                                         count, stream_),
          "scan");
}

void Primitives::group(const Grouping& grouping) {
  const std::int64_t keys = std::int64_t{std::max(grouping.extent.capacity, 0)} * grouping.keys_per_item;
  require_room(keys);
  const auto count = static_cast<int>(keys);
  if (count > 0) sort_by_key(grouping, count);
  const unsigned* sorted = count > 0 ? address_of(scratch_->sorted_keys) : nullptr;
  parallel_for("find_groups", entry::find_groups, grouping.key_count + 1, stream_, sorted, count, grouping.key_count,
               grouping.groups.first);
}

void Primitives::require_room(std::int64_t items) const {
  if (items <= capacity_) return;
  throw Error("the CUDA executor was prepared for " + std::to_string(capacity_) + " items, and given " +
              std::to_string(items));
}

void Primitives::sort_by_key(const Grouping& grouping, int count) {
  Scratch& scratch = *scratch_;
  parallel_for("mask_keys", entry::mask_keys, count, stream_, grouping, address_of(scratch.keys));
  const unsigned* keys = address_of(scratch.keys);
  const int* indices = address_of(scratch.indices);
  const auto bits = static_cast<int>(std::bit_width(static_cast<unsigned>(grouping.key_count) | 1U));
  std::size_t bytes = scratch.workspace.size();
  require(cub::DeviceRadixSort::SortPairs(address_of(scratch.workspace), bytes, keys, address_of(scratch.sorted_keys),
                                          indices, grouping.groups.items, count, 0, bits, stream_),
          "sort");
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
