#include "tests/cuda/runtime/primitives.h"

#include <cstring>
#include <initializer_list>
#include <numeric>
#include <utility>

#include "tests/cuda/runtime/state.h"

namespace checked_cuda {
namespace {

// It grows with the count, so storage that was sized for fewer items is refused.
std::size_t storage_for(int count, std::size_t bytes_per_item) { return 256 + count * bytes_per_item; }

// The storage is scribbled on, so that it must be live and hold nothing else.
cudaError_t queue_primitive(void* storage, std::size_t bytes, std::size_t needed,
                            std::initializer_list<const void*> arrays, int count, cudaStream_t stream,
                            std::function<void()> run) {
  const std::scoped_lock lock(runtime_mutex);
  // CUB learns of a failed launch from the thread's last error, so it reports an older one too.
  cudaError_t status = peek_at_last_error();
  if (status == cudaSuccess) status = check_stream(stream);
  if (status == cudaSuccess) status = check_device_memory(storage, bytes);
  if (status == cudaSuccess && bytes < needed) status = fail(cudaErrorInvalidValue, "CUB's storage is too small");
  for (const void* array : arrays) {
    if (status == cudaSuccess) status = check_device_memory(array, count * sizeof(int));
  }
  if (status != cudaSuccess) return status;
  // As in CUB, one kernel sets the storage up and another scans.
  status = queue(*stream, Operation::Kind::kLaunch, [storage, needed] { std::memset(storage, 0xFF, needed); });
  return status == cudaSuccess ? queue(*stream, Operation::Kind::kLaunch, std::move(run)) : status;
}

}  // namespace

cudaError_t DeviceScan::ExclusiveScan(void* storage, std::size_t& bytes, const int* values, int* sums,
                                      const std::function<int(int, int)>& combine, int start, int count,
                                      cudaStream_t stream) {
  const std::size_t needed = storage_for(count, 1);
  if (!storage) {
    bytes = needed;
    return cudaSuccess;
  }
  return queue_primitive(storage, bytes, needed, {values, sums}, count, stream,
                         [=] { std::exclusive_scan(values, values + count, sums, start, combine); });
}

void zero_and_wait(void* memory, std::size_t bytes) {
  const std::scoped_lock lock(runtime_mutex);
  Stream stream;
  static_cast<void>(queue(stream, Operation::Kind::kLaunch, [=] { std::memset(memory, 0, bytes); }));
  ++counts.waits;
  drain(stream);
}

}  // namespace checked_cuda
