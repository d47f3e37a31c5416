// The forces between layers of cloth.
#include <cmath>
#include <numbers>

#include "tests/engine/executors.h"
#include "tests/support/layers.h"

namespace sateen::test {
namespace {

Cloth pinned_sheet(const Grid& grid, const Fabric& fabric, const Vec3d& corner) {
  Cloth sheet = cloth_of(grid_mesh(grid), fabric, corner);
  sheet.pins = {{all_vertices(sheet), {}}};
  return sheet;
}

// The patch comes first, so its vertices keep their indices.
SceneDescription patch_on_sheet(const Fabric& fabric, double degrees, double jitter = 0.3) {
  SceneDescription scene = scene_of(
      {square(4, 0.02, fabric.thickness, fabric), pinned_sheet({14, 7, 0.02, jitter}, fabric, {-0.05, 0, -0.05})});
  const double angle = degrees * std::numbers::pi / 180;
  scene.gravity = {kGravity * std::sin(angle), -kGravity * std::cos(angle), 0};
  return scene;
}

Vec3d displacement_of_patch(const SceneDescription& scene, int frames, const Setup& setup) {
  Run run(scene, setup);
  const std::vector<int> patch = all_vertices(scene.cloths[0]);
  const Vec3d start = run.mean_of(patch);
  return run.step(frames).mean_of(patch) - start;
}

SATEEN_SUITE(PatchOnSheet);

TEST_P(PatchOnSheet, DoesNotDriftWithoutFriction) {
  EXPECT_LT(norm(displacement_of_patch(patch_on_sheet({.friction = 0}, 0), sized(240, 10), setup)), 1e-4);
}

TEST_P(PatchOnSheet, DoesNotRollOffVerticesThatAreInLine) {
  EXPECT_LT(norm(displacement_of_patch(patch_on_sheet({.friction = 0}, 0, 0), sized(240, 10), setup)), 1e-3);
}

TEST_P(PatchOnSheet, SticksBelowTheFrictionAngle) {
  EXPECT_LT(norm(displacement_of_patch(patch_on_sheet({.friction = 0.5}, 20), sized(120, 10), setup)), 1e-4);
}

TEST_P(PatchOnSheet, SlidesAtCoulombsRate) {
  for (const double friction : {0.0, 0.3}) {
    const double acceleration = kGravity * (0.5 - friction * std::sqrt(0.75));
    const Vec3d way = displacement_of_patch(patch_on_sheet({.friction = friction}, 30), 15, setup);
    EXPECT_NEAR(way.x / (0.5 * acceleration * 0.25 * 0.25), 1, 0.01) << friction;
    EXPECT_NEAR(way.y, 0, 5e-6) << friction;
  }
}

// Of two sheets that cover each other, with the lower one pinned.
SceneDescription two_layers(const Fabric& lower, const Fabric& upper) {
  const double gap = (lower.thickness + upper.thickness) / 2;
  return scene_of({cloth_of(grid_mesh({4, 4, 0.02}), upper, {0, gap, 0}), pinned_sheet({4, 4, 0.02}, lower, {})});
}

SATEEN_SUITE(Layers);

TEST_P(Layers, CompressAsTwoSpringsInSeries) {
  const Fabric lower{.thickness = 0.002, .compression = 20, .damping = 0.02};
  const Fabric upper{.thickness = 0.004, .compression = 10, .damping = 0.02};
  const double sag = upper.density * kGravity * (0.001 / 20 + 0.002 / 10);
  EXPECT_NEAR(displacement_of_patch(two_layers(lower, upper), 30, setup).y / -sag, 1, 0.001);
}

TEST_P(Layers, RingDownAtTheRateOfTheirDamping) {
  // A mass on a spring and a dashpot, let go at the spring's rest length, overshoots by exp(-pi z / sqrt(1 - z^2)).
  constexpr double kRatio = 0.3;
  constexpr double kFrequency = 100;  // rad/s
  const Fabric fabric{
      .thickness = 0.01, .compression = 0.2 * 0.01 * kFrequency * kFrequency, .damping = 2 * kRatio / kFrequency};
  SceneDescription scene = two_layers(fabric, fabric);
  scene.time.fps = 1000;
  setup.substeps = 4;
  const double half_period = std::numbers::pi / (kFrequency * std::sqrt(1 - kRatio * kRatio));
  const double depth = -displacement_of_patch(scene, static_cast<int>(std::lround(1000 * half_period)), setup).y;
  EXPECT_NEAR(depth * kFrequency * kFrequency / kGravity, 1 + std::exp(-kRatio * kFrequency * half_period), 0.03);
}

TEST_P(Layers, OfOneClothDoNotPushAtRest) {
  SceneDescription scene = scene_of({square(6, 0.005, 0, {.thickness = 0.02})});
  scene.gravity = {};
  Run run(scene, setup);
  EXPECT_EQ(run.step(2).report().self_contacts, 0);
  scene.solver.self_contact = SelfContact::kOff;
  EXPECT_EQ(run.points(), Run(scene, setup).step(2).points());
}

TEST_P(Layers, ThatFlyTogetherAreNotSlowed) {
  std::vector<Cloth> cloths = pile(sized(10, 3), 5, 0, 0.001);
  for (Cloth& cloth : cloths) cloth.velocity = {30, 100, 0};
  SceneDescription scene = scene_of(cloths);
  scene.gravity = {};
  Run run(scene, setup);
  EXPECT_NEAR(run.step(3).centre().x, 1.5, 5e-6);
  EXPECT_EQ(run.report().held_back, 0);
}

TEST_P(Layers, KeepTheirMomentumInACrash) {
  std::vector<Cloth> cloths = pile(2, sized(12, 5), -0.05, 0.1);
  cloths[0].velocity = {0, 10, 0};
  cloths[1].velocity = {0, -10, 0};
  cloths[1].fabric.density = 0.6;
  cloths[1].placement.rotate = {10, 30, 0};
  SceneDescription scene = scene_of(cloths);
  scene.gravity = {};
  Run run(scene, setup);
  const double light = run.step(6).mean_of(all_vertices(cloths[0])).y;
  const double heavy = 2 * run.centre().y - light;
  EXPECT_LT(light, heavy);
  EXPECT_NEAR(0.25 * light + 0.75 * heavy, 0.025 - 5 * 0.1, 0.005);
}

TEST_P(Layers, CarryACord) {
  Cloth cord = strands(1, 4, 0.015, 0, {1, 0, 0});
  cord.placement.translate = {0.013, 0.004, 0.047};
  Run run(scene_of({cord, pinned_sheet({6, 6, 0.02, 0.3}, {}, {})}), setup);
  EXPECT_NEAR(run.step(20).mean_of(all_vertices(cord)).y, 0.001, 5e-6);
}

SATEEN_LARGE_SUITE(Stacks);

TEST_P(Stacks, RestAThicknessApartWithTheirWeightOnTheFloor) {
  const Stack result = stack(10, 6, {}, setup);
  for (int layer = 1; layer < 10; ++layer) EXPECT_NEAR(result.heights[layer] - result.heights[layer - 1], 1e-3, 1e-5);
  EXPECT_LT(result.top_speed, 1e-3);
  EXPECT_NEAR(result.support / (10 * 0.01 * 0.2 * kGravity), 1, 0.001);
}

TEST_P(Stacks, OfStiffCardsComeToRest) {
  const Stack result = stack(20, 4, {.stretch = {1e5, 1e5}, .shear = 4e4, .bending = {1e-2, 1e-2}}, setup);
  EXPECT_NEAR(result.heights.back(), 0.0195, 5e-5);
  EXPECT_LT(result.top_speed, 1e-3);
}

TEST_P(Stacks, StayInAPinchThatLiftsThemAtTwoMetresASecond) {
  std::vector<Cloth> cloths = pile(3, 7, -0.001, 0.001, {.friction = 0.8, .drag = 1});
  std::vector<Collider> pads;
  for (const double side : {-1.0, 1.0}) {
    pads.push_back(box({0.05, 0.01, 0.05}, {0, side * 0.0066, 0}));
    pads.back().motion.keys.push_back({.time = 0.01, .translate = {0, -side * 0.0006, 0}});
    for (int k = 0; k <= 50; ++k) {
      const double lift = 0.5 * (1 - std::cos(k * std::numbers::pi / 50));
      pads.back().motion.keys.push_back(
          {.time = 0.1 + k * std::numbers::pi / 200, .translate = {lift, -side * 0.0006, 0}});
    }
  }
  SceneDescription scene = scene_of(cloths, pads);
  scene.gravity = {-kGravity, 0, 0};
  Run run(scene, setup);
  const std::vector<Vec3d> points = run.step(60).points();
  for (int layer = 0; layer < 3; ++layer) EXPECT_NEAR(points[49 * layer + 24].x, 1, 1e-3) << layer;
}

}  // namespace
}  // namespace sateen::test
