// From a sewing file to a sewn mesh.
#include <gmock/gmock.h>

#include <numbers>

#include "host/garment/drape/folding.h"
#include "host/garment/pattern/garment.h"
#include "host/geometry/topology.h"
#include "sateen/error.h"
#include "tests/garment/pattern/dxf_text.h"
#include "tests/results/scratch_folder.h"

namespace sateen::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class SewingFile : public ::testing::Test {
 protected:
  SewingFile() {
    const std::string marks = dxf_polyline(8, {{100, 200}, {120, 100}, {140, 200}}, false) +
                              dxf_polyline(8, {{200, 40}, {210, 100}, {200, 160}, {190, 100}}) +
                              dxf_line(8, {-20, 30}, {400, 30});
    testing::put_text(folder / "a.dxf",
                      dxf_file(dxf_block("BIG", dxf_box(1, {300, 200}) + marks) +
                               dxf_block("SMALL", dxf_box(1, {100, 80})) + dxf_block("BAND", dxf_box(1, {600, 40})) +
                               dxf_block("HOLED", dxf_box(1, {300, 200}) + dxf_box(11, {40, 40}, {100, 80}))));
  }

  Pattern read(const std::string& keys) {
    std::vector<std::string> warnings;
    return parse_pattern(R"({"dxf": "a.dxf", )" + keys + "}", folder / "a.json", warnings);
  }

  Garment sewn(const std::string& keys) {
    Garment garment = cut(read(keys), 0.03);
    sew(garment);
    return garment;
  }

  std::string refusal(const std::string& keys) {
    try {
      sewn(keys);
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  }

  testing::ScratchFolder folder;
};

// In millimetres: the length of the edges that so many triangles share.
double length_with(const Garment& garment, std::size_t triangles) {
  std::map<std::pair<int, int>, std::vector<double>> uses;
  const Mesh& mesh = garment.mesh;
  for (std::size_t side = 0; side < 3 * mesh.triangles.size(); ++side) {
    const auto flat = [&](std::size_t k) { return flat_of(mesh.uvs[mesh.uv_triangles[side / 3][k % 3]]); };
    uses[std::minmax(mesh.triangles[side / 3][side % 3], mesh.triangles[side / 3][(side + 1) % 3])].push_back(
        norm(flat(side + 1) - flat(side)));
  }
  double length = 0;
  for (const auto& [edge, lengths] : uses) length += lengths.size() == triangles ? 1000 * lengths[0] : 0;
  return length;
}

double area_of(const Garment& garment) {
  double area = 0;
  const auto flat = [&](int uv) { return flat_of(garment.mesh.uvs[uv]); };
  for (const auto& [a, b, c] : garment.mesh.uv_triangles) area += 1e6 * signed_area({flat(a), flat(b), flat(c)});
  return area;
}

// Whether no two triangles run along an edge the same way: the outer face then goes on across every seam.
bool faces_one_way(const Garment& garment) {
  std::set<std::pair<int, int>> sides;
  for (const auto& [a, b, c] : garment.mesh.triangles) sides.insert({{a, b}, {b, c}, {c, a}});
  return sides.size() == 3 * garment.mesh.triangles.size();
}

constexpr const char* kTube =
    R"("pieces": {"f": {"piece": "BIG", "place": "front"}, "b": {"piece": "BIG", "place": "back"},
                                            "band": {"piece": "BAND", "place": "waist"}},)";

TEST_F(SewingFile, JoinsOneEdgeToSeveralInEitherOrder) {
  for (const char* const waist : {"f:2 + b:2", "b:2+f:2"}) {
    const Garment garment = sewn(fmt::format(
        R"({} "seams": [["band:0", "{}"], ["f:1", "b:3"], ["f:3", "b:1"], ["band:1", "band:3"]])", kTube, waist));
    EXPECT_NEAR(length_with(garment, 1), 600 + 600, 0.01);
    EXPECT_TRUE(faces_one_way(garment));
  }
}

TEST_F(SewingFile, MirrorsTheSeamsOfPairsAndOfHalvesOnTheFold) {
  const Garment garment = sewn(R"("pieces": {"f": {"piece": "BIG", "place": "front", "pair": true},
      "b": {"piece": "BIG", "place": "back", "fold": 3}}, "seams": [["f:1", "b:1"]])");
  EXPECT_THAT(garment.panel_names, ::testing::ElementsAre("b", "f_left", "f_right"));
  EXPECT_NEAR(area_of(garment), 4 * 300 * 200, 1);
  EXPECT_NEAR(length_with(garment, 1), 8 * 300 + 2 * 200, 0.01);
  EXPECT_TRUE(faces_one_way(garment));
}

