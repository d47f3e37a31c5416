// Textures, visuals, shadows, anti-aliasing, flow and the depth sensor, against geometry.
#include <algorithm>

#include "tests/engine/sensors/studio.h"

namespace sateen::test {
namespace {

SATEEN_STUDIO_SUITE(SensorEffects);

constexpr int kSide = 64;
// A pixel is 1 cm on the floor.
const Cameras kAbove = camera_at({0, 1, 0}, 90, kSide, kSide, 100);
constexpr sensing::Stereo kStereo{0.05F, 400, 0.1F, 0.2F, 5, 5};

int red_at(const Picture& picture, int x, int y = kSide / 2) { return picture.colour[3 * (y * kSide + x)]; }

// Black and then white, along u.
std::shared_ptr<const sensing::Texture> bars(double width) {
  constexpr int kTexels = 16;
  sensing::Texture texture{kTexels, 1, {}, {width, width}};
  for (int side = kTexels; side > 1; side /= 2) {
    for (int x = 0; x < side; ++x) texture.texels.insert(texture.texels.end(), 3, 2 * x < side ? 0 : 200);
  }
  texture.texels.insert(texture.texels.end(), 3, 100);
  return std::make_shared<const sensing::Texture>(std::move(texture));
}

void paint_last_cloth(Studio& studio, const std::shared_ptr<const sensing::Texture>& texture) {
  const auto& worlds = studio.snapshot.worlds;
  studio.sensors.set_texture(static_cast<int>(worlds.size()) - 1, *worlds.back().scene, 0, -1, texture);
}

TEST_P(SensorEffects, ATextureRepeatsAtTrueScaleAndAFineOneShowsItsMean) {
  Studio studio = studio_of({scene_of({square(9, 0.1, 0)})});
  paint_last_cloth(studio, bars(0.16));
  const Picture coarse = studio.render(kAbove);
  const int white = red_at(coarse, 44);
  EXPECT_GT(white, 150);
  for (int x = 4; x < kSide; x += 8) EXPECT_NEAR(red_at(coarse, x), x / 8 % 2 == 0 ? 0 : white, 1) << x;
  paint_last_cloth(studio, bars(0.003));
  const Picture fine = studio.render(kAbove);
  for (int x = 0; x < kSide; ++x) EXPECT_NEAR(red_at(fine, x), white / 2.0, 1.5) << x;
}

TEST_P(SensorEffects, AVisualIsSeenInPlaceOfAHiddenCollider) {
  Collider rough = box({0.4, 0.4, 0.4}, {});
  rough.name = "rough";
  Studio studio = studio_of({scene_of({square(2, 0.01, 5)}, {rough})});
  studio.sensors.set_visuals({{box({0.1, 0.1, 0.1}, {})}, {"rough"}});
  studio.snapshot.worlds[0].poses.push_back({{}, {0, -0.05, 0}});
  const Picture picture = studio.render(kAbove);
  EXPECT_EQ(std::ranges::count(picture.mask, 2), 100);
  EXPECT_EQ(std::ranges::count(picture.mask, -1), kSide * kSide - 100);
}

TEST_P(SensorEffects, AnEdgeTakesTheShareOfItsPixelThatItCovers) {
  for (int quarters = 0; quarters <= 4; ++quarters) {
    Studio studio = studio_of({scene_of({square(2, 0.2 + 0.005 * quarters, 0)})});
    studio.sensors.set_colours(studio.snapshot, {.background = std::vector{Vec3d{}}});
    const Picture plain = studio.render(kAbove);
    const Picture smooth = studio.render(kAbove, {.antialias = true});
    EXPECT_NEAR(red_at(smooth, 42), red_at(plain, 32) * quarters / 4.0, 1.5);
    EXPECT_EQ(smooth.depth, plain.depth);
    EXPECT_EQ(smooth.mask, plain.mask);
  }
}

// At 45 degrees a cloth 0.2 m up shades the floor 0.2 m beside it, with a penumbra of twice its way times the softness
// across the light.
TEST_P(SensorEffects, AShadowFallsAlongTheLightAndWidensWithTheLamp) {
  Studio studio = studio_of({scene_of({square(3, 0.075, 0.2)}, {floor()})});
  studio.sensors.set_colours(studio.snapshot, {.light = std::vector{Vec3d{-1, 1, 0}}});
  const int lit = red_at(studio.render(kAbove), 63);
  for (const double softness : {0.0, 0.06}) {
    const Picture picture = studio.render(kAbove, {.shadows = sensing::Shadows{{}, 0.6, softness, 512}});
    const int dark = red_at(picture, 51);
    EXPECT_LT(dark, 0.75 * lit);
    double shaded = 0;
    int partly = 0;
    for (int x = 51; x < kSide; ++x) {
      shaded += static_cast<double>(lit - red_at(picture, x)) / (lit - dark);
      partly += static_cast<int>(red_at(picture, x) > dark && red_at(picture, x) < lit);
    }
    EXPECT_NEAR(0.19 + 0.01 * shaded, 0.275, 0.005);
    EXPECT_NEAR(partly, 100 * 2 * 0.4 * softness, 1.3);
    EXPECT_EQ(red_at(picture, 5), lit);
    EXPECT_EQ(red_at(picture, 32), red_at(studio.render(kAbove), 32));
  }
}

TEST_P(SensorEffects, FlowIsTheMotionOfClothCollidersAndCameraInPixels) {
  const auto scene_at = [](double shift) {
    return scene_of({cloth_of(grid_mesh({3, 3, 0.05}), {}, {shift, 0.5, 0})},
                    {floor(), box({0.1, 0.2, 0.1}, {-0.15, 0.1, -0.15 - shift})});
  };
  Studio studio = studio_of({scene_at(0)});
  const Snapshot earlier = studio.sensors.keep(studio.snapshot);
  studio.snapshot.worlds[0] = studio.placed(scene_at(0.02));
  const Cameras then = camera_at({0.01, 1, 0}, 90, kSide, kSide, 100);
  const Picture picture = studio.render(kAbove, {.earlier = &earlier, .earlier_cameras = {then}});
  const std::array<Vec3d, 3> moves{{{0.03, 0, 0}, {0.01, 0, 0}, {0.01, -0.02, 0}}};
  for (int pixel = 0; pixel < kSide * kSide; ++pixel) {
    EXPECT_NEAR(picture.flow[2 * pixel], 100 * moves.at(picture.mask[pixel]).x / picture.depth[pixel], 1e-4);
    EXPECT_NEAR(picture.flow[2 * pixel + 1], 100 * moves.at(picture.mask[pixel]).y / picture.depth[pixel], 1e-4);
  }
  for (const int mask : {0, 1, 2}) EXPECT_GT(std::ranges::count(picture.mask, mask), 100);
}

TEST_P(SensorEffects, DepthNoiseGrowsWithTheSquareOfTheDepth) {
  Studio studio = studio_of({scene_of({square(2, 0.01, -1)}, {floor()})});
  for (const double depth : {0.5, 2.0}) {
    const Picture picture = studio.render(camera_at({0, depth, 0}, 90, kSide, kSide, 100), {.stereo = kStereo});
    double sum = 0;
    double squares = 0;
    for (const float each : picture.depth) {
      sum += each - depth;
      squares += (each - depth) * (each - depth);
    }
    const double expected = depth * depth * 0.1 / (400 * 0.05);
    EXPECT_NEAR(std::sqrt(squares) / kSide, expected, 0.04 * expected);
    EXPECT_NEAR(sum / (kSide * kSide), 0, 0.06 * expected);
  }
  const Picture far = studio.render(camera_at({0, 6, 0}, 90, kSide, kSide, 100), {.stereo = kStereo});
  EXPECT_EQ(std::ranges::count(far.depth, 0.F), kSide * kSide);
}

// The disparities are 5 and 10 pixels, so the second imager misses 5 pixels of floor to the cloth's left.
TEST_P(SensorEffects, DepthHasAHoleWhereOneImagerCannotSee) {
  Studio studio = studio_of({scene_of({square(2, 0.1, 0.501)}, {floor()})});
  const Picture picture = studio.render(kAbove, {.stereo = kStereo});
  for (int x = 0; x < kSide; ++x) {
    if (x == 41) continue;  // the edge itself
    EXPECT_EQ(picture.depth[kSide * kSide / 2 + x] == 0, x >= 17 && x < 22) << x;
  }
}

TEST_P(SensorEffects, AreTheSameAloneAndInAnyBatch) {
  const std::vector scenes{scene_of({cloth_of(crumpled(1))}, {floor()}), scene_of({cloth_of(crumpled(2))}, {floor()})};
  const auto picture_of = [](const std::vector<SceneDescription>& own, std::vector<std::uint64_t> seeds, int items) {
    Studio studio = studio_of(own, {.batch_items = items});
    paint_last_cloth(studio, bars(0.1));
    return studio.render(kAbove, {true, sensing::Shadows{{}, 0.6, 0.05, 64}, kStereo, std::move(seeds)});
  };
  const Picture together = picture_of(scenes, {3, 4}, 1 << 20);
  const Picture alone = picture_of({scenes[1]}, {4}, 1 << 20);
  EXPECT_TRUE(together == picture_of(scenes, {3, 4}, 1));
  EXPECT_TRUE(std::ranges::equal(alone.colour, std::span(together.colour).last(alone.colour.size())));
  EXPECT_TRUE(std::ranges::equal(alone.depth, std::span(together.depth).last(alone.depth.size())));
}

}  // namespace
}  // namespace sateen::test
