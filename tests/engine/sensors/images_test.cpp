#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "host/scene/shapes.h"
#include "sateen/error.h"
#include "tests/engine/sensors/studio.h"

namespace sateen::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::ThrowsMessage;

SATEEN_STUDIO_SUITE(Images);

const Cameras kAbove = camera_at({0, 1, 0}, 90, 33, 33, 32);
constexpr int kMiddle = 33 * 33 / 2;

std::array<int, 3> colour_at(const Picture& picture, int pixel) {
  return {picture.colour[3 * pixel], picture.colour[3 * pixel + 1], picture.colour[3 * pixel + 2]};
}

void expect_depths_of(const Mesh& mesh, const Cameras& camera, const Picture& picture) {
  int seen = 0;
  for (int pixel = 0; pixel < camera.width * camera.height; ++pixel) {
    const double expected = first_hit(mesh, camera.poses[0].position, ray_of(camera, pixel));
    ASSERT_NEAR(picture.depth[pixel], expected, 2e-6) << pixel;
    ASSERT_EQ(picture.mask[pixel] >= 0, expected > 0) << pixel;
    seen += static_cast<int>(expected > 0);
  }
  EXPECT_GT(seen, 100);
}

TEST_P(Images, FollowOpenCvsAxes) {
  // The camera is the world's frame, and the square's centre is at pixel (20 + 50 x 0.2 / 2, 10 + 100 x 0.1 / 2).
  const Mesh mark{{{0.19, 0.095, 2}, {0.21, 0.095, 2}, {0.21, 0.105, 2}, {0.19, 0.105, 2}}, {{0, 1, 2}, {0, 2, 3}}};
  const Picture picture = studio_of({scene_of({cloth_of(mark)})}).render({40, 30, {{}}, {{50, 100, 20, 10}}});
  EXPECT_EQ(std::ranges::count(picture.mask, -1), 40 * 30 - 1);
  EXPECT_EQ(std::ranges::count(picture.depth, 0), 40 * 30 - 1);
  EXPECT_EQ(picture.mask[15 * 40 + 25], 0);
  EXPECT_EQ(picture.depth[15 * 40 + 25], 2);
}

TEST_P(Images, ShowWhatEachRayHitsFirst) {
  const Mesh mesh = crumpled(1);
  Studio studio = studio_of({scene_of({cloth_of(mesh)})});
  // The second is among the folds, so that triangles reach behind it.
  for (const Cameras& camera : {camera_at({0.1, 0.7, -0.4}, 50, 48, 36, 45), camera_at({0, 0.21, 0}, 8, 48, 36, 15)}) {
    expect_depths_of(mesh, camera, studio.render(camera));
  }
}

TEST_P(Images, HaveNoCracksWhereEdgesAndVerticesMeetPixelCentres) {
  for (const double spacing : {1.0 / 32, 1.0 / 64, 0.1}) {
    const Picture picture = studio_of({scene_of({square(81, spacing, 0)})}).render(kAbove);
    EXPECT_THAT(picture.depth, Each(FloatNear(1, 1e-6F)));
  }
}

TEST_P(Images, ClipALargeTriangleThatReachesBehindTheCamera) {
  const Mesh ground{{{-50, 0, -40}, {50, 0, -40}, {0, 0, 12}}, {{0, 1, 2}}};
  const Cameras camera = camera_at({0, 0.5, 0}, 10, 640, 480, 500);
  expect_depths_of(ground, camera, studio_of({scene_of({cloth_of(ground)})}).render(camera));
}

// From the surface of a round shape or a plane; negative inside.
double distance_to(const Collider& collider, const Vec3d& point) {
  const Pose pose = pose_at(collider, 0);
  const double scale = collider.placement.scale;
  const Vec3d own = (1 / scale) * transposed_times(to_matrix(pose.rotation), point - pose.position);
  if (collider.shape == Shape::kPlane) return scale * dot(own, collider.normal);
  const double radial = std::hypot(own.x, own.z);
  const double axial = std::abs(own.y) - collider.length / 2;
  if (collider.shape != Shape::kCylinder) return scale * (std::hypot(radial, std::max(axial, 0.0)) - collider.radius);
  const double beside = radial - collider.radius;
  return scale * (std::min(beside, axial) > 0 ? std::hypot(beside, axial) : std::max(beside, axial));
}