TEST_F(SewingFile, NamesBothSidesOfASeamThatCannotMatch) {
  EXPECT_THAT(refusal(std::string(kTube) + R"("seams": [["band:0", "f:2"]])"),
              AllOf(HasSubstr(R"("band:0" is 600 long)"), HasSubstr(R"("f:2" is 300)")));
  EXPECT_EQ(refusal(std::string(kTube) + R"("seams": [{"join": ["band:0", "f:2"], "gather": true}])"), "");
}

TEST_F(SewingFile, SaysWhatIsWrongWithAReference) {
  const auto with = [&](const char* seams) { return refusal(fmt::format(R"({} "seams": [{}])", kTube, seams)); };
  EXPECT_THAT(with(R"(["f:4", "b:1"])"), HasSubstr("has the edges 0 to 3"));
  EXPECT_THAT(with(R"(["ff:1", "b:1"])"), HasSubstr(R"(no piece "ff")"));
  EXPECT_THAT(with(R"(["f:1[0:500]", "b:1"])"), HasSubstr("f:1 is 200 long"));
  EXPECT_THAT(with(R"(["f:1[5]", "b:1"])"), HasSubstr("write a range"));
  EXPECT_THAT(with(R"(["f:1", "b:3"], ["f:1", "f:3"])"), HasSubstr("sewn already"));
  EXPECT_THAT(refusal(R"("pieces": {"a": {"piece": "BIG", "place": null}})"), HasSubstr("say where it starts"));
  EXPECT_THAT(refusal(R"("pieces": {"a": {"piece": "BIG", "on": "a"}})"), HasSubstr("lies on itself"));
}

TEST_F(SewingFile, RefusesSidesThatCannotBeMeant) {
  const std::string pieces =
      R"("pieces": {"f": {"piece": "BIG", "place": "front", "pair": true, "side": "right"}, "b": {"piece": "BIG", "place": "back")";
  EXPECT_THAT(refusal(pieces + R"(}}, "seams": [["f:1", "b:3"]])"), HasSubstr(R"("f.left" and "f.right")"));
  EXPECT_THAT(refusal(pieces + R"(}}, "seams": [["f.left:3", "b.left:3"]])"), HasSubstr("b is cut once"));
  EXPECT_THAT(refusal(pieces + R"(, "fold": 3}}, "seams": [["f:1", "b:1"]])"), HasSubstr("across the body"));
}

TEST_F(SewingFile, StandsABodiceAboveASkirtThatStartsAtTheWaist) {
  const Pattern dress = read(R"("pieces": {"bodice": {"piece": "BIG", "place": "front"},
      "skirt": {"piece": "BIG", "place": "front", "from": "waist"}}, "seams": [["bodice:0", "skirt:2"]])");
  EXPECT_NEAR(dress.panels[1].placed({0, 0.2}).y, 0, 1e-9);
  EXPECT_GT(dress.panels[0].placed({0, 0}).y, 0);
}

TEST_F(SewingFile, MirrorsTheLinesOfASleeveOnTheFold) {
  const Garment sleeve = sewn(
      R"("pieces": {"s": {"piece": "BIG", "place": "arm", "fold": 3}}, "elastics": [{"along": "s:L2", "length": 0.5}])");
  double length = 0;
  for (const FinishedEdge& edge : sleeve.finishes) length += edge.length;
  EXPECT_NEAR(length, 0.6, 1e-6);
}

TEST_F(SewingFile, TakesDartsAndHolesOutOfTheCloth) {
  const Garment darted = sewn(R"("pieces": {"f": {"piece": "BIG", "place": "front", "darts": ["L0", "L1"]}})");
  EXPECT_NEAR(area_of(darted), 300 * 200 - 40 * 100 / 2.0 - 20 * 120 / 2.0, 100);
  EXPECT_NEAR(length_with(darted, 1), 1000 - 40, 0.01);
  const Garment holed = sewn(R"("pieces": {"f": {"piece": "HOLED", "place": "front"}})");
  EXPECT_NEAR(area_of(holed), 300 * 200 - 40 * 40, 100);
  EXPECT_NEAR(length_with(holed, 1), 1000 + 160, 5);
}

