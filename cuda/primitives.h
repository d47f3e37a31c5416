#pragma once

#include <cstdint>
#include <memory>

#include "cuda/status.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

// Scans by CUB, and what is built on them. Only reserve() allocates or waits.
class Primitives {
 public:
  explicit Primitives(cudaStream_t stream);
  Primitives(const Primitives&) = delete;
  Primitives& operator=(const Primitives&) = delete;
  ~Primitives();

  // Growing moves the scratch memory, so graphs captured earlier must not be launched again.
  void reserve(int items);
  void scan(const int* values, int* sums, int count);
  void group(const Grouping& grouping);
  // The list is on the device.
  void copy_all(const Copy* copies, int count);

 private:
  struct Scratch;  // keeps Thrust and CUB, which are slow to compile, in one file

  void require_room(std::int64_t items) const;

  cudaStream_t stream_;
  int prepared_ = 0;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
