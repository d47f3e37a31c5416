#pragma once

#include <list>
#include <map>
#include <unordered_map>
#include <vector>

#include "cuda/allocation.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

// Cuts arrays from a few large allocations on the current device.
class Arena {
 public:
  // Not zeroed, and never null. Throws Error if there is no room.
  void* take(std::size_t bytes);
  // False unless it was taken. Work on any stream may still use it.
  bool give_back(void* memory);

 private:
  struct Slab {
    Allocation memory;
    std::size_t bytes;
    std::map<std::byte*, std::size_t> gaps;
  };
  struct Part {
    Slab* slab;
    std::byte* memory;
    std::size_t bytes;
  };

  // Null if no gap is wide enough.
  void* cut(std::size_t bytes);
  void reclaim();
  void add_slab(std::size_t least);

  std::list<Slab> slabs_;
  std::unordered_map<void*, Part> taken_;
  std::vector<Part> given_back_;
};

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
