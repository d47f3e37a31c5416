#include <gmock/gmock.h>

#include <cstring>

#include "host/formats/obj.h"
#include "host/results/drape/body_file.h"
#include "host/results/drape/drape_recorder.h"
#include "host/results/drape/garmentcode.h"
#include "host/results/drape/inspection.h"
#include "host/results/drape/wardrobe.h"
#include "host/results/frame_files.h"
#include "host/results/result.h"
#include "host/scene/presets.h"
#include "sateen/error.h"
#include "tests/results/scratch_folder.h"

namespace sateen::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pointwise;

constexpr double kSide = 0.01;  // m; also the resolution
const fs::path kHere = fs::path(SATEEN_SOURCE_DIR) / "tests/results/drape";

// Two panels of one triangle each, sewn into a square in the plane z = 0. The eased shape is half as wide.
DrapedGarment square(const std::string& name, double z = 0) {
  DrapedGarment draped;
  draped.name = name;
  Garment& garment = draped.garment;
  garment.mesh.points = {{0, 0, z}, {kSide, 0, z}, {0, kSide, z}, {kSide, kSide, z}};
  garment.mesh.triangles = {{0, 1, 2}, {1, 3, 2}};
  garment.mesh.uvs = {{0, 0}, {kSide, 0}, {0, kSide}, {kSide, 0}, {kSide, kSide}, {0, kSide}};
  garment.mesh.uv_triangles = garment.eased_triangles = {{0, 1, 2}, {3, 4, 5}};
  for (const Uv& uv : garment.mesh.uvs) garment.eased_uvs.push_back({uv[0] / 2, uv[1]});
  garment.panel = {0, 1};
  garment.panel_names = {"front", "back"};
  garment.seams = {{0, {{1, 1}, {2, 2}}}, {1, {{2, 2}}}};
  garment.labels = {{"lower_interface", {3, 2}}, {"lower_interface", {2}}};
  draped.box_points = garment.mesh.points;
  return draped;
}

DrapedGarment given_square() {
  DrapedGarment draped = square("given");
  draped.garment = {};
  draped.garment.mesh = {draped.box_points, {{0, 1, 2}, {1, 3, 2}}, {}, {}};
  return draped;
}

DrapedGarment widened(DrapedGarment draped, double stretch) {
  for (Vec3d& point : draped.garment.mesh.points) point.x *= stretch;
  return draped;
}

// As if the garments had come to rest where they are, by a ball of 2 mm radius.
Drape drape_of(const std::vector<DrapedGarment>& garments, const Vec3d& ball = {1, 1, 1}) {
  Drape drape;
  drape.garments = garments;
  drape.settled = true;
  drape.scene.time.frames = 2;
  for (const DrapedGarment& draped : garments) {
    const Garment& garment = draped.garment;
    Cloth& cloth = drape.scene.cloths.emplace_back();
    cloth.name = draped.name;
    cloth.rest = is_from_pattern(draped) ? RestShape::kUv : RestShape::kFile;
    cloth.source.mesh = cloth.rest_source.mesh =
        std::make_shared<Mesh>(Mesh{draped.box_points, garment.mesh.triangles, garment.eased_uvs,
                                    garment.eased_triangles, garment.panel_names, garment.panel});
    std::ranges::copy(coordinates_of(garment.mesh.points), std::back_inserter(drape.positions));
  }
  drape.body_distances.resize(drape.positions.size() / 3, 1);
  Collider& collider = drape.scene.colliders.emplace_back();
  collider.shape = Shape::kSphere;
  collider.radius = 0.002;
  collider.placement.translate = ball;
  return drape;
}

std::string status_of(const Drape& drape) { return inspect(drape, kSide).report.status; }

template <class Call>
std::string error_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Inspection, StrainIsAgainstTheTrueFlatShape) {
  const Inspection inspection = inspect(drape_of({widened(square("a"), 1.29)}), kSide);
  EXPECT_EQ(inspection.report.status, "ok");
  EXPECT_THAT(inspection.report.warnings, IsEmpty());
  EXPECT_THAT(inspection.garments[0].fit.strains, Each(FloatNear(0.29F, 1e-6F)));
  EXPECT_EQ(status_of(drape_of({widened(square("a"), 1.31)})), "does_not_fit");
}

