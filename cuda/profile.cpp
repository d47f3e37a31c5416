#include "cuda/profile.h"

#include <cuda_profiler_api.h>

#include <cstddef>

#include "cuda/device_scope.h"
#include "cuda/discovery.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

// Both calls act on the current device's context.
ProfilerCapture::ProfilerCapture(int device) : device_(device >= 0 && why_unusable(device).empty() ? device : -1) {
  if (device_ < 0) return;
  const DeviceScope scope(device_);
  require(cudaProfilerStart(), "start the profiler");
}

ProfilerCapture::~ProfilerCapture() {
  if (device_ < 0) return;
  const DeviceScope scope(device_, std::nothrow);
  dismiss(cudaProfilerStop());
}

StageProfile::StageProfile(cudaStream_t stream, bool timed)
    : stream_(stream), start_(timed ? make_event() : nullptr), stop_(timed ? make_event() : nullptr) {}

void StageProfile::begin(Stage stage) {
  const char* name = kStageNames[static_cast<std::size_t>(stage)];
  range_.emplace(name);
  if (start_) require(cudaEventRecord(start_.get(), stream_), "time the stage", name);
}

void StageProfile::end(Stage stage) {
  const auto index = static_cast<std::size_t>(stage);
  if (stop_) {
    float milliseconds = 0;
    require(cudaEventRecord(stop_.get(), stream_), "time the stage", kStageNames[index]);
    require(cudaEventSynchronize(stop_.get()), "finish the stage", kStageNames[index]);
    require(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "time the stage", kStageNames[index]);
    seconds_[index] += 1e-3 * milliseconds;
  }
  range_.reset();
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
