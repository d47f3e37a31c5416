#include "kernels/geometry/gap.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace sateen {
namespace {

using Points = std::array<Vec3f, 4>;

Points random_points(std::mt19937& random, float size) {
  Points points{};
  const auto next = [&] { return size * (static_cast<float>(random() % 2001) / 1000 - 1); };
  for (Vec3f& point : points) point = {next(), next(), next()};
  return points;
}

Gap<float> gap_between(const Points& p, bool edges) { return gap_of(p[0], p[1], p[2], p[3], edges ? 1.F : 0.F); }

Vec3f vector_at(const Points& p, const Float4& w) { return w.x * p[0] + w.y * p[1] + w.z * p[2] + w.w * p[3]; }

float sampled_distance(const Points& points, bool edges) {
  constexpr int kSteps = 100;
  float least = kHuge;
  for (int i = 0; i <= kSteps; ++i) {
    for (int j = 0; j <= (edges ? kSteps : kSteps - i); ++j) {
      const Float4 weights = weights_at(static_cast<float>(i) / kSteps, static_cast<float>(j) / kSteps, edges);
      least = min(least, norm(vector_at(points, weights)));
    }
  }
  return least;
}

TEST(Gap, IsNearestWhereASearchOfAllPointsFindsIt) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 400; ++trial) {
    const bool edges = trial % 2 == 0;
    const Points points = random_points(random, 1);
    const Nearest<float> near = nearest(gap_between(points, edges));
    const float sampled = sampled_distance(points, edges);
    EXPECT_LE(near.distance, sampled + 1e-6F);
    EXPECT_GE(near.distance, sampled - 0.02F);
    EXPECT_LT(norm(vector_at(points, weights_at(near.s, near.t, edges)) - near.distance * near.normal), 1e-4F);
  }
}

TEST(Gap, DividesLongEdgesThatAreNearlyParallel) {
  const Vec3f along = normalized(Vec3f{1, 2, 3});
  const Vec3f up = normalized(cross(along, Vec3f{0, 0, 1}));
  for (const float angle : {0.F, 1e-6F, 1e-5F, 1e-4F, 1e-3F, 1e-2F}) {
    const Vec3f other = along + angle * cross(along, up);
    const Points points{2e-5F * up - 0.05F * along, 2e-5F * up + 0.05F * along, -0.04F * other, 0.06F * other};
    EXPECT_NEAR(nearest(gap_between(points, true)).distance, 2e-5F, 2e-7F) << angle;
  }
}

TEST(Gap, HasExactlyNoWeightOnTheCornerOppositeItsRim) {
  const Points points{Vec3f{0.3F, 1, -0.7F}, {0, 0, 0}, {0.4F, 0, 1}, {1, 0, 0}};
  const Nearest<float> near = nearest(gap_between(points, false));
  EXPECT_EQ(weights_at(near.s, near.t, false).z, 0);
  EXPECT_NEAR(near.t, 0.3F, 1e-6F);
}

TEST(MovingGap, StaysApartForAsLongAsItsPlaneSays) {
  std::mt19937 random(2);
  int cut_short = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const bool edges = trial % 2 == 0;
    Points points = random_points(random, 1);
    const Points ways = random_points(random, 0.5F);
    const MovingGap<float> gap{gap_between(points, edges), gap_between(ways, edges)};
    const Nearest<float> near = nearest(gap.start);
    const float until = divided_until(gap, near.normal, 0.5F * near.distance, 0.F);
    cut_short += static_cast<int>(until < 1);
    for (int k = 0; k < 4; ++k) points[k] += until * ways[k];
    EXPECT_GE(sampled_distance(points, edges), 0.5F * near.distance - 1e-5F);
  }
  EXPECT_GT(cut_short, 20);
}

}  // namespace
}  // namespace sateen
