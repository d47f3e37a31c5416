// The interpreter on nvcc's code for samples.cu. What is expected comes from the CUDA C++ Programming Guide.
#include "tests/cuda/ptx/interpreter.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "tests/cuda/ptx/team_samples.h"

namespace ptx {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

class Ptx : public testing::Test {
 protected:
  void SetUp() override {
    if (std::string_view(SATEEN_PTX_SAMPLES).empty()) GTEST_SKIP() << "needs nvcc";
    interpreter.add_file(SATEEN_PTX_SAMPLES);
  }

  template <class... Values>
  void launch(const char* kernel, unsigned blocks, unsigned threads, Values... values) {
    const std::array<std::span<const std::byte>, sizeof...(values)> arguments{std::as_bytes(std::span(&values, 1))...};
    interpreter.launch(kernel, blocks, threads, arguments);
  }

  Interpreter interpreter;
  alignas(32) std::array<int, 256> results{};
};

TEST_F(Ptx, BlocksSumThroughShufflesAndSharedMemory) {
  std::vector<float> values(3 * 128);
  std::iota(values.begin(), values.end(), 0.F);
  launch("sum_blocks", 3, 128, values.data());
  for (int i = 0; i < 3 * 128; ++i) EXPECT_EQ(values[i], 127 * 64 + 128 * (i - i % 128));
  EXPECT_THAT(interpreter.races, IsEmpty());
}

// The values span many powers of two, so any other order rounds differently.
TEST_F(Ptx, AWarpAddsInTheOrderOfOneThread) {
  std::mt19937 random(1);
  std::vector<float> values(400);
  for (float& value : values)
    value = std::ldexp(std::normal_distribution<float>()(random), static_cast<int>(random() % 12));
  for (const int count : {0, 1, 2, 17, 32, 33, 100}) {
    std::vector<sateen::Range> runs(count);
    for (sateen::Range& run : runs) run = {static_cast<int>(random() % 200), std::array{0, 0, 1, 3, 70}[random() % 5]};
    TeamResult by_warp{};
    TeamResult alone{};
    launch("add_as_team", 1, 32, values.data(), runs.data(), count, &by_warp);
    add_up(values.data(), runs.data(), count, alone, sateen::Solo<float>{});
    EXPECT_THAT(by_warp.in_order.at, testing::ElementsAreArray(alone.in_order.at)) << count;
    EXPECT_EQ(by_warp.by_tree, alone.by_tree) << count;
    EXPECT_NEAR(alone.by_tree, std::accumulate(values.begin(), values.begin() + count, 0.0), 0.01) << count;
  }
  EXPECT_THAT(interpreter.races, IsEmpty());
}

TEST_F(Ptx, LanesShuffleAndVote) {
  launch("exchange", 1, 32, results.data());
  for (int lane = 0; lane < 32; ++lane) {
    EXPECT_THAT(std::vector(&results[7 * lane], &results[7 * lane + 7]),
                testing::ElementsAre(lane % 8 < 2 ? lane : lane - 2, lane % 8 < 6 ? lane + 2 : lane, lane ^ 5,
                                     lane / 16 * 16 + 3, 0x11111111, 1, 0));
  }
}

TEST_F(Ptx, ABarrierOrdersABlockAndAMeetingOnlyAWarp) {
  launch("mirror", 2, 64, results.data(), 2);
  EXPECT_EQ(results[64 + 3], 60);
  launch("mirror", 2, 32, results.data(), 1);
  EXPECT_THAT(interpreter.races, IsEmpty());
  launch("mirror", 1, 64, results.data(), 1);
  EXPECT_THAT(interpreter.races, Contains(ContainsRegex("mirror at .*samples.cu:[0-9]+")));
  interpreter.races.clear();
  launch("mirror", 1, 32, results.data(), 0);
  EXPECT_THAT(interpreter.races, Contains(HasSubstr("mirror")));
}

TEST_F(Ptx, APlainCountRacesWithinAWarpAndBetweenBlocks) {
  for (const auto& [blocks, threads] : {std::pair{1, 2}, std::pair{2, 1}}) {
    interpreter.races.clear();
    launch("count_plainly", blocks, threads, results.data());
    EXPECT_THAT(interpreter.races, Contains(HasSubstr("count_plainly")));
  }
}

TEST_F(Ptx, AtomicsEqualFlagsNeighbouringBytesAndLaterLaunchesDoNotRace) {
  launch("count_atomically", 3, 50, results.data());
  launch("count_plainly", 1, 1, results.data());
  EXPECT_EQ(results[0], 151);
  launch("set_one_flag", 3, 50, results.data());
  launch("set_own_byte", 1, 50, results.data());
  EXPECT_EQ(results[0], 0x04030201);
  EXPECT_THAT(interpreter.races, IsEmpty());
}

TEST_F(Ptx, ADivergentBarrierIsAFault) {
  for (const unsigned waiting : {7, 32, 63}) {
    EXPECT_THAT([&] { launch("wait_in_a_branch", 1, 64, results.data(), waiting); },
                ThrowsMessage<std::runtime_error>(HasSubstr("divergent barrier")));
  }
  EXPECT_NO_THROW(launch("wait_in_a_branch", 1, 64, results.data(), 64));
}

TEST_F(Ptx, AnUnknownInstructionAMisalignedAddressAndOtherArgumentsAreFaults) {
  EXPECT_THAT([&] { launch("fuse", 1, 1, results.data()); },
              ThrowsMessage<std::runtime_error>(HasSubstr("unknown instruction fma")));
  EXPECT_THAT([&] { launch("set_one_flag", 1, 1, reinterpret_cast<char*>(results.data()) + 2); },
              ThrowsMessage<std::runtime_error>(HasSubstr("misaligned")));
  EXPECT_THAT([&] { launch("set_one_flag", 1, 1, 7); }, ThrowsMessage<std::runtime_error>(HasSubstr("arguments")));
}

TEST_F(Ptx, CountsSectorsAndLanes) {
  alignas(32) std::array<int, 256> values{};
  const auto counts_of = [&](unsigned stride, unsigned count) {
    interpreter.kernels.clear();
    launch("gather", 1, 32, results.data(), values.data(), stride, count);
    return interpreter.kernels["gather"].counts;
  };
  const Counts dense = counts_of(1, 32);
  EXPECT_EQ(dense.sectors, 4 + 4);
  EXPECT_EQ(dense.active_lanes(), 1);
  EXPECT_EQ(counts_of(8, 32).sectors, 32 + 4);
  const Counts idle = counts_of(1, 0);
  const Counts lone = counts_of(1, 1);
  EXPECT_EQ(lone.longest_thread, dense.longest_thread);
  EXPECT_EQ(lone.warp_instructions, dense.longest_thread);
  EXPECT_EQ(lone.lane_instructions, dense.longest_thread + 31 * idle.longest_thread);
}

}  // namespace
}  // namespace ptx
