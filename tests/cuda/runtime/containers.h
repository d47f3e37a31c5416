// As much of Thrust as cuda/ uses, so that the checked build needs no toolkit.
#pragma once

#include <cstddef>
#include <stdexcept>

#include "tests/cuda/runtime/primitives.h"

namespace checked_cuda::containers {

class system_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class T>
class device_ptr {
 public:
  explicit device_ptr(T* address) : address_(address) {}
  [[nodiscard]] T* get() const { return address_; }

 private:
  T* address_;
};

template <class T>
T* raw_pointer_cast(device_ptr<T> pointer) {
  return pointer.get();
}

// Only ever a base class, whose allocate() and deallocate() are replaced.
template <class T>
struct device_malloc_allocator {};

template <class T, class Allocator>
class device_vector {
 public:
  explicit device_vector(std::size_t size) : size_(size), data_(Allocator{}.allocate(size)) {
    zero_and_wait(data_.get(), size * sizeof(T));
  }
  device_vector(const device_vector&) = delete;
  device_vector& operator=(const device_vector&) = delete;
  ~device_vector() { Allocator{}.deallocate(data_, size_); }

  device_ptr<T> data() { return data_; }

 private:
  std::size_t size_;
  device_ptr<T> data_;
};

}  // namespace checked_cuda::containers

namespace thrust = checked_cuda::containers;
