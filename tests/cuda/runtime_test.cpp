// Each fault that the checking runtime is there to catch, committed on purpose.
#include <cuda_runtime.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <vector>

#include "tests/cuda/runtime/machine.h"
#include "tests/cuda/runtime/primitives.h"

namespace {

using testing::HasSubstr;

void write_at(int* array, int index, int value) { array[index] = value; }
void read_at(int* array, int index) { array[0] = array[index]; }
void halve(float* value) { *value *= 0.5F; }
// A race on a GPU; here it shows the order of the threads.
void log_turn(int* turns, int* next) { turns[(*next)++] = static_cast<int>(blockIdx.x * 16 + threadIdx.x); }

struct Padded {
  int count;
  int* array;
  float low, high;
};
void take_padded(Padded /*argument*/) {}

class CheckingRuntime : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess); }
  void TearDown() override {
    EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
    for (void* memory : allocations) cudaFree(memory);
    cudaGetLastError();
  }

  template <class T = int>
  T* allocate(int count) {
    EXPECT_EQ(cudaMalloc(&allocations.emplace_back(), count * sizeof(T)), cudaSuccess);
    return static_cast<T*>(allocations.back());
  }

  template <class Kernel, class... Arguments>
  cudaError_t launch(Kernel kernel, Arguments... arguments) {
    const cudaLaunchConfig_t config{blocks, threads, stream};
    return cudaLaunchKernelEx(&config, kernel, arguments...);
  }

  template <class Kernel, class... Arguments>
  void run(Kernel kernel, Arguments... arguments) {
    ASSERT_EQ(launch(kernel, arguments...), cudaSuccess);
    ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
  }

  template <class T>
  std::vector<T> read(const T* memory, int count = 1) {
    std::vector<T> values(count);
    EXPECT_EQ(cudaMemcpyAsync(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost, stream), cudaSuccess);
    EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
    return values;
  }

  cudaStream_t stream = nullptr;
  unsigned blocks = 1;
  unsigned threads = 1;
  std::vector<void*> allocations;
};

// With protection keys, and with the mprotect that stands in where there are none.
// NOLINTNEXTLINE(misc-multiple-inheritance): how GoogleTest gives a fixture a parameter.
class CheckingRuntimeDeathTest : public CheckingRuntime, public testing::WithParamInterface<bool> {
 public:
  CheckingRuntimeDeathTest() { machine.protection_keys = GetParam(); }
  ~CheckingRuntimeDeathTest() override { machine = {}; }
};
INSTANTIATE_TEST_SUITE_P(With, CheckingRuntimeDeathTest, testing::Bool(),
                         [](const auto& instance) { return instance.param ? "keys" : "mprotect"; });

TEST_P(CheckingRuntimeDeathTest, CatchesTheHostTouchingDeviceMemory) {
  int* array = allocate(4);
  EXPECT_DEATH(*static_cast<volatile int*>(array) = 1, "the host touched device memory");
  run(write_at, array, 0, 1);
  EXPECT_DEATH(std::ignore = +*static_cast<volatile int*>(array), "the host touched device memory");
}

TEST_P(CheckingRuntimeDeathTest, CatchesOverruns) {
  int* aligned = allocate(16);
  int* ragged = allocate(5);
  EXPECT_DEATH(run(read_at, aligned, 16), "outside the bounds");
  EXPECT_DEATH(run(write_at, aligned, 16, 1), "outside the bounds");
  EXPECT_DEATH(run(write_at, ragged, 5, 1), "outside the bounds");
  EXPECT_DEATH(run(write_at, ragged, -1, 1), "outside the bounds");
}

TEST_P(CheckingRuntimeDeathTest, CatchesMemoryFreedUnderQueuedWork) {
  int* array = allocate(4);
  const auto free_early = [&] {
    launch(write_at, array, 0, 1);
    cudaFree(array);
    allocate(4);
    cudaStreamSynchronize(stream);
  };
  EXPECT_DEATH(free_early(), "memory that is freed");
}

