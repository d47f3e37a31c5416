// The way in to the CUDA executor. It needs no CUDA header, and exists in builds without CUDA too.
#pragma once

#include <memory>
#include <string>

#include "kernels/executor.h"

// The tests build this folder a second time, against a checking runtime and in a namespace of its own.
#ifndef SATEEN_CUDA_NAMESPACE
#define SATEEN_CUDA_NAMESPACE gpu
#endif

namespace sateen {

struct CudaOptions {
  int device = 0;
  bool graphs = true;        // replay captured graphs
  bool time_stages = false;  // turns graphs off, as a graph may span stages
  bool arena = true;         // otherwise each array is an allocation of its own, whose ends a checker can see
};

struct CudaDevices {
  int count = 0;         // 0 unless this build can run on device 0
  std::string why_none;  // for the user, where the count is 0
};

inline namespace SATEEN_CUDA_NAMESPACE {

// Reports every failure in why_none, and never as an exception.
CudaDevices find_cuda_devices();

// Such as "driver for CUDA 13.1, runtime 13.0". Empty with no driver, and in a build without CUDA.
std::string driver_description();

// The span that a profiler records on a GPU when it is told to wait for cudaProfilerStart. It has no effect without a
// profiler, or on a device that is not there; -1 stands for the CPU.
class ProfilerCapture {
 public:
  explicit ProfilerCapture(int device = 0);
  ProfilerCapture(const ProfilerCapture&) = delete;
  ProfilerCapture& operator=(const ProfilerCapture&) = delete;
  ~ProfilerCapture();  // NOLINT(performance-trivially-destructible): only in a build without CUDA

 private:
  int device_;  // -1 where nothing was started
};

// Throws Error for a device that is not there, or that this build cannot run on.
std::unique_ptr<Executor> make_cuda_executor(const CudaOptions& options);

}  // namespace SATEEN_CUDA_NAMESPACE
}  // namespace sateen
