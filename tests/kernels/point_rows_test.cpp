// Ties, particle pairs and contact against their energies.
#include <algorithm>

#include "kernels/terms/contact/law.h"
#include "kernels/terms/distance/law.h"
#include "kernels/terms/particle_pair/law.h"
#include "tests/kernels/derivatives.h"

namespace sateen::test {
namespace {

constexpr float kLength = 0.1F;
constexpr float kPenalty = 500;

using RowAt = std::function<Block<float>(const Vec3f& apart)>;

// `energy` is of the distance's excess over kLength, and the distance is drawn from a range.
void expect_radial(const RowAt& row, const std::function<double(double)>& energy, double least, double most, Fit fit) {
  Dice dice;
  for (int i = 0; i < kSamples; ++i) {
    const double distance = dice.between(least, most);
    const Vec3f apart = narrow(distance * dice.direction());
    const Energy of_move = [&](const Vec3d& move) { return energy(norm(widen(apart) + move) - kLength); };
    expect_block(row(apart), of_move, fit);
    // Along the row even a clamped block is exact.
    const Vec3d along = normalized(widen(apart));
    EXPECT_NEAR(stiffness_of(row(apart), along), curvature_of(of_move, along), 1e-3 * kPenalty);
  }
}

RowAt tie(const DistanceLaw& law, float multiplier) {
  return [=](const Vec3f& apart) { return distance_row(law, apart, multiplier, kPenalty).block; };
}

TEST(StretchRow, IsHookesSpringWhenFinite) {
  const auto energy = [](double excess) { return 0.5 * 80 * excess * excess; };
  expect_radial(tie(stretch_law(kLength, 80), 3), energy, 0.101, 0.2, Fit::kExact);
  expect_radial(tie(stretch_law(kLength, 80), 3), energy, 0.02, 0.099, Fit::kBound);
}

TEST(StretchRow, IsAnAugmentedLagrangianWhenHard) {
  const auto energy = [](double excess) { return 3 * excess + 0.5 * kPenalty * excess * excess; };
  expect_radial(tie(stretch_law(kLength, kHuge), 3), energy, 0.095, 0.2, Fit::kExact);
  expect_radial(tie(stretch_law(kLength, kHuge), 3), energy, 0.02, 0.093, Fit::kBound);
}

TEST(LeashRow, OnlyPulls) {
  const auto energy = [](double excess) { return squared(std::max(3 + kPenalty * excess, 0.0)) / (2 * kPenalty); };
  expect_radial(tie(leash_law(kLength), 3), energy, 0.02, 0.2, Fit::kExact);
}

TEST(BackstopRow, OnlyPushes) {
  const auto energy = [](double excess) { return squared(std::min(-3 + kPenalty * excess, 0.0)) / (2 * kPenalty); };
  expect_radial(tie(backstop_law(kLength), -3), energy, 0.02, 0.105, Fit::kBound);
  expect_radial(tie(backstop_law(kLength), -3), energy, 0.107, 0.2, Fit::kExact);
}

TEST(ParticlePairRow, PushesOnlyWithinItsReach) {
  const RowAt row = [](const Vec3f& apart) { return particle_pair_row(apart, kLength, kPenalty).block; };
  const auto energy = [](double excess) { return 0.5 * kPenalty * squared(std::min(excess, 0.0)); };
  expect_radial(row, energy, 0.02, 0.099, Fit::kBound);
  expect_radial(row, energy, 0.101, 0.2, Fit::kExact);
}

// The spring meets the wall at 10 N, which with this multiplier and penalty is a penetration of 0.012 m.
ContactRow<float> contact(Dice& dice, double penetration, float friction) {
  const Vec3d normal = dice.direction();
  const Vec3d drag = friction * normalized(cross(normal, dice.direction()));
  return {narrow(normal), friction, static_cast<float>(penetration), narrow(drag), 2, 1000, 4000, 3000, 0.01F};
}

// The least, over the spring's share of the penetration, of its energy and the augmented Lagrangian of the rest.
double normal_energy(const ContactRow<float>& row, const Vec3d& motion) {
  const double penetration = row.penetration - dot(widen(row.normal), motion);
  const auto with_share = [&](double share) {
    const double load = std::max(row.multiplier + row.penalty * (penetration - share), 0.0);
    return 0.5 * row.stiffness * share * share + load * load / (2 * row.penalty);
  };
  double low = 0;
  double high = row.depth;
  for (int i = 0; i < 100; ++i) {
    const double third = (high - low) / 3;
    if (with_share(low + third) <= with_share(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return with_share(low);
}

// Coulomb's law at a fixed pressure: quadratic within the cone, and linear beyond it.
double friction_energy(const ContactRow<float>& row, const Vec3d& motion) {
  const Vec3d normal = widen(row.normal);
  const Vec3d slip = motion - dot(normal, motion) * normal;
  const double pull = norm(widen(row.friction_multiplier) - row.friction_penalty * slip);
  const double grip = row.friction * row.multiplier;
  return (pull < grip ? pull * pull / 2 : grip * (pull - grip / 2)) / row.friction_penalty;
}

// Draws the penetration after a motion that has a slip of a given length.
void expect_contact(double least, double most, float friction, double slip, Fit fit) {
  Dice dice;
  for (int i = 0; i < kSamples / 4; ++i) {
    const ContactRow<float> row = contact(dice, dice.between(least, most) + 0.001, friction);
    const Vec3d normal = widen(row.normal);
    const Vec3d motion = 0.001 * normal + slip * normalized(cross(normal, dice.direction()));
    const Energy energy = [&](const Vec3d& move) {
      return normal_energy(row, motion + move) + friction_energy(row, motion + move);
    };
    expect_block(contact_row(row, narrow(motion)).block, energy, fit);
  }
}

TEST(ContactRow, DoesNotPullWhenOpen) { expect_contact(-0.01, -0.001, 0, 0.01, Fit::kExact); }

TEST(ContactRow, HasNoFrictionWithoutLoad) {
  Dice dice;
  ContactRow<float> row = contact(dice, -0.005, 0.5F);
  row.multiplier = 0;
  EXPECT_EQ(norm(contact_row(row, narrow(dice.vector(0.001))).block.force), 0);
}

TEST(ContactRow, IsASpringInsideTheMargin) { expect_contact(0, 0.011, 0, 0.01, Fit::kExact); }

TEST(ContactRow, StiffensAtTheWall) { expect_contact(0.013, 0.018, 0, 0.01, Fit::kExact); }

TEST(ContactRow, IsExactWhileSticking) { expect_contact(0.005, 0.011, 0.5F, 1e-4, Fit::kExact); }

TEST(ContactRow, BoundsItsHessianWhileSliding) { expect_contact(0, 0.011, 0.5F, 0.01, Fit::kBound); }

TEST(ContactRow, SettlesItsMultiplierOnTheSpringsForce) {
  Dice dice;
  ContactRow<float> row = contact(dice, 0.004, 0);
  for (int i = 0; i < 20; ++i) row.multiplier = respond(row, {}).pressure;
  EXPECT_NEAR(row.multiplier, 1000 * 0.004, 1e-4);
}

TEST(ContactRow, GivesWayInASqueezeWithNoWayOut) {
  Dice dice;
  EXPECT_FLOAT_EQ(respond(contact(dice, 1, 0), {}).pressure, kWallStrength * 10);
}

}  // namespace
}  // namespace sateen::test
