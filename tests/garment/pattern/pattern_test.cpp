#include "host/garment/pattern/pattern.h"

#include <fmt/core.h>

#include <numbers>

#include "host/garment/pattern/measurements.h"
#include "tests/scene/file/support.h"

namespace sateen {
namespace {

using std::numbers::pi;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

// A right triangle, of which a test changes one part.
struct Text {
  std::string curvature = "null";  // of the first edge, from (0, 0) to (40, 0)
  std::string properties = R"("units_in_meter": 100)";
  std::string rotation = "[0, 0, 0]";
  std::string last_edge = "[2, 0]";
  std::string stitches = "[]";

  Pattern parse(std::vector<std::string>& warnings) const {
    return parse_pattern(fmt::format(R"({{"properties": {{{}}}, "pattern": {{"stitches": {}, "panels": {{"front": {{
        "vertices": [[0, 0], [40, 0], [0, 30]], "translation": [1, 2, 3], "rotation": {}, "label": "", "edges": [
        {{"endpoints": [0, 1], "curvature": {}, "label": "a"}}, {{"endpoints": [1, 2], "label": "b"}},
        {{"endpoints": {}}}]}}}}}}}})",
                                     properties, stitches, rotation, curvature, last_edge),
                         "p.json", warnings);
  }
  [[nodiscard]] Pattern parse() const {
    std::vector<std::string> warnings;
    return parse(warnings);
  }
  [[nodiscard]] Curve curve() const { return parse().panels[0].edges[0].curve; }
  [[nodiscard]] std::string error() const {
    return error_of([&] { return parse(); });
  }
};

double miss(Flat point, double x, double y) { return norm(point - Flat{x, y}); }

TEST(Pattern, BezierCurvesBulgeLeftByAShareOfTheChord) {
  EXPECT_LT(miss(Text{"[0.5, 0.5]"}.curve().at(0.5), 0.2, 0.1), 1e-9);
  EXPECT_LT(miss(Text{R"({"type": "quadratic", "params": [[0.5, -0.5]]})"}.curve().at(0.5), 0.2, -0.1), 1e-9);
  EXPECT_LT(miss(Text{R"({"type": "cubic", "params": [[0.2, 0.5], [0.8, 0.5]]})"}.curve().at(0.5), 0.2, 0.15), 1e-9);
}

TEST(Pattern, CurvesAreWalkedByArcLength) {
  EXPECT_LT(miss(Text{"[0.1, 0]"}.curve().at(0.25), 0.1, 0), 1e-5);
  EXPECT_NEAR(Text{"[0.5, 0.5]"}.curve().length(), 0.2 * (std::numbers::sqrt2 + std::asinh(1)), 1e-5);
}

TEST(Pattern, ArcsFollowTheirFlags) {
  const auto arc = [](const char* params) {
    return Text{fmt::format(R"({{"type": "circle", "params": {}}})", params)}.curve();
  };
  EXPECT_LT(miss(arc("[25, 0, 1]").at(0.5), 0.2, -0.1), 1e-9);
  EXPECT_LT(miss(arc("[25, 0, 0]").at(0.5), 0.2, 0.1), 1e-9);
  EXPECT_LT(miss(arc("[25, 1, 1]").at(0.5), 0.2, -0.4), 1e-9);
  EXPECT_NEAR(arc("[19, 0, 1]").length(), 0.2 * pi, 1e-5);
}

TEST(Pattern, PanelsTurnAboutXThenYThenZ) {
  const Panel panel = Text{.rotation = "[90, 90, 180]"}.parse().panels[0];
  EXPECT_LT(norm(panel.placed({1, 2}) - Vec3d{0.01 - 2, 0.02, 0.03 - 1}), 1e-12);
}

