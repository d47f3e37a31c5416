// The executor on machines that only the checking runtime can conjure up, and what it asks of the runtime.
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

#include <thread>
#include <utility>

#include "tests/cuda/checked_executor.h"
#include "tests/cuda/runtime/machine.h"
#include "tests/cuda/support.h"

namespace sateen {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class CudaExecutor : public testing::Test {
 protected:
  void TearDown() override { machine = {}; }

  static void expect_no_gpu(const std::string& words) {
    const CudaDevices devices = find_checked_cuda_devices();
    EXPECT_EQ(devices.count, 0);
    EXPECT_THAT(devices.why_none, HasSubstr(words));
    EXPECT_THAT([] { make_checked_cuda_executor({}); }, throws_error(words));
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  }
};

TEST_F(CudaExecutor, CountsTheGpus) {
  EXPECT_EQ(find_checked_cuda_devices().count, 2);
  EXPECT_THAT(find_checked_cuda_devices().why_none, IsEmpty());
}

TEST_F(CudaExecutor, TellsAMissingDriverFromAnOldOne) {
  machine.driver_version = 0;
  expect_no_gpu("no NVIDIA driver is installed");
  machine.driver_version = 12040;
  expect_no_gpu("supports CUDA 12.4 and this build uses CUDA 13.0");
}

TEST_F(CudaExecutor, DescribesTheDriverIfThereIsOne) {
  machine.driver_version = 13010;
  EXPECT_EQ(checked_driver_description(), "driver for CUDA 13.1, runtime 13.0");
  machine.driver_version = 0;
  EXPECT_THAT(checked_driver_description(), IsEmpty());
}

TEST_F(CudaExecutor, ProfilesItsOwnGpuWhileACaptureLasts) {
  auto capture = make_checked_profiler_capture(1);
  EXPECT_THAT(profiled_devices, ElementsAre(1));
  capture.reset();
  EXPECT_THAT(profiled_devices, IsEmpty());
}

TEST_F(CudaExecutor, ProfilesNothingOnTheCpuOrWithoutADriver) {
  const auto on_cpu = make_checked_profiler_capture(-1);
  machine.driver_version = 0;
  const auto without_driver = make_checked_profiler_capture(0);
  EXPECT_THAT(profiled_devices, IsEmpty());
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST_F(CudaExecutor, ReportsADriverWithNoGpu) {
  machine.devices = 0;
  expect_no_gpu("finds no GPU");
}

TEST_F(CudaExecutor, SaysHowToBuildForAGpuThatItHasNoCodeFor) {
  machine.has_code = false;
  machine.architecture = 86;
  expect_no_gpu("(sm_86); configure with -DCMAKE_CUDA_ARCHITECTURES=86");
  machine.architecture = 61;
  expect_no_gpu("(sm_61); Sateen needs sm_75 or newer");
}

TEST_F(CudaExecutor, ListsTheGpusWhenAskedForAnother) {
  EXPECT_THAT([] { make_checked_cuda_executor({.device = 2}); }, throws_error("the GPUs are cuda:0 to cuda:1"));
  machine.devices = 1;
  EXPECT_THAT([] { make_checked_cuda_executor({.device = -1}); }, throws_error("the only GPU is cuda:0"));
}

TEST_F(CudaExecutor, LeavesTheThreadItsOwnDevice) {
  for (const bool time_stages : {false, true}) {
    auto executor = make_checked_cuda_executor({.device = 1, .time_stages = time_stages});
    EXPECT_EQ(executor->description(), "cuda:1 (checking runtime)");
    const Marks marks(*executor, 5);
    executor->prepare(5);
    executor->begin_stage(Stage::kDetect);
    executor->replay("work", 0, [&] { marks.launch({5}); });
    executor->end_stage(Stage::kDetect);
    EXPECT_EQ(marks.take(), 5);
    marks.launch({5});
    executor.reset();
    int device = -1;
    ASSERT_EQ(cudaGetDevice(&device), cudaSuccess);
    EXPECT_EQ(device, 0);
  }
}

TEST_F(CudaExecutor, FreesEverythingWhenScratchDoesNotFitAndAtItsEnd) {
  const std::size_t before = memory_in_use();
  machine.memory = before + 10000;
  auto executor = make_checked_cuda_executor({});
  EXPECT_THAT([&] { executor->prepare(1000); }, throws_error("out of memory"));
  EXPECT_EQ(memory_in_use(), before);
  executor->prepare(100);
  executor->zero(executor->allocate(100), 100);
  EXPECT_GT(memory_in_use(), before);
  executor.reset();
  EXPECT_EQ(memory_in_use(), before);
}

TEST_F(CudaExecutor, NeitherAllocatesNorWaitsOncePrepared) {
  const auto executor = make_checked_cuda_executor({});
  const Marks marks(*executor, 8);
  const auto array = [&] { return put(*executor, std::vector(8, 0)); };
  const Grouping grouping{array(), {8}, 1, 7, {array(), array()}};
  executor->prepare(8);
  const CheckedCounts before = checked_counts();
  for (int repeat = 0; repeat < 3; ++repeat) {
    executor->replay("work", 0, [&] {
      executor->begin_stage(Stage::kDetect);
      marks.launch({8});
      executor->scan(grouping.keys, grouping.groups.items, 8);
      executor->group(grouping);
      executor->copy(grouping.groups.first, grouping.keys, sizeof(int));
      executor->zero(grouping.groups.first, sizeof(int));
      executor->end_stage(Stage::kDetect);
    });
  }
  EXPECT_EQ(marks.take(), 8);
  const CheckedCounts counts = checked_counts() - before;
  EXPECT_EQ(counts.allocations, 0);
  EXPECT_EQ(counts.waits, 1);  // take()
  EXPECT_EQ(counts.graphs, 1);
  EXPECT_EQ(counts.graph_launches, 3);
  EXPECT_EQ(counts.launches, 3 * 8);    // a scan is two, and a grouping has one and three more
  EXPECT_EQ(counts.copies, 3 * 2 + 2);  // take() downloads and zeroes
}

TEST_F(CudaExecutor, SmallUploadsDoNotWaitAndSmallCopiesArePinned) {
  const auto executor = make_checked_cuda_executor({});
  auto* values = static_cast<int*>(executor->allocate(1000 * sizeof(int)));
  const CheckedCounts before = checked_counts();
  for (int i = 0; i < 1000; ++i) executor->upload(values + i, &i, sizeof i);
  EXPECT_THAT(get(*executor, values + 997, 3), ElementsAre(997, 998, 999));
  EXPECT_EQ((checked_counts() - before).waits, 1);
  EXPECT_EQ((checked_counts() - before).pageable_copies, 0);
  put(*executor, std::vector<int>(1000000));
  EXPECT_EQ((checked_counts() - before).pageable_copies, 1);
}

TEST_F(CudaExecutor, OpensAProfilerRangePerReplayAndPerStage) {
  const auto executor = make_checked_cuda_executor({});
  std::vector<std::string> ranges;
  executor->replay("relax", 0, [&] {
    executor->begin_stage(Stage::kDuals);
    ranges = open_ranges;
    executor->end_stage(Stage::kDuals);
  });
  EXPECT_THAT(ranges, ElementsAre("relax", "duals"));
  EXPECT_THAT(open_ranges, IsEmpty());
}

TEST_F(CudaExecutor, DoesTheWorkOnceWhenAnotherThreadBreaksItsCapture) {
  for (const int launches_before : {0, 1, 2}) {
    const auto executor = make_checked_cuda_executor({});
    const Marks marks(*executor, 10);
    bool disturbed = true;
    const auto work = [&] {
      executor->begin_stage(Stage::kDuals);
      for (int launch = 0; launch <= 2; ++launch) {
        if (launch == launches_before && std::exchange(disturbed, false)) std::thread(cudaDeviceSynchronize).join();
        if (launch < 2) marks.launch({4 + launch});
      }
      executor->end_stage(Stage::kDuals);
    };
    const CheckedCounts before = checked_counts();
    for (int repeat = 0; repeat < 3; ++repeat) {
      executor->replay("work", 0, work);
      EXPECT_EQ(marks.take(), 5);
    }
    const CheckedCounts counts = checked_counts() - before;
    EXPECT_EQ(counts.launches, 3 * 2);
    EXPECT_EQ(counts.graph_launches, 2);
    EXPECT_THAT(open_ranges, IsEmpty());
  }
}

TEST_F(CudaExecutor, DoesTheWorkOnceWhenACaptureInABranchIsBroken) {
  const auto executor = make_checked_cuda_executor({});
  const Marks marks(*executor, 10);
  int* flag = put(*executor, std::vector{1});
  bool disturbed = true;
  executor->replay("work", 0, [&] {
    executor->branch(Branch::kWhile, flag, [&] {
      if (std::exchange(disturbed, false)) std::thread(cudaDeviceSynchronize).join();
      marks.launch({3});
    });
  });
  EXPECT_EQ(marks.take(), 3);
}

TEST_F(CudaExecutor, UsesItsMemoryAgainOnceTheWholeDeviceIsThroughWithIt) {
  constexpr std::size_t kCount = 1 << 18;
  const auto executor = make_checked_cuda_executor({});
  const auto reader = make_checked_cuda_executor({});
  int* copy = put(*reader, std::vector<int>(kCount));
  const CheckedCounts before = checked_counts();
  int* lent = put(*executor, std::vector(kCount, 7));
  executor->finish();
  reader->copy(copy, lent, kCount * sizeof(int));
  executor->release(lent);
  for (std::size_t round = 0; round < 100; ++round) {
    executor->release(executor->allocate((1 + round % 7) * kCount * sizeof(int)));
    executor->finish();
  }
  EXPECT_THAT(get(*reader, copy, kCount), testing::Each(7));
  EXPECT_EQ((checked_counts() - before).allocations, 1);
}

TEST_F(CudaExecutor, NamesTheKernelThatWasGivenAHostPointer) {
  const auto executor = make_checked_cuda_executor({});
  Marks marks(*executor, 1);
  std::vector<Float4> on_host(1);
  marks.view.levels[3].moves = on_host.data();
  EXPECT_THAT([&] { marks.launch({1}); }, throws_error("remember_contacts: a kernel's argument holds a host pointer"));
}

}  // namespace
}  // namespace sateen
