// Point clouds, key points and covered area, and that every sensor repeats its bits.
#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

#include "host/scene/shapes.h"
#include "sateen/error.h"
#include "tests/engine/sensors/studio.h"

namespace sateen::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

SATEEN_STUDIO_SUITE(PointClouds);
SATEEN_STUDIO_SUITE(KeyPoints);
SATEEN_STUDIO_SUITE(CoveredArea);
SATEEN_STUDIO_SUITE(SensorBits);

const Cameras kOblique = camera_at({0.1, 0.7, -0.4}, 50, 48, 36, 45);

Vec3d vector_in(const std::vector<float>& values, int index) {
  return {values[3 * index], values[3 * index + 1], values[3 * index + 2]};
}

SceneDescription cluttered(unsigned seed, int side = 9) {
  return scene_of({cloth_of(crumpled(seed, side))},
                  {floor(), solid(Shape::kSphere, 0.08, 0, {0, 0.3, 0}), box({0.3, 0.1, 0.1}, {0.2, 0.3, -0.1})});
}

TEST_P(PointClouds, HoldEachClothPixelOnceAndThenZeros) {
  Studio studio = studio_of({cluttered(1)});
  const Picture picture = studio.render(kOblique);
  const Cloud cloud = studio.cloud(kOblique, 2000, 5);
  std::vector<Vec3d> expected;
  for (int pixel = 0; pixel < 48 * 36; ++pixel) {
    if (picture.mask[pixel] == 0) expected.push_back(point_at(kOblique, picture, pixel));
  }
  ASSERT_GT(expected.size(), 300U);
  ASSERT_THAT(cloud.counts, ElementsAre(expected.size()));
  for (int i = 0; i < cloud.counts[0]; ++i) {
    const Vec3d point = vector_in(cloud.points, i);
    ASSERT_EQ(std::erase_if(expected, [&](const Vec3d& other) { return norm(other - point) < 1e-6; }), 1U);
  }
  EXPECT_THAT(std::vector(cloud.points.begin() + 3 * cloud.counts[0], cloud.points.end()), Each(0));
}

TEST_P(PointClouds, AreSpreadEvenlyAndFollowTheirSeed) {
  Studio studio = studio_of({scene_of({square(2, 1, 0)}), scene_of({square(2, 1, 5)})});
  const Cameras above = camera_at({0, 1, 0}, 90, 110, 110, 100);
  const Cloud cloud = studio.cloud(above, 1600, 0);
  EXPECT_THAT(cloud.counts, ElementsAre(1600, 0));
  std::array<int, 16> in_cell{};
  for (int i = 0; i < 1600; ++i) {
    const Vec3d point = vector_in(cloud.points, i);
    ++in_cell.at(4 * static_cast<int>(4 * point.x + 2) + static_cast<int>(4 * point.z + 2));
  }
  double chi_squared = 0;
  for (const int count : in_cell) chi_squared += (count - 100.0) * (count - 100.0) / 100;
  EXPECT_LT(chi_squared, 37.7);  // passed 999 times in 1000, with 15 degrees of freedom
  EXPECT_EQ(studio.cloud(above, 1600, 0), cloud);
  EXPECT_NE(studio.cloud(above, 1600, 1), cloud);
  EXPECT_THAT([&] { studio.cloud(above, 0, 0); }, ThrowsMessage<Error>(HasSubstr("count is 0")));
}

TEST_P(KeyPoints, AreVisibleWhereNothingLiesOnTheirRay) {
  const Mesh mesh = crumpled(4, 14);
  const std::vector<int> vertices = all_vertices(cloth_of(mesh));
  const Keys keys = studio_of({scene_of({cloth_of(mesh)})}).keys(kOblique, vertices);
  const Pose& pose = kOblique.poses[0];
  for (const int vertex : vertices) {
    const Vec3d own = transposed_times(to_matrix(pose.rotation), mesh.points[vertex] - pose.position);
    const double x = 45 * own.x / own.z;
    const double y = 45 * own.y / own.z;
    EXPECT_EQ(vector_in(keys.positions, vertex), mesh.points[vertex]);
    EXPECT_NEAR(keys.pixels[2 * vertex], x + 23.5, 1e-4);
    EXPECT_NEAR(keys.pixels[2 * vertex + 1], y + 17.5, 1e-4);
    EXPECT_NEAR(keys.depth[vertex], own.z, 1e-6);
    const double hit = first_hit(mesh, pose.position, mesh.points[vertex] - pose.position);
    EXPECT_EQ(keys.visible[vertex] != 0, std::abs(x) < 24 && std::abs(y) < 18 && (hit == 0 || hit > 0.9999)) << vertex;
  }
  EXPECT_GT(std::ranges::count(keys.visible, 0), 30);
  EXPECT_GT(std::ranges::count(keys.visible, 1), 30);
}

TEST_P(KeyPoints, AreHiddenByAThinLayerAndByEveryKindOfCollider) {
  const Cloth cloth = square(3, 0.1, 0);
  Collider raised = floor();
  raised.placement.translate = {0, 0.1, 0};
  Studio studio = studio_of({scene_of({cloth}, {floor()}), scene_of({cloth, square(2, 0.05, 1e-4)}),
                             scene_of({cloth}, {solid(Shape::kCapsule, 0.01, 0.1, {0, 0.2, 0})}),
                             scene_of({cloth}, {box({0.02, 0.02, 0.02}, {0, 0.2, 0})}), scene_of({cloth}, {raised}),
                             scene_of({square(3, 0.1, 2)})});
  const Cameras above = camera_at({0, 1, 0}, 90, 8, 8, 8);
  const Keys keys = studio.keys(above, {4, 0, 4, 9, 4, 0, 4, 0, 4, 0, 4, 0});
  EXPECT_THAT(keys.visible, ElementsAre(1, 1, 0, 1, 0, 1, 0, 1, 0, 0, 0, 0));
  EXPECT_NEAR(vector_in(keys.positions, 3).y, 1e-4, 1e-9);
  EXPECT_EQ(keys.pixels.back(), -1);
  EXPECT_THAT([&] { studio.keys(above, {9, 9, 0, 0, 0, 0}); }, ThrowsMessage<Error>(HasSubstr("world 0 has 9")));
}

