#include "host/scene/file/scene_reader.h"
#include "tests/scene/file/support.h"

namespace sateen {
namespace {

using testing::AllOf;
using testing::HasSubstr;

SceneDescription sample(const std::vector<std::string>& overrides = {}) {
  return load_scene(sample_folder() / "../free_bodies/scene.json", overrides);
}

void expect_refused(const std::string& setting, const std::string& place, const std::string& fix) {
  EXPECT_THAT(error_of([&] { sample({setting}); }), AllOf(HasSubstr(place), HasSubstr(fix)));
}

TEST(FreeBodyKeys, AreRead) {
  const SceneDescription scene = sample();
  EXPECT_EQ(scene.cloths[0].fabric.restitution, 0.7);
  EXPECT_EQ(scene.colliders[0].mass, 0);
  const Collider& ball = scene.colliders[1];
  EXPECT_EQ(ball.mass, 0.3);
  EXPECT_EQ(ball.restitution, 0.6);
  EXPECT_EQ(xyz(ball.velocity), (Xyz{0.1, -0.2, 0}));
  EXPECT_EQ(xyz(ball.spin), (Xyz{0, 0, 123.4}));
  EXPECT_TRUE(ball.solid);
  EXPECT_EQ(scene.colliders[2].restitution, 0);
  EXPECT_FALSE(scene.colliders[3].solid);
}

TEST(FreeBodyKeys, AreRefusedWhereTheyMeanNothing) {
  expect_refused("colliders.1.mass=0", "colliders.1.mass is 0", "positive number");
  expect_refused("colliders.0.mass=1", "colliders.0.mass", R"("box")");
  expect_refused(R"(colliders.0={"shape": "mesh", "mesh": "a.obj", "mass": 1})", "colliders.0.mass", R"("hull")");
  expect_refused(R"(colliders.1.motion=[{"time": 1}])", "colliders.1.mass", R"("motion")");
  expect_refused("colliders.0.velocity=[1,0,0]", "colliders.0.velocity", R"("mass")");
  expect_refused("colliders.0.spin=[1,0,0]", "colliders.0.spin", R"("mass")");
  expect_refused("colliders.1.restitution=1.5", "colliders.1.restitution is 1.5", "write");
  expect_refused("fabrics.rubber.restitution=-1", "fabrics.rubber.restitution is -1", "write");
  expect_refused("colliders.1.solid=false", "colliders.1.solid", R"("mass")");
  expect_refused(R"(colliders.0={"shape": "mesh", "sequence": {}, "solid": false})", "0.solid", R"("sequence")");
}

TEST(FreeBodyKeys, ASceneTakesUpTo64) {
  std::vector<std::string> balls = {"colliders=[]"};
  for (int k = 0; k <= 64; ++k) {
    balls.push_back("colliders." + std::to_string(k) + R"(={"shape": "sphere", "radius": 1, "mass": 1})");
  }
  EXPECT_THAT(error_of([&] { sample(balls); }), AllOf(HasSubstr("colliders.64.mass"), HasSubstr("up to 64")));
  balls.pop_back();
  EXPECT_EQ(sample(balls).colliders.size(), 64);
}

}  // namespace
}  // namespace sateen
