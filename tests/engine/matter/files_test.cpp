// Scenes and results with strands, solids, spheres and tears.
#include <gmock/gmock.h>

#include "host/apps/run/run.h"
#include "host/results/result.h"
#include "host/scene/file/scene_writer.h"
#include "sateen/error.h"
#include "tests/engine/matter/lab.h"
#include "tests/results/scratch_folder.h"

namespace sateen::test {
namespace {

namespace fs = std::filesystem;
using testing::ScratchFolder;
using Scene = std::shared_ptr<const SceneDescription>;

constexpr const char* kSample = SATEEN_SOURCE_DIR "/tests/scene/file/samples/matter/scene.json";

constexpr std::string_view kPulled = R"({"time": {"frames": 14}, "fabrics": {"weak": {"tear_strain": 0.05}},
  "cloths": [{"sheet": {"size": 0.1, "spacing": 0.02}, "fabric": "weak", "pins": [{"vertices": [0, 1, 2, 3, 4, 5]},
    {"vertices": [30, 31, 32, 33, 34, 35], "motion": [{"time": 0.2, "translate": [0.03, 0, 0]}]}]},
    {"particles": {"points": [[1, 1, 1]]}}]})";

Scene loaded(const fs::path& file) { return std::make_shared<const SceneDescription>(load_scene(file)); }

std::vector<float> after_two_frames(const Scene& scene) {
  Engine engine({scene}, on_cpu());
  engine.step();
  engine.step();
  return *engine.positions();
}

// Stops after that many frames, if it gets there.
void record(const Scene& scene, const fs::path& folder, int stop = -1) {
  int frames = 0;
  sateen::Run({{.scene = scene, .folder = folder, .resume = true}}, {.engine = on_cpu()})
      .play([&] { ++frames; }, [&] { return frames == stop; });
}

TEST(MatterScene, RunsToTheSameBitsAfterItIsWritten) {
  const ScratchFolder folder;
  const Scene scene = loaded(kSample);
  write_scene(*scene, folder.path());
  EXPECT_EQ(after_two_frames(loaded(folder.path() / "scene.json")), after_two_frames(scene));
}

TEST(MatterScene, IsRefusedWithTheKeyAtFault) {
  for (const auto& [setting, key] :
       std::vector<std::pair<std::string, std::string>>{{"cloths.1.strand.points=[[0,0,0]]", "strand.points"},
                                                        {"cloths.1.strand.points=[[0,0,0],[0,0,0]]", "coincide"},
                                                        {"cloths.1.strand.spacing=1e-9", "limit"},
                                                        {"cloths.1.rest=uv", "cloths.1.rest"},
                                                        {"cloths.1.springs={}", "cloths.1.springs"},
                                                        {"cloths.2.sheet={}", "either"},
                                                        {"cloths.0.springs.across=4", "across"},
                                                        {"cloths.3.solid.poisson=0.5", "poisson"},
                                                        {"cloths.3.solid.spacing=1e-6", "limit"},
                                                        {"cloths.4.solid.mesh=none.msh", "none.msh"},
                                                        {R"(joins.0.cloths=["cord","nett"])", "net"},
                                                        {"joins.0.vertices=[[0,99]]", "joins.0.vertices"},
                                                        {"spheres.0.cloth=null", "which cloth"},
                                                        {"spheres.0.tag=0.5", "tag"},
                                                        {"fields.0.kind=swirl", "vortex"}}) {
    EXPECT_THAT([&] { (void)load_scene(kSample, {setting}); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr(key)))
        << setting;
  }
}

TEST(TornResult, HasEveryVertexInEveryFrameAndResumesToTheSameBits) {
  const ScratchFolder folder;
  record(parsed(kPulled), folder.path() / "whole");
  record(parsed(kPulled), folder.path() / "broken", 5);
  ASSERT_GT(Result(folder.path() / "broken").positions(0).size(), 3 * 37);
  record(parsed(kPulled), folder.path() / "broken");
  Result whole(folder.path() / "whole");
  Result resumed(folder.path() / "broken");
  for (int frame = 0; frame <= 14; ++frame) EXPECT_EQ(resumed.positions(frame), whole.positions(frame)) << frame;
  const std::vector<float> first = whole.positions(0);
  for (std::size_t at = 3UL * 37; at < first.size(); at += 3)
    EXPECT_LE(std::abs(first[at]) + std::abs(first[at + 1]), 0.05);
  EXPECT_EQ(NpyReader<float>(folder.path() / "whole/radii.npy").read(36), std::vector{0.005F});
}

TEST(TornResult, IsContinuedWithItsTears) {
  const ScratchFolder folder;
  record(parsed(kPulled), folder.path() / "torn");
  const SceneDescription scene = parse_scene(R"({"cloths": [{"from": "torn", "pins": []}]})", folder.path());
  const std::size_t vertices = NpyReader<float>(folder.path() / "torn/final.npy").shape()[0];
  EXPECT_EQ(scene.cloths[0].source.mesh->points.size(), vertices - 1);
  EXPECT_EQ(scene.cloths[0].start.mesh->points.back().x,
            NpyReader<float>(folder.path() / "torn/final.npy").read(vertices - 1)[0]);
  EXPECT_NEAR(scene.cloths[1].start.mesh->points[0].x, 1, 1e-6);
}

}  // namespace
}  // namespace sateen::test
