#include "host/results/portrait.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

namespace sateen::testing {
namespace {

// The share that is drawn of the box around all that is drawn, and that box's height over its width.
std::pair<double, double> outline_of(const std::vector<Vec3d>& points, const Strands& strands) {
  constexpr int kSide = 200;
  const render::Image image = draw_portrait({{}, {points, {}, {}, {}}, {}, 0, strands}, {kSide, kSide, 0, 0}, 1);
  std::vector<int> rows;
  std::vector<int> columns;
  for (int pixel = 0; pixel < kSide * kSide; ++pixel) {
    if (image.id[pixel] < 0) continue;
    rows.push_back(pixel / kSide);
    columns.push_back(pixel % kSide);
  }
  if (rows.empty()) return {};
  const double height = std::ranges::max(rows) - std::ranges::min(rows) + 1;
  const double width = std::ranges::max(columns) - std::ranges::min(columns) + 1;
  return {static_cast<double>(rows.size()) / (width * height), height / width};
}

TEST(Portrait, AParticleIsADisc) {
  const auto [share, aspect] = outline_of({{1, 2, 3}}, {{}, {0.1F}});
  EXPECT_NEAR(share, std::numbers::pi / 4, 0.02);
  EXPECT_NEAR(aspect, 1, 0.02);
}

TEST(Portrait, AStrandIsACapsuleAndHairStaysInSight) {
  const auto [share, aspect] = outline_of({{0, 0, 0}, {0.8, 0, 0}}, {{{0, 1}}, {0.1F, 0.1F}});
  EXPECT_NEAR(share, (0.8 * 0.2 + std::numbers::pi * 0.01) / 0.2, 0.03);
  EXPECT_NEAR(aspect, 0.2, 0.02);
  EXPECT_GT(outline_of({{0, 0, 0}, {0.8, 0.3, 0}}, {{{0, 1}}, {1e-6F, 1e-6F}}).first, 0.01);
}

}  // namespace
}  // namespace sateen::testing
