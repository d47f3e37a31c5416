// Whole drapes, on coarse meshes.
#include "host/garment/drape/drape.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "host/formats/obj.h"
#include "host/geometry/crossings.h"
#include "host/results/measures.h"
#include "host/scene/presets.h"
#include "tests/cuda/checked_executor.h"
#include "tests/garment/drape/patterns.h"

namespace sateen::test {
namespace {

Wearable wearable(const std::string& name, Pattern pattern) {
  return {name, std::move(pattern), {}, {"knit", preset_fabric(kGarmentFabric).value_or(Fabric{})}, {}};
}

Drape draped(const std::vector<Wearable>& outfit, const MeshSource& body, double resolution = 0.02) {
  DrapeOptions options;
  options.resolution = resolution;
  options.engine.threads = 1;
  return drape(outfit, body, options);
}

void expect_clean(const Drape& result, const MeshSource& body) {
  const Mesh cloth = cloth_mesh(result.scene, result.positions);
  EXPECT_EQ(count_crossings(cloth), 0);
  EXPECT_EQ(count_crossings(cloth, *body.mesh), 0);
  for (const DrapedGarment& garment : result.garments) {
    EXPECT_FALSE(garment.slid_off) << garment.name;
    EXPECT_TRUE(garment.open_seams.empty()) << garment.name;
  }
}

TEST(Drape, KeepsATightSkirtUpWithItsHoldsGone) {
  const MeshSource body = body_at();
  const Drape result = draped({wearable("skirt", tubes({{.width = 38, .length = 20, .depth = 5}}))}, body);
  expect_clean(result, body);
  EXPECT_TRUE(result.settled);
  EXPECT_TRUE(result.scene.cloths[0].holds.empty());
  EXPECT_GT(std::ranges::max(result.garments[0].garment.mesh.points, {}, &Vec3d::y).y, 1);
}

TEST(Drape, GivesCottonTheSameBitsOnTheCudaPath) {
  const MeshSource body = body_at();
  Wearable skirt = wearable("skirt", tubes({{.width = 42, .length = 20, .depth = 5}}));
  skirt.fabric = {"cotton", preset_fabric("cotton").value_or(Fabric{})};
  DrapeOptions options;
  options.resolution = 0.04;
  options.engine.device = "cpu";
  options.engine.threads = 1;
  const Drape on_cpu = drape({skirt}, body, options);
  expect_clean(on_cpu, body);
  options.engine.make_executor = [](int gpu) { return make_checked_cuda_executor({gpu}); };
  const CheckedCounts before = checked_counts();
  EXPECT_EQ(drape({skirt}, body, options).positions, on_cpu.positions);
  EXPECT_LE((checked_counts() - before).allocations, 30);
  EXPECT_LE((checked_counts() - before).graphs, 20);
}

TEST(Drape, SaysThatAWideTubeSlidOff) {
  EXPECT_TRUE(draped({wearable("tube", tubes({{.width = 70, .length = 10}}))}, body_at(), 0.03).garments[0].slid_off);
}

TEST(Drape, NamesThePanelsThatFellFromAGarmentThatStayed) {
  const Pattern pattern = tubes({{.width = 38, .length = 20}, {.top = 70, .width = 70, .length = 10, .depth = 30}});
  const DrapedGarment garment = draped({wearable("skirt", pattern)}, body_at(), 0.03).garments[0];
  EXPECT_TRUE(garment.slid_off);
  EXPECT_EQ(garment.lost_panels, (std::vector<std::string>{"2_back", "2_front"}));
}

TEST(Drape, KeepsAnOutfitInOrder) {
  const MeshSource body = body_at();
  // The outer one is the tighter, so only the order of dressing keeps it outside.
  const Drape result = draped({wearable("inner", tubes({{.width = 38, .length = 20}})),
                               wearable("outer", tubes({{.width = 36, .length = 20}}))},
                              body);
  expect_clean(result, body);
  const std::size_t inner = result.garments[0].garment.mesh.points.size();
  const std::span<const float> distances = result.body_distances;
  EXPECT_LT(std::ranges::min(distances.first(inner)), 7e-4);
  const auto median = [](std::span<const float> all) {
    std::vector<float> values(all.begin(), all.end());
    std::ranges::sort(values);
    return values[values.size() / 2];
  };
  EXPECT_GT(median(distances.subspan(inner)), median(distances.first(inner)) + 5e-4);
}

TEST(Drape, PutsRealSleevesOnRealArms) {
  const char* data = std::getenv("SATEEN_DATA");
  if (data == nullptr) GTEST_SKIP() << "needs SATEEN_DATA";
  const std::filesystem::path folder = data;
  std::vector<std::string> warnings;
  const MeshSource body{{}, std::make_shared<Mesh>(read_mesh(folder / "bodies/garmentcode/mean_all.obj", warnings))};
  const Drape result = draped(
      {wearable("shirt", load_pattern(folder / "patterns/garmentcode/shirt_mean_specification.json", warnings))}, body);
  expect_clean(result, body);
  // The trunk is under 0.2 m wide on each side, so only an arm can hold a sleeve out so far.
  const auto [right, left] = std::ranges::minmax(result.garments[0].garment.mesh.points, {}, &Vec3d::x);
  EXPECT_GT(left.x, 0.35);
  EXPECT_LT(right.x, -0.35);
}

}  // namespace
}  // namespace sateen::test
