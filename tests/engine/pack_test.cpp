// Worlds that come and go in one simulation.
#include "host/engine/pack.h"

#include <future>
#include <latch>

#include "sateen/error.h"
#include "tests/engine/executors.h"
#include "tests/support/layers.h"

namespace sateen::test {
namespace {

SATEEN_SUITE(Packs);

using Scene = std::shared_ptr<const SceneDescription>;

Scene falling_pile(int side, int substeps) {
  SceneDescription scene = scene_of(pile(2, side, 0.002, 0.002), {floor()});
  scene.solver.substeps = substeps;
  return std::make_shared<const SceneDescription>(scene);
}

std::vector<float> alone(const Scene& scene, int frames) {
  Engine engine({scene}, on_cpu());
  for (int frame = 0; frame < frames; ++frame) engine.step();
  return *engine.positions();
}

std::vector<float> ride(Pack& pack, const Scene& scene, int frames) {
  std::vector<float> last;
  int frame = 0;
  const RunLog log = pack.run(scene, [&](std::span<const float> positions) {
    last.assign(positions.begin(), positions.end());
    return frame++ < frames;
  });
  EXPECT_EQ(log.world.frames, frames);
  return last;
}

// One world stays while others join it, end, and fail.
TEST_P(Packs, GiveEachWorldTheBitsThatItHasAlone) {
  Pack pack(setup.options);
  const Scene host = falling_pile(5, 3);
  std::latch has_landed(1);
  std::atomic<bool> are_guests_gone = false;
  std::vector<float> last;
  int frames = -1;
  auto stays = std::async(std::launch::async, [&] {
    return pack.run(host, [&](std::span<const float> positions) {
      last.assign(positions.begin(), positions.end());
      if (++frames == 4) has_landed.count_down();
      return !are_guests_gone;
    });
  });
  has_landed.wait();
  const auto visit = [&](int side) {
    for (const int substeps : {2, 5}) {
      const Scene guest = falling_pile(side, substeps);
      EXPECT_EQ(ride(pack, guest, side), alone(guest, side));
      EXPECT_THROW(pack.run(guest, [](std::span<const float>) -> bool { throw Error("its own"); }), Error);
    }
  };
  auto other = std::async(std::launch::async, visit, 4);
  visit(6);
  other.get();
  are_guests_gone = true;
  EXPECT_GT(stays.get().world.self_contacts, 0);
  EXPECT_EQ(last, alone(host, frames));
}

TEST(Pack, PassesAFailureOfTheDeviceToAWorldThatIsAlone) {
  EngineOptions options;
  options.make_executor = [](int /*gpu*/) { return make_checked_cuda_executor({.device = 7}); };
  Pack pack(options);
  for (int attempt = 0; attempt < 2; ++attempt) EXPECT_THROW(ride(pack, falling_pile(3, 2), 1), Error);
}

}  // namespace
}  // namespace sateen::test
