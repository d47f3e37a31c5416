#include "cuda/recordings.h"

#include <cstddef>
#include <exception>

namespace sateen::inline SATEEN_CUDA_NAMESPACE {
namespace {

Owned<cudaGraphExec_t> instantiate(const char* name, const Owned<cudaGraph_t>& graph) {
  std::size_t nodes = 0;
  require(cudaGraphGetNodes(graph.get(), nullptr, &nodes), "read the graph of", name);
  if (nodes == 0) return nullptr;
  cudaGraphExec_t executable = nullptr;
  require(cudaGraphInstantiateWithFlags(&executable, graph.get(), 0), "build the graph of", name);
  return Owned<cudaGraphExec_t>(executable);
}

}  // namespace

void Recordings::replay(const char* name, int variant, const std::function<void()>& work) {
  // Captures do not nest, so inner work becomes part of the outer graph.
  if (capturing_) {
    work();
    return;
  }
  const std::pair<std::string_view, int> key(name, variant);
  auto found = graphs_.find(key);
  if (found == graphs_.end()) {
    const Owned<cudaGraph_t> graph = capture(name, work);
    // None of it has run. The next replay tries to capture it again.
    if (!graph) {
      work();
      return;
    }
    found = graphs_.emplace(key, instantiate(name, graph)).first;
  }
  if (found->second) require(cudaGraphLaunch(found->second.get(), stream_), "launch the graph of", name);
}

Owned<cudaGraph_t> Recordings::capture(const char* name, const std::function<void()>& work) {
  // In thread-local mode, other threads of the program may go on allocating.
  require(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal), "begin to capture", name);
  capturing_ = true;
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  // Until its capture ends, even a broken one, the stream is of no use.
  capturing_ = false;
  cudaGraph_t captured = nullptr;
  const cudaError_t status = cudaStreamEndCapture(stream_, &captured);
  dismiss(status);
  Owned<cudaGraph_t> graph(status == cudaSuccess ? captured : nullptr);
  if (status == cudaErrorStreamCaptureInvalidated) return nullptr;
  if (failure) std::rethrow_exception(failure);
  require(status, "capture", name);
  return graph;
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
