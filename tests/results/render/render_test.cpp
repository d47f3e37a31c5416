#include "host/results/render/render.h"

#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cmath>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>

#include "host/results/render/framing.h"
#include "host/results/render/png.h"
#include "host/results/render/shading.h"

namespace sateen::render {
namespace {

constexpr Colour kRed{1, 0, 0};
constexpr Colour kBlue{0, 0, 1};
constexpr Settings kQuick{8, 128};

// Its front faces along cross(first, second).
Surface rectangle(const Vec3d& centre, const Vec3d& first, const Vec3d& second) {
  const std::vector points{centre - first - second, centre + first - second, centre + first + second,
                           centre - first + second};
  return {{points, {{0, 1, 2}, {0, 2, 3}}, {}, {}}, kRed, kBlue};
}

Scenery scenery_of(std::vector<Surface> surfaces) {
  Scenery scenery;
  scenery.surfaces = std::move(surfaces);
  scenery.backdrop = {0, 0, 0};
  scenery.focus = {{}, 4};
  return scenery;
}

// At the origin, with the world's axes.
Camera plain_camera() {
  return {.width = 41, .height = 31, .focal_x = 20, .focal_y = 20, .centre_x = 20, .centre_y = 15};
}

int at(const Image& image, int x, int y) { return y * image.width + x; }
int channel(const Image& image, int x, int y, int which) { return image.colour[3 * at(image, x, y) + which]; }

TEST(Pinhole, HasOpenCvAxes) {
  const Camera camera = look_at({0, 0, 5}, {}, {0, 1, 0}, 101, 51, 100);
  const ImagePoint seen = project(camera, to_camera(camera, {1, 0.5, 0}));
  EXPECT_DOUBLE_EQ(seen.x, 50 + 20);
  EXPECT_DOUBLE_EQ(seen.y, 25 - 10);
  EXPECT_DOUBLE_EQ(seen.depth, 5);
}

TEST(Picture, ARectangleCoversItsProjectionWithNoCrack) {
  // From 9.5 pixels left of the centre to 9.5 right, and the same in y. Its diagonal runs through pixel centres.
  const Image image = draw(scenery_of({rectangle({0, 0, 2}, {0.95, 0, 0}, {0, 0.95, 0})}), plain_camera(), kQuick);
  EXPECT_EQ(std::ranges::count(image.id, 0), 19 * 19);
  EXPECT_EQ(image.id[at(image, 11, 6)], 0);
  EXPECT_EQ(image.id[at(image, 10, 6)], -1);
  EXPECT_FLOAT_EQ(image.depth[at(image, 11, 6)], 2);
  EXPECT_TRUE(std::isinf(image.depth[at(image, 10, 6)]));
}

TEST(Picture, AFloorThatRunsBehindTheCameraHasTrueDepths) {
  const Image image = draw(scenery_of({rectangle({0, 1, 0}, {100, 0, 0}, {0, 0, 100})}), plain_camera(), kQuick);
  for (int y = 0; y <= 15; ++y) EXPECT_EQ(image.id[at(image, 7, y)], -1) << y;
  for (int y = 16; y < 31; ++y) EXPECT_NEAR(image.depth[at(image, 7, y)], 20.0 / (y - 15), 1e-5) << y;
}

TEST(Picture, TheNearestThingBeyondTheNearPlaneIsSeen) {
  Scenery scenery =
      scenery_of({rectangle({0, 0, 3}, {1, 0, 0}, {0, 1, 0}), rectangle({0, 0, 1}, {0.1, 0, 0}, {0, 1, 0}),
                  rectangle({0, 0, 5}, {9, 0, 0}, {0, 9, 0})});
  scenery.grounds = {{{0, 0, 4}, {0, 0, -1}}, {{0, 0, 0.5}, {0, 0, 1}}};  // the second shows its back
  Camera camera = plain_camera();
  const Image image = draw(scenery, camera, kQuick);
  EXPECT_EQ(image.id[at(image, 20, 15)], 1);
  EXPECT_EQ(image.id[at(image, 25, 15)], 0);
  EXPECT_EQ(image.id[at(image, 0, 0)], 3);
  EXPECT_FLOAT_EQ(image.depth[at(image, 0, 0)], 4);
  camera.near = 2;
  EXPECT_EQ(draw(scenery, camera, kQuick).id[at(image, 20, 15)], 0);
}

TEST(Picture, EachSideHasItsColour) {
  const Image image = draw(
      scenery_of({rectangle({-1, 0, 2}, {0, 0.5, 0}, {0.5, 0, 0}), rectangle({1, 0, 2}, {0.5, 0, 0}, {0, 0.5, 0})}),
      plain_camera(), kQuick);
  EXPECT_GT(channel(image, 10, 15, 0), channel(image, 10, 15, 2) + 50);
  EXPECT_GT(channel(image, 30, 15, 2), channel(image, 30, 15, 0) + 50);
}

TEST(Picture, AHalfCoveredPixelGetsHalfTheLight) {
  const Image image = draw(scenery_of({rectangle({1, 0, 2}, {0, 1, 0}, {1, 0, 0})}), plain_camera(), {64, 64});
  const auto light = [&](int x) { return std::pow((channel(image, x, 15, 0) / 255.0 + 0.055) / 1.055, 2.4); };
  EXPECT_EQ(channel(image, 19, 15, 0), 0);
  EXPECT_NEAR(light(20) / light(21), 0.5, 0.1);
}

Scenery roof_over_ground() {
  Scenery scenery = scenery_of({rectangle({0, 1, 0}, {0, 0, 0.4}, {0.4, 0, 0})});
  scenery.grounds.emplace_back();
  scenery.lamp = normalized(Vec3d{-1, 1, 0});
  return scenery;
}

Camera from_above() { return look_at({0, 3, 0}, {}, {0, 0, -1}, 41, 31, 30); }

TEST(Picture, AShadowFallsAwayFromTheLamp) {
  const Image image = draw(roof_over_ground(), from_above(), kQuick);
  // The ground at x = 1 and at x = -1.
  EXPECT_LT(channel(image, 30, 15, 1) + 30, channel(image, 10, 15, 1));
  // The roof does not shadow itself.
  for (int x = 16; x < 24; ++x) EXPECT_NEAR(channel(image, x, 15, 0), channel(image, x + 1, 15, 0), 2);
}

TEST(Picture, IsTheSameOnOneThread) {
  const auto picture = [] { return draw(roof_over_ground(), from_above(), kQuick).colour; };
  EXPECT_EQ(tbb::task_arena(1).execute(picture), picture());
}

TEST(Framing, ShowsEveryPointFromAnySide) {
  const std::vector<Vec3d> points{{5, 5, 5}, {7, 5, 5}, {5, 5.5, 5}, {6, 5, 8}};
  for (const Vec3d& up : {Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
    for (const double elevation : {-90.0, 0.0, 35.0, 90.0}) {
      const Camera camera = frame(points, up, {200, 100, 70, elevation});
      double reach = 0;  // from the middle of the image, where its border is 1
      for (const Vec3d& point : points) {
        const ImagePoint seen = project(camera, to_camera(camera, point));
        EXPECT_GT(seen.depth, camera.near);
        reach = std::max({reach, std::abs(seen.x - 99.5) / 100, std::abs(seen.y - 49.5) / 50});
      }
      EXPECT_NEAR(reach, 0.8, 0.15);
      EXPECT_LE(dot(camera.axes.y, up), 1e-12);
    }
  }
}

TEST(Framing, TheFrontFollowsTheUpAxis) {
  EXPECT_NEAR(direction_to(0, 0, {0, 1, 0}).z, 1, 1e-12);
  EXPECT_NEAR(direction_to(0, 0, {0, 0, 1}).y, -1, 1e-12);
  EXPECT_NEAR(direction_to(90, 0, {0, 0, 1}).x, 1, 1e-12);
}

TEST(Srgb, MatchesTheStandard) {
  EXPECT_EQ(to_srgb(-1), 0);
  EXPECT_EQ(to_srgb(0.18), 118);
  EXPECT_EQ(to_srgb(0.5), 188);
  EXPECT_EQ(to_srgb(7), 255);
}

TEST(Png, DecodesToTheSamePixels) {
  const Image image = draw(roof_over_ground(), from_above(), kQuick);
  const std::string bytes = encode_png(image);
  int width = 0;
  int height = 0;
  stbi_uc* pixels = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                                          static_cast<int>(bytes.size()), &width, &height, nullptr, 3);
  ASSERT_NE(pixels, nullptr);
  EXPECT_EQ(width, 41);
  EXPECT_EQ(std::vector(pixels, pixels + 3 * width * height), image.colour);
  stbi_image_free(pixels);
}

}  // namespace
}  // namespace sateen::render
