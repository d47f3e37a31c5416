#include <gmock/gmock.h>

#include "tests/apps/cli/command.h"

namespace sateen::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::Not;

constexpr const char* kSample = SATEEN_SOURCE_DIR "/tests/apps/cli/version_1/bench.json";

class Bench : public Command {
 protected:
  // The results of one repeat.
  Json measure(Words words, const std::string& file = "bench.json") {
    words.insert(words.begin(), {"bench", "--repeat", "1", "--json", file});
    succeed(words);
    return json_in(file).at("results");
  }
  // The sample against itself with one value changed.
  Outcome compare_with(const std::string& pointer, const Json& value) {
    Json changed = Json::parse(text_of(kSample));
    changed.at(Json::json_pointer(pointer)) = value;
    put_text(scratch / "changed.json", changed.dump());
    return sateen({"bench", "--compare", kSample, "changed.json"});
  }
};

TEST_F(Bench, ListsTheSuiteAndEverySceneThatNeedsNoMeshFile) {
  const std::string list = succeed({"bench", "--list"}).out;
  for (const fs::directory_entry& file : fs::directory_iterator(SATEEN_SOURCE_DIR "/scenes")) {
    if (file.path().extension() != ".json") continue;
    const bool needs_mesh = text_of(file.path()).find(".obj\"") != std::string::npos;
    const bool listed = list.find("\n" + file.path().stem().string() + " ") != std::string::npos;
    EXPECT_NE(listed, needs_mesh) << file.path();
  }
  for (const std::string start : {"flap_65 +4225", "flap_257 +66049", "sphere_drape", "twist", "stack", "dress",
                                  "worlds +1024 +1024", "million +1000000"}) {
    EXPECT_THAT(list, ContainsRegex("\n" + start + " [^\n]*yes\n"));
  }
}

TEST_F(Bench, CountsTheTimedWorkAndComparesInstructionSets) {
  const Outcome outcome =
      succeed({"bench", "fall.json", "--simd", "all", "--worlds", "3", "--frames", "2", "--repeat", "2", "--fixed-work",
               "--set", "solver.substeps=4", "--set", "solver.iterations=2", "--json", "bench.json"});
  EXPECT_THAT(outcome.out, HasSubstr("against scalar"));
  const Json results = json_in("bench.json").at("results");
  EXPECT_EQ(results.at(0).at("simd"), "scalar");
  for (const Json& result : results) {
    EXPECT_EQ(result.at("vertex_updates_per_frame"), 3 * 25 * 4 * 2);
    EXPECT_EQ(result.at("hash"), results.at(0).at("hash"));
    EXPECT_FALSE(result.at("stages_per_frame").empty());
    for (const auto& [stage, range] : result.at("stage_ranges").items()) {
      EXPECT_LE(range.at("min"), result.at("stages_per_frame").at(stage));
      EXPECT_GE(range.at("max"), result.at("stages_per_frame").at(stage));
    }
  }
}

TEST_F(Bench, FixedWorkKeepsSubstepsFromFollowingTheMotion) {
  const auto updates = [&](const char* velocity, Words words) {
    words.insert(words.end(), {"fall.json", "--warmup", "0", "--frames", "1", "--set",
                               std::string("cloths.0.velocity=") + velocity});
    return measure(words).at(0).at("vertex_updates_per_frame").get<double>();
  };
  EXPECT_GT(updates("[0,-100,0]", {}), updates("[0,0,0]", {}));
  EXPECT_EQ(updates("[0,-100,0]", {"--fixed-work"}), updates("[0,0,0]", {"--fixed-work"}));
}

TEST_F(Bench, FlapErrorFallsWithTheStepAndGoesWithAnotherSheet) {
  const Json error = measure({"flap_33"}).at(0).at("error");
  EXPECT_EQ(error.at("until"), 0.5);
  EXPECT_LT(error.at("value"), 0.01);
  const Json coarse = measure({"flap_33", "--set", "solver.substeps=1"}).at(0).at("error");
  // In steps of h, implicit Euler falls too far by g h t / 2: 8 mm after 0.1 s, and more later.
  EXPECT_GT(coarse.at("value"), 0.01);
  EXPECT_TRUE(measure({"flap_9", "--set", "gravity=[0,-1,0]"}).at(0).at("error").is_null());
  EXPECT_TRUE(measure({"flap_9", "--frames", "1"}).at(0).at("error").is_null());
}

TEST_F(Bench, WorldsHaveContactsAndEachCaseItsOwnPeak) {
  const Json results = measure({"flap_129", "worlds", "--worlds", "2", "--warmup", "0", "--frames", "1", "--set",
                                "solver.substeps=2", "--device", "cpu"});
  const Json& worlds = results.at(1);
  EXPECT_EQ(worlds.at("vertices"), 2 * 1024);
  EXPECT_GT(worlds.at("contacts"), 1024);
  EXPECT_EQ(worlds.at("crossings"), 0);
  EXPECT_GT(results.at(0).at("peak_memory"), results.at(0).at("memory"));
  if (worlds.at("peak_memory").is_null()) GTEST_SKIP() << "this system cannot reset a process's peak memory";
  EXPECT_LT(worlds.at("peak_memory"), results.at(0).at("peak_memory"));
}

TEST_F(Bench, CutsADrapeShort) {
  const Json dress = measure({"dress", "--warmup", "0", "--frames", "2"}).at(0);
  EXPECT_EQ(dress.at("frames"), 2);
  EXPECT_GT(dress.at("vertex_updates_per_frame"), 0);
  EXPECT_TRUE(dress.at("stages_per_frame").contains("sewing"));
  EXPECT_FALSE(dress.at("stages_per_frame").contains("settling"));
  EXPECT_TRUE(dress.at("crossings").is_null());
}