TEST_F(CheckingRuntime, RefusesABadFree) {
  int* array = allocate(4);
  EXPECT_EQ(cudaFree(array + 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(array), cudaSuccess);
  EXPECT_EQ(cudaFree(array), cudaErrorInvalidValue);
}

TEST_F(CheckingRuntime, FillsNewMemoryWithRubbish) { EXPECT_THAT(read(allocate(9), 9), testing::Each(testing::Lt(0))); }

TEST_F(CheckingRuntime, RefusesBadCopies) {
  int* device = allocate(4);
  int host[8] = {};
  const auto copy = [&](void* to, const void* from, int count, cudaMemcpyKind kind) {
    return cudaGetErrorString(cudaMemcpyAsync(to, from, count * sizeof(int), kind, stream));
  };
  EXPECT_THAT(copy(device, host, 4, cudaMemcpyDeviceToHost), HasSubstr("direction"));
  EXPECT_THAT(copy(host, device, 4, cudaMemcpyHostToDevice), HasSubstr("direction"));
  EXPECT_THAT(copy(device, host, 4, cudaMemcpyDeviceToDevice), HasSubstr("direction"));
  EXPECT_THAT(copy(device, host, 5, cudaMemcpyHostToDevice), HasSubstr("within one live allocation"));
  EXPECT_THAT(copy(device, device + 1, 2, cudaMemcpyDeviceToDevice), HasSubstr("overlaps"));
  EXPECT_EQ(cudaMemsetAsync(device + 1, 0, 4 * sizeof(int), stream), cudaErrorInvalidValue);
}

TEST_F(CheckingRuntime, RunsNothingUntilTheHostWaits) {
  int* array = allocate(1);
  int host = 0;
  ASSERT_EQ(launch(write_at, array, 0, 5), cudaSuccess);
  ASSERT_EQ(cudaMemcpyAsync(&host, array, sizeof host, cudaMemcpyDeviceToHost, stream), cudaSuccess);
  EXPECT_EQ(host, 0);
  ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT_EQ(host, 5);
}

TEST_F(CheckingRuntime, RefusesTheDefaultStreamAndAnotherDevice) {
  int* array = allocate(1);
  EXPECT_EQ(cudaMemsetAsync(array, 0, 1, nullptr), cudaErrorInvalidResourceHandle);
  ASSERT_EQ(cudaSetDevice(1), cudaSuccess);
  EXPECT_EQ(launch(write_at, array, 0, 1), cudaErrorInvalidResourceHandle);
  int* foreign = allocate(1);
  ASSERT_EQ(cudaSetDevice(0), cudaSuccess);
  EXPECT_EQ(cudaMemsetAsync(foreign, 0, 1, stream), cudaErrorInvalidValue);
}

TEST_F(CheckingRuntime, RefusesAnEmptyLaunch) {
  blocks = 0;
  EXPECT_EQ(launch(write_at, allocate(1), 0, 1), cudaErrorInvalidConfiguration);
}

TEST_F(CheckingRuntime, RefusesHostPointersInArguments) {
  static int in_data = 0;
  int on_stack = 0;
  std::vector<int> on_heap(1);
  for (int* pointer : {&in_data, &on_stack, on_heap.data()}) {
    EXPECT_EQ(launch(write_at, pointer, 0, 1), cudaErrorInvalidValue);
    EXPECT_EQ(launch(take_padded, Padded{1, pointer, 0, 0}), cudaErrorInvalidValue);
  }
}

TEST_F(CheckingRuntime, TakesNeitherPaddingNorFloatsForAPointer) {
#if !__has_builtin(__builtin_clear_padding)
  GTEST_SKIP() << "this compiler cannot clear padding";
#endif
  // The count and the padding after it spell the argument's own address.
  Padded argument{0, allocate(1), 1.5F, 0.25F};
  const void* address = &argument;
  std::memcpy(&argument, static_cast<const void*>(&address), sizeof address);
  EXPECT_EQ(launch(take_padded, argument), cudaSuccess);
}

TEST_F(CheckingRuntime, RunsEveryThreadOnceInASeededShuffledOrder) {
  blocks = 6;
  threads = 16;
  int* turns = allocate(96);
  int* next = allocate(1);
  const auto order = [&](unsigned seed) {
    seed_shuffles(seed);
    EXPECT_EQ(cudaMemsetAsync(next, 0, sizeof(int), stream), cudaSuccess);
    run(log_turn, turns, next);
    return read(turns, 96);
  };
  std::vector<int> in_order(96);
  std::iota(in_order.begin(), in_order.end(), 0);
  EXPECT_TRUE(std::ranges::is_permutation(order(1), in_order));
  EXPECT_NE(order(1), in_order);
  EXPECT_NE(order(1), order(2));
  EXPECT_EQ(order(1), order(1));
}

TEST_F(CheckingRuntime, FlushesDenormalsOnTheDeviceAlone) {
  auto* value = allocate<float>(1);
  const float smallest = std::numeric_limits<float>::min();
  ASSERT_EQ(cudaMemcpyAsync(value, &smallest, sizeof smallest, cudaMemcpyHostToDevice, stream), cudaSuccess);
  run(halve, value);
  EXPECT_EQ(read(value)[0], 0.F);
  const volatile float on_host = smallest;
  EXPECT_GT(on_host * 0.5F, 0.F);
}

TEST_F(CheckingRuntime, ReplaysACaptureWithTheArgumentsItHadThen) {
  int* array = allocate(1);
  run(write_at, array, 0, 1);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), cudaSuccess);
  ASSERT_EQ(launch(write_at, array, 0, 2), cudaSuccess);
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  EXPECT_EQ(read(array)[0], 1);
  ASSERT_EQ(cudaGraphInstantiateWithFlags(&executable, graph, 0), cudaSuccess);
  ASSERT_EQ(cudaGraphDestroy(graph), cudaSuccess);
  ASSERT_EQ(launch(write_at, array, 0, 3), cudaSuccess);
  ASSERT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
  ASSERT_EQ(cudaGraphExecDestroy(executable), cudaSuccess);
  EXPECT_EQ(read(array)[0], 2);
}

