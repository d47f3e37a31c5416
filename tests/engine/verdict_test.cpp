// Every frame is judged, on the device.
#include <gmock/gmock.h>

#include "host/geometry/crossings.h"
#include "tests/engine/executors.h"

namespace sateen::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

SATEEN_SUITE(Verdict);

constexpr double kFrame = 1.0 / 60;

// Goes `way` in six frames, and back in as many.
Motion there_and_back(const Vec3d& way) {
  Motion motion;
  motion.keys = {{6 * kFrame, {}, way}, {12 * kFrame, {}, {}}};
  return motion;
}

Cloth driven(Cloth cloth, const Motion& motion = {}) {
  pin_where(cloth, [](const Vec3d&) { return true; }, motion);
  return cloth;
}

// Each has its top at the origin, or within a hundredth of a millimetre under the cloth.
std::vector<Collider> grounds() {
  return {floor(), box({1, 0.1, 1}, {0, -0.05, 0}), solid(Shape::kSphere, 20, 0, {0, -20, 0}),
          solid(Shape::kCylinder, 1, 0.1, {0, -0.05, 0})};
}

TEST_P(Verdict, ClothThatIsDrivenIntoASolidAndOutAgainHasFailed) {
  for (Collider ground : grounds()) {
    ground.name = "ground";
    Run run(scene_of({driven(square(3, 0.01, 0.025), there_and_back({0, -0.03, 0}))}, {ground}), setup);
    EXPECT_EQ(run.step(4).report().status, WorldStatus::kOk);
    EXPECT_EQ(run.report().findings.crossings, 0);
    EXPECT_NEAR(run.step(2).report().findings.penetration, 0.005, 2e-5);
    EXPECT_GE(run.report().findings.crossings, 9);
    EXPECT_EQ(run.report().findings.conflicts, 9);
    EXPECT_EQ(run.step(6).report().findings.crossings, 0);
    EXPECT_EQ(run.report().frames, 12);
    EXPECT_EQ(run.report().status, WorldStatus::kCrossedCollider);
    EXPECT_THAT(run.report().all_warnings(), Contains(HasSubstr("is through collider \"ground\"")));
  }
}

TEST_P(Verdict, AStartInOneColliderExcusesNoOtherAndNotItselfOnceClear) {
  Motion motion;
  motion.keys = {{3 * kFrame, {}, {0, 0.06, 0}}, {6 * kFrame, {}, {}}};
  SceneDescription scene = scene_of({driven(square(3, 0.01, -0.01), motion)}, {floor()});
  scene.solver.untangle = false;
  Run run(scene, setup);
  EXPECT_EQ(run.report().findings.crossings, 9);
  EXPECT_EQ(run.step(5).report().status, WorldStatus::kOk);
  EXPECT_EQ(run.step().report().status, WorldStatus::kCrossedCollider);

  scene.cloths[0].pins[0].motion = slide({0.1, 0, 0}, 0, kFrame);
  scene.colliders.push_back(solid(Shape::kSphere, 0.02, 0, {0.1, 0, 0}));
  EXPECT_EQ(Run(scene, setup).step().report().lapse.value_or(Lapse{}).frame, 1);
}

TEST_P(Verdict, CountsTheCrossingsOfClothAsTheHostDoes) {
  Cloth upright = cloth_of(grid_mesh({7, 7, 0.01, 0.3}), {}, {-0.0313, 0.07, 0.0021});
  upright.placement.rotate = {80, 3, 2};
  Run run(scene_of({driven(square(12, 0.01, 0)), driven(upright, slide({0, -0.04, 0}, 0, 2 * kFrame))}), setup);
  EXPECT_GT(count_crossings(run.step(2).mesh()), 10);
  EXPECT_EQ(run.report().findings.crossings, count_crossings(run.mesh()));
  EXPECT_EQ(run.report().status, WorldStatus::kCrossedItself);
}

TEST_P(Verdict, AStrandThroughAMeshOrAnotherStrandCounts) {
  Cloth needle = strands(1, 3, 0.09, 0, {0, 1, 0});
  needle.placement.translate = {0.013, 0.01, 0.004};
  needle = driven(needle, slide({0, -0.02, 0}, 0, kFrame));
  Run pierced(scene_of({needle}, {mesh_collider(grid_mesh({3, 3, 0.02}))}), setup);
  EXPECT_EQ(pierced.step().report().findings.crossings, 1);
  EXPECT_NEAR(pierced.report().findings.penetration, 0.01, 1e-6);

  Cloth wire = strands(1, 3, 0.09, 0, {0, 0, 1});
  wire.placement.translate = {0.04, 0.01, -0.04};
  Run cut(scene_of({driven(strands(1, 3, 0.09, 0, {1, 0, 0})), driven(wire, slide({0, -0.02, 0}, 0, kFrame))}), setup);
  EXPECT_EQ(cut.step().report().status, WorldStatus::kCrossedItself);
}

TEST_P(Verdict, AStretchThatTheFabricWouldNotSurviveFailsThoughItPasses) {
  const auto pulled_to = [&](double times, double stretch) {
    Cloth cloth = cloth_of(grid_mesh({2, 2, 0.02}), {.stretch = {stretch, stretch}});
    pin_where(cloth, [](const Vec3d& point) { return point.x < 0.01; });
    pin_where(cloth, [](const Vec3d& point) { return point.x > 0.01; }, there_and_back({0.02 * (times - 1), 0, 0}));
    Run run(scene_of({cloth}), setup);
    EXPECT_NEAR(run.step(6).report().findings.strain, times - 1, 1e-5);
    EXPECT_NEAR(run.step(6).report().findings.strain, 0, 1e-5);
    return run.report().status;
  };
  EXPECT_EQ(pulled_to(2.9, 1000), WorldStatus::kOk);
  EXPECT_EQ(pulled_to(3.1, 1000), WorldStatus::kOverstretched);
  EXPECT_EQ(pulled_to(5.9, 100), WorldStatus::kOk);
  EXPECT_EQ(pulled_to(6.1, 100), WorldStatus::kOverstretched);
}

}  // namespace
}  // namespace sateen::test
