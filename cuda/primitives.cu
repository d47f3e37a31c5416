#include "cuda/primitives.h"

#include <thrust/device_malloc_allocator.h>
#include <thrust/device_vector.h>
#include <thrust/system_error.h>

#include <algorithm>
#include <climits>
#include <cub/device/device_scan.cuh>
#include <string>

#include "cuda/allocation.h"
#include "cuda/handles.h"
#include "cuda/parallel_for.cuh"
#include "kernels/math/atomics.h"
#include "sateen/error.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

// NOLINTBEGIN(misc-use-internal-linkage): an unnamed namespace would clutter their names in a profile.
struct CountingSort {
  Grouping grouping;
  int* counts;     // per key; all zero between sorts
  int* ranks;      // per index: its place among those of its key, as they happened to come
  int* unordered;  // the items in that order
  unsigned threads;

  template <class Visit>
  __device__ void for_each_key(Visit visit) const {
    const unsigned count = items_in(grouping.extent) * static_cast<unsigned>(grouping.keys_per_item);
    for (unsigned index = thread_item(); index < count; index += threads) {
      const int key = grouping.keys[index];
      if (key >= 0 && key < grouping.key_count) visit(static_cast<int>(index), key);
    }
  }
};

namespace entry {

// The three steps of a counting sort, with a scan after the first. CUB's sorts take their sizes from the host, and so
// would cost a list's whole capacity.
__global__ void count_keys(CountingSort sort) {
  sort.for_each_key([&](int index, int key) { sort.ranks[index] = add_to(sort.counts[key], 1); });
}

__global__ void place_keys(CountingSort sort) {
  int* items = sort.grouping.is_stable ? sort.unordered : sort.grouping.groups.items;
  sort.for_each_key([&](int index, int key) {
    items[sort.grouping.groups.first[key] + sort.ranks[index]] = index;
    if (sort.ranks[index] == 0) sort.counts[key] = 0;
  });
}

__global__ void order_keys(CountingSort sort) {
  const Groups& groups = sort.grouping.groups;
  sort.for_each_key([&](int index, int key) {
    int place = groups.first[key];
    for (int i = place, end = groups.first[key + 1]; i < end; ++i) place += static_cast<int>(sort.unordered[i] < index);
    groups.items[place] = index;
  });
}

// A block for each.
__global__ void copy_words(const Copy* copies) {
  const Copy& copy = copies[blockIdx.x];
  auto* to = static_cast<int*>(copy.to);
  const auto* from = static_cast<const int*>(copy.from);
  const auto words = static_cast<unsigned>(copy.bytes / sizeof(int));
  for (unsigned word = threadIdx.x; word < words; word += kBlockThreads) to[word] = from == nullptr ? 0 : from[word];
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

// About as many as an H100 holds at once.
constexpr std::int64_t kMostSortThreads = 1 << 18;
// Each new scratch costs an allocation and a wait, so a small one leaves room to grow.
constexpr std::int64_t kMostSpareItems = 1 << 22;

// With no storage, CUB only says how much it needs. Fewer items never need more.
std::size_t workspace_bytes(int items, cudaStream_t stream) {
  const int* const values = nullptr;
  int* const sums = nullptr;
  std::size_t bytes = 0;
  require(cub::DeviceScan::ExclusiveScan(nullptr, bytes, values, sums, SaturatingSum{}, 0, items, stream),
          "size a scan");
  return std::max<std::size_t>(bytes, 1);
}

}  // namespace

// Three arrays for a sort, and then CUB's workspace.
struct Primitives::Scratch {
  // Thrust zeroes a new vector on the default stream and waits for it, so our stream cannot overtake that.
  Scratch(int count, cudaStream_t stream)
      : items(count), workspace(workspace_bytes(count, stream)), words(3 * items + workspace / sizeof(int) + 1) {}

  int* array(int index) { return thrust::raw_pointer_cast(words.data()) + index * items; }

  std::size_t items;
  std::size_t workspace;
  thrust::device_vector<int, ScratchAllocator<int>> words;
};

Primitives::Primitives(cudaStream_t stream) : stream_(stream) {}
Primitives::~Primitives() = default;

void Primitives::reserve(int items) {
  if (items <= prepared_) return;
  if (!scratch_ || static_cast<std::size_t>(items) > scratch_->items) {
    wait_for(stream_);
    // The old memory goes first, as both may not fit.
    prepared_ = 0;
    scratch_.reset();
    const std::int64_t room = items + std::min(std::int64_t{3} * items, kMostSpareItems);
    try {
      scratch_ = std::make_unique<Scratch>(static_cast<int>(std::min<std::int64_t>(room, INT_MAX)), stream_);
    } catch (const thrust::system_error& error) {
      static_cast<void>(cudaGetLastError());
      throw Error(std::string("CUDA could not set up its scratch memory: ") + error.what());
    }
  }
  prepared_ = items;
}

void Primitives::scan(const int* values, int* sums, int count) {
  if (count <= 0) return;
  require_room(count);
  std::size_t bytes = scratch_->workspace;
  require(cub::DeviceScan::ExclusiveScan(scratch_->array(3), bytes, values, sums, SaturatingSum{}, 0, count, stream_),
          "scan");
}

void Primitives::group(const Grouping& grouping) {
  const std::int64_t keys = std::int64_t{std::max(grouping.extent.capacity, 0)} * grouping.keys_per_item;
  require_room(std::max<std::int64_t>(keys, grouping.key_count + 1));
  const std::int64_t threads = (std::min(keys, kMostSortThreads) + kBlockThreads - 1) / kBlockThreads * kBlockThreads;
  const CountingSort sort{grouping, scratch_->array(0), scratch_->array(1), scratch_->array(2),
                          static_cast<unsigned>(threads)};
  parallel_for("count_keys", entry::count_keys, threads, stream_, sort);
  scan(sort.counts, grouping.groups.first, grouping.key_count + 1);
  parallel_for("place_keys", entry::place_keys, threads, stream_, sort);
  if (grouping.is_stable) parallel_for("order_keys", entry::order_keys, threads, stream_, sort);
}

void Primitives::copy_all(const Copy* copies, int count) {
  parallel_for("copy_words", entry::copy_words, std::int64_t{count} * kBlockThreads, stream_, copies);
}

void Primitives::require_room(std::int64_t items) const {
  if (items <= prepared_) return;
  throw Error("the CUDA executor was prepared for " + std::to_string(prepared_) + " items, and given " +
              std::to_string(items));
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
