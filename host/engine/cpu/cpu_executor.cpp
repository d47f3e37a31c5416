#include "host/engine/cpu/cpu_executor.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <limits>
#include <new>
#include <numeric>
#include <unordered_set>

#include "host/engine/cpu/flush_denormals.h"

namespace sateen {
namespace {

constexpr std::align_val_t kAlignment{64};
// Within a stride a launch always goes forwards, for the processor's prefetcher.
constexpr int kGrainsPerStride = 8;

// The fewest items that are worth handing to another thread: a few microseconds of work.
int grain_of(Kernel kernel) {
  switch (kernel) {
    case Kernel::fill_contacts:
      return kBlock;
    case Kernel::sum_pieces:
    case Kernel::sum_patches:
    case Kernel::tally_chunks:
      return 2 * kBlock;
    case Kernel::update_vertices:
    case Kernel::count_particle_pairs:
    case Kernel::separate_pairs:
    case Kernel::count_candidates:
    case Kernel::fill_candidates:
    case Kernel::review_cluster_pairs:
    case Kernel::fill_self_contacts:
    case Kernel::fill_self_pairs:
      return 8 * kBlock;
    default:
      return 32 * kBlock;
  }
}

int items_in(Extent extent) {
  return extent.count == nullptr ? extent.capacity : std::min(*extent.count, extent.capacity);
}

class CpuExecutor final : public Executor {
 public:
  CpuExecutor(InstructionSet set, int threads) : set_(std::move(set)), threads_(threads) {}
  ~CpuExecutor() override {
    for (void* memory : allocations_) ::operator delete(memory, kAlignment);
  }

  [[nodiscard]] std::string description() const override { return "cpu (" + set_.name + ")"; }

  void* allocate(std::size_t bytes) override {
    void* memory = *allocations_.insert(::operator new(bytes, kAlignment)).first;
    return std::memset(memory, 0, bytes);
  }
  void release(void* memory) override {
    if (allocations_.erase(memory) > 0) ::operator delete(memory, kAlignment);
  }
  void upload(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void download_all(std::span<const Copy> copies) override { copy_all(copies); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void zero(void* memory, std::size_t bytes) override {
    if (bytes > 0) std::memset(memory, 0, bytes);
  }

  void prepare(int /*items*/) override {}

  void launch(Kernel kernel, const View& view, Pass pass, Extent extent) override {
    const int count = items_in(extent);
    if (count == 0) return;
    const KernelLoop loop = set_.kernels->loops[static_cast<int>(kernel)];
    const int blocks = (count + kBlock - 1) / kBlock;
    const int grain = grain_of(kernel);
    // What the last launch touched last is still in the cache, so long launches take turns to go backwards.
    const int stride = kGrainsPerStride * grain / kBlock;
    if (blocks > stride) goes_backwards_ = !goes_backwards_;
    const auto run = [&](int first, int end) {
      const FlushDenormals mode;
      for (int done = 0; done < end - first; done += stride) {
        const int length = std::min(stride, end - first - done);
        const int start = goes_backwards_ ? end - done - length : first + done;
        loop(view, pass, extent.first + start * kBlock, extent.first + std::min((start + length) * kBlock, count));
      }
    };
    if (threads_ == 1 || count < 2 * grain) {
      run(0, blocks);
      return;
    }
    const tbb::blocked_range<int> range(0, blocks, grain / kBlock);
    const auto body = [&](const tbb::blocked_range<int>& part) { run(part.begin(), part.end()); };
    // The same share goes to the same thread each time, and stays in its cache. Contact gathers in few places.
    if (is_uneven(kernel)) {
      tbb::parallel_for(range, body);
    } else {
      tbb::parallel_for(range, body, tbb::static_partitioner());
    }
  }

  void scan(const int* values, int* sums, int count) override {
    std::int64_t sum = 0;
    for (int i = 0; i < count; ++i) {
      sums[i] = static_cast<int>(std::min<std::int64_t>(sum, std::numeric_limits<int>::max()));
      sum += values[i];
    }
  }

  // A counting sort. Filling from the back leaves each key's start in place.
  void group(const Grouping& grouping) override {
    const int count = items_in(grouping.extent) * grouping.keys_per_item;
    int* first = grouping.groups.first;
    if (count == 0 && first[grouping.key_count] == 0) return;
    std::fill_n(first, grouping.key_count + 1, 0);
    for (int i = 0; i < count; ++i) {
      if (grouping.keys[i] >= 0) ++first[grouping.keys[i]];
    }
    std::partial_sum(first, first + grouping.key_count + 1, first);
    for (int i = count - 1; i >= 0; --i) {
      if (grouping.keys[i] >= 0) grouping.groups.items[--first[grouping.keys[i]]] = i;
    }
  }

  void replay(const char* /*name*/, std::int64_t /*variant*/, const std::function<void()>& work) override { work(); }

  void begin_stage(Stage /*stage*/) override { stage_start_ = std::chrono::steady_clock::now(); }
  void end_stage(Stage stage) override {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - stage_start_;
    seconds_[static_cast<std::size_t>(stage)] += taken.count();
  }
  [[nodiscard]] StageSeconds stage_seconds() const override { return seconds_; }

 private:
  static bool is_uneven(Kernel kernel) {
    return kernel == Kernel::count_candidates || kernel == Kernel::fill_candidates ||
           kernel == Kernel::separate_pairs || kernel == Kernel::review_cluster_pairs;
  }

  InstructionSet set_;
  int threads_;
  bool goes_backwards_ = false;
  std::unordered_set<void*> allocations_;
  std::chrono::steady_clock::time_point stage_start_;
  StageSeconds seconds_{};
};

}  // namespace

std::unique_ptr<Executor> make_cpu_executor(const InstructionSet& set, int threads) {
  return std::make_unique<CpuExecutor>(set, threads);
}

}  // namespace sateen