TEST(Inspection, AShearOfOneStretchesByTheGoldenRatio) {
  DrapedGarment draped = given_square();
  for (Vec3d& point : draped.garment.mesh.points) point.x += point.y;
  EXPECT_THAT(inspect(drape_of({draped}), kSide).garments[0].fit.strains, Each(FloatNear(0.618034F, 1e-6F)));
}

// The diagonal of a square widened s times is sqrt(1 + s^2) sides.
TEST(Inspection, APatternTearsAtFiveResolutionsAndAMeshAtThriceItsLongestEdge) {
  EXPECT_EQ(status_of(drape_of({widened(square("a"), 4.8)})), "does_not_fit");
  EXPECT_EQ(status_of(drape_of({widened(square("a"), 5)})), "torn");
  EXPECT_EQ(status_of(drape_of({widened(given_square(), 4.1)})), "does_not_fit");
  EXPECT_EQ(status_of(drape_of({widened(given_square(), 4.2)})), "torn");
}

TEST(Inspection, AnyCrossingFailsEvenIfTheStageBeganWithIt) {
  EXPECT_EQ(status_of(drape_of({square("a")}, {0.0051, 0.0002, 0.0003})), "crossed_collider");
  DrapedGarment upright = square("b");
  for (Vec3d& point : upright.garment.mesh.points) point = {point.x + 0.001, 0.003, point.y - 0.004};
  upright.box_points = upright.garment.mesh.points;
  EXPECT_EQ(status_of(drape_of({square("a"), upright})), "crossed_itself");
}

TEST(Inspection, TheGravestFaultIsTheStatus) {
  Drape drape = drape_of({square("a"), square("b", 0.1)});
  drape.garments[0].open_seams = {1};
  EXPECT_EQ(status_of(drape), "open_seam");
  drape.garments[1].slid_off = true;
  EXPECT_EQ(status_of(drape), "slid_off");
  EXPECT_THAT(inspect(drape, kSide).faults, ElementsAre("slid_off", "open_seam"));
  drape.log.interrupted = true;
  EXPECT_EQ(status_of(drape), "interrupted");
  drape.log.failure = "unstable";
  EXPECT_EQ(status_of(drape), "unstable");
}

// A prism of four sides, each kSide wide as cut, whose two ends are alike.
DrapedGarment band(double stretch) {
  DrapedGarment draped;
  draped.name = "skirt";
  Garment& garment = draped.garment;
  for (int k = 0; k < 4; ++k) {
    const double x = k == 1 || k == 2 ? stretch * kSide : 0;
    const double z = k >= 2 ? stretch * kSide : 0;
    garment.mesh.points.insert(garment.mesh.points.end(), {{x, 0, z}, {x, kSide, z}});
    const int next = 2 * (k + 1) % 8;
    garment.mesh.triangles.insert(garment.mesh.triangles.end(),
                                  {{2 * k, next, 2 * k + 1}, {next, next + 1, 2 * k + 1}});
    garment.mesh.uv_triangles.insert(garment.mesh.uv_triangles.end(), {{0, 1, 2}, {1, 3, 2}});
  }
  garment.mesh.uvs = garment.eased_uvs = {{0, 0}, {kSide, 0}, {0, kSide}, {kSide, kSide}};
  garment.eased_triangles = garment.mesh.uv_triangles;
  garment.panel.resize(8);
  garment.panel_names = {"band"};
  draped.box_points = garment.mesh.points;
  return draped;
}

TEST(Inspection, ARingIsJudgedByTheTensionOfItsOwnFabric) {
  Drape drape = drape_of({band(1.2)});
  drape.scene.cloths[0].fabric.stretch = {10'000, 1900};
  EXPECT_EQ(status_of(drape), "ok");
  drape.scene.cloths[0].fabric.stretch = {100, 2100};
  const Report report = inspect(drape, kSide).report;
  EXPECT_EQ(report.status, "does_not_fit");
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("4 cm of band must go round 5 cm, and pull with 420 N/m")));
}

