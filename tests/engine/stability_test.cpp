// Scenes at the solver's limits: stiff, light cloth in violent motion, and contact with no way out.
#include "tests/engine/executors.h"
#include "tests/support/laws.h"

namespace sateen::test {
namespace {

SATEEN_LARGE_SUITE(StiffCloth);

// Drag takes the 4 m/s of the snatch down a thousandfold; what is left is folds settling. Boiling cloth keeps 10 m/s.
TEST_P(StiffCloth, CalmsDownAfterASnatch) {
  EXPECT_LT(shaken_speed(41, setup, kSilk), 0.5);
  EXPECT_LT(shaken_speed(41, setup, kCotton), 0.5);
}

TEST_P(StiffCloth, RestsItsWeightOnASphere) { EXPECT_NEAR(drape_reaction(41, setup, kSilk).value, 1, 0.001); }

// It comes at 3 m/s and falls for a third of a second more, and a free end may whip to about twice that.
TEST_P(StiffCloth, GainsNoSpeedOnACorner) { EXPECT_LT(corner_impact(setup).top_speed, 2 * (3 + kGravity / 3)); }

SATEEN_SUITE(HardCase);

TEST_P(HardCase, PaperHangsBelowItsPins) {
  Cloth paper = square(6, 0.02, 0, {.density = 0.08, .stretch = {1e5, 1e5}, .shear = 3e4, .drag = 5});
  paper.pins = {{{0, 5}, {}}};
  Run run(scene_of({paper}), setup);
  // A fall through its own length gives 1.4 m/s, and a hinged plate's tip 1.7.
  for (int frame = 0; frame < 20; ++frame) EXPECT_LT(run.step().report().top_speed, 2.5);
  EXPECT_LT(run.highest(), 0.01);
}

TEST_P(HardCase, ACordTakesAFabricWithDampingAndALimit) {
  Cloth cord = strands(1, 4, 0.05, 0, {0, -1, 0});
  cord.fabric = {.damping = 1e-3, .strain_limit = 0.1};
  cord.pins = {{{0}, {}}};
  EXPECT_NEAR(Run(scene_of({cord}), setup).step(3).lowest(), -0.2, 5e-6);
}

TEST_P(HardCase, ClothPlacedBelowAFloorRisesWithoutAJump) {
  Run run(scene_of({square(4, 0.05, -0.02)}, {floor()}), setup);
  for (int frame = 0; frame < 25; ++frame) EXPECT_LT(run.step().highest(), 2e-3);
  EXPECT_NEAR(run.lowest(), 5e-4, 5e-6);
}

TEST_P(HardCase, ASlowSqueezeWithNoRoomIsAConflict) {
  Collider press = box({0.06, 0.02, 0.06}, {0, 0.011, 0});
  press.motion = slide({0, -0.002, 0}, 0, 0.2);
  Run run(scene_of({square(5, 0.02, 5e-4)}, {box({0.2, 0.02, 0.2}, {0, -0.01, 0}), press}), setup);
  EXPECT_EQ(run.step(3).report().conflict_frames, 0);
  EXPECT_GT(run.step(9).report().conflict_frames, 0);
}

TEST_P(HardCase, APinThatCreepsIntoAColliderIsAConflict) {
  Cloth cloth = square(5, 0.02, 5e-4);
  cloth.pins = {{{12}, slide({0, -0.002, 0}, 0, 0.2)}};
  Run run(scene_of({cloth}, {box({0.2, 0.02, 0.2}, {0, -0.01, 0})}), setup);
  EXPECT_EQ(run.step(2).report().conflict_frames, 0);
  EXPECT_GT(run.step(8).report().conflict_frames, 0);
}

}  // namespace
}  // namespace sateen::test
