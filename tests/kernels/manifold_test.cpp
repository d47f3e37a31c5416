#include "kernels/geometry/manifold.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <random>
#include <vector>

namespace sateen {
namespace {

// Sizes here are exact in float32 wherever a test needs them to be.
struct Body {
  Convex convex;
  std::vector<Float4> points;
  Pose pose;

  [[nodiscard]] Body at(const Vec3d& position, const Vec3d& degrees = {}) const {
    return {convex, points, {from_rotation_vector(degrees), position}};
  }
  [[nodiscard]] Body carried(const Pose& by) const {
    return {convex, points, {by.rotation * pose.rotation, transformed(by, pose.position)}};
  }
  [[nodiscard]] Solid solid() const { return {convex, points.data(), static_cast<int>(points.size()), pose}; }

  [[nodiscard]] double highest(const Vec3d& direction) const {
    const Vec3d own = transposed_times(to_matrix(pose.rotation), direction);
    const double girth = convex.kind == ConvexKind::kCylinder ? std::hypot(own.x, own.z) : 1;
    double most = points.empty() ? std::abs(own.y) * convex.half_length + girth * convex.radius : -1e9;
    for (const Float4& point : points) most = std::max(most, dot(own, vec_cast<double>(xyz(point))));
    return most + dot(direction, pose.position);
  }
};

Body plane() { return {{{0, 1, 0}, 0, 0, ConvexKind::kPlane}, {}, {}}; }
Body capsule(float radius, float half) { return {{{}, radius, half, ConvexKind::kCapsule}, {}, {}}; }
Body cylinder(float radius, float half) { return {{{}, radius, half, ConvexKind::kCylinder}, {}, {}}; }
Body large_triangle() { return {{}, {{-20, 0, -10, 0}, {0, 0, 30, 0}, {20, 0, -10, 0}}, {}}; }
Body box(float x, float y, float z) {
  Body body;
  for (const float i : {-x, x}) {
    for (const float j : {-y, y}) body.points.insert(body.points.end(), {{i, j, -z, 0}, {i, j, z, 0}});
  }
  return body;
}
Body prism(float radius, float half, int sides) {
  Body body;
  for (int k = 0; k < 2 * sides; ++k) {
    const float angle = 2 * std::numbers::pi_v<float> * (k % sides) / sides;
    body.points.push_back({radius * std::cos(angle), k < sides ? half : -half, radius * std::sin(angle), 0});
  }
  return body;
}
// Each has its top at y = 0.
std::vector<Body> floors() {
  return {plane(), large_triangle(), box(8, 0.015625F, 8).at({1, -0.015625, 2}), cylinder(8, 1).at({1, -1, 2})};
}

[[gnu::noinline]] Manifold between(const Body& first, const Body& second, double reach) {
  narrow_phase::Workspace workspace{};
  return manifold_of(first.solid(), second.solid(), reach, workspace);
}

struct Dice {
  std::mt19937 engine{7};

  double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine); }
  Vec3d vector(double most) { return {between(-most, most), between(-most, most), between(-most, most)}; }
  Vec3d direction() { return normalized(vector(1)); }
  Pose pose() { return {from_rotation_vector(vector(180)), vector(3)}; }
  float size() { return static_cast<float>(std::exp(between(-4, 0))); }
  Body cloud(int count) {
    Body body;
    const Vec3d offset = vector(1);
    const double radius = size();
    for (int k = 0; k < count; ++k) body.points.push_back(pack(vec_cast<float>(offset + radius * direction())));
    return body;
  }
  Body body(int kind) {
    const Vec3f sizes{size(), size(), size()};
    if (kind < 2) return capsule(sizes.x, kind == 0 ? 0 : sizes.y);
    if (kind < 4) return kind == 2 ? cylinder(sizes.x, sizes.y) : box(sizes.x, sizes.y, sizes.z);
    return cloud(kind == 4 ? 30 : 3);
  }
};

