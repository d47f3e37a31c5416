// No command loses a file, or trusts one that is damaged.
#include <csignal>
#include <thread>

#include "tests/apps/cli/command.h"

namespace sateen::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using Safekeeping = Command;

TEST_F(Safekeeping, AnOutputNeverReplacesAnInputByAnyName) {
  put_text(scratch / "cloth.obj", "v 0 0 0\nv 0.1 0 0\nv 0 0 0.1\nf 1 2 3\n");
  put_text(scratch / "scene.json", R"({"time": {"frames": 1}, "cloths": [{"mesh": "cloth.obj"}]})");
  fs::create_symlink("scene.json", scratch / "link.json");
  for (const char* output : {"scene.json", "./link.json", "cloth.obj"}) {
    expect_refusal({"bench", "scene.json", "--json", output}, "is an input");
  }
}

TEST_F(Safekeeping, AnOutputNeverReplacesAPartOfAResult) {
  succeed(run_words({}));
  expect_refusal({"export", "out", "out/final.obj", "--frame", "0"}, "part of a result");
  expect_refusal({"bench", "fall.json", "--json", "out/report.json"}, "part of a result");
  succeed({"export", "out", "out/first.obj", "--frame", "0"});
}

TEST_F(Safekeeping, AResultThatWasCutShortIsMadeAgainAsTheMessageSays) {
  succeed(run_words({}));
  const std::string frames = text_of(scratch / "out/frames.npy");
  for (const std::string file : {"frames.npy", "final.obj", "report.json"}) {
    fs::resize_file(scratch / ("out/" + file), fs::file_size(scratch / ("out/" + file)) - 7);
    const Outcome refusal = sateen(run_words({"--resume"}));
    EXPECT_EQ(refusal.code, 2);
    EXPECT_THAT(refusal.err, AllOf(HasSubstr(file), HasSubstr("--overwrite")));
    succeed(run_words({"--resume", "--overwrite"}));
    EXPECT_EQ(text_of(scratch / "out/frames.npy"), frames);
  }
}

TEST_F(Safekeeping, AStoppedExportLeavesNeitherOldFramesNorHalfAFile) {
  succeed(run_words({"--set", "time.frames=300"}));
  succeed({"export", "out", "frames", "--format", "obj"});
  const std::string second = text_of(scratch / "frames/frame_0001.obj");
  succeed(run_words({"--overwrite", "--set", "time.frames=300", "--set", "cloths.0.sheet.spacing=0.01"}));
  Program exporting(scratch.path(), {"export", "out", "frames", "--format", "obj"}, {});
  std::error_code missing;
  while (fs::file_size(scratch / "frames/frame_0001.obj", missing) == second.size() || missing) {
    std::this_thread::yield();
  }
  exporting.signal(SIGINT);
  exporting.finish();
  for (const fs::directory_entry& entry : fs::directory_iterator(scratch / "frames")) {
    if (entry.is_directory()) continue;
    EXPECT_EQ(entry.path().extension(), ".obj");
    EXPECT_GT(entry.file_size(), 4 * second.size()) << entry.path();
  }
}

}  // namespace
}  // namespace sateen::testing
