// What a learning loop asks of the CUDA runtime, on one GPU and on two.
#include <cmath>

#include "tests/cuda/support.h"
#include "tests/engine/executors.h"
#include "tests/support/layers.h"

namespace sateen::test {
namespace {

// Two sheets on a floor, under a ball that can hold them.
std::shared_ptr<const SceneDescription> table(int side) {
  SceneDescription scene = scene_of(pile(2, side, 0.0004, 0.0009), {floor()});
  Collider& ball = scene.colliders.emplace_back();
  ball.shape = Shape::kSphere;
  ball.radius = 0.02;
  ball.solid = false;
  scene.solver.substeps = 2;
  scene.solver.iterations = 2;
  return std::make_shared<const SceneDescription>(scene);
}

EngineOptions observed(EngineOptions options, const char* device = "cpu") {
  options.observed = true;
  options.device = device;
  return options;
}

template <class Work>
CheckedCounts counted(const Work& work) {
  const CheckedCounts before = checked_counts();
  work();
  return checked_counts() - before;
}

// Every call of a loop, on the listed worlds. Any of the engine's own arrays serves as an action on the device.
void take_turn(Engine& engine, const std::vector<int>& worlds, bool on_device) {
  const std::vector<SavedWorld> states = engine.save(worlds);
  engine.step();
  engine.reset(worlds);
  engine.restore(worlds, states);
  std::size_t count = 0;
  std::vector<int> balls;
  for (const int world : worlds) {
    count += std::size_t{3} * (engine.offsets()[world + 1] - engine.offsets()[world]);
    balls.push_back(engine.collider_offsets()[world] + 1);
  }
  const std::span<const float> action(engine.array(Output::kVelocities).data.get(), count);
  on_device ? engine.set_from_gpu(Quantity::kVelocities, worlds, action) : engine.set_velocities(worlds, action);
  std::vector<int> vertices;
  std::vector<int> holders;
  const auto near = engine.vertices_near(balls, std::vector(balls.size(), 0.015));
  for (std::size_t k = 0; k < balls.size(); ++k) {
    vertices.insert(vertices.end(), near[k].begin(), near[k].end());
    holders.resize(vertices.size(), balls[k]);
  }
  EXPECT_GE(vertices.size(), worlds.size());
  engine.attach(vertices, holders);
  engine.step();
}

TEST(LearningLoop, MovesNoMoreThroughTheHostForWorldsOfNineTimesTheVertices) {
  const auto host_bytes = [](int side) {
    Engine engine(std::vector(4, table(side)), observed(on_checked_runtime(true, true)));
    take_turn(engine, {0, 1, 2, 3}, true);
    return counted([&] { take_turn(engine, {0, 1, 2, 3}, true); }).host_bytes;
  };
  const std::int64_t small = host_bytes(5);
  // One copy of the larger worlds' positions would add 21,600.
  EXPECT_LE(host_bytes(15), small + 2000);
}

TEST(LearningLoop, ResetsOrRestoresOneWorldOfManyForThePriceOfOne) {
  const auto price = [](int worlds) {
    Engine engine(std::vector(worlds, table(4)), observed(on_checked_runtime(true, true)));
    engine.step();
    const std::array one{worlds / 2};
    const std::vector<SavedWorld> state = engine.save(one);
    const CheckedCounts counts = counted([&] {
      engine.reset(one);
      engine.restore(one, state);
    });
    return std::array{counts.threads, counts.launches, counts.host_bytes, counts.device_bytes, counts.waits};
  };
  EXPECT_EQ(price(1024), price(1));
}

TEST(SeveralGpus, ShareTheWorldsAndGiveTheBitsOfTheCpu) {
  const std::vector scenes{table(6), table(4), table(4), table(5)};
  Engine expected(scenes, observed(on_cpu()));
  Engine engine(scenes, observed(on_checked_runtime(), "cuda:1,0"));
  EXPECT_EQ(engine.device(), "cuda:1 (checking runtime), cuda:0 (checking runtime)");
  for (Engine* each : {&expected, &engine}) {
    each->step();
    take_turn(*each, {3, 0}, each == &engine);
    // From one GPU to the other.
    each->restore(std::array{2}, each->save(std::array{1}));
    each->step();
  }
  EXPECT_EQ(*engine.positions(), *expected.positions());
  EXPECT_EQ(engine.attachments(), expected.attachments());
  EXPECT_GT(engine.report(2).self_contacts, 0);
}

TEST(SeveralGpus, RefuseValuesThatAreNotFiniteAndChangeNoWorld) {
  Engine engine(std::vector(2, table(4)), observed(on_checked_runtime(), "cuda:0,1"));
  const std::vector<float> before = *engine.positions();
  std::vector<float> values(before.size(), 1);
  values.back() = NAN;
  const auto executor = engine.make_executor();
  const float* on_device = put(*executor, values);
  executor->finish();
  EXPECT_THAT([&] { engine.set_from_gpu(Quantity::kPositions, std::array{0, 1}, {on_device, values.size()}); },
              throws_error("some positions are not finite"));
  Engine untouched(std::vector(2, table(4)), on_cpu());
  engine.step();
  untouched.step();
  EXPECT_EQ(*engine.positions(), *untouched.positions());
}

TEST(SeveralGpus, AreEachListedOnce) {
  for (const char* device : {"cuda:0,0", "cuda:0,", "cuda:,1", "cuda:0;1", "cuda:"}) {
    EXPECT_THAT([&] { const Engine engine({table(3)}, {.device = device}); }, throws_error("unknown device")) << device;
  }
}

}  // namespace
}  // namespace sateen::test
