// What kernels/executor.h promises, on the checking runtime and on a GPU. Answers come from the standard library.
#include <climits>
#include <cstdint>
#include <numeric>
#include <random>
#include <stdexcept>
#include <thread>

#include "tests/cuda/checked_executor.h"
#include "tests/cuda/support.h"

namespace sateen {
namespace {

using testing::Each;
using testing::ElementsAre;

std::vector<int> random_integers(int count, int low, int high) {
  std::mt19937 random(count);
  std::vector<int> values(count);
  for (int& value : values) value = std::uniform_int_distribution(low, high)(random);
  return values;
}

struct Lists {
  std::vector<int> first;
  std::vector<int> items;
  bool operator==(const Lists&) const = default;
};

Lists expected_groups(const std::vector<int>& keys, int in_use, int key_count) {
  Lists lists{std::vector<int>(key_count + 1), {}};
  for (int i = 0; i < in_use; ++i) {
    if (keys[i] < 0) continue;
    lists.items.push_back(i);
    ++lists.first[keys[i] + 1];
  }
  std::partial_sum(lists.first.begin(), lists.first.end(), lists.first.begin());
  std::ranges::stable_sort(lists.items, {}, [&](int item) { return keys[item]; });
  return lists;
}

class CudaContract : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "gpu") {
      const CudaDevices devices = find_cuda_devices();
      if (devices.count == 0) GTEST_SKIP() << "needs a GPU: " << devices.why_none;
    }
    executor = make({});
  }

  static std::unique_ptr<Executor> make(const CudaOptions& options) {
    return GetParam() == "gpu" ? make_cuda_executor(options) : make_checked_cuda_executor(options);
  }

  // The outputs start out as rubbish, as they do when they are used again.
  [[nodiscard]] Grouping grouping_of(const std::vector<int>& keys, int keys_per_item, int key_count) const {
    const Groups groups{put(*executor, std::vector(key_count + 1, -7)), put(*executor, std::vector(keys.size(), -7))};
    return {put(*executor, keys), {static_cast<int>(keys.size()) / keys_per_item}, keys_per_item, key_count, groups};
  }

  [[nodiscard]] Lists result_of(const Grouping& grouping) const {
    const std::vector<int> first = get(*executor, grouping.groups.first, grouping.key_count + 1);
    return {first, get(*executor, grouping.groups.items, first.back())};
  }

  void set(int* memory, int value) const { executor->upload(memory, &value, sizeof value); }

  std::unique_ptr<Executor> executor;
};

TEST_P(CudaContract, NamesItsDevice) { EXPECT_THAT(executor->description(), testing::MatchesRegex("cuda:0 \\(.+\\)")); }

TEST_P(CudaContract, MemoryIsZeroedAndAligned) {
  for (const int bytes : {1, 63, 4096, 100001, 4096, 1}) {
    auto* memory = static_cast<char*>(executor->allocate(bytes));
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % 64, 0U);
    EXPECT_THAT(get(*executor, memory, bytes), Each(0));
    executor->upload(memory, std::vector<char>(bytes, 'x').data(), bytes);
    executor->release(memory);
  }
}

TEST_P(CudaContract, EmptyRequestsAreFine) {
  void* memory = executor->allocate(0);
  EXPECT_NE(memory, executor->allocate(0));
  EXPECT_NO_THROW({
    executor->prepare(0);
    executor->upload(memory, nullptr, 0);
    executor->copy(nullptr, nullptr, 0);
    executor->zero(nullptr, 0);
    executor->scan(nullptr, nullptr, 0);
    executor->replay("nothing", 0, [&] { executor->launch(Kernel::remember_contacts, View{}, {}, {}); });
    executor->download(nullptr, memory, 0);
    executor->release(memory);
    executor->release(nullptr);
  });
}