TEST_F(Bench, SceneHashFollowsValuesAndMeshesButNotLayout) {
  const auto hash = [&](const char* scene, const char* corner, Words words = {}) {
    put_text(scratch / "scene.json", scene);
    put_text(scratch / "patch.obj", std::string("v 0 0 0\nv 0.1 0 0\nv ") + corner + "\nf 1 2 3\n");
    words.insert(words.end(), {"scene.json", "--frames", "1"});
    return measure(words).at(0).at("scene_hash");
  };
  constexpr const char* kPatch = R"({"version": 1, "cloths": [{"mesh": "patch.obj"}]})";
  const Json first = hash(kPatch, "0 0 0.1");
  EXPECT_EQ(hash(R"({ "cloths":[{"mesh":"patch.obj"}], /* last */ "version":1 })", "0 0 0.1"), first);
  EXPECT_NE(hash(kPatch, "0 0 0.2"), first);
  EXPECT_NE(hash(kPatch, "0 0 0.1", {"--set", "solver.quality=fine"}), first);
}

TEST_F(Bench, WritesEveryKeyOfVersion1) {
  measure({"flap_9"});
  const Json written = json_in("bench.json");
  EXPECT_EQ(written.at("version"), 1);
  EXPECT_THAT(written.at("commit").get<std::string>(), MatchesRegex("[0-9a-f]{12,}(-dirty)?|unknown"));
  const Json sample = Json::parse(text_of(kSample)).flatten();
  for (const auto& [pointer, value] : sample.items()) {
    // Stages may change their names.
    if (pointer.starts_with("/results/0/stage")) continue;
    EXPECT_TRUE(written.contains(Json::json_pointer(pointer))) << pointer;
  }
}

TEST_F(Bench, ComparesEqualWorkAtAnyThreadCount) {
  measure({"fall.json", "flap_9", "--threads", "1"}, "a.json");
  measure({"fall.json", "--threads", "2"}, "b.json");
  EXPECT_THAT(
      succeed({"bench", "--compare", "a.json", "b.json"}).out,
      AllOf(ContainsRegex("fall.json [^\n]* same\n"), ContainsRegex("flap_9 +only in A"), Not(HasSubstr("UNEQUAL"))));
}

TEST_F(Bench, ComparisonGivesRatiosAndSaysWhetherBitsAreEqual) {
  const double wall = Json::parse(text_of(kSample)).at("results").at(0).at("wall_per_frame").at("median");
  const Outcome faster = compare_with("/results/0/wall_per_frame/median", wall / 4);
  EXPECT_EQ(faster.code, 0);
  EXPECT_THAT(faster.out, ContainsRegex(" 4\\.00[^\n]* same\n"));
  const Outcome other_bits = compare_with("/results/0/hash", "0");
  EXPECT_EQ(other_bits.code, 0);
  EXPECT_THAT(other_bits.out, HasSubstr("different"));
}

TEST_F(Bench, ComparisonFlagsUnequalWorkAndFailures) {
  const auto expect_flag = [](const Outcome& outcome, const std::string& flag) {
    EXPECT_EQ(outcome.code, 1) << flag;
    EXPECT_THAT(outcome.out, HasSubstr(flag));
  };
  for (const std::string key : {"worlds", "warmup", "frames", "retries", "vertex_updates_per_frame", "contacts",
                                "layer_contacts", "particle_pairs"}) {
    expect_flag(compare_with("/results/0/" + key, 77), "UNEQUAL WORK: " + key);
  }
  expect_flag(compare_with("/results/0/scene_hash", "0"), "UNEQUAL WORK: scene_hash");
  expect_flag(compare_with("/fixed_work", true), "UNEQUAL WORK: fixed_work");
  expect_flag(compare_with("/results/0/status", "unstable"), "FAILED");
}

TEST_F(Bench, ComparisonNamesBadFiles) {
  put_text(scratch / "torn.json", text_of(kSample).substr(0, 100));
  expect_refusal({"bench", "--compare", kSample, "torn.json"}, "torn.json");
  expect_refusal({"bench", "--compare", kSample, "absent.json"}, "absent.json");
  expect_refusal({"bench", "--compare", "fall.json", kSample}, "fall.json holds no benchmark results");
  expect_refusal({"bench", "--compare", kSample}, "--compare");
  expect_refusal({"bench", "flap_9", "--compare", kSample, kSample}, "--compare");
  const auto expect_complaint = [](const Outcome& outcome, const std::string& complaint) {
    EXPECT_EQ(outcome.code, 2) << complaint;
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
  };
  expect_complaint(compare_with("/version", 2), "newer");
  expect_complaint(compare_with("/results/0/frames", "many"), "frames");
  expect_complaint(compare_with("/results/0/name", "other"), "share no case");
}

TEST_F(Bench, NamesBadInput) {
  expect_refusal({"bench", "flop"}, "flap_65");
  expect_refusal({"bench", "flap_1"}, "from 2 to");
  expect_refusal({"bench", "flap_99999999999"}, "from 2 to");
  expect_refusal({"bench", "absent.json"}, "absent.json");
  expect_refusal({"bench", "--simd", "mmx"}, "scalar");
  expect_refusal({"bench", "--simd", "all", "--device", "cuda"}, "for the CPU");
  expect_refusal({"bench", "--frames", "0"}, "--frames");
  expect_refusal({"bench", "--worlds", "1000000"}, "ask for fewer");
  expect_refusal({"bench", "flap_9", "--json", "absent/a.json"}, "folder must exist");
}

}  // namespace
}  // namespace sateen::testing
