#pragma once

#include <algorithm>
#include <span>

#include "kernels/executor.h"

namespace sateen::sensing {

// An array in an executor's memory that is used again and again. The executor frees it at its own end.
template <class T>
class Scratch {
 public:
  // What it held may be lost.
  T* reserve(Executor& executor, std::size_t count) {
    if (memory_ != nullptr && count <= capacity_) return memory_;
    executor.release(memory_);
    memory_ = nullptr;
    capacity_ = std::max<std::size_t>(count, 1);
    memory_ = static_cast<T*>(executor.allocate(capacity_ * sizeof(T)));
    return memory_;
  }

  T* zeroed(Executor& executor, std::size_t count) {
    executor.zero(reserve(executor, count), count * sizeof(T));
    return memory_;
  }

  T* holding(Executor& executor, std::span<const T> values) {
    executor.upload(reserve(executor, values.size()), values.data(), values.size_bytes());
    return memory_;
  }

 private:
  T* memory_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace sateen::sensing