// Whether a ray stays outside for a length of it, by steps that are too short to jump in.
bool is_clear(const Collider& collider, const Vec3d& start, const Vec3d& ray, double length) {
  for (double along = 0; along < length;) {
    const double distance = distance_to(collider, start + along * ray);
    if (distance < -1e-6) return false;
    along += std::max(distance, 1e-3) / norm(ray);
  }
  return true;
}

void expect_exact(const Collider& collider, const Cameras& camera, const Picture& picture) {
  for (int pixel = 0; pixel < camera.width * camera.height; ++pixel) {
    const double depth = picture.depth[pixel];
    ASSERT_TRUE(is_clear(collider, camera.poses[0].position, ray_of(camera, pixel), depth > 0 ? depth - 1e-4 : 3));
    if (depth == 0) continue;
    ASSERT_NEAR(distance_to(collider, point_at(camera, picture, pixel)), 0, 1e-6);
  }
  EXPECT_GT(std::ranges::count(picture.mask, 0), 40);
}

TEST_P(Images, ShowRoundShapesAndPlanesExactly) {
  Collider slope = floor();
  slope.normal = normalized(Vec3d{0.1, 1, 0.2});
  for (Collider collider : {solid(Shape::kSphere, 0.1, 0, {}), solid(Shape::kCapsule, 0.07, 0.3, {}),
                            solid(Shape::kCylinder, 0.1, 0.3, {}), slope}) {
    for (const Vec3d& turn : {Vec3d{}, Vec3d{40, 10, -30}}) {
      collider.placement = {1.5, turn, {0.02, 0.1, 0}};
      Studio studio = studio_of({scene_of({}, {collider})});
      // Along the axis, and then so close that the shape reaches behind the camera.
      for (const Cameras& camera : {kAbove, camera_at({0.1, 0.42, -0.15}, 25, 32, 24, 14)}) {
        expect_exact(collider, camera, studio.render(camera));
      }
    }
  }
}

TEST_P(Images, ShowBoxesHullsAndMeshesWherePosed) {
  const Cameras camera = camera_at({0.03, 0.9, -0.6}, 52, 40, 30, 40);
  for (Collider collider :
       {box({0.5, 0.2, 0.3}, {}), mesh_collider(crumpled(2, 4), {}, Shape::kHull), mesh_collider(crumpled(3, 6))}) {
    collider.placement = {1.2, {10, 35, -20}, {0.05, 0, 0}};
    collider.solid = false;
    const Picture picture = studio_of({scene_of({}, {collider})}).render(camera);
    expect_depths_of(posed_surface(collider, pose_at(collider, 0)), camera, picture);
  }
}

TEST_P(Images, SeeOutOfSolidsAndThroughTheBackOfAPlane) {
  Collider ceiling = floor();
  ceiling.normal = {0, -1, 0};
  ceiling.placement.translate = {0, 0.5, 0};
  const SceneDescription scene =
      scene_of({square(2, 2, 0)}, {solid(Shape::kSphere, 0.1, 0, {0, 1, 0}), box({0.3, 0.3, 0.3}, {0, 1, 0}), ceiling});
  EXPECT_THAT(studio_of({scene}).render(kAbove).mask, Each(0));
}

TEST_P(Images, NumberClothsAndThenColliders) {
  // The first cloth lies in the floor.
  const SceneDescription scene = scene_of({square(3, 0.05, 0), cloth_of(grid_mesh({2, 2, 0.1}), {}, {0.2, 0.1, -0.05})},
                                          {solid(Shape::kSphere, 0.05, 0, {-0.25, 0, 0}), floor()});
  const Picture picture = studio_of({scene_of({square(2, 1, 0)}), scene}).render(kAbove);
  const auto mask_at = [&](int x) { return picture.mask[33 * 33 + kMiddle + x]; };
  EXPECT_THAT((std::array{mask_at(0), mask_at(9), mask_at(-8), mask_at(15)}), ElementsAre(0, 1, 2, 3));
}

// A level triangle that rises at 0.5 m/s.
class Rising final : public Animation {
 public:
  [[nodiscard]] std::vector<Vec3d> points_at(double time) const override {
    return {{-1, time / 2, -1}, {1, time / 2, -1}, {0, time / 2, 1}};
  }
  [[nodiscard]] double duration() const override { return 1; }
  [[nodiscard]] double rate() const override { return 1; }
  [[nodiscard]] std::string as_file() const override { return {}; }
};

