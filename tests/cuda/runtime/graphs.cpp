// A graph is the list of operations that a capture saw, each with the arguments it had then.
#include <set>
#include <utility>

#include "tests/cuda/runtime/state.h"

namespace checked_cuda {

struct Graph {
  int device;
  Operations operations;
};

struct ExecutableGraph {
  Graph graph;
};

namespace {

std::set<Stream*> streams_in_capture;  // of all threads

}  // namespace

cudaError_t cudaDeviceSynchronize() {
  const std::scoped_lock lock(runtime_mutex);
  cudaError_t status = cudaSuccess;
  for (Stream* stream : streams_in_capture) {
    if (stream->device != current_device) continue;
    stream->capture_broken = true;
    status = fail(cudaErrorStreamCaptureUnsupported, "a stream of the device is capturing");
  }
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
  streams_in_capture.insert(stream);
  ++counts.captures;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const std::scoped_lock lock(runtime_mutex);
  *graph = nullptr;
  if (!stream || stream != capturing_stream) return fail(cudaErrorIllegalState, "this thread began no such capture");
  stream->capturing = false;
  capturing_stream = nullptr;
  streams_in_capture.erase(stream);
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
  *executable = new ExecutableGraph{*graph};
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  const std::scoped_lock lock(runtime_mutex);
  cudaError_t status = check_stream(stream);
  if (status == cudaSuccess) status = refuse_in_capture("a capture cannot launch a graph");
  if (status != cudaSuccess) return status;
  if (executable->graph.device != stream->device) return fail(cudaErrorInvalidValue, "the graph is another device's");
  ++counts.graph_launches;
  for (const auto& operation : executable->graph.operations) {
    if (status == cudaSuccess) status = queue(*stream, operation);
  }
  return status;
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