TEST(Inspection, AShiftAndUnrestOnlyWarn) {
  Drape drape = drape_of({square("a")});
  drape.settled = false;
  drape.garments[0].shift = {0, 1.25, 0};
  const Report report = inspect(drape, kSide).report;
  EXPECT_EQ(report.status, "ok");
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("(0, 1.25, 0) m"), HasSubstr("not settled")));
}

class TwoSquares : public ::testing::Test {
 protected:
  TwoSquares() {
    DrapeRecorder recorder(scratch / "out", false, false);
    for (const std::string name : {"a", "b"}) {
      Wearable wearable;
      wearable.name = name;
      wearable.pattern.emplace();
      recorder.add_garment(wearable, kHere / "skirt.json");
    }
    recorder.finish(drape, kSide);
  }

  ScratchFolder scratch;
  Drape drape = drape_of({square("a"), widened(square("b", 0.5), 1.25)});
};

TEST_F(TwoSquares, TheObjHasTrueUvsAndAGroupForEachPanel) {
  std::vector<std::string> warnings;
  const Mesh mesh = read_mesh(scratch / "out/final.obj", warnings);
  EXPECT_THAT(mesh.group_names, ElementsAre("front", "back", "b.front", "b.back"));
  EXPECT_EQ(mesh.uvs[mesh.uv_triangles[3][1]], (Uv{kSide, kSide}));
  EXPECT_THAT(NpyReader<std::int32_t>(scratch / "out/panel.npy").read_all(), ElementsAre(0, 0, 0, 1, 2, 2, 2, 3));
}

TEST_F(TwoSquares, OnlyTheLastFrameCanBeRead) {
  Result result(scratch / "out");
  ASSERT_EQ(result.last_frame(), 2);
  EXPECT_EQ(coordinates_of(result.cloth(2).points), drape.positions);
  EXPECT_THAT(error_of([&] { return result.cloth(1); }), HasSubstr("--frames"));
}

// x, y, z, s and t of the first vertices.
std::vector<float> ply_vertices(const fs::path& file, std::size_t count) {
  const std::string bytes = text_of(file);
  EXPECT_THAT(bytes, HasSubstr("element vertex " + std::to_string(count) + "\n"));
  std::vector<float> values(5 * count);
  std::memcpy(values.data(), &bytes.at(bytes.find("end_header\n") + 11), values.size() * sizeof(float));
  return values;
}

TEST_F(TwoSquares, GarmentCodeGetsCentimetresAndEachGarmentsOwnVertices) {
  write_garmentcode(read_drape(scratch / "out"), "front", "back", scratch / "data");
  EXPECT_EQ(text_of(scratch / "data/b_sim_segmentation.txt"), "front\nstitch_0\nstitch_0,stitch_1\nback\n");
  EXPECT_EQ(text_of(scratch / "data/b_vertex_labels.yaml"), "\"lower_interface\":\n- 2\n- 3\n");
  EXPECT_EQ(text_of(scratch / "data/b_specification.json"), text_of(kHere / "skirt.json"));
  // The seam's vertices come twice. Each panel takes 2 cm with its margin, so the two need a square of 4 cm.
  const std::vector<float> expected{0, 0, 50, 0.125, 0.125,  1.25, 0, 50, 0.375, 0.125, 1.25, 0, 50, 0.375, 0.625,
                                    0, 1, 50, 0.125, 0.375F, 0,    1, 50, 0.125, 0.875, 1.25, 1, 50, 0.375, 0.875};
  EXPECT_THAT(ply_vertices(scratch / "data/b_sim.ply", 6), Pointwise(FloatNear(1e-6F), expected));
  EXPECT_NEAR(ply_vertices(scratch / "data/b_boxmesh.ply", 6)[5], 1, 1e-6);
}

TEST_F(TwoSquares, GarmentCodeGetsNoSewingFileForASpecification) {
  put_text(scratch / "out/inputs/a.json", R"({"dxf": "a.dxf"})");
  write_garmentcode(read_drape(scratch / "out"), "front", "back", scratch / "data");
  EXPECT_TRUE(fs::exists(scratch / "data/a_sim.ply"));
  EXPECT_FALSE(fs::exists(scratch / "data/a_specification.json"));
  EXPECT_TRUE(fs::exists(scratch / "data/b_specification.json"));
}

