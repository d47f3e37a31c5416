// The judge is crossings.h, whose test of an edge and a triangle is not that of untangling.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <span>

#include "sateen/error.h"
#include "tests/geometry/untangle/cases.h"

namespace sateen {
namespace {

Mesh untangled(const Mesh& input, const UntangleOptions& options = {}) {
  Mesh cloth = input;
  const Untangling result = untangle(cloth, options);
  EXPECT_EQ(result.crossings_after, 0);
  EXPECT_EQ(crossings_of(cloth, options), 0);
  EXPECT_EQ(crossings_of(rounded(cloth), options), 0);
  return cloth;
}

TEST(Untangle, ClearsGathers) {
  const Mesh input = gathered_skirt(1, 0.004);
  ASSERT_GT(count_crossings(input), 1000);
  EXPECT_LT(strain(input, untangled(input), 0.99), 0.05);
}

// Level, 40 cm wide, at a height that depends on x and z.
Mesh sheet(const std::function<double(double, double)>& height, int cells = 20) {
  return surface(cells, cells, false, [&](double u, double v) {
    return Vec3d{0.4 * u - 0.2, height(0.4 * u - 0.2, 0.4 * v - 0.2), 0.4 * v - 0.2};
  });
}
Mesh level(double height, int cells = 20) {
  return sheet([&](double, double) { return height; }, cells);
}
// Level at 0, with a dent in the middle.
Mesh dented(double depth) {
  return sheet([&](double x, double z) { return -depth * std::exp(-(x * x + z * z) / 0.002); }, 21);
}

// Not welded at its poles or its seam, and wound inwards.
Mesh ellipsoid(const Vec3d& centre, double width, double height) {
  return surface(32, 16, false, [&](double u, double v) {
    const double radius = v < 1 ? width * std::sin(kTurn * v / 2) : 0;
    const double angle = u < 1 ? kTurn * u : 0;
    return centre + Vec3d{radius * std::cos(angle), -height * std::cos(kTurn * v / 2), radius * std::sin(angle)};
  });
}

UntangleOptions against(const Mesh& obstacle) {
  UntangleOptions options;
  options.obstacles = {obstacle};
  return options;
}

double radius_of(const Vec3d& point) { return std::hypot(point.x, point.z); }

TEST(Untangle, LeavesClearClothAlone) {
  const Mesh input = joined(dented(0.01), level(-0.0101));
  Mesh cloth = input;
  EXPECT_EQ(untangle(cloth, against(level(-0.0101, 3))).rounds, 0);
  EXPECT_EQ(cloth.points, input.points);
}

TEST(Untangle, ClearsPuckeredSeams) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    const Mesh input = puckered_seams(seed, 0.017);
    ASSERT_GT(count_crossings(input), 0);
    EXPECT_LT(strain(input, untangled(input), 0.99), 0.05);
  }
}

TEST(Untangle, UndoesAFoldThatCurlsThroughItself) {
  const Mesh input = surface(60, 30, false, [](double u, double v) {
    const double along = 12 * (u - 0.5);
    const double bump = std::exp(-along * along / 4);
    return Vec3d{0.06 * along * (1 - 2 * std::sin(kTurn * v / 2) * bump), 0.05 * bump, 0.6 * v};
  });
  ASSERT_GT(count_crossings(input), 0);
  EXPECT_LT(strain(input, untangled(input), 0.99), 0.05);
}

TEST(Untangle, PartsTwoLegsByAboutHalfTheirOverlapEach) {
  Mesh cloth =
      joined(cone({-0.07, 0, 0}, 0.09, {-0.07, 0.8, 0}, 0.09), cone({0.07, 0.003, 0.01}, 0.09, {0.07, 0.8, 0}, 0.09));
  EXPECT_LT(untangle(cloth, {}).most_moved, 0.03);
  EXPECT_EQ(count_crossings(cloth), 0);
}

TEST(Untangle, LeavesTheGapAndMovesOnlyWhatIsNear) {
  UntangleOptions options = against(level(-0.005, 3));
  options.gap = 0.002;
  const Mesh input = dented(0.01);
  const Mesh cloth = untangled(input, options);
  EXPECT_NEAR(std::ranges::min(cloth.points, {}, &Vec3d::y).y, -0.003, 2e-4);
  EXPECT_EQ(cloth.points.front(), input.points.front());
}

TEST(Untangle, KeepsFixedVerticesAndTheOrderOfAStack) {
  const Mesh input = joined(joined(level(-0.005), dented(0.015)), level(0.001));
  const int bottom = static_cast<int>(level(0).points.size());
  UntangleOptions options;
  for (int vertex = 0; vertex < bottom; ++vertex) options.fixed.push_back(vertex);
  const Mesh cloth = untangled(input, options);
  for (const int vertex : options.fixed) EXPECT_EQ(cloth.points[vertex], input.points[vertex]);
  EXPECT_GT(std::ranges::min(std::span(cloth.points).subspan(bottom), {}, &Vec3d::y).y, -0.005);
}

