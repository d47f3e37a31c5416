// What a steady substep of nvcc's code may cost. Each limit is a little above the count, so that no gain is lost again.
#include <gtest/gtest.h>

#include "tests/cuda/ptx/shipped_code.h"
#include "tests/engine/executors.h"
#include "tests/support/layers.h"

namespace sateen::test {
namespace {

constexpr int kSubsteps = 4;

// In instructions. The aim is 5,000 for every kernel, and two have yet to reach it.
int longest_thread_of(std::string_view kernel) {
  if (kernel == "sum_pieces") return 13'000;
  return kernel == "review_cluster_pairs" ? 6'500 : 5'000;
}

TEST(GpuBudgets, HoldForAPileOnAFloor) {
  if (!ptx::ShippedCode::is_built()) GTEST_SKIP() << "needs nvcc";
  Fabric fabric;
  fabric.drag = 20;
  SceneDescription scene = scene_of(pile(3, 12, 0.0006, 0.0011, fabric), {floor()});
  scene.solver.substeps = kSubsteps;
  scene.solver.iterations = 2;
  Engine engine({std::make_shared<const SceneDescription>(scene)}, on_checked_runtime());
  for (int frame = 0; frame < 8; ++frame) engine.step();

  ptx::ShippedCode code;
  const CheckedCounts before = checked_counts();
  engine.step();
  const CheckedCounts frame = checked_counts() - before;
  ASSERT_EQ(engine.report(0).substeps, kSubsteps);
  ASSERT_GT(engine.report(0).contacts, 100);
  ASSERT_GT(engine.report(0).self_contacts, 200);

  std::int64_t path = 0;
  for (const auto& [name, kernel] : code.kernels) {
    EXPECT_LE(kernel.counts.longest_thread, longest_thread_of(name)) << name;
    path += kernel.path;
  }
  EXPECT_LE(path / kSubsteps, 86'000);
  EXPECT_LE((frame.launches + frame.copies) / kSubsteps, 140);
}

}  // namespace
}  // namespace sateen::test
