// Closest points against sampling by brute force.
#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/geometry/convex.h"
#include "kernels/geometry/face.h"
#include "kernels/geometry/prism.h"
#include "tests/kernels/derivatives.h"

namespace sateen::test {
namespace {

constexpr double kRounding = 2e-5;

Simplex simplex(Dice& dice, int size, double spread = 1) {
  const Vec3d centre = dice.vector(spread);
  const Vec3f a = narrow(centre + dice.vector(1));
  return {a, size > 1 ? narrow(centre + dice.vector(1)) : a, size > 2 ? narrow(centre + dice.vector(1)) : a, size};
}

Vec3d mix(const Simplex& s, const Vec3d& weights) {
  return weights.x * widen(s.a) + weights.y * widen(s.b) + weights.z * widen(s.c);
}

std::vector<Vec3d> samples_of(const Simplex& s) {
  constexpr int kSteps = 100;
  std::vector<Vec3d> samples;
  for (int i = 0; i <= (s.size > 1 ? kSteps : 0); ++i) {
    for (int j = 0; j <= (s.size > 2 ? kSteps - i : 0); ++j) {
      samples.push_back(mix(s, (1.0 / kSteps) * vec_cast<double>(Vec3<int>{kSteps - i - j, i, j})));
    }
  }
  return samples;
}

Vec3d point_on(const Simplex& s, const Vec3f& weights) {
  EXPECT_GE(std::min({weights.x, weights.y, weights.z}), 0);
  EXPECT_NEAR(weights.x + weights.y + weights.z, 1, 1e-6);
  return mix(s, widen(weights));
}

// The two points are as far apart as is said, along the normal, and no samples are nearer.
void expect_closest(const Simplex& first, const Simplex& second) {
  const Closest found = closest(first, second);
  const Vec3d apart = point_on(first, found.first) - point_on(second, found.second);
  EXPECT_LT(norm(apart - found.distance * widen(found.normal)), kRounding);
  EXPECT_NEAR(norm(found.normal), 1, 1e-5);
  const std::vector<Vec3d> others = samples_of(second);
  double nearest = kHuge;
  for (const Vec3d& point : samples_of(first)) {
    for (const Vec3d& other : others) nearest = std::min(nearest, norm(point - other));
  }
  EXPECT_LT(found.distance, nearest + kRounding);
}

TEST(ClosestPoints, OfAPointAndATriangleEitherWayRound) {
  Dice dice;
  for (int i = 0; i < 5 * kSamples; ++i) {
    const Simplex point = simplex(dice, 1, 0);
    const Simplex triangle = simplex(dice, 3, 0);
    expect_closest(point, triangle);
    expect_closest(triangle, point);
  }
}

TEST(ClosestPoints, OfTwoSegments) {
  Dice dice;
  for (int i = 0; i < 5 * kSamples; ++i) {
    const Simplex first = simplex(dice, 2, 0.3);
    expect_closest(first, simplex(dice, 2, 0.3));
  }
}

TEST(ClosestPoints, OfParallelSegments) {
  Dice dice;
  for (int i = 0; i < kSamples; ++i) {
    const Simplex first = simplex(dice, 2);
    const Vec3f start = first.a + narrow(dice.vector(1));
    expect_closest(first, {start, start + static_cast<float>(dice.between(-2, 2)) * (first.b - first.a), start, 2});
  }
}

TEST(ClosestPoints, OfAPointAndATriangleCrushedToALine) {
  Dice dice;
  for (int i = 0; i < kSamples; ++i) {
    const Simplex line = simplex(dice, 2);
    expect_closest(simplex(dice, 1), {line.a, line.b, line.a, 3});
  }
}

double signed_distance(const Convex& shape, const Vec3d& p) {
  if (shape.kind == ConvexKind::kPlane) return dot(widen(shape.normal), p);
  const double radial = std::hypot(p.x, p.z);
  const double beyond = std::abs(p.y) - shape.half_length;
  if (shape.kind == ConvexKind::kCapsule) return std::hypot(radial, std::max(beyond, 0.0)) - shape.radius;
  const double side = radial - shape.radius;
  return std::min(std::max(side, beyond), 0.0) + std::hypot(std::max(side, 0.0), std::max(beyond, 0.0));
}

void expect_points_exact(const Convex& shape) {
  Dice dice;
  for (int i = 0; i < kSamples; ++i) {
    const Simplex point = simplex(dice, 1, 0);
    const Closest found = closest(point, shape);
    const Energy distance = [&](const Vec3d& move) { return signed_distance(shape, widen(point.a) + move); };
    EXPECT_NEAR(found.distance, distance({}), kRounding);
    EXPECT_LT(norm(widen(found.normal) - gradient_of(distance)), 1e-4);
  }
}

// Of features that are outside, as the certificate keeps them. The plane must leave the whole distance clear.
void expect_features_nearest(const Convex& shape, int size) {
  Dice dice;
  for (int tried = 0; tried < 2 * kSamples;) {
    const Simplex feature = simplex(dice, size);
    double nearest = kHuge;
    for (const Vec3d& point : samples_of(feature)) nearest = std::min(nearest, signed_distance(shape, point));
    if (nearest < 0.03) continue;
    ++tried;
    const Closest found = closest(feature, shape);
    EXPECT_NEAR(found.distance, signed_distance(shape, point_on(feature, found.first)), kRounding);
    EXPECT_LT(found.distance, nearest + kRounding);
    EXPECT_NEAR(lowest_along(feature, found.normal) - highest_along(shape, found.normal), found.distance, 1e-3);
  }
}

void expect_exact(const Convex& shape) {
  expect_points_exact(shape);
  expect_features_nearest(shape, 2);
  expect_features_nearest(shape, 3);
}

TEST(ClosestPoints, OfAPlane) { expect_points_exact({{0.6F, 0, -0.8F}, 0, 0, ConvexKind::kPlane}); }

TEST(ClosestPoints, OfASphere) { expect_exact({{}, 0.4F, 0, ConvexKind::kCapsule}); }

TEST(ClosestPoints, OfACapsule) { expect_exact({{}, 0.3F, 0.4F, ConvexKind::kCapsule}); }

TEST(ClosestPoints, OfACylinder) { expect_exact({{}, 0.5F, 0.3F, ConvexKind::kCylinder}); }

TEST(Prism, KeepsEveryFeatureThatIsWithinReachAndDropsMostOthers) {
  Dice dice;
  int far = 0;
  int dropped = 0;
  for (int i = 0; i < 5000; ++i) {
    Simplex own = simplex(dice, 3, 0.5);
    // A sliver, and a link.
    if (i % 5 == 0) own.c = own.a + 0.3F * (own.b - own.a) + (i % 10 == 0 ? 0.F : 1e-6F) * own.c;
    const Simplex other = simplex(dice, 3, 0.5);
    const auto reach = static_cast<float>(dice.between(0.01, 0.3));
    const Nearness near = nearness_to(prism_of(own), other, reach);
    const auto check = [&](int own_feature, int other_feature, bool kept) {
      const float distance = closest(feature_of(own, own_feature), feature_of(other, other_feature)).distance;
      EXPECT_TRUE((kept && near.any) || distance > reach - kRounding) << i;
      far += static_cast<int>(distance > reach);
      dropped += static_cast<int>(!kept);
    };
    for (int k = 0; k < 3; ++k) {
      check(kInside, k, (near.corners >> k & 1U) != 0);
      for (int j = 0; j < 3; ++j) check(kFirstEdge + j, kFirstEdge + k, (near.edges >> (4 * j + k) & 1U) != 0);
    }
  }
  EXPECT_GT(2 * dropped, far);
}

}  // namespace
}  // namespace sateen::test
