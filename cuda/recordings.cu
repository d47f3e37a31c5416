#include "cuda/recordings.h"

#include <cstddef>

#include "sateen/error.h"

#if __CUDACC_VER_MAJOR__ == 12
#define cudaGraphAddNode cudaGraphAddNode_v2  // with the arguments that it has from CUDA 13 on
#endif

namespace sateen::inline SATEEN_CUDA_NAMESPACE {
namespace entry {

// NOLINTNEXTLINE(misc-use-internal-linkage): keeps profiles legible
__global__ void look_at_flag(cudaGraphConditionalHandle condition, int* flag) {
  cudaGraphSetConditional(condition, static_cast<unsigned>(*flag != 0));
  *flag = 0;
}

}  // namespace entry

namespace {

bool is_empty(const Owned<cudaGraph_t>& graph) {
  std::size_t nodes = 0;
  require(cudaGraphGetNodes(graph.get(), nullptr, &nodes), "read a graph");
  return nodes == 0;
}

Owned<cudaGraphExec_t> instantiate(const char* name, const Owned<cudaGraph_t>& graph) {
  if (is_empty(graph)) return nullptr;
  cudaGraphExec_t executable = nullptr;
  require(cudaGraphInstantiateWithFlags(&executable, graph.get(), 0), "build the graph of", name);
  return Owned<cudaGraphExec_t>(executable);
}

}  // namespace

void Recordings::replay(const char* name, std::int64_t variant, const std::function<void()>& work) {
  // Inner work becomes part of the outer graph.
  if (is_recording()) {
    work();
    return;
  }
  const std::pair<std::string_view, std::int64_t> key(name, variant);
  auto found = graphs_.find(key);
  if (found == graphs_.end()) {
    const Owned<cudaGraph_t> graph = build(work);
    // None of it has run. The next replay tries to build it again.
    if (!graph) {
      work();
      return;
    }
    found = graphs_.emplace(key, instantiate(name, graph)).first;
  }
  if (found->second) require(cudaGraphLaunch(found->second.get(), stream_), "launch the graph of", name);
}

void Recordings::branch(Branch kind, int* flag, const std::function<void()>& work) {
  end_run();
  cudaGraphNodeParams node{};
  node.type = cudaGraphNodeTypeConditional;
  node.conditional.type = kind == Branch::kIf ? cudaGraphCondTypeIf : cudaGraphCondTypeWhile;
  node.conditional.size = 1;
  require(cudaGraphConditionalHandleCreate(&node.conditional.handle, chain_->graph, 0, 0), "make a condition");
  const cudaGraphConditionalHandle condition = node.conditional.handle;
  chain_->add_look(condition, flag);
  chain_->add(node);
  Chain body{node.conditional.phGraph_out[0]};
  record(body, work);
  if (kind == Branch::kWhile) body.add_look(condition, flag);
  begin_run();
}

void Recordings::Chain::add(cudaGraphNodeParams& node) {
  const cudaGraphNode_t before = last;  // NOLINT(misc-misplaced-const): the handle is what stays
  require(cudaGraphAddNode(&last, graph, before ? &before : nullptr, nullptr, before ? 1 : 0, &node), "add to a graph");
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel lowers it
void Recordings::Chain::add_look(cudaGraphConditionalHandle condition, int* flag) {
  void* arguments[] = {&condition, static_cast<void*>(&flag)};
  cudaGraphNodeParams node{};
  node.type = cudaGraphNodeTypeKernel;
  node.kernel.func = reinterpret_cast<void*>(entry::look_at_flag);
  node.kernel.gridDim = node.kernel.blockDim = dim3(1);
  node.kernel.kernelParams = arguments;
  add(node);
}

Owned<cudaGraph_t> Recordings::build(const std::function<void()>& work) {
  Chain root;
  require(cudaGraphCreate(&root.graph, 0), "make a graph");
  Owned<cudaGraph_t> graph(root.graph);
  broken_off_ = false;
  try {
    record(root, work);
  } catch (...) {
    chain_ = nullptr;
    // Until its capture ends, even a broken one, the stream is of no use.
    if (capturing_) end_capture();
    if (!broken_off_) throw;
    graph.reset();
  }
  return graph;
}

void Recordings::record(Chain& chain, const std::function<void()>& work) {
  Chain* const outer = std::exchange(chain_, &chain);
  begin_run();
  work();
  end_run();
  chain_ = outer;
}

// In thread-local mode, other threads of the program may go on allocating.
void Recordings::begin_run() {
  require(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal), "begin a capture");
  capturing_ = true;
}

Owned<cudaGraph_t> Recordings::end_capture() {
  capturing_ = false;
  cudaGraph_t run = nullptr;
  const cudaError_t status = cudaStreamEndCapture(stream_, &run);
  dismiss(status);
  broken_off_ = status == cudaErrorStreamCaptureInvalidated;
  if (broken_off_) return nullptr;
  require(status, "end a capture");
  return Owned<cudaGraph_t>(run);
}

void Recordings::end_run() {
  const Owned<cudaGraph_t> run = end_capture();
  if (!run) throw Error("CUDA broke a capture off");
  if (is_empty(run)) return;
  // CUDA clones it.
  cudaGraphNodeParams node{};
  node.type = cudaGraphNodeTypeGraph;
  node.graph.graph = run.get();
  chain_->add(node);
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
