// Stands in for the CUDA runtime: as much of it as cuda/ uses, and stricter. Its names have a namespace of their own,
// so one program can hold both this and the real runtime.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <tuple>
#include <type_traits>

#include "tests/cuda/runtime/grid.h"
#include "tests/cuda/runtime/machine.h"

#define __global__
#define __device__
// Written after the parameter's type, so that threads share the argument here as they do on a GPU.
#define __grid_constant__ &  // NOLINT(bugprone-macro-parentheses)

namespace checked_cuda {

// NOLINTBEGIN(performance-enum-size): as wide as CUDA's.
enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidConfiguration,
  cudaErrorInsufficientDriver,
  cudaErrorNoDevice,
  cudaErrorInvalidDevice,
  cudaErrorInvalidDeviceFunction,
  cudaErrorNoKernelImageForDevice,
  cudaErrorUnsupportedPtxVersion,
  cudaErrorJitCompilerNotFound,
  cudaErrorJitCompilationDisabled,
  cudaErrorInvalidResourceHandle,
  cudaErrorIllegalState,
  cudaErrorNotReady,
  cudaErrorStreamCaptureUnsupported,
  cudaErrorStreamCaptureInvalidated,
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };
enum cudaStreamCaptureMode { cudaStreamCaptureModeThreadLocal };
enum cudaGraphNodeType { cudaGraphNodeTypeKernel, cudaGraphNodeTypeGraph, cudaGraphNodeTypeConditional };
enum cudaGraphConditionalNodeType { cudaGraphCondTypeIf, cudaGraphCondTypeWhile };
// NOLINTEND(performance-enum-size)
inline constexpr int CUDART_VERSION = 13000;
inline constexpr unsigned cudaStreamNonBlocking = 1;

using cudaStream_t = struct Stream*;
using cudaEvent_t = struct Event*;
using cudaGraph_t = struct Graph*;
using cudaGraphExec_t = struct ExecutableGraph*;
using cudaGraphNode_t = const struct Operation*;
using cudaGraphConditionalHandle = struct Condition*;

struct cudaGraphNodeParams {
  cudaGraphNodeType type;
  struct {
    void* func;  // here it must take a condition and an int*
    dim3 gridDim, blockDim;
    void** kernelParams;
  } kernel;
  struct {
    cudaGraph_t graph;
  } graph;
  struct {
    cudaGraphConditionalHandle handle;
    cudaGraphConditionalNodeType type;
    unsigned size;
    cudaGraph_t* phGraph_out;
  } conditional;
};

struct cudaDeviceProp {
  char name[256];
  int major;
  int minor;
};
struct cudaFuncAttributes {};
struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  cudaStream_t stream;
};

cudaError_t cudaGetLastError();
const char* cudaGetErrorName(cudaError_t status);
// The reason for this thread's latest failure, which says more than the code does.
const char* cudaGetErrorString(cudaError_t status);

cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
// It fails if any stream of the device is capturing, and breaks that capture.
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMallocHost(void** memory, std::size_t bytes);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);

cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop);

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
// Here each node must follow the graph's last.
cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             std::nullptr_t edges, std::size_t after_count, cudaGraphNodeParams* parameters);
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* condition, cudaGraph_t graph,
                                             unsigned first_value, unsigned flags);
void cudaGraphSetConditional(cudaGraphConditionalHandle condition, unsigned value);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, std::nullptr_t nodes, std::size_t* count);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);

cudaError_t load_code();
cudaError_t refuse_host_pointers(std::span<const std::byte> argument);
cudaError_t queue_kernel(const cudaLaunchConfig_t& config, std::function<void()> run_grid);

// Padding may hold half of a stale pointer, so it is cleared first where the compiler can. In a struct with a large
// array, GCC 12 wipes members too.
template <class Argument>
cudaError_t check_argument(Argument argument) {
  static_assert(std::is_trivially_copyable_v<Argument>, "a kernel's arguments are copied as bytes");
#if __has_builtin(__builtin_clear_padding)
  if constexpr (sizeof argument <= 128) __builtin_clear_padding(&argument);
#endif
  return alignof(Argument) < alignof(void*) ? cudaSuccess
                                            : refuse_host_pointers(std::as_bytes(std::span(&argument, 1)));
}

template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* /*attributes*/, void (* /*kernel*/)(Parameters...)) {
  return load_code();
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  cudaError_t status = cudaSuccess;
  ((status = status == cudaSuccess ? check_argument<std::decay_t<Parameters>>(arguments) : status), ...);
  if (status != cudaSuccess) return status;
  return queue_kernel(*config, [kernel, blocks = config->gridDim.x, threads = config->blockDim.x,
                                copies = std::tuple<std::decay_t<Parameters>...>(arguments...)] {
    if (!machine.run_kernel) {
      for_each_thread(blocks, threads, [&] { std::apply(kernel, copies); });
      return;
    }
    const auto as_bytes = [](const auto&... each) {
      return std::array<std::span<const std::byte>, sizeof...(each)>{std::as_bytes(std::span(&each, 1))...};
    };
    machine.run_kernel(reinterpret_cast<const void*>(kernel), blocks, threads, std::apply(as_bytes, copies));
  });
}

}  // namespace checked_cuda

using namespace checked_cuda;
