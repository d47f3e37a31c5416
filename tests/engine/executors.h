// Runs a suite's tests on the CPU, on the checked CUDA runtime and on a GPU. "descent" is the CPU with no leaps.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "tests/cuda/checked_executor.h"
#include "tests/support/run.h"
#include "tests/support/scenes.h"

namespace sateen::test {

inline EngineOptions on_cpu() { return {.device = "cpu", .threads = 1}; }

// Without the arena, which would hide the ends of arrays from the runtime.
inline EngineOptions on_checked_runtime(bool graphs = true, bool arena = false) {
  EngineOptions options = on_cpu();
  options.make_executor = [=](int gpu) { return make_checked_cuda_executor({gpu, graphs, false, arena}); };
  return options;
}

class OnExecutor : public ::testing::TestWithParam<std::string> {
 protected:
  // ::testing::Test has private members of both names.
  using Run = test::Run;
  using Setup = test::Setup;

  void SetUp() override {
    setup.options = is_checked() ? on_checked_runtime() : on_cpu();
    if (GetParam() == "descent") setup.options.tuning.leaps_per_descent = 0;
    if (GetParam() != "gpu") return;
    const CudaDevices devices = find_cuda_devices();
    if (devices.count == 0) GTEST_SKIP() << "needs a GPU: " << devices.why_none;
    setup.options.device = "cuda";
  }

  static bool is_checked() { return GetParam() == "checked"; }

  // The checked runtime is some ten times slower than the CPU, so it gets a smaller experiment.
  template <class T>
  static T sized(T full, T small) {
    return is_checked() ? small : full;
  }

  Setup setup;
};

inline std::string executor_name(const ::testing::TestParamInfo<std::string>& instance) { return instance.param; }

}  // namespace sateen::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared
#define SATEEN_SUITE_ON(suite, ...) \
  using suite = OnExecutor;         \
  INSTANTIATE_TEST_SUITE_P(On, suite, ::testing::Values(__VA_ARGS__), executor_name)
// NOLINTEND(bugprone-macro-parentheses)

#define SATEEN_SUITE(suite) SATEEN_SUITE_ON(suite, "cpu", "checked", "gpu")
// For experiments of a fixed size that the checked runtime would take too long over.
#define SATEEN_LARGE_SUITE(suite) SATEEN_SUITE_ON(suite, "cpu", "gpu")
