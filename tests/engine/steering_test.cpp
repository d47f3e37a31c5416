// Worlds that are saved, changed and steered while they run.
#include <gmock/gmock.h>

#include "sateen/error.h"
#include "tests/engine/worlds.h"

namespace sateen::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Two layers, a box and a ball: every kind of multiplier.
SceneDescription busy(double friction = 0.4) {
  Fabric fabric;
  fabric.friction = friction;
  fabric.strain_limit = 0.05;
  Cloth top = square(4, 0.03, 0.0016, fabric);
  top.velocity = {0.1, 0, 0};
  SceneDescription scene = scene_of({square(5, 0.03, 0.0005, fabric), top},
                                    {box({0.3, 0.1, 0.3}, {0, -0.05, 0}), ball(0.02, 0.05, {0.01, 0.023, 0}),
                                     with_mass(box({0.02, 0.02, 0.02}, {0.12, 0.01, 0}), 0.1, {0, 0, 0.2})});
  scene.solver.substeps = 12;
  return scene;
}

SceneDescription other() {
  SceneDescription scene = scene_of({square(6, 0.02, 0.021)}, {floor(), box({0.05, 0.02, 0.05}, {0, 0.01, 0})});
  scene.solver.substeps = 7;
  return scene;
}

Fabric rubber() {
  return {.density = 0.5,
          .stretch = {300, 200},
          .bending = {1e-4, 2e-4},
          .thickness = 0.0008,
          .friction = 0.9,
          .damping = 0.002,
          .drag = 0.5,
          .strain_limit = 0.01,
          .restitution = 0.2};
}

class Worlds : public OnExecutor {
 protected:
  void SetUp() override {
    OnExecutor::SetUp();
    setup.options.pack_worlds = GetParam() == "packed";
  }

  [[nodiscard]] std::vector<float> alone(const SceneDescription& scene, int frames) const {
    Engine engine = engine_of({scene}, setup.options);
    step(engine, frames);
    return positions_of(engine, 0);
  }
};
INSTANTIATE_TEST_SUITE_P(On, Worlds, testing::Values("cpu", "packed", "checked", "gpu"), executor_name);

TEST_P(Worlds, HaveTheSameBitsAloneInABatchAndUnobserved) {
  Engine batch = engine_of({other(), busy(), other()}, setup.options);
  step(batch, 3);
  EXPECT_EQ(positions_of(batch, 1), alone(busy(), 3));
  for (const auto& [world, scene] : {std::pair{1, busy()}, {2, other()}}) {
    Engine plain({std::make_shared<SceneDescription>(scene)}, setup.options);
    step(plain, 3);
    EXPECT_EQ(positions_of(batch, world), positions_of(plain, 0));
  }
}

TEST_P(Worlds, GoOnToTheSameBitsAfterARestoreIntoAnyWorldWithTheirMesh) {
  Engine engine = engine_of({busy(0.1), other(), busy()}, setup.options);
  engine.attach(only(engine.offsets()[2]), only(engine.collider_offsets()[2] + 1));
  step(engine, 2);
  const SavedWorld state = engine.save(only(2))[0];
  step(engine, 2);
  const std::vector<float> expected = positions_of(engine, 2);
  engine.restore(std::vector{2, 0}, std::vector{state, state});
  step(engine, 2);
  EXPECT_EQ(positions_of(engine, 0), expected);
  EXPECT_EQ(positions_of(engine, 2), expected);
  EXPECT_EQ(engine.attachments()[0], 1);
  EXPECT_EQ(engine.report(0).frames, 4);
  EXPECT_EQ(positions_of(engine, 1), alone(other(), 6));
}

TEST_P(Worlds, AreFreshWithTheirPresentMaterialsAfterAReset) {
  Engine engine = engine_of({other(), other(), busy()}, setup.options);
  engine.attach(only(engine.offsets()[1]), only(3));
  engine.steer(only(3), std::vector<Course>{{.end = {{}, {0.001, 0.01, 0}}}});
  step(engine, 2);
  SceneDescription changed = other();
  changed.cloths[0].fabric = rubber();
  changed.colliders[1].friction = 0.05;
  const std::vector<float> before = positions_of(engine, 1);
  engine.set_materials(
      only(1), std::vector<std::shared_ptr<const SceneDescription>>{std::make_shared<SceneDescription>(changed)});
  EXPECT_EQ(positions_of(engine, 1), before);
  engine.reset(only(1));
  step(engine, 3);
  EXPECT_EQ(positions_of(engine, 1), alone(changed, 3));
  EXPECT_EQ(positions_of(engine, 0), alone(other(), 5));
  EXPECT_EQ(positions_of(engine, 2), alone(busy(), 5));
}

