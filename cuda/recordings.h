#pragma once

#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include "cuda/handles.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

// Work on one stream, built into a CUDA graph the first time and launched as that graph ever after.
//
// Each run of work between two branches is captured by itself, and joins as a child graph. Capturing straight into the
// body of a conditional node would be shorter, but if such a capture is broken off, the driver frees the body and later
// crashes (NVIDIA's bug 6805256).
class Recordings {
 public:
  explicit Recordings(cudaStream_t stream) : stream_(stream) {}

  void replay(const char* name, std::int64_t variant, const std::function<void()>& work);
  [[nodiscard]] bool is_recording() const { return chain_ != nullptr; }
  // As Executor::branch, while it is recording.
  void branch(Branch kind, int* flag, const std::function<void()>& work);
  // CUDA lets a graph that is in flight finish.
  void clear() { graphs_.clear(); }

 private:
  // The nodes of one graph, each after the last.
  struct Chain {
    cudaGraph_t graph = nullptr;
    cudaGraphNode_t last = nullptr;

    void add(cudaGraphNodeParams& node);
    void add_look(cudaGraphConditionalHandle condition, int* flag);
  };

  // Null if CUDA broke a capture off, as it does when any thread waits for the whole device.
  Owned<cudaGraph_t> build(const std::function<void()>& work);
  void record(Chain& chain, const std::function<void()>& work);
  void begin_run();
  Owned<cudaGraph_t> end_capture();
  void end_run();

  cudaStream_t stream_;
  Chain* chain_ = nullptr;
  bool capturing_ = false;
  bool broken_off_ = false;
  std::map<std::pair<std::string_view, std::int64_t>, Owned<cudaGraphExec_t>> graphs_;  // null where the work is empty
};

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