TEST(Pattern, OlderFilesKeepTheirUnitsAndConventions) {
  const Panel panel = Text{.curvature = "[20, -30]",
                           .properties = R"("units_in_meter": 200, "curvature_coords": "absolute",
                                            "normalize_panel_translation": true)",
                           .rotation = "[0, 180, 0]"}
                          .parse()
                          .panels[0];
  // The middle of the curve is (20, -15), mirrored about the corners' mean x of 40 / 3.
  const Vec3d expected = 0.005 * Vec3d{1 + 80.0 / 3 - 20, 2 - 15, 3};
  EXPECT_LT(norm(panel.placed(panel.edges[0].curve.at(0.5)) - expected), 1e-9);
}

TEST(Pattern, MissingUnitsAreCentimetresWithAWarning) {
  std::vector<std::string> warnings;
  EXPECT_DOUBLE_EQ(Text{.properties = ""}.parse(warnings).panels[0].edges[1].curve.length(), 0.5);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("units_in_meter")));
}

TEST(Pattern, ErrorsNameTheFileThePlaceAndTheFix) {
  const auto stitch = [](const char* panel, int edge, const char* flag) {
    return Text{.stitches = fmt::format(R"([[{{"panel": "front", "edge": 0}}, {{"panel": "{}", "edge": {}}}{}]])",
                                        panel, edge, flag)};
  };
  EXPECT_TRUE(stitch("front", 2, R"(, "right_wrong")").parse().stitches[0].same_direction);
  EXPECT_THAT(stitch("frnt", 2, "").error(),
              AllOf(HasSubstr("p.json: pattern.stitches.0.1.panel"), HasSubstr("front")));
  EXPECT_THAT(stitch("front", 3, "").error(), HasSubstr("from 0 to 2"));
  EXPECT_THAT(stitch("front", 0, "").error(), HasSubstr("sew each edge once"));
  EXPECT_THAT(stitch("front", 1, "").error(), HasSubstr("keep one label"));
  EXPECT_THAT(stitch("front", 2, R"(, "wrong")").error(), HasSubstr("right_wrong"));
  EXPECT_THAT(Text{.last_edge = "[1, 0]"}.error(), AllOf(HasSubstr("edges.2.endpoints"), HasSubstr("one loop")));
  EXPECT_THAT(Text{R"({"type": "cubic", "params": [[0.5, 0.5]]})"}.error(), HasSubstr("two control points"));
  std::vector<std::string> warnings;
  EXPECT_THAT(error_of([&] { parse_pattern("{}", "p.json", warnings); }), HasSubstr("pattern.panels is missing"));
}

TEST(Measurements, AreMetresAndDegrees) {
  Scratch scratch;
  const auto file = scratch.write(
      "b.yaml", "---\r\nbody: # cm\r\n  height: 175\r\n\r\n  arm_pose_angle: 45.5\r\nother:\r\n  a: b\r\n");
  EXPECT_THAT(load_measurements(file), ElementsAre(Pair("arm_pose_angle", 45.5), Pair("height", 1.75)));
}

TEST(Measurements, ErrorsNameTheLine) {
  Scratch scratch;
  const auto error = [&](const char* text) {
    return error_of([&] { load_measurements(scratch.write("b.yaml", text)); });
  };
  EXPECT_THAT(error("body:\n  height: 171,5\n"), AllOf(HasSubstr("b.yaml:2"), HasSubstr("171,5")));
  EXPECT_THAT(error("body:\n  hips: 1\n  hips: 2\n"), HasSubstr("b.yaml:3: hips is given twice"));
  EXPECT_THAT(error("height: 171\n"), HasSubstr("write `body:`"));
}

TEST(Measurements, ReadTheSameInAnyStyleOfYaml) {
  Scratch scratch;
  for (const char* text : {"body: {height: 175, hips: 100}", R"({"body": {"height": 175, "hips": 1e2}})",
                           "Body:\n\tHeight: 175\n   hips: '100'\n",
                           "body:\n  body_sample: 00012_apart\n  height: !!float 175\n  hips: &same 100\n"}) {
    EXPECT_THAT(load_measurements(scratch.write("b.yaml", text)), ElementsAre(Pair("height", 1.75), Pair("hips", 1)))
        << text;
  }
}

}  // namespace
}  // namespace sateen
