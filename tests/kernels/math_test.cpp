// The engine's own arithmetic against the standard library's.
#include <array>
#include <cmath>
#include <numbers>

#include "kernels/geometry/track.h"
#include "kernels/math/rounding.h"
#include "kernels/math/series.h"
#include "tests/kernels/derivatives.h"

namespace sateen::test {
namespace {

TEST(Rounding, LeavesAResidueOnEveryAxis) {
  const Vec3d point{0.1, 0.1, 0.1};
  const Vec3d residue = point - as_stored(point);
  for (const double part : {residue.x, residue.y, residue.z}) EXPECT_NEAR(part, -1.490116e-9, 1e-14);
}

TEST(Solve, InvertsAPositiveDefiniteMatrixOfAnyScale) {
  Dice dice;
  for (int i = 0; i < kSamples; ++i) {
    Sym3<double> matrix{{0.05, 0.05, 0.05}, {}};
    for (const Vec3d& axis : {dice.vector(1), dice.vector(1), dice.vector(1)}) matrix = matrix + outer(axis, axis);
    matrix = std::pow(10, dice.between(-12, 12)) * matrix;
    const Vec3d answer = dice.direction();
    const Vec3f found = solve<float>({narrow(matrix.diagonal), narrow(matrix.off)}, narrow(matrix * answer));
    EXPECT_LT(norm(widen(found) - answer), 2e-5);
  }
}

TEST(Solve, GoesDownhillOnASingularMatrix) {
  Dice dice;
  for (int i = 0; i < kSamples; ++i) {
    const Vec3f axis = narrow(dice.direction());
    const Vec3f force = narrow(dice.direction());
    const float descent = dot(solve(outer(axis, axis), force), force);
    EXPECT_TRUE(std::isfinite(descent) && descent > 0) << descent;
  }
  EXPECT_EQ(norm(solve<float>({}, {})), 0);
}

TEST(SineOfTurns, IsTheSineOverManyTurns) {
  for (int step = -20000; step <= 20000; ++step) {
    const float turns = 0.00037F * static_cast<float>(step);
    ASSERT_NEAR(sine_of_turns(turns), std::sin(2 * std::numbers::pi * turns), 4e-6) << turns;
  }
}

TEST(AngleOf, IsAtan2AllRoundTheCircle) {
  double worst = 0;
  for (int step = -9999; step <= 10000; ++step) {
    for (const double radius : {1e-20, 1.0, 1e20}) {
      const auto y = static_cast<float>(radius * std::sin(step * std::numbers::pi / 10000));
      const auto x = static_cast<float>(radius * std::cos(step * std::numbers::pi / 10000));
      worst = std::max(worst, std::abs(angle_of(y, x) - std::atan2(double{y}, double{x})));
    }
  }
  // The fit's 3e-7, and half a unit in the last place of a float near pi.
  EXPECT_LT(worst, 3e-7 + 1.2e-7);
  EXPECT_EQ(angle_of(0.F, 0.F), 0);
}

TEST(Decay, IsTheExponential) {
  EXPECT_EQ(decay(0.F), 1);
  for (int i = 1; i <= 1000; ++i) {
    const float small = 2e-4F * static_cast<float>(i);
    EXPECT_NEAR(decay(small), std::exp(-double{small}), 1e-6);
    EXPECT_NEAR(decay(100 * small), std::exp(-100.0 * small), 1e-3);
  }
  EXPECT_EQ(decay(1e30F), 0);
}

TEST(RotationVector, TurnsAsRodriguesSaysOverManyTurns) {
  Dice dice;
  for (int i = 0; i < kSamples; ++i) {
    const Vec3d axis = dice.direction();
    const Vec3d point = dice.vector(1);
    const double degrees = i == 0 ? 0 : dice.between(-3000, 3000);
    const double angle = degrees * std::numbers::pi / 180;
    const Vec3d expected = std::cos(angle) * point + std::sin(angle) * cross(axis, point) +
                           ((1 - std::cos(angle)) * dot(axis, point)) * axis;
    EXPECT_LT(norm(rotated(from_rotation_vector(degrees * axis), point) - expected), 1e-13);
  }
}

TEST(KeyAt, RunsFromRestThroughTheKeysAndHoldsTheLast) {
  const std::array<MotionKey, 3> keys{{{1, {0, 40, 0}, {2, 0, 0}}, {2, {0, 80, 0}, {4, 0, 0}}, {4, {}, {}}}};
  for (const auto& [time, x] : {std::pair{0.0, 0.0}, {0.25, 0.5}, {1, 2}, {1.5, 3}, {2, 4}, {3.5, 1}, {4, 0}, {9, 0}}) {
    const MotionKey key = key_at(keys.data(), 3, time);
    EXPECT_DOUBLE_EQ(key.translate.x, x) << time;
    EXPECT_DOUBLE_EQ(key.rotate.y, 20 * x) << time;
  }
  EXPECT_EQ(key_at(keys.data(), 2, 9).translate.x, 4);
  EXPECT_EQ(norm(key_at(keys.data(), 0, 1).translate), 0);
}

}  // namespace
}  // namespace sateen::test
