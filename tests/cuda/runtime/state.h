// What the parts of the checking runtime share.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "tests/cuda/checked_executor.h"

namespace checked_cuda {

struct Operation {
  enum class Kind : std::uint8_t { kLaunch, kCopy, kEvent, kGraph };
  Kind kind;
  std::function<void()> run;
};
using Operations = std::vector<std::shared_ptr<const Operation>>;

// Work runs as late as it may, when the host waits for it, so a missing wait gives a wrong answer every time.
struct Stream {
  int device = 0;
  Operations queued;
  bool capturing = false;
  bool capture_broken = false;
  Operations captured;
};

// Held through every call that touches a stream, the arena or the counts.
inline std::mutex runtime_mutex;
inline sateen::CheckedCounts counts;
inline std::set<Stream*> streams;
inline thread_local int current_device = 0;
inline thread_local Stream* capturing_stream = nullptr;

// Returns the status, having noted it as the thread's last error.
cudaError_t fail(cudaError_t status, const char* reason);
cudaError_t peek_at_last_error();

// Fails for the default stream, and for a stream of another device than the current one.
cudaError_t check_stream(cudaStream_t stream);
// Fails, and breaks the capture, if the thread is capturing.
cudaError_t refuse_in_capture(const char* reason);
cudaError_t check_device_memory(const void* memory, std::size_t bytes);

// Adds to the stream's capture if there is one, and otherwise to its queue.
cudaError_t queue(Stream& stream, std::shared_ptr<const Operation> operation);
cudaError_t queue(Stream& stream, Operation::Kind kind, std::function<void()> run);
void count(const Operation& operation);
// Runs what is queued, as a device would.
void drain(Stream& stream);

}  // namespace checked_cuda
