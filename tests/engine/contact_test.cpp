// The forces of contact with colliders.
#include <cmath>
#include <numbers>

#include "tests/engine/executors.h"
#include "tests/support/laws.h"

namespace sateen::test {
namespace {

Collider triangulated_floor() { return mesh_collider(grid_mesh({41, 13, 0.05, 0.3}), {-0.3, 0, -0.3}); }

Collider ceiling(double height, double friction) {
  Collider plane = floor(friction);
  plane.normal = {0, -1, 0};
  plane.placement.translate = {0, height, 0};
  return plane;
}

// A coarse patch on a surface of friction 0.5, with gravity tilted towards x.
SceneDescription slope_of(double degrees, Collider surface) {
  const double angle = degrees * std::numbers::pi / 180;
  surface.friction = 0.25;
  SceneDescription scene = scene_of({square(4, 0.1, 5e-4, {.friction = 1})}, {std::move(surface)});
  scene.gravity = kGravity * Vec3d{std::sin(angle), -std::cos(angle), 0};
  return scene;
}

// Along x, over the next fifth of a second.
double acceleration_of(Run& run) {
  const double first = run.centre().x;
  const double second = run.step(6).centre().x;
  return 100 * (run.step(6).centre().x - 2 * second + first);
}

SATEEN_SUITE(Friction);

TEST_P(Friction, HoldsJustBelowItsAngle) {
  for (const Collider& surface : {floor(), triangulated_floor()}) {
    Run run(slope_of(25, surface), setup);
    const Vec3d settled = run.step(15).centre();
    EXPECT_LT(norm(run.step(sized(300, 60)).centre() - settled), 1e-6) << surface.name;
  }
}

TEST_P(Friction, SlidesAtCoulombsRateAboveIt) {
  const double expected = kGravity * (1 - 0.5) / std::numbers::sqrt2;
  for (const Collider& surface : {floor(), triangulated_floor()}) {
    Run run(slope_of(45, surface), setup);
    EXPECT_NEAR(acceleration_of(run.step(6)), expected, 0.005 * expected) << surface.name;
  }
}

SATEEN_SUITE(FinePatch);

TEST_P(FinePatch, DoesNotCreep) { EXPECT_LT(creep(20, 0.5, 3, setup), 0.01); }

TEST_P(FinePatch, SlidesAtCoulombsRateOnAPlane) { EXPECT_NEAR(slide_ratio(30, 0.3, setup), 1, 0.001); }

TEST_P(FinePatch, SlidesAtCoulombsRateOnAMesh) {
  EXPECT_NEAR(slide_ratio(30, 0.3, setup, triangulated_floor()), 1, 0.005);
}

TEST_P(FinePatch, IsLiftedByTwoPads) { EXPECT_LT(pinch_slip(0.5, setup), 1); }

SATEEN_SUITE(RestingCloth);

TEST_P(RestingCloth, LiesHalfAThicknessAboveTheSurface) {
  for (const double thickness : {3e-4, 0.01}) {
    for (const Collider& surface : {floor(), box({1, 0.2, 1}, {0, -0.1, 0})}) {
      Run run(scene_of({square(4, 0.1, 0.01, {.thickness = thickness})}, {surface}), setup);
      EXPECT_NEAR(run.step(20).lowest(), thickness / 2, 5e-4 * thickness) << surface.name;
      EXPECT_NEAR(run.highest(), thickness / 2, 5e-4 * thickness) << surface.name;
    }
  }
}

TEST_P(RestingCloth, RisesWithoutAJumpFromExactlyOnTheSurface) {
  for (const Collider& surface : {floor(), box({1, 0.25, 1}, {0, -0.125, 0})}) {
    Run run(scene_of({square(4, 0.1, 0)}, {surface}), setup);
    for (int frame = 0; frame < 20; ++frame) {
      ASSERT_GE(run.step().lowest(), 0) << surface.name;
      ASSERT_LT(run.highest(), 1e-3) << surface.name;
    }
    EXPECT_NEAR(run.centre().y, 5e-4, 1e-5) << surface.name;
  }
}

TEST_P(RestingCloth, IsCarriedWithItsWeightAtAnyNumberOfContacts) {
  setup.options.pair_capacity = 1;
  for (const int side : {2, 48}) {
    Run run(scene_of({square(side, 1.0 / (side - 1), 5e-4)}, {floor()}), setup);
    EXPECT_LT(norm(run.step(10).report().contact_force - Vec3d{0, 0.2 * kGravity, 0}), 0.002 * kGravity) << side;
    EXPECT_EQ(run.report().contacts, side * side);
  }
}

SATEEN_SUITE(DrapedSheet);

TEST_P(DrapedSheet, IsCarriedWithItsWeight) { EXPECT_NEAR(drape_reaction(21, setup).value, 1, 0.001); }

constexpr Fabric kFelt{.thickness = 0.01, .compression = 10, .friction = 0.25};

SATEEN_SUITE(Compression);

TEST_P(Compression, LetsASoftSheetSinkByItsWeight) {
  Fabric felt = kFelt;
  felt.drag = 60;
  const double sinking = 0.005 * felt.density * kGravity / felt.compression;
  Run run(scene_of({square(4, 0.1, 0.005, felt)}, {floor()}), setup);
  EXPECT_NEAR(0.005 - run.step(30).centre().y, sinking, 0.001 * sinking);
}

TEST_P(Compression, PushesBackByModulusAreaAndStrain) {
  // Pinned vertices would have no contact rows.
  Cloth cloth = square(4, 0.1, 0.003, kFelt);
  cloth.leashes = {{all_vertices(cloth), {}, 0}};
  const double force = kFelt.compression * 0.09 * 0.4;
  EXPECT_NEAR(Run(scene_of({cloth}, {floor()}), setup).step(20).report().contact_force.y, force, 0.001 * force);
}

// The forces of two pads cancel, but their friction adds.
TEST_P(Compression, SetsTheFrictionBetweenTwoPads) {
  SceneDescription scene = scene_of({square(4, 0.1, 0.004, kFelt)}, {floor(0.25), ceiling(0.008, 0.25)});
  scene.gravity = {kGravity, 0, 0};
  const double braking = 2 * 0.25 * kFelt.compression * 0.2 / kFelt.density;
  Run run(scene, setup);
  EXPECT_NEAR(kGravity - acceleration_of(run.step(10)), braking, 0.001 * braking);
}

SATEEN_SUITE(Pinch);

TEST_P(Pinch, CarriesClothByFriction) {
  std::vector<Collider> pads{box({0.08, 0.02, 0.08}, {0, 0.0103, 0}), box({0.08, 0.02, 0.08}, {0, -0.0103, 0})};
  for (Collider& pad : pads) pad.motion = slide({-0.1, 0, 0}, 0.05, 0.25);
  SceneDescription scene = scene_of({square(5, 0.05, 0)}, pads);
  scene.gravity = {kGravity, 0, 0};
  EXPECT_LT(norm(Run(scene, setup).step(20).points()[12] - Vec3d{-0.1, 0, 0}), 1e-3);
}

TEST_P(Pinch, BetweenOverlappingCollidersGoesOnAndIsReported) {
  Collider press = solid(Shape::kSphere, 0.05, 0, {0.1, 0.06, 0.1});
  press.motion = slide({0, -0.02, 0}, 0, 0.1);
  Run run(scene_of({square(5, 0.1, 5e-4)}, {floor(), press}), setup);
  EXPECT_EQ(run.step(2).report().conflict_frames, 0);
  const WorldReport& report = run.step(8).report();
  ASSERT_FALSE(report.conflicts.empty());
  EXPECT_EQ(report.frames, 10);
  EXPECT_GE(report.conflicts[0].frame, 3);
  // The vertex under the sphere, or one that shares a triangle with it.
  EXPECT_LT(norm(report.conflicts[0].position - Vec3d{0.1, 0, 0.1}), 0.15);
  EXPECT_LT(norm(run.points()[report.conflicts[0].vertex] - report.conflicts[0].position), 0.05);
}

TEST_P(Pinch, ThatLeftNoRoomLetsGoOfTheCloth) {
  Collider plate = box({0.5, 0.02, 0.5}, {0, 0.012, 0});
  plate.motion.keys = {{0.05, {}, {0, -0.004, 0}}, {0.1, {}, {0, 0.05, 0}}};
  Run run(scene_of({square(4, 0.05, 5e-4)}, {box({0.5, 0.02, 0.5}, {0, -0.01, 0}), plate}), setup);
  EXPECT_GT(run.step(18).report().conflict_frames, 0);
  EXPECT_GT(run.lowest(), 0);
  EXPECT_LT(run.highest(), 0.002);
}

TEST_P(Pinch, KeepsClothInTheBoxThatItWasPlacedIn) {
  Collider passing = solid(Shape::kSphere, 0.01, 0, {1, 0, 0});
  passing.motion = slide({0.1, 0, 0}, 0, 1);
  Run run(scene_of({square(3, 0.05, 0.002)}, {box({0.5, 0.2, 0.5}, {0, 0.1, 0}), passing}), setup);
  EXPECT_NEAR(run.step(12).lowest(), 5e-4, 5e-6);
}

SATEEN_SUITE(LandingSheet);

void expect_soft_landing(const Landing& result) {
  EXPECT_GT(result.lowest, 0);
  EXPECT_LT(result.energy, 1e-6);
}

TEST_P(LandingSheet, StaysAboveTheFloorAndStopsFrom3MetresASecond) { expect_soft_landing(landing(3, setup)); }

TEST_P(LandingSheet, StaysAboveTheFloorAndStopsFrom8MetresASecond) { expect_soft_landing(landing(8, setup)); }

SATEEN_SUITE(FarColliders);

TEST_P(FarColliders, ChangeNoBit) {
  SceneDescription scene = scene_of({square(5, 0.05, 0.02)}, {floor()});
  const std::vector<Vec3d> alone = Run(scene, setup).step(8).points();
  for (int k = 0; k < 20; ++k) scene.colliders.push_back(box({0.1, 0.1, 0.1}, {3.0 + k, 0, 0}));
  EXPECT_EQ(Run(scene, setup).step(8).points(), alone);
}

TEST_P(FarColliders, StopClothThatIsFlungAtThemWithinAFrame) {
  SceneDescription scene = scene_of({square(3, 0.05, 0)}, {ceiling(0.4, 0)});
  Collider& bat = scene.colliders.emplace_back(box({2, 0.1, 2}, {0, -0.06, 0}));
  bat.motion = slide({0, 0.3, 0}, 0, 0.01);
  Run run(scene, setup);
  for (int frame = 0; frame < 4; ++frame) EXPECT_LT(run.step().highest(), 0.4);
  EXPECT_GT(run.lowest(), 0.3);
}

}  // namespace
}  // namespace sateen::test
