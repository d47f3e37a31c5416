#include <gmock/gmock.h>

#include <csignal>

#include "host/formats/mesh_file.h"
#include "host/results/report.h"
#include "tests/apps/cli/program.h"
#include "tests/results/scratch_folder.h"

namespace sateen::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr const char* kMeasurements = "body:\n  height: 172\n";

class DrapeCommand : public ::testing::Test {
 protected:
  DrapeCommand() {
    put_text(scratch / "skirt_specification.json", text_of(SATEEN_SOURCE_DIR "/tests/results/drape/skirt.json"));
    put_text(scratch / "body.yaml", kMeasurements);
  }

  static Words drape_words(const Words& more, const std::string& resolution = "0.03") {
    Words words{"drape", "skirt_specification.json", "--body", "mannequin", "-o", "out", "--resolution", resolution};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
  Outcome sateen(const Words& words, const Surroundings& surroundings = {}) {
    return Program(scratch.path(), words, surroundings).finish();
  }
  void succeed(const Words& words) {
    const Outcome outcome = sateen(words);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
  }
  void expect_refusal(const Words& words, const std::string& complaint) {
    const auto before = contents_of(scratch.path());
    const Outcome outcome = sateen(words);
    EXPECT_EQ(outcome.code, 2) << complaint;
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
    EXPECT_EQ(outcome.err.find("sewing"), std::string::npos) << complaint;
    EXPECT_TRUE(contents_of(scratch.path()) == before) << complaint;
  }
  void expect_same(const std::string& file, const std::string& other) {
    EXPECT_TRUE(fs::exists(scratch / file) && text_of(scratch / file) == text_of(scratch / other)) << file;
  }

  ScratchFolder scratch;
};

TEST_F(DrapeCommand, ItsSceneRunsToTheSameBits) {
  fs::create_directory(scratch / "out");
  succeed(drape_words({"--frames", "--fabric", "back=heavy", "--set", "fabrics.heavy.base=rib_knit", "--set",
                       "fabrics.heavy.density=0.4"}));
  EXPECT_THAT(text_of(scratch / "out/report.json"), HasSubstr(R"("back": "heavy")"));
  succeed({"run", "out/scene.json", "-o", "again"});
  for (const std::string file : {"frames.npy", "final.npy", "triangles.npy", "colliders.npy"}) {
    expect_same("out/" + file, "again/" + file);
  }
  expect_refusal(drape_words({}), "--overwrite");
  expect_refusal({"export", "again", "data", "--format", "garmentcode"}, "holds no drape");
}

TEST_F(DrapeCommand, ItsResultIsDrawnExportedContinuedAndWornAgain) {
  succeed(drape_words({"--measurements", "body.yaml"}));
  EXPECT_FALSE(fs::exists(scratch / "out/frames.npy"));
  EXPECT_EQ(text_of(scratch / "out/front.png").substr(1, 3), "PNG");
  EXPECT_NE(text_of(scratch / "out/front.png"), text_of(scratch / "out/back.png"));
  succeed({"export", "out", "a.glb"});
  succeed({"export", "out", "a.png", "--size", "16x16"});
  succeed({"export", "out", "data", "--format", "garmentcode", "--size", "32x32"});
  expect_same("data/skirt_specification.json", "skirt_specification.json");
  expect_same("data/skirt_body_measurements.yaml", "body.yaml");
  EXPECT_NE(text_of(scratch / "data/skirt_render_front.png"), text_of(scratch / "data/skirt_render_back.png"));

  put_text(scratch / "next.json", R"({"time": {"frames": 0}, "cloths": [{"from": "out"}]})");
  succeed({"run", "next.json", "-o", "next"});
  expect_same("out/final.npy", "next/final.npy");
  succeed({"drape", "out/final.obj", "--body", "mannequin", "-o", "worn", "--resolution", "0.03"});
  expect_same("out/triangles.npy", "worn/triangles.npy");
}

TEST_F(DrapeCommand, TakesGarmentCodesFilesAsTheyAreAndSparesThem) {
  fs::create_directory(scratch / "wrap");
  fs::rename(scratch / "skirt_specification.json", scratch / "wrap/specification.json");
  const Outcome outcome = sateen({"drape", "wrap/specification.json", "--body", "mannequin", "-o", "out",
                                  "--resolution", "0.04", "--measurements", "body.yaml"});
  EXPECT_THAT(outcome.err, HasSubstr("the measurements lack head_l"));
  put_text(scratch / "wrap/wrap_specification.json", "edited since");
  expect_refusal({"export", "out", "wrap", "--format", "garmentcode"}, "would be lost");

  // The skirt's two panels face opposite ways, and a texture must read from the left on both.
  std::vector<std::string> warnings;
  const Mesh mesh = read_mesh(scratch / "out/final.obj", warnings);
  ASSERT_FALSE(mesh.uv_triangles.empty());
  for (const auto& [a, b, c] : mesh.uv_triangles) {
    const auto side = [&, &from = mesh.uvs[a]](int to, int axis) { return mesh.uvs[to][axis] - from[axis]; };
    ASSERT_GT(side(b, 0) * side(c, 1), side(b, 1) * side(c, 0));
  }
}

TEST_F(DrapeCommand, ASkirtTooWideForItsBodyFailsAndIsKept) {
  const Outcome outcome = sateen(drape_words({"--body-scale", "0.4"}, "0.05"));
  EXPECT_EQ(outcome.code, 1) << outcome.err;
  EXPECT_EQ(read_report(scratch / "out").value_or(ReportSummary{}).status, "slid_off");
  EXPECT_TRUE(fs::exists(scratch / "out/final.obj"));
}

TEST_F(DrapeCommand, CtrlCLeavesAValidResult) {
  Program program(scratch.path(), drape_words({"--frames", "--set", "solver.substeps=300"}), {});
  ASSERT_TRUE(program.wait_for("sewing skirt"));
  program.signal(SIGINT);
  EXPECT_EQ(program.finish().code, 1);
  EXPECT_EQ(read_report(scratch / "out").value_or(ReportSummary{}).status, "interrupted");
  succeed({"export", "out", "a.png", "--size", "16x16"});
}

TEST_F(DrapeCommand, AFullDiskIsNoBadInput) {
  const Outcome outcome = sateen(drape_words({}, "0.05"), {.file_size = 10000});
  EXPECT_EQ(outcome.code, 1) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("this drape is lost"));
  EXPECT_FALSE(fs::exists(scratch / "out"));
}

TEST_F(DrapeCommand, BadInputIsNamedBeforeTheWork) {
  expect_refusal({"drape", "skirt_specification.json", "-o", "out"}, "--body is required");
  expect_refusal(drape_words({"body.yaml"}), "body.yaml is no garment");
  for (const char* resolution : {"1", "0.001", "nan"}) expect_refusal(drape_words({}, resolution), "0.002 to 0.05");
  expect_refusal(drape_words({"--set", "time.frames=3"}), "unknown key");
  expect_refusal(drape_words({"--set", "solver.qualty=fine"}), "the nearest is \"quality\"");
  expect_refusal(drape_words({"--body-scale", "-1"}), "--body-scale");
  expect_refusal(drape_words({"--body-scale", "100"}), "in metres");
  expect_refusal(drape_words({"--body-rotate", "-90,0,0"}), "--body-rotate 0,0,0");
  expect_refusal(drape_words({"--body-rotate", "0,nan,0"}), "rotation vector");
  expect_refusal(drape_words({"--device", "abacus"}), "abacus");
  put_text(scratch / "out/strain.npy", "mine");
  expect_refusal(drape_words({}), "strain.npy is in the way");
}

}  // namespace
}  // namespace sateen::testing
