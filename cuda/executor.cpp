// The executor: one device, one stream. Every call selects the device, since any thread may make it.
#include <algorithm>
#include <unordered_map>
#include <vector>

#include "cuda/arena.h"
#include "cuda/device_scope.h"
#include "cuda/discovery.h"
#include "cuda/kernels.h"
#include "cuda/primitives.h"
#include "cuda/profile.h"
#include "cuda/recordings.h"
#include "cuda/transfers.h"
#include "sateen/error.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {
namespace {

// All that must be made and destroyed while the device is current.
struct Resources {
  explicit Resources(bool timed) : profile(stream.get(), timed) {}

  Owned<cudaStream_t> stream = make_stream();
  Arena arena;
  std::unordered_map<void*, Allocation> allocations;  // without the arena
  Transfers transfers{stream.get()};
  Primitives primitives{stream.get()};
  Recordings recordings{stream.get()};
  StageProfile profile;
};

class CudaExecutor final : public Executor {
 public:
  explicit CudaExecutor(const CudaOptions& options)
      : device_(options.device),
        use_graphs_(options.graphs && !options.time_stages),
        use_arena_(options.arena),
        name_(device_name(device_)) {
    const DeviceScope scope(device_);
    resources_ = std::make_unique<Resources>(options.time_stages);
  }

  ~CudaExecutor() override {
    const DeviceScope scope(device_, std::nothrow);
    dismiss(cudaStreamSynchronize(stream()));
    resources_.reset();
  }

  [[nodiscard]] std::string description() const override {
    return "cuda:" + std::to_string(device_) + " (" + name_ + ")";
  }

  void* allocate(std::size_t bytes) override {
    const DeviceScope scope(device_);
    void* memory = use_arena_ ? resources_->arena.take(bytes) : allocate_apart(bytes);
    zero(memory, bytes);
    return memory;
  }

  void release(void* memory) override {
    if (!memory || resources_->arena.give_back(memory)) return;
    const DeviceScope scope(device_);
    // Queued work may still use it.
    wait_for(stream());
    if (resources_->allocations.erase(memory) == 0) {
      throw Error("the CUDA executor was asked to release memory that it does not hold");
    }
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    if (bytes == 0) return;
    const DeviceScope scope(device_);
    resources_->transfers.upload(to, from, bytes);
  }

  void download_all(std::span<const Copy> copies) override {
    const DeviceScope scope(device_);
    resources_->transfers.download(copies);
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes == 0) return;
    const DeviceScope scope(device_);
    require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream()), "copy within the GPU");
  }

  void zero(void* memory, std::size_t bytes) override {
    if (bytes == 0) return;
    const DeviceScope scope(device_);
    require(cudaMemsetAsync(memory, 0, bytes, stream()), "zero memory");
  }

  // One launch serves all that are short.
  void copy_all(std::span<const Copy> copies) override {
    constexpr std::size_t kLongest = std::size_t{128} << 10U;  // bytes, for one block
    std::vector<Copy> listed;
    for (const Copy& each : copies) {
      if (each.bytes > kLongest) {
        Executor::copy_all({&each, 1});
      } else if (each.bytes > 0) {
        listed.push_back(each);
      }
    }
    if (listed.size() > list_capacity_) {
      release(std::exchange(list_, nullptr));
      list_capacity_ = 0;
      list_ = static_cast<Copy*>(allocate(2 * listed.size() * sizeof(Copy)));
      list_capacity_ = 2 * listed.size();
    }
    upload(list_, listed.data(), listed.size() * sizeof(Copy));
    const DeviceScope scope(device_);
    resources_->primitives.copy_all(list_, static_cast<int>(listed.size()));
  }

  void prepare(int items) override {
    const DeviceScope scope(device_);
    resources_->recordings.clear();
    resources_->primitives.reserve(items);
  }

  void launch(Kernel kernel, const View& view, Pass pass, Extent extent) override {
    const DeviceScope scope(device_);
    launch_kernel(kernel, view, pass, extent, stream());
  }

  void scan(const int* values, int* sums, int count) override {
    const DeviceScope scope(device_);
    resources_->primitives.scan(values, sums, count);
  }

  void group(const Grouping& grouping) override {
    const DeviceScope scope(device_);
    resources_->primitives.group(grouping);
  }

  void replay(const char* name, std::int64_t variant, const std::function<void()>& work) override {
    const DeviceScope scope(device_);
    const ProfilerRange range(name);
    if (use_graphs_) {
      resources_->recordings.replay(name, variant, work);
    } else {
      work();
    }
  }

  void branch(Branch kind, int* flag, const std::function<void()>& work) override {
    if (resources_->recordings.is_recording()) {
      resources_->recordings.branch(kind, flag, work);
    } else {
      Executor::branch(kind, flag, work);
    }
  }

  void begin_stage(Stage stage) override {
    const DeviceScope scope(device_);
    resources_->profile.begin(stage);
  }

  void end_stage(Stage stage) override {
    const DeviceScope scope(device_);
    resources_->profile.end(stage);
  }

  [[nodiscard]] StageSeconds stage_seconds() const override { return resources_->profile.seconds(); }

 private:
  [[nodiscard]] cudaStream_t stream() const { return resources_->stream.get(); }

  void* allocate_apart(std::size_t bytes) {
    Allocation allocation = allocate_on_device(bytes);
    void* memory = allocation.get();
    resources_->allocations.emplace(memory, std::move(allocation));
    return memory;
  }

  int device_;
  bool use_graphs_;
  bool use_arena_;
  std::string name_;
  std::unique_ptr<Resources> resources_;
  Copy* list_ = nullptr;
  std::size_t list_capacity_ = 0;
};

}  // namespace

std::unique_ptr<Executor> make_cuda_executor(const CudaOptions& options) {
  const std::string why = why_unusable(options.device);
  if (!why.empty()) throw Error("cannot use cuda:" + std::to_string(options.device) + ": " + why);
  return std::make_unique<CudaExecutor>(options);
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
