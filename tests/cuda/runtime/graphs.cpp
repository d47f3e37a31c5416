// A graph is the list of operations that a capture saw or that were added, each with the arguments it had then.
#include <utility>

#include "tests/cuda/runtime/state.h"

namespace checked_cuda {

struct Condition {
  const Graph* graph;
  bool is_used = false;
  unsigned value = 0xBAD;  // CUDA leaves it undefined
  cudaGraph_t body = nullptr;
};

struct Graph {
  int device;
  Operations operations{};
  std::vector<std::shared_ptr<Condition>> conditions{};
};

struct ExecutableGraph {
  std::shared_ptr<const Graph> graph;
};

namespace {

void run(const Graph& graph) {
  for (const auto& operation : graph.operations) {
    count(*operation);
    operation->run();
  }
}

cudaError_t make_look(const cudaGraphNodeParams& node, Operation& operation) {
  auto* condition = *static_cast<Condition**>(node.kernel.kernelParams[0]);
  int* flag = *static_cast<int**>(node.kernel.kernelParams[1]);
  const auto kernel = reinterpret_cast<void (*)(Condition*, int*)>(node.kernel.func);
  operation = {Operation::Kind::kLaunch, [=] { kernel(condition, flag); }};
  return check_device_memory(flag, sizeof *flag);
}

cudaError_t make_child(const Graph& child, Operation& operation) {
  if (!child.conditions.empty()) return fail(cudaErrorInvalidValue, "a child graph cannot have conditional nodes");
  operation.run = [child] { run(child); };
  return cudaSuccess;
}

cudaError_t make_conditional(const Graph& graph, cudaGraphNodeParams& node, Operation& operation) {
  Condition* condition = node.conditional.handle;
  if (condition->graph != &graph || std::exchange(condition->is_used, true) || node.conditional.size != 1) {
    return fail(cudaErrorInvalidValue, "a conditional node needs one body, and a condition of its own from its graph");
  }
  const auto body = std::make_shared<Graph>(Graph{graph.device});
  condition->body = body.get();
  node.conditional.phGraph_out = &condition->body;
  operation.run = [body, condition, repeats = node.conditional.type == cudaGraphCondTypeWhile] {
    for (bool may_run = true; may_run && condition->value != 0; may_run = repeats) run(*body);
  };
  return cudaSuccess;
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  *graph = new Graph{current_device};
  return cudaSuccess;
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* condition, cudaGraph_t graph,
                                             unsigned /*first_value*/, unsigned /*flags*/) {
  *condition = graph->conditions.emplace_back(std::make_shared<Condition>(Condition{graph})).get();
  return cudaSuccess;
}

void cudaGraphSetConditional(cudaGraphConditionalHandle condition, unsigned value) { condition->value = value; }

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             std::nullptr_t /*edges*/, std::size_t after_count, cudaGraphNodeParams* parameters) {
  const std::scoped_lock lock(runtime_mutex);
  Operations& operations = graph->operations;
  if (after_count != (operations.empty() ? 0 : 1) || (after_count == 1 && *after != operations.back().get())) {
    return fail(cudaErrorInvalidValue, "the node could run before the graph's last");
  }
  Operation operation{Operation::Kind::kGraph, {}};
  cudaError_t status = cudaSuccess;
  if (parameters->type == cudaGraphNodeTypeKernel) status = make_look(*parameters, operation);
  if (parameters->type == cudaGraphNodeTypeGraph) status = make_child(*parameters->graph.graph, operation);
  if (parameters->type == cudaGraphNodeTypeConditional) status = make_conditional(*graph, *parameters, operation);
  if (status == cudaSuccess) *node = operations.emplace_back(std::make_shared<Operation>(std::move(operation))).get();
  return status;
}

cudaError_t refuse_in_capture(const char* reason) {
  if (!capturing_stream) return cudaSuccess;
  capturing_stream->capture_broken = true;
  return fail(cudaErrorStreamCaptureUnsupported, reason);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  const std::scoped_lock lock(runtime_mutex);
  if (const cudaError_t status = check_stream(stream); status != cudaSuccess) return status;
  if (stream->capturing || capturing_stream) return fail(cudaErrorIllegalState, "captures do not nest");
  stream->capturing = true;
  capturing_stream = stream;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const std::scoped_lock lock(runtime_mutex);
  *graph = nullptr;
  if (!stream || stream != capturing_stream) return fail(cudaErrorIllegalState, "this thread began no such capture");
  stream->capturing = false;
  capturing_stream = nullptr;
  Operations captured = std::exchange(stream->captured, {});
  if (std::exchange(stream->capture_broken, false)) {
    return fail(cudaErrorStreamCaptureInvalidated, "an earlier call broke the capture");
  }
  *graph = new Graph{stream->device, std::move(captured)};
  return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, std::nullptr_t /*nodes*/, std::size_t* count) {
  *count = graph->operations.size();
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  const std::scoped_lock lock(runtime_mutex);
  ++counts.graphs;
  *executable = new ExecutableGraph{std::make_shared<Graph>(*graph)};
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  const std::scoped_lock lock(runtime_mutex);
  cudaError_t status = check_stream(stream);
  if (status == cudaSuccess) status = refuse_in_capture("a capture cannot launch a graph");
  if (status != cudaSuccess) return status;
  if (executable->graph->device != stream->device) return fail(cudaErrorInvalidValue, "the graph is another device's");
  ++counts.graph_launches;
  return queue(*stream, Operation::Kind::kGraph, [graph = executable->graph] { run(*graph); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  delete executable;
  return cudaSuccess;
}

}  // namespace checked_cuda
