#pragma once

#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include "cuda/handles.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

// Work on one stream, captured as a CUDA graph the first time and launched as that graph ever after.
class Recordings {
 public:
  explicit Recordings(cudaStream_t stream) : stream_(stream) {}

  void replay(const char* name, int variant, const std::function<void()>& work);
  // CUDA lets a graph that is in flight finish.
  void clear() { graphs_.clear(); }

 private:
  // Null if CUDA broke the capture off, as it does when any thread waits for the whole device.
  Owned<cudaGraph_t> capture(const char* name, const std::function<void()>& work);

  cudaStream_t stream_;
  bool capturing_ = false;
  std::map<std::pair<std::string_view, int>, Owned<cudaGraphExec_t>> graphs_;  // null where the work is empty
};

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