TEST_F(CheckingRuntime, ACaptureRefusesWaitsAllocationsAndHostCopies) {
  int* array = allocate(1);
  void* memory = nullptr;
  int host = 0;
  const std::function<cudaError_t()> offences[] = {
      [&] { return cudaStreamSynchronize(stream); },
      [&] { return cudaMalloc(&memory, 1); },
      [&] { return cudaFree(array); },
      [&] { return cudaMemcpyAsync(&host, array, sizeof host, cudaMemcpyDeviceToHost, stream); },
  };
  for (const auto& offence : offences) {
    cudaGraph_t graph = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), cudaSuccess);
    EXPECT_EQ(offence(), cudaErrorStreamCaptureUnsupported);
    EXPECT_EQ(launch(write_at, array, 0, 1), cudaErrorStreamCaptureInvalidated);
    EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
  }
}

TEST_F(CheckingRuntime, CubRefusesShortStorageShortArraysAndAnUnclearedError) {
  std::size_t bytes = 0;
  ASSERT_EQ(cub::DeviceScan::ExclusiveScan(nullptr, bytes, nullptr, nullptr, std::plus{}, 0, 8, stream), cudaSuccess);
  char* storage = allocate<char>(static_cast<int>(bytes));
  const auto scan = [&](int count, int room) {
    return cudaGetErrorString(
        cub::DeviceScan::ExclusiveScan(storage, bytes, allocate(room), allocate(room), std::plus{}, 0, count, stream));
  };
  EXPECT_THAT(scan(9, 9), HasSubstr("storage is too small"));
  EXPECT_THAT(scan(8, 8), HasSubstr("storage is too small"));
  cudaGetLastError();
  EXPECT_STREQ(scan(8, 8), "no error");
  EXPECT_THAT(scan(8, 7), HasSubstr("within one live allocation"));
}

}  // namespace
