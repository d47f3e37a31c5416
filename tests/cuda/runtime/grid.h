// The threads of a launch, one after another in a shuffled order.
#pragma once

namespace checked_cuda {

struct dim3 {
  dim3() = default;
  dim3(unsigned width) : x(width) {}
  unsigned x = 1;
};

// Only one thread runs at a time, under the runtime's lock.
inline dim3 blockIdx;
inline dim3 threadIdx;

// A bit for each warp of the block whose other threads are left out.
inline unsigned taken_warps = 0;

// The calling thread does the work of its whole warp, since lanes that run one at a time cannot meet.
inline void take_warp() { taken_warps |= 1U << (threadIdx.x / 32); }

// Visits 0 to count - 1 from a random start, by a random stride that shares no factor with the count. That needs no
// table, and any two numbers are as likely to come in one order as in the other.
class Shuffle {
 public:
  explicit Shuffle(unsigned count);

  unsigned next() {
    at_ += stride_;
    if (at_ >= count_) at_ -= count_;
    return at_;
  }

 private:
  unsigned count_;
  unsigned at_;
  unsigned stride_ = 1;
};

// Orders repeat from run to run, and from one call of this to the next with the same seed.
void seed_shuffles(unsigned seed);

template <class Thread>
void for_each_thread(unsigned blocks, unsigned threads, const Thread& thread) {
  Shuffle block_order(blocks);
  Shuffle thread_order(threads);
  const unsigned all_warps = ~0U >> (31 - (threads - 1) / 32);
  for (unsigned block = 0; block < blocks; ++block) {
    blockIdx.x = block_order.next();
    taken_warps = 0;
    for (unsigned lane = 0; lane < threads && taken_warps != all_warps; ++lane) {
      threadIdx.x = thread_order.next();
      if ((taken_warps >> (threadIdx.x / 32) & 1U) == 0) thread();
    }
  }
}

}  // namespace checked_cuda