TEST_P(Worlds, KeepTheirStateAndTheirArraysWhenTheyGainColliders) {
  Engine engine = engine_of({busy(), other()}, setup.options);
  step(engine, 2);
  const SharedArray positions = engine.array(Output::kPositions);
  std::vector<std::shared_ptr<const SceneDescription>> scenes;
  for (SceneDescription scene : {busy(), other()}) {
    scene.colliders.push_back(solid(Shape::kSphere, 0.01, 0, {0, 1, 0}));
    scenes.push_back(std::make_shared<SceneDescription>(scene));
  }
  engine.add_colliders(scenes);
  step(engine, 2);
  EXPECT_EQ(engine.array(Output::kPositions).data, positions.data);
  EXPECT_THAT(positions_of(engine, 0), testing::Pointwise(testing::FloatNear(1e-5F), alone(busy(), 4)));
}

TEST_P(Worlds, FlyFromThePositionsAndVelocitiesThatTheyAreGiven) {
  Engine engine = engine_of({busy(), other()}, setup.options);
  step(engine, 2);
  std::vector<float> points = positions_of(engine, 1);
  std::vector<float> velocities(points.size());
  for (std::size_t i = 0; i < points.size(); i += 3) {
    points[i + 1] = 1;
    velocities[i] = 3;
  }
  engine.set_positions(only(1), points);
  engine.set_velocities(only(1), velocities);
  EXPECT_EQ(positions_of(engine, 1), points);
  engine.step();
  EXPECT_NEAR(positions_of(engine, 1)[3 * 14], points[3 * 14] + 3.0 / 60, 5e-5);
  EXPECT_EQ(positions_of(engine, 0), alone(busy(), 3));
}

TEST_P(Worlds, ASteeredColliderArrivesAndFeelsTheClothThatItHolds) {
  Fabric fabric;
  fabric.drag = 20;
  Collider picker = solid(Shape::kSphere, 0.05, 0, {0.1, 0, 0});
  picker.solid = false;
  SceneDescription scene = scene_of({square(3, 0.02, 0, fabric)}, {picker});
  Engine engine = engine_of({scene}, setup.options);
  const std::vector<int> all = all_vertices(scene.cloths[0]);
  engine.attach(all, std::vector<int>(all.size(), 0));
  const Pose end{from_rotation_vector({0, 90, 0}), {0.1, 0.01, 0}};
  engine.steer(only(0), std::vector<Course>{{.end = end}});
  engine.step();
  EXPECT_LT(norm(read(engine, Output::kPositions)[4] - Vec3d{0.1, 0.01, 0.1}), 1e-6);
  step(engine, 2);
  const double weight = 0.2 * 0.04 * 0.04 * kGravity;
  const ColliderState state = engine.colliders()[0];
  EXPECT_LT(norm(state.pose.position - end.position), 1e-12);
  EXPECT_LT(norm(state.wrench.force - Vec3d{0, -weight, 0}), 0.01 * weight);
  EXPECT_LT(norm(state.wrench.torque - Vec3d{0.1 * weight, 0, 0}), 0.001 * weight);
}

TEST_P(Worlds, ALinkAsksForSubstepsOnlyWhileItIsNearTheCloth) {
  const auto substeps_with_link_at = [&](std::optional<double> height) {
    SceneDescription scene = scene_of({square(5, 0.03, 5e-4)}, {floor()});
    if (height) scene.colliders.emplace_back(solid(Shape::kSphere, 0.02, 0, {0, *height, 0})).mode_count = 1;
    Engine engine = engine_of({scene}, setup.options);
    for (int frame = 1; frame <= 6; ++frame) {
      if (height)
        engine.steer(only(1),
                     std::vector<Course>{{.end = {{}, {1e-3 * frame, *height, 0}}, .modes = {{0, 1, 0, 0, 0, 0}}}});
      engine.step();
    }
    return engine.report(0).substeps;
  };
  const int calm = substeps_with_link_at({});
  EXPECT_EQ(substeps_with_link_at(0.5), calm);
  EXPECT_GT(substeps_with_link_at(0.023), 2 * calm);
}

TEST_P(Worlds, RefuseWhatDoesNotFitAndStayAsTheyWere) {
  Engine engine = engine_of({busy(), other()}, setup.options);
  const auto refusal = [](const char* text) { return ThrowsMessage<Error>(HasSubstr(text)); };
  EXPECT_THAT([&] { engine.reset(std::vector{1, 1}); }, refusal("listed twice"));
  EXPECT_THAT([&] { engine.reset(only(2)); }, refusal("no world 2"));
  EXPECT_THAT([&] { engine.restore(only(0), engine.save(only(1))); }, refusal("other meshes"));
  EXPECT_THAT([&] { engine.set_positions(only(1), std::vector<float>(3)); }, refusal("give 108"));
  EXPECT_THAT([&] { engine.steer(std::vector{0, 1}, std::vector<Course>(2)); }, refusal("free body"));
  EXPECT_THAT([&] { engine.attach(std::vector{0, 1}, std::vector{0, 4}); }, refusal("is in world 0"));
  step(engine, 2);
  EXPECT_EQ(positions_of(engine, 0), alone(busy(), 2));
}

}  // namespace
}  // namespace sateen::test
