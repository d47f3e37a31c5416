#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "tests/apps/cli/command.h"

namespace sateen::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kLevel = "v 0 0 0\nv 4 0 0\nv 0 0 4\nf 1 2 3\n";
constexpr const char* kSpike = "v 1 -1 1\nv 0.5 1 1\nv 1.5 1 1\nf -3 -2 -1\n";

TEST_F(Command, HelpAndVersionGoToStandardOutput) {
  EXPECT_EQ(succeed({"--version"}).out, "sateen " SATEEN_VERSION "\n");
  for (const std::string command : {"run", "drape", "check", "bench", "export"}) {
    EXPECT_THAT(succeed({"--help"}).out, HasSubstr(command));
    EXPECT_THAT(succeed({command, "--help"}).out, HasSubstr("Usage: sateen " + command));
  }
}

TEST_F(Command, BadUsageIsNamed) {
  expect_refusal({}, "no command");
  expect_refusal({"rnu"}, "\"rnu\" is not a command");
  expect_refusal({"run", "fall.json"}, "--out is required");
  expect_refusal(run_words({"--fast"}), "--fast");
  expect_refusal(run_words({"--threads", "-2"}), "--threads");
  expect_refusal(run_words({"--device", "abacus"}), "abacus");
  expect_refusal(run_words({"--device", "cuda:99"}), "cuda");
}

TEST_F(Command, RunNamesBadInputAndLeavesNothing) {
  put_text(scratch / "cut.json", "{\"version\": 1,\n\"cloths\": [");
  expect_refusal({"run", "cut.json", "-o", "out"}, "cut.json");
  expect_refusal({"run", "absent.json", "-o", "out"}, "absent.json");
  expect_refusal(run_words({"--set", "time.frmes=3"}), "frames");
  expect_refusal(run_words({"--set", "time.fps=-1"}), "time.fps");
  expect_refusal({"run", "fall.json", "-o", "fall.json/out"}, "cannot write");
  expect_refusal({"run", "fall.json", "-o", "fall.json"}, "cannot write");
}

TEST_F(Command, RunWritesTheWholeResult) {
  const Outcome outcome = succeed(run_words({"--device", "cpu", "--threads", "1"}));
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("on cpu"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("\r")));
  EXPECT_THAT(shape_of("out/frames.npy"), ElementsAre(7, 25, 3));
  EXPECT_THAT(shape_of("out/colliders.npy"), ElementsAre(7, 1, 7));
  EXPECT_THAT(NpyReader<std::int32_t>(scratch / "out/triangles.npy").shape(), ElementsAre(32, 3));
  const std::vector<float> last = NpyReader<float>(scratch / "out/final.npy").read_all();
  EXPECT_EQ(NpyReader<float>(scratch / "out/frames.npy").read(6), last);
  EXPECT_NEAR(last[1], 0.1 - 9.81 / 2 * 0.1 * 0.1, 0.003);

  const Json report = json_in("out/report.json");
  EXPECT_EQ(report.at("version"), 1);
  EXPECT_EQ(report.at("status"), "ok");
  EXPECT_EQ(report.at("crossings").at("colliders"), 0);
  EXPECT_NEAR(report.at("strain").at("max").get<double>(), 0, 1e-4);
  EXPECT_FALSE(report.at("time").at("stages").empty());
  EXPECT_EQ(json_in("out/scene.json").at("version"), 1);
  EXPECT_EQ(succeed({"check", "out/final.obj"}).err, "");
}

TEST_F(Command, TheWrittenSceneGivesTheSameBitsInItsOwnFolder) {
  put_text(scratch / "level.obj", kLevel);
  succeed(run_words({"--set", R"(cloths=[{"mesh": "level.obj", "scale": 0.03, "rotate": [9, 0, 7]}])", "--set",
                     "cloths.0.translate=[0, 0.04, 0]"}));
  const std::string frames = text_of(scratch / "out/frames.npy");
  fs::remove(scratch / "level.obj");
  expect_refusal({"run", "out/scene.json", "-o", "out"}, "--overwrite");
  for (int again = 0; again < 2; ++again) succeed({"run", "out/scene.json", "-o", "out", "--overwrite"});
  EXPECT_EQ(text_of(scratch / "out/frames.npy"), frames);
}