TEST_P(Images, ShowADeformingColliderAtEachWorldsTime) {
  Collider body = mesh_collider({Rising().points_at(0), {{0, 1, 2}}}, {0, 0.1, 0});
  body.deformation = {std::make_shared<Rising>()};
  Studio studio = studio_of({scene_of({}, {body})});
  studio.snapshot.worlds.resize(3, studio.snapshot.worlds[0]);
  studio.snapshot.worlds[1].time = 0.8;
  const Picture picture = studio.render(kAbove);
  EXPECT_NEAR(picture.depth[kMiddle], 0.9, 1e-6);
  EXPECT_NEAR(picture.depth[33 * 33 + kMiddle], 0.5, 1e-6);
  EXPECT_NEAR(picture.depth[2 * 33 * 33 + kMiddle], 0.9, 1e-6);
}

TEST_P(Images, NoticeNewCollidersAndKeepTheOldColours) {
  SceneDescription scene = scene_of({square(2, 0.1, 0.1)}, {floor()});
  Studio studio = studio_of({scene});
  studio.sensors.set_colours(studio.snapshot, {.colliders = {{{0, 1, 0}}}});
  const Picture before = studio.render(kAbove);
  scene.colliders.push_back(box({0.2, 0.2, 0.2}, {0, 0.3, 0}));
  studio.snapshot.worlds[0] = studio.placed(scene);
  const Picture after = studio.render(kAbove);
  EXPECT_EQ(before.mask[kMiddle], 0);
  EXPECT_EQ(after.mask[kMiddle], 2);
  EXPECT_THAT(colour_at(after, 0), ElementsAre(0, testing::Gt(150), 0));
}

TEST_P(Images, FollowARunningEngine) {
  Collider lift = box({0.2, 0.2, 0.2}, {0.4, 0, 0});
  lift.motion = slide({0, 1, 0}, 0, 1);
  const std::vector<std::shared_ptr<const SceneDescription>> scenes{
      std::make_shared<SceneDescription>(scene_of({square(2, 0.1, 0)}, {floor()})),
      std::make_shared<SceneDescription>(scene_of({square(3, 0.1, 0.5)}, {lift}))};
  setup.options.observed = true;
  Engine engine(scenes, setup.options);
  for (int frame = 0; frame < 3; ++frame) engine.step();
  Studio studio(engine.make_executor(), {});
  studio.snapshot = snapshot_of(engine);
  const Picture picture = studio.render(kAbove);
  EXPECT_NEAR(picture.depth[33 * 33 + kMiddle], 1 - engine.positions()->at(3 * 8 + 1), 1e-6);
  EXPECT_GT(picture.depth[33 * 33 + kMiddle], 0.51);
  EXPECT_NEAR(picture.depth[33 * 33 + kMiddle + 15], 0.85, 1e-6);
}

TEST_P(Images, TellAClothsSidesApartWhateverItsWinding) {
  Mesh mesh = make_sheet({{2, 2}, 0.2}, Axis::kY);
  for (std::size_t i = 0; i < mesh.triangles.size(); i += 3) std::swap(mesh.triangles[i][0], mesh.triangles[i][1]);
  Cloth turned = cloth_of(mesh);
  turned.placement.rotate = {180, 0, 0};
  for (const Vec3d& colour : {Vec3d{0, 0, 0}, Vec3d{0, 0, 1}, Vec3d{1, 1, 1}}) {
    Studio studio = studio_of({scene_of({cloth_of(mesh)}), scene_of({turned})});
    studio.sensors.set_colours(studio.snapshot, {.cloths = {{colour}}});
    const Picture picture = studio.render(kAbove);
    std::set<std::array<int, 3>> colours;
    for (int pixel = 0; pixel < 2 * 33 * 33; ++pixel) colours.insert(colour_at(picture, pixel));
    EXPECT_EQ(colours.size(), 2U);
    EXPECT_EQ(picture.colour[0] == 0, colour.x == 0);
    EXPECT_GT(std::abs(colour_at(picture, 0)[0] - colour_at(picture, 33 * 33)[0]), 50);
  }
}