void expect_points(const Manifold& found, const Pose& view, const std::vector<Vec3d>& points, double gap,
                   double error) {
  EXPECT_LT(norm(found.normal - rotated(view.rotation, {0, 1, 0})), error);
  ASSERT_EQ(found.count, points.size());
  for (const Vec3d& point : points) {
    const Vec3d wanted = transformed(view, point + Vec3d{0, gap, 0});
    const auto is_it = [&](const Vec3d& other) { return norm(other - wanted) < error; };
    EXPECT_TRUE(std::any_of(found.points, found.points + found.count, is_it)) << point.x << " " << point.z;
  }
  for (int k = 0; k < found.count; ++k) EXPECT_NEAR(found.gaps[k], gap, 1e-8);
}

// For bodies that touch at y = 0: apart, touching and overlapping, as given and turned every way.
template <class Check>
void for_each_view(const Body& upper, const Body& lower, const Check& check) {
  Dice dice;
  for (int turn = 0; turn < 40 && !testing::Test::HasFailure(); ++turn) {
    const Pose view = turn == 0 ? Pose{} : dice.pose();
    for (const double gap : {5e-3, 1e-6, 1e-9, 0.0, -1e-9, -1e-6, -5e-3}) {
      SCOPED_TRACE(testing::Message() << "turn " << turn << ", gap " << gap);
      check(between(upper.carried({{}, {0, gap, 0}}).carried(view), lower.carried(view), 0.01), view, gap);
    }
  }
}

void expect_contact(const Body& upper, const Body& lower, const std::vector<Vec3d>& points, double error = 1e-7) {
  for_each_view(upper, lower, [&](const Manifold& found, const Pose& view, double gap) {
    expect_points(found, view, points, gap, error);
  });
}

std::vector<Vec3d> rectangle(double left, double right, double half_depth) {
  return {{left, 0, -half_depth}, {left, 0, half_depth}, {right, 0, -half_depth}, {right, 0, half_depth}};
}

TEST(Manifold, EqualBoxesMeetAtFourCorners) {
  const Body brick = box(0.5F, 0.125F, 0.25F);
  expect_contact(brick.at({0, 0.125, 0}), brick.at({0, -0.125, 0}), rectangle(-0.5, 0.5, 0.25));
  expect_contact(brick.at({0.75, 0.125, 0}), brick.at({0, -0.125, 0}), rectangle(0.25, 0.5, 0.25));
  expect_contact(brick.at({0, 0.125, 0}), brick.at({0, -0.125, 0}, {0, 90, 0}), rectangle(-0.25, 0.25, 0.25));
}

TEST(Manifold, ABoxStandsOnItsCornersAndABallOnOnePoint) {
  for (const Body& floor : floors()) {
    expect_contact(box(0.5F, 0.125F, 0.25F).at({0, 0.125, 0}), floor, rectangle(-0.5, 0.5, 0.25));
    expect_contact(capsule(0.25F, 0).at({1, 0.25, 0}, {10, 20, 30}), floor, {{1, 0, 0}});
    expect_contact(capsule(0.25F, 0.5F).at({1, 0.75, 0}), floor, {{1, 0, 0}});
  }
}

TEST(Manifold, RollersLieOnTheEndsOfTheirLowestLine) {
  for (const Body& roller : {capsule(0.25F, 0.5F), cylinder(0.25F, 0.5F)}) {
    const Body lying = roller.at({}, {0, 17, 0}).carried({from_rotation_vector({0, 0, 90}), {0, 0.25, 0}});
    for (const Body& floor : floors()) expect_contact(lying, floor, {{-0.5, 0, 0}, {0.5, 0, 0}});
    expect_contact(lying, roller.at({0.25, -0.25, 0}, {0, 0, 90}), {{-0.25, 0, 0}, {0.5, 0, 0}}, 1e-4);
    expect_contact(lying, box(1, 1, 1).at({1.25, -1, 0}), {{0.25, 0, 0}, {0.5, 0, 0}}, 1e-6);
  }
}

