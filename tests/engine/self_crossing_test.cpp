// Cloth does not pass through cloth.
#include <gmock/gmock.h>

#include "tests/engine/executors.h"
#include "tests/support/layers.h"

namespace sateen::test {
namespace {

void expect_clean(const Ordeal& ordeal) {
  EXPECT_EQ(ordeal.crossings, 0);
  EXPECT_EQ(ordeal.conflict_frames, 0);
}

SceneDescription strip_thrown_on_end(int columns, const Fabric& fabric) {
  Cloth strip = cloth_of(grid_mesh({columns, columns / 3, 0.015, 0.3}), fabric, {0, 0.05, 0});
  strip.placement.rotate = {3, 5, 88};
  strip.velocity = {0, -8, 0};
  return scene_of({strip}, {floor()});
}

SATEEN_SUITE(NoCrossing);

TEST_P(NoCrossing, InAStripThrownOnEnd) {
  expect_clean(endure(strip_thrown_on_end(sized(30, 12), {.bending = {2e-6, 2e-6}}), sized(20, 4), setup));
}

TEST_P(NoCrossing, WithOneSubstepAFrame) {
  setup.substeps = 1;
  const Ordeal ordeal = endure(strip_thrown_on_end(sized(21, 12), {}), 10, setup);
  expect_clean(ordeal);
  EXPECT_GT(ordeal.held_back, 1e-3);
}

TEST_P(NoCrossing, WithImpactZonesAlone) {
  setup.options.tuning.rounds = 1;
  setup.substeps = 3;
  expect_clean(endure(strip_thrown_on_end(sized(21, 12), {}), 10, setup));
}

TEST_P(NoCrossing, WithoutAnyContactForce) {
  const Fabric limp{.compression = 1e-9};
  expect_clean(endure(scene_of(pile(3, 4, 0.01, 0.01, limp), {floor()}), sized(20, 6), setup));
}

TEST_P(NoCrossing, InAPileThatABallHits) { expect_clean(bullet(sized(4, 2), sized(11, 5), 10, setup)); }

TEST_P(NoCrossing, BetweenSheetsThatPassEachOtherInOneSubstep) {
  std::vector<Cloth> cloths = pile(2, 5, 0, 0.1);
  cloths[1].velocity = {3, -300, 0};
  setup.substeps = 4;
  Run run(scene_of(cloths), setup);
  const std::vector<double> heights = heights_of(run.step(), cloths);
  EXPECT_LT(heights[0], heights[1]);
  EXPECT_LT(heights[0], -1);
}

TEST_P(NoCrossing, FarFromTheOrigin) {
  std::vector<Cloth> cloths = pile(3, 4, 0.01, 0.01);
  for (Cloth& cloth : cloths) cloth.placement.translate += Vec3d{300, 0, -200};
  expect_clean(endure(scene_of(cloths, {floor()}), sized(20, 6), setup));
}

SATEEN_LARGE_SUITE(NoCrossingUnderForce);

TEST_P(NoCrossingUnderForce, InATwist) { expect_clean(twist({}, 3, 25, setup)); }

TEST_P(NoCrossingUnderForce, InThinSilk) {
  expect_clean(
      endure(strip_thrown_on_end(30, {.density = 0.05, .bending = {1e-6, 1e-6}, .thickness = 1e-4}), 20, setup));
}

TEST_P(NoCrossingUnderForce, InAHeapThatIsCrushedFlat) {
  SceneDescription scene = strip_thrown_on_end(24, {.bending = {2e-6, 2e-6}, .drag = 2});
  scene.colliders.push_back(box({2, 0.1, 2}, {0, 0.55, 0}));
  scene.colliders.back().motion.keys = slide({0, -0.496, 0}, 0.1, 0.6).keys;
  expect_clean(endure(scene, 45, setup));
}

TEST_P(NoCrossingUnderForce, InAPileSlammedOnAFloor) {
  std::vector<Cloth> cloths = pile(8, 6, 0.1, 0.002);
  for (Cloth& cloth : cloths) cloth.velocity = {0, -8, 0};
  expect_clean(endure(scene_of(cloths, {floor()}), 10, setup));
}

SATEEN_SUITE(LayerConflict);

TEST_P(LayerConflict, NamesWhereAndWhenPinsGoThroughCloth) {
  std::vector<Cloth> cloths{square(5, 0.02, 0), square(3, 0.02, 0.045)};
  cloths[0].pins = {{all_vertices(cloths[0]), {}}};
  cloths[1].placement.rotate = {0, 0, 90};
  cloths[1].placement.translate.x = 0.003;
  cloths[1].pins = {{all_vertices(cloths[1]), slide({0, -0.6, 0}, 0, 1)}};
  Run run(scene_of(cloths), setup);
  const WorldReport& report = run.step(10).report();
  ASSERT_FALSE(report.conflicts.empty());
  // The lower edge has 25 mm to go, at 10 mm a frame.
  EXPECT_THAT(report.conflicts[0], testing::FieldsAre(3, testing::_, testing::_, true));
  EXPECT_LT(norm(report.conflicts[0].position), 0.05);
  EXPECT_NEAR(run.lowest(), -0.075, 1e-6);
}

}  // namespace
}  // namespace sateen::test
