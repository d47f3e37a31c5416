// nvcc's code for every kernel gives the CPU executor's bits, and has no race.
#include "tests/cuda/ptx/shipped_code.h"

#include <gmock/gmock.h>

#include "profiling/kernels/exercises.h"
#include "tests/engine/executors.h"

namespace sateen::test {
namespace {

TEST(ShippedCode, OfEveryKernelGivesTheBitsOfTheCpuWithoutARace) {
  if (!ptx::ShippedCode::is_built()) GTEST_SKIP() << "needs nvcc";
  ptx::ShippedCode code;
  for (const kernel_bench::Exercise& exercise : kernel_bench::exercises()) {
    EXPECT_EQ(exercise.play(on_checked_runtime()), exercise.play(on_cpu())) << exercise.name;
  }
  EXPECT_THAT(code.races, testing::IsEmpty());
#define SATEEN_NAME(name, ...) #name,
  for (const char* name : {SATEEN_KERNELS(SATEEN_NAME, SATEEN_NAME, SATEEN_NAME)})
    EXPECT_GT(code.kernels[name].counts.sectors, 0) << name;
#undef SATEEN_NAME
}

}  // namespace
}  // namespace sateen::test
