// Same input, same bits; and worlds that leave each other alone.
#include <bit>
#include <cstdint>
#include <limits>

#include "host/scene/shapes.h"
#include "tests/engine/executors.h"
#include "tests/support/layers.h"

namespace sateen::test {
namespace {

using Bits = std::vector<std::uint32_t>;
using Scenes = std::vector<std::shared_ptr<const SceneDescription>>;

constexpr int kFrames = 6;

Scenes shared(const std::vector<SceneDescription>& scenes) {
  Scenes result;
  for (const SceneDescription& scene : scenes) result.push_back(std::make_shared<SceneDescription>(scene));
  return result;
}

Cloth bound_sheet(int side) {
  Cloth sheet =
      cloth_of(grid_mesh({side, side, 0.4 / (side - 1), 0.3}),
               {.stretch = {40, 20}, .poisson = 0.2, .damping = 1e-3, .drag = 1, .strain_limit = 0.02}, {0, 0.052, 0});
  const int last = side * side - 1;
  sheet.pins = {{{0}, {{{0.2, {0, 20, 0}, {-0.1, 0.05, 0}}}, {}}}, {{side - 1}, {}, 0.05}};
  sheet.leashes = {{{last}, slide({-0.1, 0.05, 0}, 0, 0.2), 0.005}};
  sheet.backstops = {{{last - side + 1}, {}, 0.002, 0.1}};
  sheet.links = {{{{1, 2 * side}}}, {{{last - 1, last - 2 * side}}, 50}};
  return sheet;
}

// Every kind of row is at work within the first few frames.
SceneDescription everything(int side = 9) {
  Cloth patch = square(4, 0.04, 0, {.drag = 20});
  patch.placement = {1, {5, 10, 0}, {0.2, 0.061, 0.2}};
  patch.velocity = {0, -0.5, 0};
  const Mesh ball = collider_surface(solid(Shape::kSphere, 0.05, 0, {}));
  Collider mover = mesh_collider(ball, {0.22, 0, 0.18});
  mover.motion.keys = {{0.2, {0, 90, 30}, {0.03, 0.05, 0}}};
  SceneDescription scene =
      scene_of({bound_sheet(side), patch}, {floor(), mover, solid(Shape::kCapsule, 0.02, 0.06, {0.1, 0, 0.3}),
                                            solid(Shape::kCylinder, 0.03, 0.1, {0.32, 0, 0.1})});
  scene.wind = {.velocity = {0.5, 0, 0}, .gusts = {.speed = 0.3, .size = 1}};
  return scene;
}

// Worlds that differ from it in size, pace, rows and colliders.
SceneDescription chain_world() {
  Cloth chain = strands(2, 6, 0.1, 0.2, {1, 0, 0});
  chain.pins = {{{0}, {}}};
  SceneDescription scene = scene_of({chain});
  scene.solver = {.self_contact = SelfContact::kOff, .substeps = 5, .iterations = 3};
  return scene;
}

SceneDescription impact_world() {
  Cloth card = square(5, 0.05, 0.1, {.bending = {1e-2, 1e-2}});
  card.velocity = {0, -10, 0};
  SceneDescription scene = scene_of({card}, {box({0.1, 0.1, 0.1}, {}), floor()});
  scene.time.fps = 100;
  return scene;
}

SceneDescription particle_world() {
  SceneDescription scene = everything();
  scene.cloths[1].placement.translate.y += 0.031;
  scene.solver.self_contact = SelfContact::kParticles;
  return scene;
}

// So few substeps that layers are pushed and locked.
SceneDescription crash_world(std::vector<Collider> colliders) {
  std::vector<Cloth> cloths = pile(4, 5, 0.02, 0.01);
  cloths.back().velocity = {1, -20, 0};
  SceneDescription scene = scene_of(cloths, std::move(colliders));
  scene.solver.substeps = 2;
  return scene;
}

Bits bits_of(const Engine& engine, int world) {
  Bits bits;
  for (int i = 3 * engine.offsets()[world]; i < 3 * engine.offsets()[world + 1]; ++i) {
    bits.push_back(std::bit_cast<std::uint32_t>((*engine.positions())[i]));
  }
  return bits;
}

Engine& step(Engine& engine, int frames = kFrames) {
  for (int frame = 0; frame < frames; ++frame) engine.step();
  return engine;
}

Bits bits_after(const SceneDescription& scene, const EngineOptions& options, int frames = kFrames) {
  Engine engine(shared({scene}), options);
  Bits bits = bits_of(step(engine, frames), 0);
  EXPECT_EQ(engine.report(0).status, WorldStatus::kOk);
  return bits;
}

TEST(SceneWithEverything, HasContactsOfEachKind) {
  Engine engine(shared({everything(), particle_world(), crash_world({})}), on_cpu());
  int most_contacts = 0;
  for (int frame = 0; frame < kFrames; ++frame)
    most_contacts = std::max(most_contacts, step(engine, 1).report(0).contacts);
  const WorldReport& report = engine.report(0);
  EXPECT_GT(most_contacts, 2);
  EXPECT_GT(report.self_contacts, 0);
  EXPECT_GT(engine.report(1).particle_pairs, 0);
  EXPECT_GT(engine.report(2).held_back, 0);
  EXPECT_GT(report.patch_levels, 0);
}

TEST(SameBitsOnTheCpu, AtAnyThreadCount) {
  // Small launches are not shared among threads.
  const SceneDescription scene = everything(36);
  const Bits alone = bits_after(scene, on_cpu(), 4);
  for (const int threads : {2, 0}) EXPECT_EQ(bits_after(scene, {.device = "cpu", .threads = threads}, 4), alone);
}

TEST(SameBitsOnTheCpu, AtAnySimdWidth) {
  for (const SceneDescription& scene : {everything(), particle_world(), crash_world({floor()})}) {
    const Bits widest = bits_after(scene, on_cpu());
    for (const std::string& simd : supported_instruction_sets()) {
      EXPECT_EQ(bits_after(scene, {.device = "cpu", .simd = simd}), widest) << simd;
    }
  }
}

SATEEN_SUITE(SameBits);

TEST_P(SameBits, AsOnTheCpuWithAndWithoutGraphs) {
  const Bits expected = bits_after(everything(), on_cpu());
  EXPECT_EQ(bits_after(everything(), setup.options), expected);
  if (is_checked()) setup.options = on_checked_runtime(false);
  setup.options.graphs = false;
  EXPECT_EQ(bits_after(everything(), setup.options), expected);
}

TEST_P(SameBits, AtAnyPlaceInABatch) {
  const std::vector<SceneDescription> scenes{everything(),     chain_world(),          crash_world({}), impact_world(),
                                             particle_world(), crash_world({floor()}), everything(6),   chain_world()};
  for (const bool packed : {true, false}) {
    // Only the CPU has the choice.
    if (!packed && GetParam() != "cpu") continue;
    setup.options.pack_worlds = packed;
    setup.options.threads = 0;
    Engine batch(shared(scenes), setup.options);
    step(batch);
    for (int world = 0; world < std::ssize(scenes); ++world) {
      EXPECT_EQ(bits_of(batch, world), bits_after(scenes[world], on_cpu())) << world << (packed ? " packed" : "");
    }
  }
}

TEST_P(SameBits, WhenThePairBuffersStartTooSmall) {
  setup.options.pair_capacity = 1;
  for (const SceneDescription& scene : {everything(), particle_world(), crash_world({floor()})}) {
    EXPECT_EQ(bits_after(scene, setup.options), bits_after(scene, on_cpu()));
  }
}

TEST_P(SameBits, HoweverFarCandidatesReach) {
  for (const float scale : {0.3F, 3.F}) {
    setup.options.tuning.lookahead = scale * Tuning{}.lookahead;
    setup.options.tuning.candidate_skin = scale * Tuning{}.candidate_skin;
    setup.options.tuning.cluster_pair_skin = scale * Tuning{}.cluster_pair_skin;
    setup.options.tuning.cluster_pair_lookout = scale * Tuning{}.cluster_pair_lookout;
    for (const SceneDescription& scene : {everything(), crash_world({floor()})}) {
      EXPECT_EQ(bits_after(scene, setup.options), bits_after(scene, on_cpu())) << scale;
    }
  }
}

TEST_P(SameBits, AfterAReset) {
  Engine engine(shared({everything()}), setup.options);
  const Bits start = bits_of(engine, 0);
  const Bits fresh = bits_of(step(engine), 0);
  const WorldReport first = engine.report(0);
  engine.reset();
  EXPECT_EQ(bits_of(engine, 0), start);
  EXPECT_EQ(engine.report(0).frames, 0);
  EXPECT_EQ(bits_of(step(engine), 0), fresh);
  EXPECT_EQ(engine.report(0).contacts, first.contacts);
  EXPECT_EQ(engine.report(0).vertex_updates, first.vertex_updates);
}

SATEEN_SUITE(Worlds);

TEST_P(Worlds, TakeMemoryInProportionToTheirNumber) {
  setup.options.pack_worlds = true;
  const auto bytes_each = [&](int count) {
    Engine engine(shared(std::vector(count, everything(5))), setup.options);
    return static_cast<double>(step(engine, 1).memory()) / count;
  };
  const double few = bytes_each(2);
  EXPECT_GT(few, 0);
  EXPECT_LT(bytes_each(sized(64, 16)), 1.25 * few);
}

TEST_P(Worlds, StopAloneAtTheirLastGoodFrameWhenTheyGoNonFinite) {
  // Its pin leaves for nowhere in the third frame.
  SceneDescription doomed = everything(5);
  doomed.cloths[0].pins[0].motion = slide({std::numeric_limits<double>::quiet_NaN(), 0, 0}, 0.04, 1);
  setup.options.pack_worlds = true;
  Engine batch(shared({impact_world(), doomed, everything(5)}), setup.options);
  const Bits last_good = bits_of(step(batch, 2), 1);
  step(batch, 2);
  EXPECT_STREQ(name_of(batch.report(1).status), "non_finite");
  EXPECT_EQ(batch.report(1).frames, 2);
  EXPECT_EQ(bits_of(batch, 1), last_good);
  EXPECT_EQ(bits_of(batch, 0), bits_after(impact_world(), on_cpu(), 4));
  EXPECT_EQ(bits_of(batch, 2), bits_after(everything(5), on_cpu(), 4));
}

TEST(Memory, IsUnderAKilobyteAVertexWithoutContact) {
  constexpr int kSide = 129;
  SceneDescription scene = scene_of({square(kSide, 0.01, 0)});
  scene.solver.self_contact = SelfContact::kOff;
  EXPECT_LT(Engine(shared({scene}), on_cpu()).memory(), 1000U * kSide * kSide);
}

TEST(Memory, IsLittleMoreWithCertifiedContactWhileNothingTouches) {
  constexpr int kSide = 129;
  Engine engine(shared({scene_of({square(kSide, 0.01, 0)})}), on_cpu());
  engine.step();
  EXPECT_LT(engine.memory(), 1380U * kSide * kSide);
}

TEST(FixedWork, RetriesNoFrame) {
  SceneDescription doomed = everything(5);
  doomed.cloths[0].pins[0].motion = slide({std::numeric_limits<double>::quiet_NaN(), 0, 0}, 0.04, 1);
  for (const bool fixed : {false, true}) {
    EngineOptions options = on_cpu();
    options.fixed_work = fixed;
    Engine engine(shared({doomed}), options);
    EXPECT_STREQ(name_of(step(engine, 4).report(0).status), "non_finite");
    EXPECT_EQ(engine.report(0).retries == 0, fixed);
  }
}

CheckedCounts steady_frame(int substeps) {
  SceneDescription scene = scene_of({square(4, 0.1, 5e-4)}, {box({1, 1, 1}, {0, -0.5, 0})});
  scene.solver.substeps = substeps;
  Engine engine(shared({scene}), on_checked_runtime());
  step(engine);
  const CheckedCounts before = checked_counts();
  engine.step();
  return checked_counts() - before;
}

TEST(SteadySubstep, AllocatesNothingAndNeverWaits) {
  const CheckedCounts few = steady_frame(10);
  const CheckedCounts many = steady_frame(30);
  EXPECT_EQ(many.allocations, 0);
  EXPECT_EQ(many.graphs, 0);
  EXPECT_GT(many.launches, few.launches);
  EXPECT_EQ(many.waits, few.waits);
}

}  // namespace
}  // namespace sateen::test
