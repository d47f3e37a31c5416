#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "host/base/thread_count.h"
#include "host/engine/cpu/cpu_executor.h"
#include "host/engine/engine.h"
#include "sateen/error.h"
#include "tests/results/scratch_folder.h"

namespace sateen::testing {
namespace {

class CgroupQuota : public ::testing::Test {
 protected:
  void write(const std::string& file, const std::string& text) const { put_text(mount_ / file, text + "\n"); }

  [[nodiscard]] std::optional<double> quota(const std::string& group) const {
    return cgroup_quota(mount_.path(), group);
  }

 private:
  ScratchFolder mount_;
};

TEST_F(CgroupQuota, IsTheQuotaOverThePeriodInBothVersions) {
  write("two/cpu.max", "250000 100000");
  write("one/cpu.cfs_quota_us", "25000");
  write("one/cpu.cfs_period_us", "50000");
  EXPECT_EQ(quota("/two"), 2.5);
  EXPECT_EQ(quota("/one"), 0.5);
}

TEST_F(CgroupQuota, IsTheTightestOnTheWayDown) {
  write("cpu.max", "800000 100000");
  write("job/cpu.max", "200000 100000");
  write("job/step/cpu.max", "max 100000");
  write("job/step/task/cpu.max", "400000 100000");
  write("other/cpu.max", "100000 100000");
  EXPECT_EQ(quota("/job/step/task"), 2);
  // A container sees its own group as the root, under the name that it has outside.
  EXPECT_EQ(quota("/not/mounted"), 8);
}

TEST_F(CgroupQuota, IsAbsentWhereUnlimitedOrUnreadable) {
  write("two/cpu.max", "max 100000");
  write("one/cpu.cfs_quota_us", "-1");
  write("one/cpu.cfs_period_us", "100000");
  write("garbled/cpu.max", "100000 soon");
  for (const char* group : {"/two", "/one", "/garbled", "/missing"}) EXPECT_EQ(quota(group), std::nullopt) << group;
}

TEST(ThreadCount, IsAtLeastOneAndNoMoreThanThereAre) {
  EXPECT_EQ(thread_count(1), 1);
  EXPECT_GE(thread_count(0), 1);
  EXPECT_LE(thread_count(0), thread_count(1'000'000));
  EXPECT_LT(thread_count(1'000'000), 1'000'000);
}

TEST(InstructionSets, RunFromScalarToTheAutomaticChoice) {
#ifndef SATEEN_SSE2_ONLY
  EXPECT_EQ(instruction_sets().front().name, "scalar");
#endif
  EXPECT_THAT(supported_instruction_sets(), ::testing::Contains(instruction_set("auto").name));
  EXPECT_THAT([] { return instruction_set("mmx"); }, ::testing::ThrowsMessage<Error>(::testing::HasSubstr("mmx")));
}

std::vector<int> random_integers(int count, int least, int most) {
  std::mt19937 random(count);
  std::vector<int> values(count);
  for (int& value : values) value = least + static_cast<int>(random() % (most - least + 1));
  return values;
}

TEST(CpuExecutor, ScansAsTheStandardLibraryDoes) {
  const auto executor = make_cpu_executor(instruction_set("auto"), 2);
  for (const int count : {1, 17, 100'000}) {
    const std::vector<int> values = random_integers(count, 0, 9);
    std::vector<int> expected(count);
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0);
    std::vector<int> sums(count, -1);
    executor->prepare(count);
    executor->scan(values.data(), sums.data(), count);
    EXPECT_EQ(sums, expected);
  }
}

std::vector<int> indices_by_key(const std::vector<int>& keys, int count) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  std::erase_if(indices, [&](int index) { return keys[index] < 0; });
  std::ranges::stable_sort(indices, {}, [&](int index) { return keys[index]; });
  return indices;
}

TEST(CpuExecutor, GroupsAsAStableSortWithoutTheNegativeKeys) {
  constexpr int kCapacity = 500;
  constexpr int kKeys = 300;
  const auto executor = make_cpu_executor(instruction_set("auto"), 2);
  const std::vector<int> keys = random_integers(4 * kCapacity, -50, kKeys - 1);
  std::vector<int> first(kKeys + 1);
  std::vector<int> items(keys.size());
  executor->prepare(4 * kCapacity);
  // The same arrays serve each time, as they do from substep to substep.
  for (const int count : {0, 200, 0, 1, kCapacity + 1}) {
    executor->group({keys.data(), {kCapacity, &count}, 4, kKeys, {first.data(), items.data()}});
    const std::vector<int> expected = indices_by_key(keys, 4 * std::min(count, kCapacity));
    EXPECT_EQ(std::vector(items.begin(), items.begin() + first.back()), expected);
    for (int key = 0; key <= kKeys; ++key) {
      ASSERT_EQ(first[key], std::ranges::count_if(expected, [&](int index) { return keys[index] < key; }));
    }
  }
}

}  // namespace
}  // namespace sateen::testing
