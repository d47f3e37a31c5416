// The public API, as a program that includes only sateen.h sees it.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "sateen/sateen.h"

namespace sateen {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

auto throws_error(const std::string& words) { return testing::ThrowsMessage<Error>(HasSubstr(words)); }

Scene four_vertices() {
  return Scene::parse(R"({"time": {"fps": 10, "frames": 7}, "cloths": [{"sheet": {"size": 0.1, "spacing": 0.1}}]})");
}

Scene two_cloths() {
  return Scene::parse(R"({"gravity": [0, 0, 0], "cloths": [{"sheet": {"size": 0.1, "spacing": 0.1}},
                          {"sheet": {"size": 0.2, "spacing": 0.1}, "translate": [0, 1, 0]}]})");
}

std::vector<float> copy_of(std::span<const float> values) { return {values.begin(), values.end()}; }

TEST(Api, ScenesTellTheirTimeAndTriangles) {
  EXPECT_EQ(four_vertices().frames(), 7);
  EXPECT_EQ(four_vertices().fps(), 10);
  const std::vector<int> corners = two_cloths().triangles();
  ASSERT_EQ(corners.size(), 3 * (2 + 8));
  EXPECT_EQ(std::ranges::max(std::span(corners).first(6)), 3);
  EXPECT_EQ(std::ranges::min(std::span(corners).subspan(6)), 4);
}

TEST(Api, EachWorldStepsByItsOwnFrame) {
  Simulation simulation({two_cloths(), four_vertices()});
  EXPECT_THAT(copy_of(simulation.positions()), testing::SizeIs(3 * 17));
  EXPECT_THAT(std::vector(simulation.offsets().begin(), simulation.offsets().end()), ElementsAre(0, 13, 17));
  const std::span<const float> positions = simulation.positions();
  simulation.step();
  EXPECT_NEAR(positions[3 * 4 + 1], 1, 1e-6);
  EXPECT_NEAR(positions[3 * 13 + 1], -9.81 * 0.1 * 0.1 / 2, 5e-4);
  EXPECT_EQ(simulation.status(1), "ok");
  EXPECT_FALSE(simulation.at_rest(1));
  EXPECT_THAT(simulation.warnings(1), testing::IsEmpty());
}

TEST(Api, AMovedSimulationStillResets) {
  Simulation first({four_vertices()}, {.device = "cpu", .threads = 1});
  const std::vector<float> start = copy_of(first.positions());
  first.step();
  Simulation second = std::move(first);
  EXPECT_NE(copy_of(second.positions()), start);
  second.reset();
  EXPECT_EQ(copy_of(second.positions()), start);
  EXPECT_THAT(second.device(), testing::AllOf(testing::StartsWith("cpu"), HasSubstr("1 thread")));
}

TEST(Api, RefusesBadOptions) {
  const auto start = [](const Options& options) {
    return [options] { return Simulation({four_vertices()}, options); };
  };
  for (const char* device : {"", "gpu", "cuda:", "cuda:-1", "cuda:1x", "cuda:99999999999"}) {
    EXPECT_THAT(start({.device = device}), throws_error("unknown device")) << device;
  }
  EXPECT_THAT(start({.device = "cuda:9999"}), throws_error("cuda:9999"));
  EXPECT_THAT(start({.threads = -1}), throws_error("threads"));
}

TEST(Api, RefusesWorldsThatAreNotThere) {
  EXPECT_THAT([] { return Simulation(std::vector<Scene>{}); }, throws_error("at least one scene"));
  const Simulation simulation({four_vertices()});
  EXPECT_THAT([&] { return simulation.status(1); }, throws_error("no world 1"));
  EXPECT_THAT([&] { return simulation.at_rest(-1); }, throws_error("no world -1"));
  EXPECT_THAT([&] { return simulation.warnings(2); }, throws_error("no world 2"));
}

TEST(Api, NamesASceneFileThatIsMissing) {
  EXPECT_THAT([] { return Scene::load("no_such_scene.json"); }, throws_error("no_such_scene.json"));
}

TEST(ShippedScenes, LoadAndRun) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(SATEEN_SOURCE_DIR "/scenes")) {
    if (entry.path().extension() != ".json") continue;
    SCOPED_TRACE(entry.path().string());
    Simulation simulation({Scene::load(entry.path())});
    simulation.step();
    simulation.step();
    EXPECT_EQ(simulation.status(0), "ok");
    EXPECT_TRUE(std::ranges::all_of(simulation.positions(), [](float value) { return std::isfinite(value); }));
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace sateen