Cloth sheet_at(double length, double width, double spacing, const Vec3d& rotate, const Vec3d& translate = {}) {
  Cloth cloth = cloth_of(make_sheet({{length, width}, spacing}, Axis::kY), {}, translate);
  cloth.placement.rotate = rotate;
  return cloth;
}

TEST_P(CoveredArea, IsThatOfARectangleAtEveryAngle) {
  std::vector<SceneDescription> scenes;
  std::vector<double> expected;
  for (int step = 0; step < 24; ++step) {
    const double width = step % 2 == 0 ? 0.4 : 0.01;
    scenes.push_back(scene_of({sheet_at(1, width, 0.1, {0, 5.8 * step, 0})}));
    expected.push_back(width);
  }
  const std::vector<float> areas = studio_of(scenes).areas();
  for (std::size_t i = 0; i < areas.size(); ++i) EXPECT_NEAR(areas[i] / expected[i], 1, 0.005) << i;
}

TEST_P(CoveredArea, CountsLayersOnceAndHolesAndCollidersNot) {
  const Cloth level = sheet_at(0.5, 0.5, 0.02, {});
  Mesh holed = *level.source.mesh;
  std::erase_if(holed.triangles, [&](const Triangle& triangle) {
    const Vec3d sum = holed.points[triangle[0]] + holed.points[triangle[1]] + holed.points[triangle[2]];
    return std::abs(sum.x) < 0.45 && std::abs(sum.z) < 0.45;
  });
  SceneDescription z_up = scene_of({sheet_at(0.5, 0.5, 0.02, {60, 0, 0})});
  z_up.up = Axis::kZ;
  const std::vector<std::pair<SceneDescription, double>> cases{
      {scene_of({level, sheet_at(0.5, 0.5, 0.5, {}, {0.25, 0.1, 0.25})}, {floor(), box({2, 1, 2}, {})}), 0.4375},
      {scene_of({cloth_of(holed)}), 0.25 - 0.09},
      {scene_of(z_up.cloths), 0.125},
      {z_up, 0.125 * std::numbers::sqrt3},
      {scene_of({sheet_at(0.1, 0.1, 0.01, {}), sheet_at(0.1, 0.1, 0.01, {}, {30, 0, -20})}), 0.02},
      {scene_of({sheet_at(0.5, 0.5, 0.02, {90, 0, 0})}), 0},
      {scene_of({strands(2, 3, 0.1, 0.1, {1, 0, 0})}), 0},
      {scene_of({}, {floor()}), 0}};
  for (const auto& [scene, area] : cases) EXPECT_NEAR(studio_of({scene}).areas()[0], area, 0.003 * area + 1e-6);
}

struct Everything {
  Picture picture;
  Cloud cloud;
  Keys keys;
  std::vector<float> areas;
  bool operator==(const Everything&) const = default;
};

Everything observe(Studio studio, const Cameras& cameras) {
  std::vector<int> vertices(60 * studio.snapshot.worlds.size());
  for (int i = 0; i < std::ssize(vertices); ++i) vertices[i] = i % 60;
  return {studio.render(cameras), studio.cloud(cameras, 100, 7), studio.keys(cameras, vertices), studio.areas()};
}

template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

void append(Everything& all, const Everything& more) {
  append(all.picture.colour, more.picture.colour);
  append(all.picture.depth, more.picture.depth);
  append(all.picture.mask, more.picture.mask);
  append(all.cloud.points, more.cloud.points);
  append(all.cloud.counts, more.cloud.counts);
  append(all.keys.positions, more.keys.positions);
  append(all.keys.pixels, more.keys.pixels);
  append(all.keys.depth, more.keys.depth);
  append(all.keys.visible, more.keys.visible);
  append(all.areas, more.areas);
}

TEST_P(SensorBits, AreTheSameAloneAndInAnyBatchOnAnyThreads) {
  const std::vector<SceneDescription> scenes{cluttered(1, 30), scene_of({square(8, 0.1, 0)}), cluttered(2, 20)};
  Cameras cameras{96, 72, {}, {}};
  Everything alone;
  for (int world = 0; world < 3; ++world) {
    const Cameras own = camera_at({0.1 * world, 0.7, -0.4}, 50 + world, 96, 72, 90 + world);
    cameras.poses.push_back(own.poses[0]);
    cameras.lenses.push_back(own.lenses[0]);
    append(alone, observe(studio_of({scenes[world]}), own));
  }
  EXPECT_TRUE(observe(studio_of(scenes), cameras) == alone);
  EXPECT_TRUE(observe(studio_of(scenes, {.batch_items = 12000, .bands = 2}), cameras) == alone);
  if (GetParam() == "gpu") return;
  EXPECT_TRUE(observe({executor_named("cpu", 4), scenes}, cameras) == alone);
}

}  // namespace
}  // namespace sateen::test