TEST_F(TwoSquares, ADamagedResultIsNamed) {
  write_array(scratch / "out/panel.npy", std::vector<std::int32_t>(8, 4));
  EXPECT_THAT(error_of([&] { return read_drape(scratch / "out"); }), HasSubstr("panel.npy does not match"));
}

// Written by `sateen drape`, from skirt.json. Later releases must read it.
TEST(StoredDrape, Version1StillReads) {
  Result result(kHere / "version_1");
  const StoredDrape drape = read_drape(kHere / "version_1");
  ASSERT_EQ(drape.garments.size(), 1);
  const StoredGarment& skirt = drape.garments[0];
  EXPECT_EQ(coordinates_of(skirt.mesh.points), coordinates_of(result.cloth(result.last_frame()).points));
  EXPECT_THAT(skirt.panels, Contains("back"));
  ASSERT_EQ(skirt.seams.size(), 2);
  // The pattern has its panels 18 cm before and behind the middle, and its waist at 110 cm.
  for (const int vertex : skirt.seams[0]) EXPECT_NEAR(skirt.box_points[vertex].z, 0, 1e-6);
  for (const int vertex : skirt.labels.at("lower_interface")) EXPECT_NEAR(skirt.box_points[vertex].y, 1.1, 1e-6);
}

class Wardrobe : public ::testing::Test {
 protected:
  std::string refusal_of(const std::string& choice) {
    return error_of([&] { choose_fabrics(outfit, {choice}, {}, warnings); });
  }

  std::vector<std::string> warnings;
  std::vector<Wearable> outfit = load_outfit({kHere / "skirt.json", kHere / "skirt.json"}, warnings);
};

TEST_F(Wardrobe, TheNarrowerChoiceOfFabricWins) {
  choose_fabrics(outfit, {}, {}, warnings);
  EXPECT_EQ(outfit[1].fabric.name, kGarmentFabric);
  const Fabrics defined{{"a", {}}, {"b", {.density = 0.5}}, {"c", {}}, {"d", {}}, {"unused", {}}};
  choose_fabrics(outfit, {"skirt_2:back=d", "back=c", "skirt_2:b", "a"}, defined, warnings);
  EXPECT_EQ(outfit[0].fabric.name, "a");
  EXPECT_EQ(outfit[1].fabric.fabric.density, 0.5);
  EXPECT_EQ(outfit[0].panels.at("back").name, "c");
  EXPECT_EQ(outfit[1].panels.at("back").name, "d");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("fabrics.unused")));
}

TEST_F(Wardrobe, AnUnknownNameGetsTheNearest) {
  EXPECT_THAT(refusal_of("rib_nit"), HasSubstr(R"(no fabric "rib_nit"; the nearest is "rib_knit")"));
  EXPECT_THAT(refusal_of("bak=rib_knit"), HasSubstr(R"(no panel "bak"; the nearest is "back")"));
  EXPECT_THAT(refusal_of("shirt:rib_knit"), HasSubstr(R"(no garment "shirt"; the nearest is "skirt")"));
}

// Each skirt has 0.18 m^2, and a vertex takes 3.5 mm^2 at the finest.
TEST_F(Wardrobe, TenMillionVerticesAreTheMost) {
  outfit.resize(180, outfit[0]);
  check_resolution(outfit, 0.002);
  outfit.resize(200, outfit[0]);
  EXPECT_THAT(error_of([&] { check_resolution(outfit, 0.002); }), HasSubstr("1.04e+07 vertices"));
}

TEST_F(Wardrobe, ABodyIsCutToItsGroupAndScaled) {
  const ScratchFolder scratch;
  put_text(scratch / "body.obj", "v 0 0 0\nv 1 0 0\nv 0 170 0\nv 0 0 1\ng hair\nf 1 2 4\ng skin\nf 1 2 3\n");
  const MeshSource body = load_body(scratch / "body.obj", "skin", 0.01, warnings);
  EXPECT_THAT(body.mesh->triangles, ElementsAre(Triangle{0, 1, 2}));
  EXPECT_DOUBLE_EQ(body.mesh->points[2].y, 1.7);
  EXPECT_THAT(error_of([&] { return load_body(scratch / "body.obj", "skim", 1, warnings); }), HasSubstr("\"skin\""));
}

}  // namespace
}  // namespace sateen::testing