TEST_F(Command, RunStopsAtRestIfAsked) {
  succeed(run_words({"--set", "time.frames=600", "--set", "time.stop_at_rest=true"}));
  const Json report = json_in("out/report.json");
  EXPECT_EQ(report.at("last_frame").at("at_rest"), true);
  EXPECT_GT(report.at("frames"), 8);  // the fall takes 0.14 s
  EXPECT_LT(report.at("frames"), 600);
  EXPECT_EQ(shape_of("out/frames.npy").front(), report.at("frames").get<int>() + 1);
}

TEST_F(Command, CtrlCLeavesAValidShorterResult) {
  const Outcome outcome = stop_a_long_run(SIGINT);
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, ContainsRegex("\r.*\\[.*\\] frame 1 of 1000000, .* left"));
  const Json report = json_in("out/report.json");
  EXPECT_EQ(report.at("status"), "interrupted");
  EXPECT_THAT(shape_of("out/frames.npy"), ElementsAre(report.at("frames").get<int>() + 1, 25, 3));
}

TEST_F(Command, NoSignalDamagesAnEarlierResult) {
  succeed(run_words({}));
  const std::string frames = text_of(scratch / "out/frames.npy");
  EXPECT_EQ(stop_a_long_run(SIGKILL).code, 128 + SIGKILL);
  EXPECT_EQ(stop_a_long_run(SIGTERM).code, 1);
  EXPECT_EQ(text_of(scratch / "out/frames.npy"), frames);
  EXPECT_EQ(json_in("out/report.json").at("status"), "ok");
  EXPECT_EQ(json_in("out/interrupted/report.json").at("status"), "interrupted");
}

TEST_F(Command, KilledAgainAndAgainARunResumesToTheSameBits) {
  const Words settings{"--set", "time.frames=200", "--threads", "1", "--resume", "--checkpoint-every", "0"};
  succeed(run_words({settings.begin(), settings.begin() + 4}));
  fs::rename(scratch / "out", scratch / "unbroken");
  for (int round = 0; round < 12; ++round) {
    Program program(scratch.path(), run_words(settings), {});
    // Some die while they start, and the rest in a step, a checkpoint or the publishing.
    if (round % 4 != 3) program.wait_for("simulating");
    std::this_thread::sleep_for(std::chrono::microseconds(1700 * round));
    program.signal(round % 3 == 2 ? SIGTERM : SIGKILL);
    EXPECT_NE(program.finish().code, 2) << round;
  }
  succeed(run_words(settings));
  const auto without_times = [&](const std::string& folder) {
    auto files = contents_of(scratch / folder);
    files["report.json"] = json_in(folder + "/report.json").patch(R"([{"op": "remove", "path": "/time"}])"_json).dump();
    return files;
  };
  EXPECT_TRUE(without_times("out") == without_times("unbroken"));
  EXPECT_THAT(succeed(run_words(settings)).err, HasSubstr("already holds the whole result"));
  expect_refusal(run_words({"--resume"}), "time.frames was 200, and is 6");
  expect_refusal(run_words({"--checkpoint-every", "-1"}), "--checkpoint-every");
}

TEST_F(Command, AFullDiskLeavesTheLastCheckpoint) {
  const Words words = run_words({"--set", "time.frames=150", "--resume", "--checkpoint-every", "0"});
  EXPECT_EQ(sateen(words, {40000}).code, 1);
  EXPECT_THAT(succeed(words).err, ContainsRegex("from the checkpoint at frame 1[0-9][0-9]"));
  EXPECT_THAT(shape_of("out/frames.npy"), ElementsAre(151, 25, 3));
}

TEST_F(Command, AFullDiskDamagesNothing) {
  succeed(run_words({}));
  succeed({"export", "out", "out/a.png", "--size", "8x8"});
  const auto before = contents_of(scratch.path());
  const Outcome run = sateen(run_words({"--overwrite", "--device", "cpu", "--set", "time.frames=99"}), {8000});
  EXPECT_EQ(run.code, 1);
  EXPECT_THAT(run.err, ContainsRegex("frames.npy: cannot write: .*make room"));
  for (const char* file : {"out/a.png", "out/new.png"}) {
    EXPECT_THAT(sateen({"export", "out", file, "--size", "64x64"}, {100}).err, HasSubstr("make room"));
  }
  EXPECT_EQ(contents_of(scratch.path()), before);
}

