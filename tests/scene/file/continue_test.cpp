// "from": a scene continues an earlier result.
#include <cmath>

#include "host/formats/npy.h"
#include "host/scene/file/scene_reader.h"
#include "host/scene/file/scene_writer.h"
#include "host/scene/placement.h"
#include "tests/scene/file/support.h"

namespace sateen {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The sample's four cloths have 4, 4, 12 and 3 vertices. In its result, vertex k ends at (k, 0.1, 0).
class Continued : public testing::Test {
 protected:
  Continued() {
    write_scene(load_scene(sample_folder() / "scene.json"), scratch.folder() / "first");
    write_final("first", 23);
  }

  void write_final(const std::string& result, int count, float height = 0.1F) const {
    NpyWriter<float> writer(scratch.folder() / result / "final.npy", {3});
    for (int k = 0; k < count; ++k) writer.append(std::array{static_cast<float>(k), height, 0.F});
    writer.close();
  }

  [[nodiscard]] SceneDescription with(const std::vector<std::string>& overrides) const {
    return parse_scene(R"({"up": "z", "cloths": [{"from": "first", "pins": []}]})", scratch.folder(), overrides);
  }

  [[nodiscard]] std::string error_for(const std::string& setting) const {
    return error_of([&] { static_cast<void>(with({setting})); });
  }

  Scratch scratch;
};

TEST_F(Continued, ClothsStartWhereTheyEndedStillAndFree) {
  const SceneDescription scene = with({});
  ASSERT_EQ(scene.cloths.size(), 4U);
  double next = 0;
  for (const Cloth& cloth : scene.cloths) {
    for (const Vec3d& point : placed_points(cloth)) EXPECT_EQ(xyz(point), (Xyz{next++, 0.1F, 0}));
    EXPECT_EQ(norm(cloth.velocity), 0);
    EXPECT_EQ(cloth.pins.size() + cloth.leashes.size() + cloth.backstops.size(), 0U);
  }
  EXPECT_THAT(scene.warnings, IsEmpty());
}

TEST_F(Continued, AFailedResultIsRefused) {
  for (const std::string status : {"ok", "interrupted"}) {
    scratch.write("first/report.json", R"({"status": ")" + status + "\"}");
    EXPECT_EQ(with({}).cloths.size(), 4U);
  }
  scratch.write("first/report.json", R"({"status": "crossed_itself"})");
  EXPECT_THAT(error_for("up=z"), HasSubstr(R"(failed as "crossed_itself")"));
}

TEST_F(Continued, ClothsKeepTheirRestShapesFabricsAndLinks) {
  const std::vector<Cloth> cloths = with({}).cloths;
  EXPECT_EQ(cloths[0].rest, RestShape::kUv);
  EXPECT_EQ(xyz(cloths[0].source.mesh->points[2]), (Xyz{0.5, 0, 0.5}));
  EXPECT_EQ(xyz(cloths[0].grain.value_or(Vec3d{})), (Xyz{1, 0, 1}));
  EXPECT_EQ(xyz(cloths[1].rest_source.mesh->points[2]), (Xyz{0.9, 0.1, 0.9}));
  EXPECT_EQ(cloths[1].fabric.density, 0.7);
  EXPECT_EQ(xyz(cloths[2].source.mesh->points.at(11)), (Xyz{0.3, 0.2, 0}));
  EXPECT_EQ(cloths[3].links.size(), 2U);
}

TEST_F(Continued, OneClothTakesAPlacementPinsAndLinks) {
  for (const std::string choice : {"cord", "3"}) {
    const SceneDescription scene = with({"cloths.0.cloth=" + choice, "cloths.0.translate=[0,0,2]",
                                         "cloths.0.pins.0.vertices=[1]", "cloths.0.links.0.edges=[[0,2]]"});
    ASSERT_EQ(scene.cloths.size(), 1U);
    EXPECT_EQ(xyz(scene.cloths[0].pins.at(0).motion.pivot), (Xyz{21, 0.1F, 2}));
    EXPECT_EQ(scene.cloths[0].links.size(), 3U);
  }
}

TEST_F(Continued, PanelsLastThroughTwoResultsAndMayChange) {
  write_scene(load_scene(sample_folder() / "../panels/scene.json"), scratch.folder() / "first");
  write_final("first", 16);
  write_scene(with({"cloths.0.cloth=0", "cloths.0.panels.hoist=wool"}), scratch.folder() / "second");
  write_final("second", 8);
  std::filesystem::remove_all(scratch.folder() / "first");
  const Cloth cloth = with({"cloths.0.from=second", "cloths.0.fabric=cotton"}).cloths.at(0);
  EXPECT_EQ(cloth.fabric.density, 0.15);
  EXPECT_EQ(cloth.panels.at("hoist").fabric.density, 0.235);
  EXPECT_EQ(cloth.panels.at("fly end").fabric.density, 0.5);
}

TEST_F(Continued, WrittenSceneStandsAlone) {
  write_scene(with({}), scratch.folder() / "second");
  std::filesystem::remove_all(scratch.folder() / "first");
  const Cloth towel = load_scene(scratch.folder() / "second/scene.json").cloths.at(2);
  EXPECT_EQ(xyz(placed_points(towel)[11]), (Xyz{19, 0.1F, 0}));
  EXPECT_EQ(xyz(towel.source.mesh->points[11]), (Xyz{0.3, 0.2, 0}));
}

TEST_F(Continued, WarnsOfLostPinsAndOfAnotherUp) {
  EXPECT_THAT(with({"cloths.0.cloth=towel", "cloths.0.pins=null"}).warnings, ElementsAre(HasSubstr("not continued")));
  EXPECT_THAT(with({"up=y"}).warnings, ElementsAre(HasSubstr("another \"up\"")));
}

TEST_F(Continued, BadKeysAreNamed) {
  EXPECT_THAT(error_for("cloths.0.from=absent"), AllOf(HasSubstr("cloths.0.from"), HasSubstr("absent/scene.json")));
  EXPECT_THAT(error_for("cloths.0.cloth=towl"), HasSubstr("nearest is \"towel\""));
  EXPECT_THAT(error_for("cloths.0.cloth=4"), HasSubstr("from 0 to 3"));
  EXPECT_THAT(error_for("cloths.0.pins.0.vertices=[0]"), HasSubstr("the result has 4 cloths"));
  EXPECT_THAT(error_for("cloths.0.rest=uv"), HasSubstr("takes this from its result"));
  EXPECT_THAT(error_for(R"(cloths.0={"sheet": {"size": 0.1}, "start": "first/meshes/cloth_0.obj"})"),
              HasSubstr("it has 4 vertices, but the cloth has 121"));
}

TEST_F(Continued, DamagedResultIsRefused) {
  write_final("first", 22);
  EXPECT_THAT(error_for("up=z"), HasSubstr("final.npy does not hold the 23 vertices"));
  write_final("first", 23, NAN);
  EXPECT_THAT(error_for("up=z"), HasSubstr("non-finite"));
  scratch.write("first/scene.json", R"({"cloths": [{"from": "."}]})");
  EXPECT_THAT(error_for("up=z"), HasSubstr("continues no other"));
}

}  // namespace
}  // namespace sateen