TEST(Untangle, BringsATightBandOutAllRound) {
  const Mesh input = cone({0, -0.03, 0}, 0.09, {0, 0.04, 0}, 0.09);
  UntangleOptions options = against(ellipsoid({}, 0.1, 0.5));
  for (const Vec3d& point : untangled(input, options).points) EXPECT_NEAR(radius_of(point), 0.102, 0.004);
  options.expel_enclosed = false;
  EXPECT_EQ(untangled(input, options).points, input.points);
}

TEST(Untangle, SlidesOffTheNearerEndOfAFinger) {
  const Mesh cloth = untangled(level(0.11), against(ellipsoid({0.003, 0, 0.002}, 0.012, 0.15)));
  EXPECT_NEAR(std::ranges::max(cloth.points, {}, &Vec3d::y).y, 0.15, 0.01);
}

TEST(Untangle, PutsLayersInTheirOrderEvenIfMostOfOneIsWrong) {
  const Mesh inner = cone({0, -0.1, 0}, 0.12, {0, 0.1, 0}, 0.12);
  for (const double top : {0.113, 0.122}) {
    const Mesh input = joined(inner, cone({0, -0.06, 0}, 0.112, {0, 0.06, 0}, top));
    UntangleOptions options = against(ellipsoid({}, 0.1, 0.5));
    options.layers.resize(inner.points.size());
    options.layers.resize(input.points.size(), 1);
    const Mesh cloth = untangled(input, options);
    // With a row of each, and no crossing, the order of their mean radii is the order everywhere.
    std::array<double, 2> sums{};
    std::array<int, 2> counts{};
    for (std::size_t i = 0; i < cloth.points.size(); ++i) {
      if (std::abs(input.points[i].y) > 0.011) continue;
      sums[options.layers[i]] += radius_of(cloth.points[i]);
      ++counts[options.layers[i]];
    }
    EXPECT_GT(sums[1] / counts[1], sums[0] / counts[0] + options.gap / 2);
  }
}

TEST(Untangle, StacksCoincidentSheetsInTheirOrder) {
  Mesh turned = level(0, 7);
  for (Triangle& triangle : turned.triangles) std::swap(triangle[0], triangle[1]);
  Mesh cloth = joined(joined(level(0), turned), level(0));
  EXPECT_EQ(untangle(cloth, {}).pieces_lifted, 2);
  EXPECT_EQ(cloth.points.front().y, 0);
  EXPECT_NEAR(cloth.points[level(0).points.size()].y, 0.001, 1e-9);
  EXPECT_NEAR(cloth.points.back().y, 0.002, 1e-9);
}

TEST(Untangle, IsNoWorseWhereAPinIsInsideASolid) {
  UntangleOptions options = against(ellipsoid({0, -0.01, 0}, 0.05, 0.05));
  options.fixed = {220};
  const Mesh input = level(0);
  Mesh cloth = input;
  const Untangling result = untangle(cloth, options);
  EXPECT_GT(result.crossings_after, 0);
  EXPECT_LE(crossings_of(cloth, options), crossings_of(input, options));
  EXPECT_LE(strain(input, cloth, 1), 0.5);
}

TEST(Untangle, RepeatsToTheBit) {
  const Mesh input = puckered_seams(1, 0.02);
  EXPECT_EQ(untangled(input).points, untangled(input).points);
}

TEST(Untangle, LeavesEmptyAndCollapsedMeshesAlone) {
  EXPECT_TRUE(untangled({}).points.empty());
  const Mesh collapsed{std::vector<Vec3d>(4), {{0, 1, 2}, {0, 0, 1}}, {}, {}};
  EXPECT_EQ(untangled(collapsed, against({})).points, collapsed.points);
}

TEST(Untangle, ClearsAMeshWithFlatAndDoubledTrianglesAndAnUnusedVertex) {
  Mesh cloth = joined(level(-0.005), dented(0.01));
  cloth.points[220] = cloth.points[221];
  cloth.points.push_back({});
  cloth.triangles.push_back(cloth.triangles[420]);
  ASSERT_GT(count_crossings(cloth), 0);
  const Mesh clear = untangled(cloth);
  EXPECT_EQ(clear.triangles, cloth.triangles);
  EXPECT_EQ(clear.points.back(), Vec3d{});
}

TEST(Untangle, NamesBadOptions) {
  const auto expect_refused = [](const UntangleOptions& options, const char* words) {
    Mesh cloth = level(0, 1);
    EXPECT_THAT([&] { untangle(cloth, options); }, testing::ThrowsMessage<Error>(testing::HasSubstr(words)));
  };
  expect_refused({{}, 0, {}, {}}, "gap of 0");
  expect_refused({{}, 0.001, {4}, {}}, "fixed vertex 4");
  expect_refused({{}, 0.001, {}, {0, 1}}, "each of the 4 vertices");
  expect_refused(against(level(std::nan(""), 1)), "not finite");
}

}  // namespace
}  // namespace sateen
