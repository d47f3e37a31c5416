// A scratch folder with a small scene in it, in which tests run the program.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "host/formats/npy.h"
#include "tests/apps/cli/program.h"
#include "tests/results/scratch_folder.h"

namespace sateen::testing {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

// 5 by 5 vertices, which fall freely for all six frames.
inline constexpr const char* kScene = R"({
  "version": 1, "time": {"frames": 6},
  "cloths": [{"sheet": {"size": [0.2, 0.2], "spacing": 0.05}, "translate": [0, 0.1, 0]}],
  "colliders": [{"shape": "plane"}]
})";

class Command : public ::testing::Test {
 protected:
  Command() { put_text(scratch / "fall.json", kScene); }

  static Words run_words(const Words& more) {
    Words words{"run", "fall.json", "-o", "out"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
  Outcome sateen(const Words& words, const Surroundings& surroundings = {}) {
    return Program(scratch.path(), words, surroundings).finish();
  }
  Outcome succeed(const Words& words) {
    Outcome outcome = sateen(words);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return outcome;
  }
  void expect_refusal(const Words& words, const std::string& complaint) {
    const auto before = contents_of(scratch.path());
    const Outcome outcome = sateen(words);
    EXPECT_EQ(outcome.code, 2) << complaint;
    EXPECT_THAT(outcome.err, ::testing::HasSubstr(complaint));
    EXPECT_EQ(contents_of(scratch.path()), before) << complaint;
  }
  Outcome stop_a_long_run(int signal) {
    Program program(scratch.path(), run_words({"--overwrite", "--set", "time.frames=1000000"}), {.terminal = true});
    EXPECT_TRUE(program.wait_for("frame 1 of"));
    program.signal(signal);
    return program.finish();
  }
  Json json_in(const std::string& file) { return Json::parse(text_of(scratch / file)); }
  NpyShape shape_of(const std::string& file) { return NpyReader<float>(scratch / file).shape(); }

  ScratchFolder scratch;
};

}  // namespace sateen::testing
