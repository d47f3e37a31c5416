// Streams: work is queued, and runs when the host waits.
#include <cfenv>
#include <utility>

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

#include "tests/cuda/runtime/arena.h"
#include "tests/cuda/runtime/state.h"

namespace checked_cuda {
namespace {

void flush_denormals() {
#ifdef __SSE2__
  _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#else
  std::uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  asm volatile("msr fpcr, %0" : : "r"(control | std::uint64_t{1} << 24U));
#endif
}

}  // namespace

cudaError_t check_stream(cudaStream_t stream) {
  if (!stream) return fail(cudaErrorInvalidResourceHandle, "work was given to the default stream");
  if (stream->device == current_device) return cudaSuccess;
  return fail(cudaErrorInvalidResourceHandle, "the stream belongs to another device than the current one");
}

void count(const Operation& operation) {
  counts.launches += static_cast<int>(operation.kind == Operation::Kind::kLaunch);
  counts.copies += static_cast<int>(operation.kind == Operation::Kind::kCopy);
}

cudaError_t queue(Stream& stream, std::shared_ptr<const Operation> operation) {
  if (stream.capture_broken) return fail(cudaErrorStreamCaptureInvalidated, "an earlier call broke the capture");
  if (!stream.capturing) count(*operation);
  (stream.capturing ? stream.captured : stream.queued).push_back(std::move(operation));
  return cudaSuccess;
}

cudaError_t queue(Stream& stream, Operation::Kind kind, std::function<void()> run) {
  return queue(stream, std::make_shared<const Operation>(Operation{kind, std::move(run)}));
}

void drain(Stream& stream) {
  if (stream.queued.empty()) return;
  std::fenv_t host_arithmetic;
  std::fegetenv(&host_arithmetic);
  flush_denormals();
  Arena::instance().open();
  for (const auto& operation : stream.queued) operation->run();
  Arena::instance().close();
  std::fesetenv(&host_arithmetic);
  stream.queued.clear();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  if (flags != cudaStreamNonBlocking) return fail(cudaErrorInvalidValue, "the stream would wait on the default one");
  const std::scoped_lock lock(runtime_mutex);
  *stream = *streams.insert(new Stream).first;
  (*stream)->device = current_device;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const std::scoped_lock lock(runtime_mutex);
  if (stream->capturing) return fail(cudaErrorIllegalState, "the stream is still capturing");
  drain(*stream);
  streams.erase(stream);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const std::scoped_lock lock(runtime_mutex);
  cudaError_t status = check_stream(stream);
  if (status == cudaSuccess) status = refuse_in_capture("a capture cannot wait");
  if (status != cudaSuccess) return status;
  ++counts.waits;
  drain(*stream);
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  const std::scoped_lock lock(runtime_mutex);
  cudaError_t status = cudaSuccess;
  for (Stream* stream : streams) {
    if (stream->device != current_device || !stream->capturing) continue;
    stream->capture_broken = true;
    status = fail(cudaErrorStreamCaptureUnsupported, "a stream of the device is capturing");
  }
  if (status != cudaSuccess) return status;
  ++counts.waits;
  for (Stream* stream : streams) {
    if (stream->device == current_device) drain(*stream);
  }
  return cudaSuccess;
}

}  // namespace checked_cuda

sateen::CheckedCounts sateen::checked_counts() {
  const std::scoped_lock lock(runtime_mutex);
  return counts;
}
