// Links, leashes, backstops and pins.
#include <cmath>
#include <numbers>

#include "tests/engine/executors.h"
#include "tests/support/laws.h"

namespace sateen::test {
namespace {

SATEEN_SUITE(HardChain);

TEST_P(HardChain, ComesToRestAtItsLength) {
  const Chain chain = hanging_chain(0.01, setup);
  EXPECT_LT(chain.energy, 1e-9);
  EXPECT_NEAR(chain.strain, 0, 5e-4);
}

TEST(LongHardChain, ComesToRest) {
  for (const int links : {30, 40, 60}) {
    Cloth chain = strands(1, links, 0.05, 0, {0, -1, 0});
    chain.pins = {{{0}, {}}};
    test::Run run(scene_of({chain}), {on_cpu()});
    EXPECT_TRUE(run.step(180).report().at_rest) << links;
    EXPECT_NEAR(-run.lowest() / (0.05 * links), 1, 1e-3) << links;
  }
}

TEST_P(HardChain, StretchesAlikeOverFiveDecadesOfMass) {
  const double light = hanging_chain(1e-5, setup).strain;
  // A position of 1 m resolves 1e-7 m.
  EXPECT_NEAR(hanging_chain(1, setup).strain, light, 0.01 * std::abs(light) + 3e-7);
}

SATEEN_SUITE(FiniteLinks);

TEST_P(FiniteLinks, StretchByHookesLaw) {
  Cloth chain = strands(1, 10, 0.1, 0, {0, -1, 0});
  chain.links[0].stiffness = 20;
  chain.fabric.drag = 30;
  chain.pins = {{{0}, {}}};
  const std::vector<Vec3d> points = Run(scene_of({chain}), setup).step(40).points();
  for (int link = 0; link < 10; ++link) {
    const double growth = 0.01 * 0.1 * (9.5 - link) * kGravity / 20;
    EXPECT_NEAR(points[link].y - points[link + 1].y - 0.1, growth, 0.001 * growth) << link;
  }
}

SATEEN_SUITE(Leashes);

TEST_P(Leashes, AreSlackUntilTheirLengthAndThenHold) {
  Cloth cloth = square(4, 0.1, 0);
  cloth.leashes = {{all_vertices(cloth), {}, 0.1}};
  Run run(scene_of({cloth}), setup);
  EXPECT_NEAR(run.step(6).centre().y, -kGravity * 0.1 * 0.1 / 2, 5e-4);
  EXPECT_NEAR(run.step(34).lowest(), -0.1, 5e-6);
  EXPECT_NEAR(run.highest(), -0.1, 5e-6);
}

TEST_P(Leashes, TowClothBehindTheirTargets) {
  Cloth cloth = square(4, 0.1, 0, {.drag = 20});
  cloth.leashes = {{all_vertices(cloth), slide({1, 0, 0}, 0, 1), 0.05}};
  SceneDescription scene = scene_of({cloth});
  scene.gravity = {};
  EXPECT_LT(norm(Run(scene, setup).step(30).centre() - Vec3d{0.45, 0, 0}), 1e-4);
}

Cloth backed_sheet() {
  Cloth cloth = square(4, 0.1, 0);
  cloth.backstops = {{all_vertices(cloth), {}, 0.02, 1}};
  return cloth;
}

SATEEN_SUITE(Backstops);

TEST_P(Backstops, HoldClothAtTheirDistanceBehindIt) {
  Run run(scene_of({backed_sheet()}), setup);
  EXPECT_NEAR(run.step(30).lowest(), -0.02, 5e-6);
  EXPECT_NEAR(run.highest(), -0.02, 5e-6);
}

TEST_P(Backstops, LetClothLeaveToTheFront) {
  SceneDescription scene = scene_of({backed_sheet()});
  scene.gravity = {0, kGravity, 0};
  EXPECT_NEAR(Run(scene, setup).step(12).centre().y, kGravity * 0.2 * 0.2 / 2, 1e-3);
}

SATEEN_SUITE(Pins);

TEST_P(Pins, FollowAMovingTurningTrackExactly) {
  const Vec3d pivot{0.1, 0, 0.3};
  const Vec3d way{0.3, 0.2, -0.1};
  Cloth cloth = square(5, 0.1, 0);
  cloth.pins = {{{0, 4}, {{{0.25, {0, 120, 0}, way}}, pivot}}};
  Run run(scene_of({cloth}), setup);
  for (int frame = 1; frame <= 20; ++frame) {
    const double share = std::min(frame / 15.0, 1.0);
    const double cosine = std::cos(share * 2 * std::numbers::pi / 3);
    const double sine = std::sin(share * 2 * std::numbers::pi / 3);
    const std::vector<Vec3d> points = run.step().points();
    for (const int vertex : {0, 4}) {
      const Vec3d arm = cloth.source.mesh->points[vertex] - pivot;
      const Vec3d turned{cosine * arm.x + sine * arm.z, 0, cosine * arm.z - sine * arm.x};
      EXPECT_LT(norm(points[vertex] - (pivot + turned + share * way)), 2e-7) << frame;
    }
  }
}

TEST_P(Pins, LetGoAtTheirTimeAndLeaveTheirVelocity) {
  Cloth cloth = square(4, 0.1, 0);
  cloth.pins = {{all_vertices(cloth), slide({1, 0, 0}, 0, 1), 0.1}};
  Run run(scene_of({cloth}), setup);
  EXPECT_LT(norm(run.step(5).centre() - Vec3d{5.0 / 60, 0, 0}), 1e-6);
  EXPECT_LT(norm(run.step(13).centre() - Vec3d{0.3, -kGravity * 0.2 * 0.2 / 2, 0}), 2e-3);
}

}  // namespace
}  // namespace sateen::test
