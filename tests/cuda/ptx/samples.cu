// Kernels that prove the interpreter: each cooperative instruction, and faults planted on purpose.
#include "cuda/warp.cuh"
#include "tests/cuda/ptx/team_samples.h"

// NOLINTBEGIN(misc-use-internal-linkage): the tests find them by name
constexpr unsigned kAll = 0xFFFFFFFF;

// Each thread ends with the sum of its block's values.
__global__ void sum_blocks(float* values) {
  __shared__ float sums[4];
  float& own = values[blockIdx.x * blockDim.x + threadIdx.x];
  float sum = own;
  for (int by = 16; by > 0; by /= 2) sum += __shfl_down_sync(kAll, sum, by);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  own = (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

__global__ void exchange(int* results) {
  const auto lane = static_cast<int>(threadIdx.x);
  int* own = results + 7 * lane;
  own[0] = __shfl_up_sync(kAll, lane, 2, 8);
  own[1] = __shfl_down_sync(kAll, lane, 2, 8);
  own[2] = __shfl_xor_sync(kAll, lane, 5);
  own[3] = __shfl_sync(kAll, lane, 3, 16);
  own[4] = static_cast<int>(__ballot_sync(kAll, static_cast<int>(lane % 4 == 0)));
  own[5] = __any_sync(kAll, static_cast<int>(lane == 7));
  own[6] = __all_sync(kAll, static_cast<int>(lane != 7));
}

// Each thread reads its mirror's value, after a barrier (2), a meeting of its warp (1) or nothing.
__global__ void mirror(int* results, int order) {
  __shared__ int values[64];
  values[threadIdx.x] = static_cast<int>(threadIdx.x);
  if (order == 2) __syncthreads();
  if (order == 1) __syncwarp();
  results[blockIdx.x * blockDim.x + threadIdx.x] = values[blockDim.x - 1 - threadIdx.x];
}

__global__ void count_atomically(int* total) { atomicAdd(total, 1); }
__global__ void count_plainly(int* total) { *total += 1; }
__global__ void set_one_flag(int* flag) { *flag = 1; }
__global__ void set_own_byte(char* bytes) { bytes[threadIdx.x] = static_cast<char>(threadIdx.x + 1); }

__global__ void wait_in_a_branch(int* results, unsigned waiting) {
  if (threadIdx.x < waiting) __syncthreads();
  results[threadIdx.x] = 1;
}

__global__ void gather(int* results, const int* values, unsigned stride, unsigned count) {
  if (threadIdx.x < count) results[threadIdx.x] = values[threadIdx.x * stride];
}

__global__ void add_as_team(const float* values, const sateen::Range* runs, int count, ptx::TeamResult* result) {
  __shared__ sateen::Warp::Board board;
  ptx::add_up(values, runs, count, *result, sateen::Warp(board));
}

__global__ void fuse(float* values) { values[0] = fmaf(values[1], values[2], values[3]); }
// NOLINTEND(misc-use-internal-linkage)