TEST(Manifold, ACylinderStandsOnFourPointsOfItsRim) {
  std::vector<Body> stands = floors();
  stands.push_back(cylinder(0.25F, 0.5F).at({0, -0.5, 0}));
  for (const Body& floor : stands) {
    for_each_view(cylinder(0.25F, 0.5F).at({0, 0.5, 0}), floor,
                  [](const Manifold& found, const Pose& view, double gap) {
                    ASSERT_EQ(found.count, 4);
                    for (int k = 0; k < 4; ++k) {
                      EXPECT_NEAR(found.gaps[k], gap, 1e-8);
                      EXPECT_NEAR(norm(found.points[k] - transformed(view, {0, gap, 0})), 0.25, 1e-7);
                      EXPECT_NEAR(norm(found.points[k] - found.points[(k + 1) % 4]), 0.25 * std::numbers::sqrt2, 1e-7);
                    }
                  });
  }
}

TEST(Manifold, CrossedEdgesMeetAtOnePoint) {
  const double diagonal = 0.25 * std::numbers::sqrt2;
  const Body ridge = box(0.25F, 0.25F, 1).at({0, -diagonal, 0.3}, {0, 0, 45});
  expect_contact(box(1, 0.25F, 0.25F).at({0.2, diagonal, 0}, {45, 0, 0}), ridge, {{0, 0, 0}});
  const Body log = cylinder(0.25F, 1).at({0.2, 0.25, 0}, {0, 0, 90});
  expect_contact(log, ridge, {{0, 0, 0}}, 1e-6);
  expect_contact(log, cylinder(0.25F, 1).at({0, -0.25, 0.3}, {90, 0, 0}), {{0, 0, 0}}, 1e-6);
}

TEST(Manifold, ASmallBoxHangsOverTheEdgeOfAThinTable) {
  const Body die = box(0.03125F, 0.03125F, 0.03125F).at({0.015625, 0.03125, 0});
  expect_contact(die, box(4, 0.001953125F, 4).at({-4, -0.001953125, 3}), rectangle(-0.015625, 0, 0.03125));
}

TEST(Manifold, ARoundTableCarriesABoxNearItsRim) {
  const Body die = box(0.03125F, 0.03125F, 0.03125F).at({0, 0.03125, 0});
  for (const Body& table : {cylinder(1, 0.125F), prism(1, 0.125F, 64)}) {
    expect_contact(die, table.at({0.96, -0.125, 0}), rectangle(-0.03125, 0.03125, 0.03125));
  }
}

TEST(Manifold, ATiltedBoxListsTheCornersWithinReach) {
  const Body tilted = box(0.5F, 0.125F, 0.25F).at({0, 0.14, 0}, {0, 0, 1});
  const double angle = std::numbers::pi / 180;
  const double lowest = 0.14 - 0.125 * std::cos(angle) - 0.5 * std::sin(angle);
  for (const Body& floor : floors()) {
    EXPECT_EQ(between(tilted, floor, lowest - 1e-6).count, 0);
    EXPECT_EQ(between(tilted, floor, lowest + 1e-6).count, 2);
    const Manifold all = between(tilted, floor, 0.1);
    ASSERT_EQ(all.count, 4);
    for (int k = 0; k < 4; ++k) EXPECT_NEAR(all.gaps[k], lowest + (all.points[k].x > 0 ? std::sin(angle) : 0), 1e-8);
  }
}

TEST(Manifold, SolidsWithOneCentreLeaveByTheShortestWay) {
  const auto depth = [](const Body& a, const Body& b) {
    const Manifold found = between(a, b, 0);
    return found.count == 0 ? 0 : -*std::min_element(found.gaps, found.gaps + found.count);
  };
  EXPECT_NEAR(depth(capsule(1, 0), capsule(0.5F, 0)), 1.5, 1e-8);
  EXPECT_NEAR(depth(capsule(1, 2), capsule(0.5F, 1)), 1.5, 1e-8);
  EXPECT_NEAR(depth(capsule(1, 0), large_triangle()), 1, 1e-8);
  EXPECT_NEAR(depth(box(1, 2, 0.5F), box(1, 2, 0.5F)), 1, 1e-8);
  EXPECT_NEAR(depth(capsule(0.25F, 0), box(1, 2, 0.5F)), 0.75, 1e-8);
  EXPECT_NEAR(depth(cylinder(1, 2), cylinder(1, 2)), 2, 1e-8);
}

