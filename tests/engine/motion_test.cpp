// Cloth that touches nothing.
#include <cmath>
#include <numbers>

#include "tests/engine/executors.h"

namespace sateen::test {
namespace {

SceneDescription weightless(Cloth cloth) {
  SceneDescription scene = scene_of({std::move(cloth)});
  scene.gravity = {};
  return scene;
}

SATEEN_SUITE(FreeFall);

TEST_P(FreeFall, IsExactFarFromTheOrigin) {
  Cloth cloth = square(5, 0.1, 0);
  cloth.placement.translate = {1000, 1000, -1000};
  const Vec3d way = Run(scene_of({cloth}), setup).step(60).centre() - cloth.placement.translate;
  EXPECT_LT(norm(way - Vec3d{0, -kGravity / 2, 0}), 1e-3 * kGravity / 2);
}

TEST_P(FreeFall, IsExactForStiffDampedLayers) {
  const Fabric stiff{.stretch = {1e6, 1e6}, .shear = 1e5, .bending = {1e-2, 1e-2}, .damping = 0.1};
  const Cloth layer = square(5, 0.1, 100, stiff);
  Run run(scene_of({layer, square(5, 0.1, 100.002, stiff), square(5, 0.1, 100.004, stiff)}), setup);
  EXPECT_NEAR(100 - run.step(60).lowest(), kGravity / 2, 5e-4 * kGravity / 2);
  EXPECT_NEAR(run.highest() - run.lowest(), 0.004, 1e-5);
}

SATEEN_SUITE(Damping);

TEST_P(Damping, LeavesTranslationAlone) {
  Cloth cloth = square(5, 0.1, 0, {.damping = 0.1});
  cloth.velocity = {1, 2, -2};
  Run run(weightless(cloth), setup);
  EXPECT_LT(norm(run.step(30).centre() - 0.5 * cloth.velocity), 1e-4);
  EXPECT_NEAR(run.report().top_speed, 3, 5e-4);
}

TEST_P(Damping, LeavesSpinAlone) {
  // Pins spin the sheet at half a turn a second, and let go after a fifth of the quarter turn.
  for (const Vec3d& axis : {Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
    Cloth cloth = square(5, 0.1, 0, {.damping = 0.01});
    cloth.pins = {{all_vertices(cloth), {{{1, 180 * axis, {}}}, {}}, 0.1}};
    const Vec3d start = cloth.source.mesh->points[0];
    const Vec3d quarter_turned = dot(axis, start) * axis + cross(axis, start);
    const double way = norm(cross(axis, start)) * std::numbers::pi / 2;
    EXPECT_LT(norm(Run(weightless(cloth), setup).step(30).points()[0] - quarter_turned), 0.02 * way) << axis.y;
  }
}

TEST_P(Damping, StillsAVibrationAtItsRate) {
  // A hanging sheet's lowest mode has omega = (pi / 2L) sqrt(K / rho), and falls as exp(-damping omega^2 t / 2).
  constexpr double kStretch = 50;
  constexpr double kDamping = 0.01;
  const double omega = std::numbers::pi / 2 * std::sqrt(kStretch / 0.2);
  Cloth cloth = cloth_of(grid_mesh({11, 3, 0.1}), {.stretch = {kStretch, kStretch}, .damping = kDamping});
  pin_where(cloth, [](const Vec3d& point) { return point.x == 0; });
  SceneDescription scene = scene_of({cloth});
  scene.gravity = {kGravity, 0, 0};
  scene.time.fps = omega / std::numbers::pi;
  scene.solver.substeps = 400;
  Run run(scene, setup);
  const double first = run.step(2).centre().x;
  const double second = run.step().centre().x;
  const double third = run.step().centre().x;
  const double expected = kDamping * omega * omega / 2;
  EXPECT_NEAR(std::log((second - first) / (second - third)) * scene.time.fps, expected, 0.1 * expected);
}

SATEEN_SUITE(Drag);

TEST_P(Drag, SlowsClothExponentially) {
  Cloth cloth = square(4, 0.1, 0, {.drag = 3});
  cloth.velocity = {2, 0, 0};
  Run run(weightless(cloth), setup);
  EXPECT_NEAR(run.step(30).report().top_speed, 2 * std::exp(-1.5), 2e-4);
  EXPECT_NEAR(run.centre().x, 2 * (1 - std::exp(-1.5)) / 3, 1e-3);
}

SATEEN_SUITE(SpeedLimit);

TEST_P(SpeedLimit, HoldsAFallingSheet) {
  SceneDescription scene = scene_of({square(4, 0.1, 0)});
  scene.solver.speed_limit = 1;
  Run run(scene, setup);
  const double before = run.step(15).centre().y;
  EXPECT_NEAR(before - run.step(15).centre().y, 0.25, 0.0025);
  EXPECT_NEAR(run.report().top_speed, 1, 1e-5);
}

SATEEN_SUITE(Rest);

TEST_P(Rest, IsReportedOnceTheClothHasStopped) {
  Cloth cloth = square(3, 0.2, 0, {.drag = 20});
  cloth.velocity = {1, 0, 0};
  Run run(weightless(cloth), setup);
  EXPECT_FALSE(run.step(15).report().at_rest);
  EXPECT_TRUE(run.step(30).report().at_rest);
}

TEST_P(Rest, IsNotReportedAtTheTopOfAThrow) {
  Cloth cloth = square(3, 0.2, 0);
  cloth.velocity = {0, kGravity / 6, 0};
  Run run(scene_of({cloth}), setup);
  for (int frame = 0; frame < 12; ++frame) EXPECT_FALSE(run.step().report().at_rest) << frame;
}

TEST_P(Rest, WaitsForAReleaseThatIsStillToCome) {
  Cloth cloth = square(3, 0.2, 0);
  cloth.pins = {{all_vertices(cloth), {}, 1}};
  EXPECT_FALSE(Run(scene_of({cloth}), setup).step(40).report().at_rest);
}

}  // namespace
}  // namespace sateen::test