TEST_P(Images, TakeEachWorldsLightAndBackground) {
  const SceneDescription ball = scene_of({}, {solid(Shape::kSphere, 0.3, 0, {})});
  Studio studio = studio_of({ball, ball});
  studio.sensors.set_colours(studio.snapshot,
                             {.light = {{{2, 0, 0}, {-1, 0, 0}}}, .background = {{{1, 0, 0.2}, {0, 0, 0}}}});
  const Picture picture = studio.render(kAbove);
  EXPECT_THAT(colour_at(picture, 0), ElementsAre(255, 0, 51));
  EXPECT_THAT(colour_at(picture, 33 * 33), ElementsAre(0, 0, 0));
  EXPECT_GT(colour_at(picture, kMiddle + 7)[0], colour_at(picture, kMiddle - 7)[0] + 30);
  EXPECT_EQ(colour_at(picture, kMiddle + 7), colour_at(picture, 33 * 33 + kMiddle - 7));
}

TEST_P(Images, ShowTheEdgeOfOneFlatLayerOnAnother) {
  Studio studio = studio_of({scene_of({square(2, 1, 0), square(2, 0.11, 0.003)})});
  studio.sensors.set_colours(studio.snapshot, {.cloths = {{{0.8, 0.8, 0.8}}}});
  const Picture picture = studio.render(camera_at({0, 1, 0}, 90, 33, 33, 100));
  EXPECT_EQ(colour_at(picture, kMiddle), colour_at(picture, kMiddle + 10));
  EXPECT_LT(colour_at(picture, kMiddle + 6)[0], colour_at(picture, kMiddle)[0] - 20);
}

TEST_P(Images, RefuseBadCamerasAndColours) {
  Studio studio = studio_of({scene_of({square(2, 1, 0)})});
  const Picture before = studio.render(kAbove);
  const auto refuses = [&](const Cameras& cameras, const char* word) {
    EXPECT_THAT([&] { studio.render(cameras); }, ThrowsMessage<Error>(HasSubstr(word)));
  };
  refuses({0, 4, kAbove.poses, kAbove.lenses}, "size");
  refuses({4, 4, {{}, {}}, kAbove.lenses}, "pose has 2");
  refuses({4, 4, {{{0, {}}, {}}}, kAbove.lenses}, "quaternion");
  refuses({4, 4, {{{}, {NAN, 0, 0}}}, kAbove.lenses}, "position");
  refuses({4, 4, kAbove.poses, {{0, 1, 0, 0}}}, "intrinsics");
  const sensing::Colours unlit{.cloths = {{{0, 0, 1}}}, .light = {{Vec3d{}}}};
  EXPECT_THAT([&] { studio.sensors.set_colours(studio.snapshot, unlit); }, ThrowsMessage<Error>(HasSubstr("light")));
  EXPECT_EQ(studio.render(kAbove), before);
}

TEST(MeshStore, HoldsEqualMeshesOnce) {
  const std::unique_ptr<Executor> executor = executor_named("cpu");
  sensing::MeshStore store(*executor);
  const auto corners = [&](unsigned seed, sensing::MeshUse use) {
    return store.find(std::make_shared<Mesh>(crumpled(seed)), use).corners;
  };
  EXPECT_EQ(corners(1, sensing::MeshUse::kRigid), corners(1, sensing::MeshUse::kRigid));
  EXPECT_NE(corners(1, sensing::MeshUse::kRigid), corners(2, sensing::MeshUse::kRigid));
  EXPECT_EQ(corners(1, sensing::MeshUse::kMoving), corners(2, sensing::MeshUse::kMoving));
}

TEST_P(Images, DoNotDrawTheEdgesOfASmoothMeshFromCloseBy) {
  Mesh bowl = grid_mesh({21, 21, 0.02});
  for (Vec3d& point : bowl.points) {
    point -= Vec3d{0.2, 0, 0.2};
    point.y = 4 * dot(point, point);
  }
  const Picture picture = studio_of({scene_of({cloth_of(bowl)})}).render(camera_at({0, 0.1, 0}, 90, 96, 96, 96));
  for (int pixel = 0; pixel < 96 * 96; ++pixel) {
    if (pixel % 96 > 0) {
      ASSERT_NEAR(colour_at(picture, pixel)[0], colour_at(picture, pixel - 1)[0], 2) << pixel;
    }
  }
}

}  // namespace
}  // namespace sateen::test