TEST_P(CudaContract, CopiesHappenInOrderAndFreeTheHostArrayAtOnce) {
  std::vector<int> host = {1, 2, 3, 4};
  int* first = put(*executor, host);
  host.assign(4, 9);
  int* second = put(*executor, host);
  executor->copy(second + 1, first, 3 * sizeof(int));
  executor->zero(first + 1, 2 * sizeof(int));
  EXPECT_THAT(get(*executor, first, 4), ElementsAre(1, 0, 0, 4));
  executor->copy(second, first + 3, sizeof(int));
  executor->release(first);
  EXPECT_THAT(get(*executor, second, 4), ElementsAre(4, 1, 2, 3));
}

// The sizes lie on both sides of the pinned buffer's, and the small ones fill it several times over.
TEST_P(CudaContract, QueuedUploadsOfAnySizeKeepTheirBytes) {
  std::vector<std::pair<int*, int>> arrays;
  for (const int count : {1, 100000, 100001, 100002, 3, 262144, 262143, 262145, 17, 250000}) {
    arrays.emplace_back(put(*executor, random_integers(count, 0, 1 << 30)), count);
  }
  for (const auto& [memory, count] : arrays) {
    EXPECT_TRUE(get(*executor, memory, count) == random_integers(count, 0, 1 << 30)) << count << " integers";
  }
}

TEST_P(CudaContract, LivesOnAfterRunningOutOfMemory) {
  executor->prepare(3);
  int* values = put(*executor, std::vector{1, 2, 3});
  int* sums = put(*executor, std::vector{0, 0, 0});
  EXPECT_THAT([&] { executor->allocate(std::size_t{1} << 42U); }, throws_error("out of memory: another 4194304 MiB"));
  executor->scan(values, sums, 3);
  EXPECT_THAT(get(*executor, sums, 3), ElementsAre(0, 1, 3));
}

TEST_P(CudaContract, RefusesToReleaseMemoryTwice) {
  void* memory = executor->allocate(8);
  executor->release(memory);
  EXPECT_THAT([&] { executor->release(memory); }, throws_error("does not hold"));
}

TEST_P(CudaContract, LaunchesEachItemOfTheExtentAndNoOther) {
  const Marks marks(*executor, 1100);
  for (const int items : {0, 1, 127, 128, 129, 1000}) {
    marks.launch({items});
    EXPECT_EQ(marks.take(), items);
  }
}

TEST_P(CudaContract, ReadsADynamicExtentOnTheDevice) {
  const Marks marks(*executor, 400);
  int* count = put(*executor, std::vector{0});
  for (const int items : {0, 1, 200, 300, 301, 5000}) {
    set(count, items);
    marks.launch({300, count});
    EXPECT_EQ(marks.take(), std::min(items, 300));
  }
}

// CUB changes its method between one tile and many, so sizes lie on both sides.
TEST_P(CudaContract, ScansLikeTheStandardLibrary) {
  executor->prepare(100003);
  for (const int count : {1, 2, 1000, 100003}) {
    const std::vector<int> values = random_integers(count, 0, 50);
    std::vector<int> expected(count);
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0);
    int* sums = put(*executor, std::vector(count, -7));
    executor->scan(put(*executor, values), sums, count);
    EXPECT_EQ(get(*executor, sums, count), expected) << count;
  }
}

// Wrapped, the last sum would be 5.
TEST_P(CudaContract, AScanPastTheLargestIntegerStaysThere) {
  constexpr int kQuarter = 1 << 30;
  executor->prepare(6);
  int* sums = put(*executor, std::vector(6, -7));
  executor->scan(put(*executor, std::vector{kQuarter, kQuarter, kQuarter, kQuarter, 5, 0}), sums, 6);
  EXPECT_THAT(get(*executor, sums, 6), ElementsAre(0, kQuarter, INT_MAX, INT_MAX, INT_MAX, INT_MAX));
}

TEST_P(CudaContract, GroupsLikeAStableSort) {
  for (const int count : {0, 1, 700, 5000, 3}) {
    executor->prepare(70001);
    for (const int key_count : {0, 1, 255, 256, 70000}) {
      const std::vector<int> keys = random_integers(count, -1 - key_count / 4, key_count - 1);
      const Grouping grouping = grouping_of(keys, 1, key_count);
      executor->group(grouping);
      EXPECT_EQ(result_of(grouping), expected_groups(keys, count, key_count)) << count << " keys below " << key_count;
    }
  }
}

