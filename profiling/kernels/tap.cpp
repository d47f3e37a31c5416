#include "profiling/kernels/tap.h"

#include <algorithm>
#include <cstring>

#include "host/engine/cpu/cpu_executor.h"

namespace sateen::kernel_bench {
namespace {

constexpr std::size_t kLine = 64;  // bytes

class TappedExecutor final : public Executor {
 public:
  TappedExecutor(Memory& memory, const Tap& tap) : memory_(memory), tap_(tap) {}
  ~TappedExecutor() override {
    for (void* allocation : own_) forget(allocation);
  }

  void* allocate(std::size_t bytes) override {
    void* allocation = own_.emplace_back(cpu_->allocate(bytes));
    memory_.emplace_back(static_cast<std::byte*>(allocation), bytes);
    return allocation;
  }
  void release(void* allocation) override {
    if (std::erase(own_, allocation) > 0) forget(allocation);
    cpu_->release(allocation);
  }
  void launch(Kernel kernel, const View& view, Pass pass, Extent extent) override {
    const int items = extent.count == nullptr ? extent.capacity : std::min(*extent.count, extent.capacity);
    if (items > 0 && extent.first == 0) tap_({kernel, &view, pass, items, &memory_, cpu_.get()});
    cpu_->launch(kernel, view, pass, extent);
  }

  [[nodiscard]] std::string description() const override { return cpu_->description(); }
  void upload(void* to, const void* from, std::size_t bytes) override { cpu_->upload(to, from, bytes); }
  void download_all(std::span<const Copy> copies) override { cpu_->download_all(copies); }
  void copy(void* to, const void* from, std::size_t bytes) override { cpu_->copy(to, from, bytes); }
  void zero(void* memory, std::size_t bytes) override { cpu_->zero(memory, bytes); }
  void prepare(int items) override { cpu_->prepare(items); }
  void scan(const int* values, int* sums, int count) override { cpu_->scan(values, sums, count); }
  void group(const Grouping& grouping) override { cpu_->group(grouping); }
  void replay(const char* /*name*/, std::int64_t /*variant*/, const std::function<void()>& work) override { work(); }
  void begin_stage(Stage /*stage*/) override {}
  void end_stage(Stage /*stage*/) override {}
  [[nodiscard]] StageSeconds stage_seconds() const override { return {}; }

 private:
  void forget(void* allocation) {
    std::erase_if(memory_, [&](std::span<std::byte> known) { return known.data() == allocation; });
  }

  std::unique_ptr<Executor> cpu_ = make_cpu_executor(instruction_set("auto"), 1);
  std::vector<void*> own_;
  Memory& memory_;
  const Tap& tap_;
};

}  // namespace

void play_tapped(const Exercise& exercise, const Tap& tap) {
  Memory memory;
  EngineOptions options;
  options.threads = 1;
  options.make_executor = [&](int /*gpu*/) { return std::make_unique<TappedExecutor>(memory, tap); };
  exercise.play(options);
}

Undo::Undo(const Launch& launch) {
  std::vector<std::vector<std::byte>> before;
  for (const std::span<std::byte> array : *launch.memory) before.emplace_back(array.begin(), array.end());
  launch.run();
  for (std::size_t index = 0; index < before.size(); ++index) {
    const std::span<std::byte> array = (*launch.memory)[index];
    for (std::size_t at = 0; at < array.size(); at += kLine) {
      const std::span<std::byte> line = array.subspan(at, std::min(kLine, array.size() - at));
      const std::byte* original = before[index].data() + at;
      if (std::memcmp(line.data(), original, line.size()) == 0) continue;
      changed_.push_back(line);
      originals_.insert(originals_.end(), original, original + line.size());
    }
  }
  (*this)();
}

void Undo::operator()() const {
  const std::byte* original = originals_.data();
  for (const std::span<std::byte> line : changed_) {
    std::memcpy(line.data(), original, line.size());
    original += line.size();
  }
}

}  // namespace sateen::kernel_bench
