// Ranges of an executor's arrays, to and from the host.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/executor.h"

namespace sateen {

// Empty if the array is not there.
template <class T>
std::vector<T> downloaded(Executor& executor, const T* array, Range range) {
  std::vector<T> values(array == nullptr ? 0 : range.count);
  if (!values.empty()) executor.download(values.data(), array + range.first, values.size() * sizeof(T));
  return values;
}

// Kernels see the model as constant, but it is the host's to change.
template <class T>
void upload_at(Executor& executor, const T* array, int first, const std::vector<T>& values) {
  if (!values.empty()) executor.upload(const_cast<T*>(array) + first, values.data(), values.size() * sizeof(T));
}

// Calls edit(record, place in the range) on each.
template <class T, class Edit>
void edit_range(Executor& executor, const T* array, Range range, const Edit& edit) {
  std::vector<T> values = downloaded(executor, array, range);
  for (std::size_t i = 0; i < values.size(); ++i) edit(values[i], i);
  upload_at(executor, array, range.first, values);
}

struct Release {
  Executor* executor = nullptr;

  void operator()(void* memory) const noexcept {
    try {
      executor->release(memory);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a failed device fails the next call as well
    }
  }
};

// An array that goes back to its executor.
template <class T>
using Held = std::unique_ptr<T, Release>;

template <class T>
Held<T> allocated(Executor& executor, std::size_t count) {
  return Held<T>(static_cast<T*>(executor.allocate(count * sizeof(T))), {&executor});
}

template <class T>
Held<T> uploaded(Executor& executor, const std::vector<T>& values) {
  Held<T> array = allocated<T>(executor, values.size());
  upload_at(executor, array.get(), 0, values);
  return array;
}

}  // namespace sateen
