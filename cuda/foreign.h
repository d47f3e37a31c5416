// Streams and memory that belong to another library in the process. It needs no CUDA header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "cuda/device.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {

// Returns when the work queued on this cudaStream_t is done.
void wait_for_stream(std::uintptr_t stream);

// The same for a device's legacy default stream.
void wait_for_default_stream(int device);

// After the work queued on the device's legacy default stream.
void copy_from_gpu(int device, const void* from, std::span<std::byte> to);

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
