#include "tests/cuda/runtime/primitives.h"

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <numeric>
#include <utility>
#include <vector>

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
  return queue(*stream, Operation::Kind::kLaunch, [storage, needed, run = std::move(run)] {
    std::memset(storage, 0xFF, needed);
    run();
  });
}

using Pairs = std::vector<std::pair<unsigned, int>>;

// Stable counting sorts from the lowest digit up. Bits outside the range are ignored, as CUB ignores them.
void sort_by_bits(Pairs& pairs, int begin_bit, int end_bit) {
  constexpr int kDigitBits = 8;
  Pairs sorted(pairs.size());
  for (int bit = begin_bit; bit < end_bit; bit += kDigitBits) {
    const unsigned digits = 1U << static_cast<unsigned>(std::min(kDigitBits, end_bit - bit));
    const auto digit_of = [&](unsigned key) { return (key >> static_cast<unsigned>(bit)) & (digits - 1); };
    std::vector<int> next(digits);
    for (const auto& pair : pairs) ++next[digit_of(pair.first)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
    for (const auto& pair : pairs) sorted[next[digit_of(pair.first)]++] = pair;
    pairs.swap(sorted);
  }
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

cudaError_t DeviceRadixSort::SortPairs(void* storage, std::size_t& bytes, const unsigned* keys, unsigned* sorted_keys,
                                       const int* values, int* sorted_values, int count, int begin_bit, int end_bit,
                                       cudaStream_t stream) {
  const std::size_t needed = storage_for(count, 2);
  if (!storage) {
    bytes = needed;
    return cudaSuccess;
  }
  if (keys == sorted_keys || values == sorted_values) return fail(cudaErrorInvalidValue, "CUB does not sort in place");
  return queue_primitive(storage, bytes, needed, {keys, sorted_keys, values, sorted_values}, count, stream, [=] {
    Pairs pairs(count);
    for (int i = 0; i < count; ++i) pairs[i] = {keys[i], values[i]};
    sort_by_bits(pairs, begin_bit, end_bit);
    for (int i = 0; i < count; ++i) std::tie(sorted_keys[i], sorted_values[i]) = pairs[i];
  });
}

void zero_and_wait(void* memory, std::size_t bytes) {
  const std::scoped_lock lock(runtime_mutex);
  Stream stream;
  static_cast<void>(queue(stream, Operation::Kind::kLaunch, [=] { std::memset(memory, 0, bytes); }));
  ++counts.waits;
  drain(stream);
}

cudaError_t number_and_wait(int* items, std::size_t count, cudaStream_t stream) {
  cudaLaunchConfig_t config{};
  config.stream = stream;
  const cudaError_t status = queue_kernel(config, [=] { std::iota(items, items + count, 0); });
  return status == cudaSuccess ? cudaStreamSynchronize(stream) : status;
}

}  // namespace checked_cuda
