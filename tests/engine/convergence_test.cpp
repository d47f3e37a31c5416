// The residual, the work that it chooses, and the order of the error in time.
#include <cmath>

#include "tests/engine/executors.h"
#include "tests/support/laws.h"

namespace sateen::test {
namespace {

SceneDescription level_strip(const Fabric& fabric) {
  Cloth cloth = cloth_of(grid_mesh({17, 5, 0.03, 0.3}), fabric);
  pin_where(cloth, [](const Vec3d& point) { return point.x == 0; });
  return scene_of({cloth});
}

constexpr Fabric kKnit{.stretch = {100, 100}};
constexpr Fabric kFoil{.stretch = {1e6, 1e6}};

SATEEN_SUITE(Residual);

TEST_P(Residual, GivesStiffClothMoreSubsteps) {
  const WorldReport soft = Run(level_strip(kKnit), setup).step(8).report();
  const WorldReport stiff = Run(level_strip(kFoil), setup).step(8).report();
  EXPECT_LT(soft.most_residual, soft.tolerance);
  EXPECT_GT(stiff.most_substeps, 2 * soft.most_substeps);
  EXPECT_LT(stiff.residual, 4 * stiff.tolerance);
}

TEST_P(Residual, GivesMoreIterationsWhereTheSubstepsAreSet) {
  setup.substeps = 24;
  const WorldReport report = Run(level_strip(kFoil), setup).step(10).report();
  EXPECT_EQ(report.most_substeps, 24);
  EXPECT_GT(report.iterations, 2);
}

TEST_P(Residual, FallsWithMoreIterations) {
  setup.substeps = 12;
  setup.iterations = 2;
  const double few = Run(level_strip(kCotton), setup).step(8).report().residual;
  setup.iterations = 16;
  EXPECT_LT(Run(level_strip(kCotton), setup).step(8).report().residual, few / 10);
}

SATEEN_LARGE_SUITE(Convergence);

// Pins draw a sheet out to twice its length, and its limit is a tenth.
TEST_P(Convergence, AFrameThatCannotConvergeStopsTheWorld) {
  Cloth cloth = cloth_of(grid_mesh({6, 3, 0.02}), {.strain_limit = 0.1});
  pin_where(cloth, [](const Vec3d& point) { return point.x == 0; });
  pin_where(cloth, [](const Vec3d& point) { return point.x > 0.099; }, slide({0.1, 0, 0}, 0, 1));
  Engine engine({std::make_shared<const SceneDescription>(scene_of({cloth}))}, setup.options);
  for (int frame = 0; frame < 60; ++frame) engine.step();
  EXPECT_EQ(engine.report(0).status, WorldStatus::kUnconverged);
  EXPECT_NEAR(engine.report(0).frames, 6, 1);
}

TEST_P(Convergence, AStrainLimitHoldsAHeavyBall) {
  Cloth cloth = square(11, 0.05, 0, {.stretch = {50, 50}, .strain_limit = 0.1});
  pin_where(cloth, [](const Vec3d& point) { return std::max(std::abs(point.x), std::abs(point.z)) > 0.249; });
  Collider ball = solid(Shape::kSphere, 0.08, 0, {0, 0.082, 0});
  ball.mass = 18;
  Run run(scene_of({cloth}, {ball}), setup);
  double most = 0;
  for (int frame = 0; frame < 30; ++frame) most = std::max(most, run.step().greatest_strain());
  EXPECT_NEAR(most, 0.1, 0.01);
}

TEST_P(Convergence, HalfTheSubstepLeavesAQuarterOfTheError) {
  setup.iterations = 12;
  const auto centre_with = [&](int substeps) {
    setup.substeps = substeps;
    return Run(level_strip(kKnit), setup).step(12).centre();
  };
  const Vec3d coarse = centre_with(4);
  const Vec3d middle = centre_with(8);
  const Vec3d fine = centre_with(16);
  EXPECT_NEAR(std::log2(norm(coarse - middle) / norm(middle - fine)), 2, 0.3);
}

TEST(CalmContact, TakesAThirdOfTheSubstepsOfAFallAndSlidesAsFar) {
  constexpr double kSlope = 0.4;
  constexpr double kFriction = 0.35;
  SceneDescription scene = scene_of({square(8, 0.03, 5e-4, {.friction = kFriction})}, {floor(kFriction)});
  scene.gravity = kGravity * Vec3d{std::sin(kSlope), -std::cos(kSlope), 0};
  test::Run run(scene, {on_cpu()});
  const int first = run.step().report().substeps;
  EXPECT_LE(run.step(59).report().substeps, first / 3 + 2);
  const double way = 0.5 * kGravity * (std::sin(kSlope) - kFriction * std::cos(kSlope));
  EXPECT_NEAR(run.centre().x, way, 0.003 * way);
}

}  // namespace
}  // namespace sateen::test