TEST_F(SewingFile, MeshesAlongLinesThatCross) {
  const Garment garment =
      sewn(R"("pieces": {"f": {"piece": "BIG", "place": "front", "lines": {"up": [[47, 0], [81, 170]]}}},
      "labels": {"across": "f:L2", "up": "f:up"})");
  std::set<std::pair<int, int>> sides;
  for (const auto& [a, b, c] : garment.mesh.triangles) sides.insert({{a, b}, {b, c}, {c, a}});
  std::map<std::string, double> lengths;
  for (const LabelledEdge& edge : garment.labels) {
    for (std::size_t i = 1; i < edge.vertices.size(); ++i) {
      EXPECT_TRUE(sides.contains({edge.vertices[i - 1], edge.vertices[i]}));
      lengths[edge.label] +=
          1000 * norm(garment.mesh.points[edge.vertices[i]] - garment.mesh.points[edge.vertices[i - 1]]);
    }
  }
  EXPECT_NEAR(lengths["across"], 300, 0.01);
  EXPECT_NEAR(lengths["up"], std::hypot(34, 170), 0.01);
}

TEST_F(SewingFile, TopstitchesAPocketOnThreeSides) {
  const std::string pocket =
      R"("seams": [["p:3-1", "f"]], "pieces": {"f": {"piece": "BIG", "place": "front"}, "p": {"piece": "SMALL", "on": "f", "at": )";
  const Garment garment = sewn(pocket + "[150, 100]}}");
  EXPECT_NEAR(length_with(garment, 3), 80 + 100 + 80, 0.01);
  EXPECT_NEAR(length_with(garment, 1), 1000 + 100, 0.01);
  EXPECT_THAT(refusal(pocket + "[280, 100]}}"), HasSubstr("does not lie inside f"));
}

TEST_F(SewingFile, CatchesALiningInASeamTheWayThatItLies) {
  const Garment garment =
      sewn(R"("pieces": {"f": {"piece": "BIG", "place": "front"}, "l": {"piece": "BIG", "under": "f"},
      "band": {"piece": "BAND", "place": "front"}}, "seams": [["f:2", "band:0[:300]", "l:2"]])");
  EXPECT_NEAR(length_with(garment, 3), 300, 0.01);
  const auto x_of = [&](int uv) { return garment.mesh.uvs[uv][0]; };
  for (const auto& [shell, lining] : garment.flat_seams.back().pairs) EXPECT_NEAR(x_of(shell), x_of(lining), 1e-9);
}

TEST_F(SewingFile, ClosesAZipFromItsLowerEnd) {
  const Garment garment = sewn(R"("pieces": {"f": {"piece": "BIG", "place": "front", "pair": true}},
      "seams": [{"join": ["f.left:3", "f.right:3"], "zip": 0.25}])");
  EXPECT_NEAR(length_with(garment, 1), 2000 - 2 * 50, 0.01);
  for (const auto& pair : garment.flat_seams.at(0).pairs) EXPECT_LT(garment.mesh.uvs[pair[0]][1], 0.0501);
}

TEST_F(SewingFile, TakesAClosedButtonThroughAFoldedFacing) {
  const std::string fronts =
      R"("pieces": {"f": {"piece": "BIG", "place": "front", "pair": true, "lines": {"edge": [[40, 0], [40, 200]]}}},
      "folds": [{"along": "f:edge", "angle": -180}], "buttons": [{"on": "f.left", "to": "f.right", "at": [[60, 100]], "closed": )";
  EXPECT_EQ(read(fronts + "true}]").stitches.size(), 2);
  EXPECT_EQ(read(fronts + "false}]").stitches.size(), 0);
}

TEST_F(SewingFile, TurnsAHemUpInside) {
  const Pattern pattern = read(R"("pieces": {"f": {"piece": "BIG", "place": "front"}}, "seams": [["f:1", "f:3"]],
      "folds": [{"along": "f:L2", "angle": -150}])");
  const Garment garment = cut(pattern, 0.03);
  const Vec3d corner = folded_charts(garment, pattern)[0];
  EXPECT_NEAR(corner.y, -0.17 + 0.03 * std::cos(std::numbers::pi / 6), 1e-6);
  EXPECT_NEAR(corner.z, -0.015, 1e-6);
}

TEST(RealSewingFiles, MakeOneGarmentEach) {
  const char* const data = std::getenv("SATEEN_DATA");
  if (data == nullptr) GTEST_SKIP() << "SATEEN_DATA is not set";
  for (const std::string name : {"shirt_astm.json", "trousers_aama.json"}) {
    std::vector<std::string> warnings;
    const std::string text = testing::text_of(SATEEN_SOURCE_DIR "/tests/garment/pattern/samples/" + name);
    Garment garment = cut(parse_pattern(text, std::filesystem::path(data) / "dxf" / name, warnings), 0.02);
    sew(garment);
    EXPECT_THAT(warnings, ::testing::IsEmpty());
    EXPECT_EQ(pieces_of(neighbours_of(static_cast<int>(garment.mesh.points.size()), garment.mesh.triangles)).size(), 1);
  }
}

}  // namespace
}  // namespace sateen::test