// More keys than threads, so each thread takes several.
TEST_P(CudaContract, GroupsALongListInAnyOrderIfAsked) {
  constexpr int kCount = 300'000;
  const std::vector<int> keys = random_integers(kCount, -1, 2);
  Grouping grouping = grouping_of(keys, 1, 3);
  grouping.is_stable = false;
  executor->prepare(kCount);
  executor->group(grouping);
  Lists lists = result_of(grouping);
  for (int key = 0; key < 3; ++key)
    std::sort(lists.items.begin() + lists.first[key], lists.items.begin() + lists.first[key + 1]);
  EXPECT_TRUE(lists == expected_groups(keys, kCount, 3));
}

TEST_P(CudaContract, CopiesAndZeroesAListOfAnyLengths) {
  std::vector<Copy> copies;
  std::vector<std::pair<int*, std::vector<int>>> expected;
  for (const int count : {0, 1, 127, 129, 40000}) {
    const std::vector<int> values = random_integers(count, 1, 99);
    for (const bool zeroes : {false, true}) {
      auto& [to, after] = expected.emplace_back(put(*executor, std::vector(count + 1, -7)), values);
      copies.push_back({to, zeroes ? nullptr : put(*executor, values), count * sizeof(int)});
      if (zeroes) after.assign(count, 0);
      after.push_back(-7);
    }
  }
  executor->copy_all(copies);
  for (const auto& [to, after] : expected) EXPECT_TRUE(get(*executor, to, after.size()) == after) << after.size();
}

// A loop shifts a queue of flags by one each round. An inner branch that is taken marks the items.
TEST_P(CudaContract, BranchesByFlagsOnTheDevice) {
  for (const bool graphs : {true, false}) {
    executor = make({.graphs = graphs});
    const Marks marks(*executor, 10);
    int* queue = put(*executor, std::vector(4, 0));
    int* spare = put(*executor, std::vector(3, 0));
    int* inner = put(*executor, std::vector{0});
    const auto round = [&] {
      executor->copy(spare, queue + 1, 3 * sizeof(int));
      executor->copy(queue, spare, 3 * sizeof(int));
      executor->branch(Branch::kIf, inner, [&] { marks.launch({5}); });
    };
    const auto play = [&](std::array<int, 4> flags, int inner_flag) {
      executor->upload(queue, flags.data(), sizeof flags);
      set(inner, inner_flag);
      executor->replay("loop", 0, [&] { executor->branch(Branch::kWhile, queue, round); });
      return std::tuple(get(*executor, queue + 1, 1)[0], get(*executor, inner, 1)[0], marks.take());
    };
    EXPECT_EQ(play({0, 7, 0, 0}, 1), std::tuple(7, 1, 0));
    EXPECT_EQ(play({1, 0, 8, 0}, 0), std::tuple(8, 0, 0));
    EXPECT_EQ(play({1, 1, 0, 9}, 1), std::tuple(9, 0, 5));
  }
}

TEST_P(CudaContract, AReplayedGroupingFollowsTheCountOnTheDevice) {
  constexpr int kCapacity = 3000;
  const std::vector<int> keys = random_integers(4 * kCapacity, -1, 63);
  int* count = put(*executor, std::vector{0});
  Grouping grouping = grouping_of(keys, 4, 64);
  grouping.extent.count = count;
  executor->prepare(4 * kCapacity);
  for (const int items : {17, kCapacity, 0, kCapacity + 1, 1}) {
    set(count, items);
    executor->replay("group", 0, [&] { executor->group(grouping); });
    EXPECT_EQ(result_of(grouping), expected_groups(keys, 4 * std::min(items, kCapacity), 64)) << items;
  }
}

TEST_P(CudaContract, RefusesMoreItemsThanWerePrepared) {
  const Grouping grouping = grouping_of(std::vector(12, 0), 4, 5);
  executor->prepare(11);
  EXPECT_THAT([&] { executor->group(grouping); }, throws_error("prepared for 11 items, and given 12"));
  EXPECT_THAT([&] { executor->scan(grouping.keys, grouping.groups.items, 12); }, throws_error("prepared for 11"));
}