TEST_F(Command, CheckFailsOnCrossings) {
  put_text(scratch / "level.obj", kLevel);
  put_text(scratch / "spike.obj", kSpike);
  put_text(scratch / "both.obj", std::string(kLevel) + kSpike);
  EXPECT_THAT(succeed({"check", "level.obj"}).out, ContainsRegex("area +8\n.*self-crossings +0\n"));
  const Outcome self = sateen({"check", "both.obj"});
  EXPECT_EQ(self.code, 1);
  EXPECT_THAT(self.out, ContainsRegex("pieces +2\n.*self-crossings +2\n"));
  const Outcome against = sateen({"check", "level.obj", "--against", "spike.obj"});
  EXPECT_EQ(against.code, 1);
  EXPECT_THAT(against.out, ContainsRegex("crossings against +2\n"));

  put_text(scratch / "bad.obj", "v 0 0 0\nf 1 2 3\n");
  expect_refusal({"check", "bad.obj"}, "bad.obj");
  expect_refusal({"check", "level.obj", "--against", "absent.obj"}, "absent.obj");
}

TEST_F(Command, ExportDrawsTheFrameAskedFor) {
  succeed(run_words({}));
  const auto picture = [&](const Words& options) {
    Words words{"export", "out", "a.png", "--size", "48x32"};
    words.insert(words.end(), options.begin(), options.end());
    succeed(words);
    return text_of(scratch / "a.png");
  };
  const std::string last = picture({});
  EXPECT_EQ(last.substr(1, 3), "PNG");
  EXPECT_EQ(last.substr(12, 12), std::string("IHDR\0\0\0\x30\0\0\0\x20", 12));
  EXPECT_EQ(picture({"--frame", "6"}), last);
  EXPECT_NE(picture({"--frame", "0"}), last);
  EXPECT_NE(picture({"--azimuth", "-10", "--elevation", "90"}), last);
}

TEST_F(Command, ExportNamesBadInput) {
  expect_refusal({"export", "out", "a.png"}, "holds no result");
  succeed(run_words({}));
  expect_refusal({"export", "out", "a.fbx"}, "end the name in one of .png");
  expect_refusal({"export", "out", "folder", "--format", "ply"}, "garmentcode");
  expect_refusal({"export", "out", "a.usda"}, "sateen[usd]");
  expect_refusal({"export", "out", "a.png", "--frame", "7"}, "from 0 to 6");
  for (const char* size : {"100", "0x10", "10x", "10x10x10", "99999x10"}) {
    expect_refusal({"export", "out", "a.png", "--size", size}, "WIDTHxHEIGHT");
  }
  expect_refusal({"export", "out", "a.png", "--elevation", "91"}, "-90 to 90");
  expect_refusal({"export", "out", "a.png", "--azimuth", "nan"}, "--azimuth");
  expect_refusal({"export", "out", "absent/a.png", "--size", "8x8"}, "folder must exist");
  fs::resize_file(scratch / "out/frames.npy", 500);
  expect_refusal({"export", "out", "a.png"}, "cut off");
}

TEST_F(Command, NamesReachTheTerminalAsText) {
  const Outcome outcome = sateen({"run", "a\x1b[2J\nerror: b\xC2\x9B.json", "-o", "out"});
  EXPECT_THAT(outcome.err, HasSubstr(R"(a\x1b[2J\x0aerror: b\x9b.json)"));
  EXPECT_EQ(outcome.err.find('\x1b'), std::string::npos);
}

TEST_F(Command, AThicknessInMillimetresIsRefusedWithItsUnit) {
  const Outcome outcome = sateen(run_words({"--set", "fabrics.own.thickness=1", "--set", "cloths.0.fabric=own"}));
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("for 1 millimetres, write 0.001"));
}

}  // namespace
}  // namespace sateen::testing
