// Scenes whose cloth starts crossed.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/geometry/crossings.h"
#include "host/scene/placement.h"
#include "tests/support/run.h"
#include "tests/support/scenes.h"

namespace sateen::test {
namespace {

EngineOptions on_cpu() { return {.device = "cpu", .threads = 1}; }
Run run_of(const SceneDescription& scene) { return {scene, {on_cpu()}}; }

// A small sheet, tilted so that one side dips 3 mm through a larger one.
SceneDescription dipping(double height = 0) {
  Cloth upper = square(6, 0.02, height + 0.006);
  upper.placement.rotate = {0, 0, 10};
  SceneDescription scene = scene_of({square(11, 0.019, height), upper});
  scene.gravity = {};
  return scene;
}

TEST(TangledStart, IsClearAfterTheFirstStepAndGainsNoSpeed) {
  auto run = run_of(dipping());
  const int placed = count_crossings(run.mesh());
  ASSERT_GT(placed, 0);
  EXPECT_EQ(run.report().untangling.crossings_before, placed);
  EXPECT_THAT(run.report().warnings, testing::Contains(testing::HasSubstr("were untangled")));
  EXPECT_EQ(count_crossings(run.step().mesh()), 0);
  EXPECT_EQ(run.report().conflict_frames, 0);
  // Taken for motion, the move would give this speed even if it were spread over the whole frame.
  EXPECT_LT(run.report().top_speed, 0.25 * 60 * run.report().untangling.most_moved);
}

TEST(TangledStart, ShowsTheInputUntilItStepsAndAfterAReset) {
  const auto tangled = std::make_shared<const SceneDescription>(dipping());
  const auto clear = std::make_shared<const SceneDescription>(scene_of({square(3, 0.1, 0)}));
  EngineOptions options = on_cpu();
  options.pack_worlds = true;
  Engine engine({clear, tangled}, options);
  std::vector<float> placed;
  for (const auto& scene : {clear, tangled}) {
    for (const Cloth& cloth : scene->cloths) {
      for (const Vec3d& point : placed_points(cloth)) {
        for (const double part : {point.x, point.y, point.z}) placed.push_back(static_cast<float>(part));
      }
    }
  }
  EXPECT_EQ(*engine.positions(), placed);
  engine.step();
  const std::vector<float> first = *engine.positions();
  engine.reset();
  EXPECT_EQ(*engine.positions(), placed);
  engine.step();
  EXPECT_EQ(*engine.positions(), first);
}

TEST(TangledStart, KeepsItsPins) {
  SceneDescription scene = dipping();
  scene.cloths[1].pins = {{all_vertices(scene.cloths[1]), {}}};
  auto run = run_of(scene);
  const Vec3d placed = run.points().back();
  EXPECT_EQ(count_crossings(run.step().mesh()), 0);
  EXPECT_EQ(run.points().back(), placed);
}

TEST(TangledStart, ComesOutOfABox) {
  auto run = run_of(scene_of({square(11, 0.02, 0.047)}, {box({0.1, 0.1, 0.1}, {0.003, 0, 0.002})}));
  ASSERT_GT(run.crossings_with(0), 0);
  EXPECT_EQ(run.step(3).crossings_with(0), 0);
}

TEST(TangledStart, IsNotPushedThroughAFloor) {
  SceneDescription scene = dipping(5e-4);
  scene.colliders = {floor()};
  scene.time.fps = 1000;
  auto run = run_of(scene);
  EXPECT_EQ(count_crossings(run.step().mesh()), 0);
  EXPECT_GT(run.lowest(), 0);
}

TEST(TangledStart, OfSheetsAtOneHeightEndsAsAStack) {
  auto run = run_of(scene_of({square(5, 0.02, 5e-4), square(5, 0.02, 5e-4)}, {floor()}));
  run.step(10);
  EXPECT_EQ(run.report().conflict_frames, 0);
  EXPECT_NEAR(run.points().front().y, 5e-4, 1e-4);
  EXPECT_NEAR(run.points().back().y, 15e-4, 1e-4);
}

TEST(TangledStart, StaysSoIfAskedOrNotCertified) {
  SceneDescription asked = dipping();
  asked.solver.untangle = false;
  EXPECT_GT(count_crossings(run_of(asked).step().mesh()), 0);
  SceneDescription off = dipping();
  off.solver.self_contact = SelfContact::kOff;
  EXPECT_GT(count_crossings(run_of(off).step().mesh()), 0);
}

TEST(ClearStart, KeepsItsBits) {
  SceneDescription scene = scene_of({square(6, 0.02, 0.05), square(6, 0.02, 0.0502)}, {box({0.06, 0.1, 0.06}, {})});
  const std::vector<Vec3d> checked = run_of(scene).step(2).points();
  scene.solver.untangle = false;
  EXPECT_EQ(run_of(scene).step(2).points(), checked);
}

}  // namespace
}  // namespace sateen::test
