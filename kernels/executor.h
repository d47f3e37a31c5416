// What the schedule asks of a device. Work is queued in order; downloads wait, and uploads and changes of memory may.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "kernels/data/view.h"
#include "kernels/kernel_list.h"

namespace sateen {

enum class Stage : std::uint8_t { kPose, kPredict, kDetect, kPatches, kVertices, kDuals, kCertify, kCommit, kCount };
inline constexpr std::size_t kStageCount = static_cast<std::size_t>(Stage::kCount);
inline constexpr std::array<const char*, kStageCount> kStageNames = {"pose",     "predict", "detect",  "patches",
                                                                     "vertices", "duals",   "certify", "commit"};
using StageSeconds = std::array<double, kStageCount>;

// How many items to work on: `capacity`, or where `count` is given, that many (never more than the capacity).
struct Extent {
  int capacity = 0;
  const int* count = nullptr;  // in the executor's memory
  int first = 0;               // for a wide kernel, that of a block

  static Extent of(Range items) { return {items.count, nullptr, items.first}; }
};

// Sorts the indices of keys by key. Negative keys are left out.
struct Grouping {
  const int* keys;
  Extent extent;
  int keys_per_item;  // there are this many keys for each item of the extent
  int key_count;      // keys are below it; groups.first has one more entry
  Groups groups;
  bool is_stable = true;  // otherwise a key's items come in any order. A GPU pays the square of their number for it
};

struct Copy {
  void* to;
  const void* from;
  std::size_t bytes;
};

enum class Branch : std::uint8_t { kIf, kWhile };

class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  [[nodiscard]] virtual std::string description() const = 0;

  // Zeroed, and aligned to 64 bytes or more. It lasts until release(), or the executor's end.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) = 0;
  // The host's array may be reused as soon as this returns.
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  // With one wait for all, and for the work before them.
  virtual void download_all(std::span<const Copy> copies) = 0;
  void download(void* to, const void* from, std::size_t bytes) { download_all(std::array{Copy{to, from, bytes}}); }
  void finish() { download_all({}); }
  // Outside a replay, either end may be on another GPU.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  // Of whole words, within the device, in any order, and outside a replay. A copy from null zeroes.
  virtual void copy_all(std::span<const Copy> copies) {
    for (const auto& [to, from, bytes] : copies) from == nullptr ? zero(to, bytes) : copy(to, from, bytes);
  }

  // Makes room to scan or group up to this many items or keys, and forgets all recordings. Called whenever a view's
  // pointers change; nothing below allocates.
  virtual void prepare(int items) = 0;
  // An empty extent does nothing.
  virtual void launch(Kernel kernel, const View& view, Pass pass, Extent extent) = 0;
  // Exclusive prefix sums of `count` integers, none negative. A sum too large for an int sticks at the largest. The
  // arrays differ.
  virtual void scan(const int* values, int* sums, int count) = 0;
  virtual void group(const Grouping& grouping) = 0;
  // Does `work`, which only launches, scans, groups, copies, zeroes and branches, and does the same whenever the name
  // (a string literal) and the variant are the same. So it may be recorded once and replayed.
  virtual void replay(const char* name, std::int64_t variant, const std::function<void()>& work) = 0;
  // Does such work if a flag in the executor's memory is raised, or for as long as it is. Each look lowers the flag.
  // Within a recording the device decides, and the host does not wait.
  virtual void branch(Branch kind, int* flag, const std::function<void()>& work) {
    do {
      int raised = 0;
      download(&raised, flag, sizeof raised);
      if (raised == 0) return;
      zero(flag, sizeof raised);
      work();
    } while (kind == Branch::kWhile);
  }

  // Stages do not nest.
  virtual void begin_stage(Stage stage) = 0;
  virtual void end_stage(Stage stage) = 0;
  // All zero where stages are not timed.
  [[nodiscard]] virtual StageSeconds stage_seconds() const = 0;
};

}  // namespace sateen