double gap_along(const Body& first, const Body& second, const Vec3d& normal) {
  return -first.highest(-normal) - second.highest(normal);
}

// The signed distance is the largest gap along any direction, so a blind search bounds it from below.
double searched_gap(const Body& first, const Body& second, Vec3d best, Dice& dice) {
  double most = gap_along(first, second, best);
  for (int k = 0; k < 200; ++k) {
    const Vec3d trial = k < 100 ? dice.direction() : normalized(best + dice.vector(std::pow(0.9, k - 100)));
    const double gap = gap_along(first, second, trial);
    if (gap > most) best = trial;
    most = std::max(most, gap);
  }
  return most;
}

// By how much a point is outside a body, at least.
double outside(const Body& body, const Vec3d& point, Dice& dice) {
  return searched_gap(capsule(0, 0).at(point), body, {0, 1, 0}, dice);
}

// A point in each solid, one gap apart along the normal, and no direction that parts them more: that is the distance.
double expect_true_distance(const Body& first, const Body& second, const Manifold& found, Dice& dice) {
  EXPECT_GT(found.count, 0);
  const double least = *std::min_element(found.gaps, found.gaps + std::max(found.count, 1));
  EXPECT_NEAR(least, gap_along(first, second, found.normal), 2e-6);
  EXPECT_GT(least, searched_gap(first, second, found.normal, dice) - 1e-6 + 0.02 * std::min(least, 0.0));
  const double error = 2e-4 + 0.05 * std::max(-least, 0.0);
  for (int k = 0; k < found.count; ++k) {
    EXPECT_LT(outside(first, found.points[k], dice), 2e-4);
    EXPECT_LT(outside(second, found.points[k] - found.gaps[k] * found.normal, dice), error);
  }
  return least;
}

TEST(Manifold, RandomPairsGetTheirSignedDistance) {
  Dice dice;
  for (int trial = 0; trial < 1500 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const Body first = dice.body(trial % 5).carried(dice.pose());
    const Body second = dice.body(trial / 5 % 6).carried(dice.pose());
    const Manifold far = between(first, second, 100);
    const double distance = expect_true_distance(first, second, far, dice);
    for (const double gap : {1e-3, 0.0, -1e-4, -0.03}) {
      SCOPED_TRACE(gap);
      const Body near = first.carried({{}, (gap - distance) * far.normal});
      const double found = expect_true_distance(near, second, between(near, second, 0.01), dice);
      EXPECT_GT(found, gap - 2e-6 + 0.02 * std::min(gap, 0.0));
      EXPECT_TRUE(gap <= 0 || distance < 0 || between(near, second, 0.99 * gap).count == 0);
    }
  }
}

// Faces, edges and axes that line up exactly are the usual start of a scene, and random poses never meet them.
TEST(Manifold, PairsOnALatticeGetTheirSignedDistance) {
  const std::vector<Body> bodies{capsule(0.25F, 0),       capsule(0.25F, 0.5F),  cylinder(0.5F, 0.25F),
                                 box(0.25F, 0.5F, 0.25F), prism(0.5F, 0.25F, 6), large_triangle()};
  Dice dice;
  const auto steps = [&](double step) {
    const Vec3d a = dice.vector(3.5);
    return step * Vec3d{std::round(a.x), std::round(a.y), std::round(a.z)};
  };
  const auto turn = [&] {
    const Vec3d a = steps(45);
    return std::array{Vec3d{}, Vec3d{a.x, 0, 0}, Vec3d{0, a.y, 0}, Vec3d{0, 0, a.z}}[dice.engine() % 4];
  };
  for (int trial = 0; trial < 6000 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    const Body first = bodies[trial % 5].at(steps(0.25), turn());
    const Body second = bodies[trial / 5 % 6].at({}, turn());
    expect_true_distance(first, second, between(first, second, 10), dice);
  }
}

}  // namespace
}  // namespace sateen
