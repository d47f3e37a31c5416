// Self-contact by particle pairs.
#include "tests/engine/executors.h"
#include "tests/support/laws.h"

namespace sateen::test {
namespace {

SceneDescription with_particles(std::vector<Cloth> cloths, std::vector<Collider> colliders = {}) {
  SceneDescription scene = scene_of(std::move(cloths), std::move(colliders));
  scene.solver.self_contact = SelfContact::kParticles;
  return scene;
}

int pairs_at_rest(const Cloth& cloth, const Setup& setup) {
  SceneDescription scene = with_particles({cloth});
  scene.gravity = {};
  return Run(scene, setup).step().report().particle_pairs;
}

SATEEN_SUITE(ParticlePairs);

TEST_P(ParticlePairs, AreAbsentFromThickLeatherAtRest) {
  EXPECT_EQ(pairs_at_rest(square(12, 0.02, 0, {.thickness = 0.02}), setup), 0);
}

TEST_P(ParticlePairs, AreAbsentFromACapeOfStripsAtRest) {
  EXPECT_EQ(pairs_at_rest(strands(7, 10, 0.08, 0.085, {0, -1, 0}), setup), 0);
}

TEST_P(ParticlePairs, HoldTwoSheetsApartByTheirRadii) {
  // Each radius is half an edge.
  Cloth lower = square(4, 0.05, 0);
  lower.pins = {{all_vertices(lower), {}}};
  const Cloth upper = square(4, 0.05, 0.07, {.drag = 10});
  EXPECT_NEAR(Run(with_particles({lower, upper}), setup).step(15).highest(), 0.05, 5e-5);
}

TEST_P(ParticlePairs, AreAbsentBetweenLayersPlacedClose) {
  SceneDescription scene = with_particles({square(6, 0.02, 0), square(6, 0.02, 0.002)});
  scene.gravity = {};
  EXPECT_EQ(Run(scene, setup).step().report().particle_pairs, 0);
}

TEST_P(ParticlePairs, WarnOfLayersPlacedTooCloseForThem) {
  const auto warnings = [&](double gap) {
    return Run(with_particles({square(6, 0.02, 0), square(6, 0.02, gap)}), setup).report().warnings.size();
  };
  EXPECT_EQ(warnings(0.002), 1);
  EXPECT_EQ(warnings(0.02), 0);
}

TEST_P(ParticlePairs, ConserveMomentum) {
  Cloth thrown = square(4, 0.05, 0.07, {.density = 0.6});
  thrown.velocity = {0, -1, 0};
  const Cloth struck = square(4, 0.05, 0);
  SceneDescription scene = with_particles({struck, thrown});
  scene.gravity = {};
  Run run(scene, setup);
  const double light = run.step(12).mean_of(all_vertices(struck)).y;
  const double heavy = 2 * run.centre().y - light;
  EXPECT_LT(light, -0.1);
  EXPECT_NEAR(0.25 * light + 0.75 * heavy, 0.75 * (0.07 - 0.2), 1e-4);
}

SATEEN_SUITE(StackOfCards);

// Particle pairs have no friction, so the stack slumps into a pile before it rests.
TEST_P(StackOfCards, LosesItsEnergy) {
  std::vector<Cloth> cards;
  double released = 0;
  for (int card = 0; card < 20; ++card) {
    // They fall at least from 13 cm apart to 10 cm, the sum of two radii.
    cards.push_back(square(3, 0.1, 5e-4 + 0.13 * card, {.bending = {1e-2, 1e-2}, .damping = 1e-3}));
    released += 0.2 * 0.04 * kGravity * 0.03 * card;
  }
  Run run(with_particles(cards, {floor()}), setup);
  EXPECT_LT(run.step(240).report().kinetic_energy, 1e-4 * released);
  EXPECT_GT(run.report().particle_pairs, 0);
}

SATEEN_LARGE_SUITE(Heap);

TEST_P(Heap, LosesMostOfItsCrossingsToParticlePairs) {
  const int without = heap_crossings(SelfContact::kOff, setup);
  ASSERT_GT(without, 100);
  EXPECT_LE(heap_crossings(SelfContact::kParticles, setup), 0.18 * without);
}

TEST_P(Heap, HasNoCrossingWhenCertified) { EXPECT_EQ(heap_crossings(SelfContact::kCertified, setup), 0); }

}  // namespace
}  // namespace sateen::test
