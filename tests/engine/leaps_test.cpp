// Explicit steps: where they are taken, and the way to and from the descent.
#include <cmath>

#include "tests/engine/worlds.h"
#include "tests/support/laws.h"

namespace sateen::test {
namespace {

SATEEN_SUITE(Leaps);

SceneDescription hanging_sheet(const Fabric& fabric = {}) {
  Cloth cloth = cloth_of(grid_mesh({11, 6, 0.03}), fabric);
  pin_where(cloth, [](const Vec3d& point) { return point.x == 0; });
  return scene_of({cloth});
}

bool has_leapt(const WorldReport& report) { return report.iterations == 1; }

TEST(LeapsOnTheFlap, FollowTheRopeWithinAThirdOfAMillimetre) { EXPECT_LT(flap_error({.side = 65}, {on_cpu()}), 0.3); }

TEST(LeapsOnTheFlap, LeaveTheDescentAsExactAsItWas) {
  test::Setup descent{on_cpu()};
  descent.options.tuning.leaps_per_descent = 0;
  EXPECT_LT(flap_error({.side = 33}, descent), 2);
}

TEST_P(Leaps, AreTakenOnlyByPlainClothWithNoSetting) {
  EXPECT_TRUE(has_leapt(Run(hanging_sheet(), setup).step().report()));
  EXPECT_FALSE(has_leapt(Run(hanging_sheet({.damping = 1e-3}), setup).step().report()));
  EXPECT_FALSE(has_leapt(Run(hanging_sheet({.stretch = {1e7, 1e7}}), setup).step().report()));
  setup.substeps = 20;
  EXPECT_EQ(Run(hanging_sheet(), setup).step().report().substeps, 20);
}

TEST_P(Leaps, HandAFreeFallToTheDescentWithoutAJolt) {
  Run run(scene_of({square(8, 0.03, 1)}, {floor()}), setup);
  EXPECT_TRUE(has_leapt(run.step(10).report()));
  EXPECT_FALSE(has_leapt(run.step(16).report()));
  EXPECT_NEAR(run.centre().y, 1 - 0.5 * kGravity * std::pow(26.0 / 60, 2), 2e-5);
}

TEST_P(Leaps, EndAtTheFirstTouchOfTwoSheets) {
  Cloth falling = square(6, 0.03, 0.05);
  falling.velocity = {0, -1, 0};
  SceneDescription scene = scene_of({square(8, 0.03, 0), falling});
  scene.gravity = {};
  Run run(scene, setup);
  EXPECT_TRUE(has_leapt(run.step(2).report()));
  EXPECT_FALSE(has_leapt(run.step(4).report()));
  EXPECT_GT(run.mean_of({64 + 14}).y, run.mean_of({27}).y);
  EXPECT_EQ(run.report().retries, 0);
}

TEST_P(Leaps, GiveThePinsTheImpulseThatTheClothLacks) {
  constexpr double kMass = 0.2 * 0.3 * 0.15;
  constexpr int kFrames = 12;
  const SceneDescription scene = hanging_sheet();
  Engine engine = engine_of({scene}, setup.options);
  Vec3d impulse = (kFrames * kMass / 60) * scene.gravity;
  for (int frame = 0; frame < kFrames; ++frame) {
    engine.step();
    impulse += (1.0 / 60) * total(engine, Output::kPinForces);
  }
  ASSERT_TRUE(has_leapt(engine.report(0)));
  const std::vector<Vec3d> velocities = read(engine, Output::kVelocities);
  const std::vector<Triangle> triangles = engine.triangles(0);
  for (const Triangle& corners : triangles) {
    for (const int vertex : corners)
      impulse += (-kMass / (3.0 * static_cast<double>(triangles.size()))) * velocities[vertex];
  }
  EXPECT_LT(norm(impulse), 1e-4 * kFrames * kMass * kGravity / 60);
}

TEST_P(Leaps, GiveTheSameBitsBesideWorldsThatDescend) {
  setup.options.pack_worlds = true;
  Engine alone = engine_of({hanging_sheet()}, on_cpu());
  Engine packed =
      engine_of({scene_of({square(6, 0.03, 0.001)}, {floor()}), hanging_sheet(), hanging_sheet({.stretch = {50, 50}})},
                setup.options);
  step(alone, 4);
  step(packed, 4);
  EXPECT_EQ(positions_of(packed, 1), positions_of(alone, 0));
}

}  // namespace
}  // namespace sateen::test