TEST_P(CudaContract, RecordsOncePerNameAndVariantUntilPrepared) {
  const Marks marks(*executor, 10);
  const auto replay = [&](const char* name, int variant, int items) {
    executor->replay(name, variant, [&] { marks.launch({items}); });
    return marks.take();
  };
  EXPECT_EQ(replay("a", 0, 1), 1);
  EXPECT_EQ(replay("a", 1, 2), 2);
  EXPECT_EQ(replay("b", 0, 3), 3);
  EXPECT_EQ(replay("a", 0, 4), 1);
  executor->prepare(0);
  EXPECT_EQ(replay("a", 0, 5), 5);
}

TEST_P(CudaContract, RunsTheWorkEachTimeWithoutGraphs) {
  for (const CudaOptions& options : {CudaOptions{.graphs = false}, CudaOptions{.time_stages = true}}) {
    executor = make(options);
    const Marks marks(*executor, 10);
    for (const int items : {1, 2}) {
      executor->replay("work", 0, [&] { marks.launch({items}); });
      EXPECT_EQ(marks.take(), items);
    }
  }
}

TEST_P(CudaContract, ReplaysNest) {
  const Marks marks(*executor, 10);
  for (int repeat = 0; repeat < 2; ++repeat) {
    executor->replay("outer", 0, [&] { executor->replay("inner", 0, [&] { marks.launch({6}); }); });
    EXPECT_EQ(marks.take(), 6);
  }
}

TEST_P(CudaContract, LivesOnAfterAFailedCapture) {
  const Marks marks(*executor, 10);
  const auto throwing = [&] {
    marks.launch({9});
    throw std::logic_error("from the work");
  };
  EXPECT_THROW(executor->replay("work", 0, throwing), std::logic_error);
  executor->replay("work", 0, [&] { marks.launch({4}); });
  EXPECT_EQ(marks.take(), 4);
}

// CUDA breaks a capture off at an allocation.
TEST_P(CudaContract, RunsWorkWhoseCaptureIsBrokenOffWithoutAGraph) {
  executor = make({.arena = false});
  const Marks marks(*executor, 10);
  for (const int items : {3, 2}) {
    executor->replay("work", 0, [&] {
      executor->allocate(8);
      marks.launch({items});
    });
    EXPECT_EQ(marks.take(), items);
  }
}

TEST_P(CudaContract, MayBeHandedToAnotherThread) {
  const Marks marks(*executor, 10);
  std::thread([&] { executor->replay("work", 0, [&] { marks.launch({7}); }); }).join();
  EXPECT_EQ(marks.take(), 7);
}

TEST_P(CudaContract, TimesOnlyTheStagesThatRanAndOnlyIfAsked) {
  const auto seconds_with = [](bool time_stages) {
    const std::unique_ptr<Executor> timed = make({.time_stages = time_stages});
    const Marks marks(*timed, 10000);
    timed->replay("work", 0, [&] {
      timed->begin_stage(Stage::kPose);
      marks.launch({10000});
      timed->end_stage(Stage::kPose);
    });
    return timed->stage_seconds();
  };
  EXPECT_THAT(seconds_with(false), Each(0));
  const StageSeconds seconds = seconds_with(true);
  EXPECT_GT(seconds[static_cast<int>(Stage::kPose)], 0);
  EXPECT_EQ(std::ranges::count(seconds, 0), kStageCount - 1);
}

INSTANTIATE_TEST_SUITE_P(On, CudaContract, testing::Values("checked", "gpu"),
                         [](const auto& instance) { return instance.param; });

TEST(CudaDiscovery, SaysInWordsWhyThereIsNoGpu) {
  const CudaDevices devices = find_cuda_devices();
  if (devices.count > 0) GTEST_SKIP() << "needs a machine with no usable GPU";
  EXPECT_THAT(devices.why_none, testing::ContainsRegex("NVIDIA driver|this build has no|could not|did not load"));
  EXPECT_THAT([] { make_cuda_executor({}); }, throws_error("cannot use cuda:0: " + devices.why_none));
}

}  // namespace
}  // namespace sateen
