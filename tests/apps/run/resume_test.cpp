#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/apps/run/run.h"
#include "host/results/frame_files.h"
#include "host/scene/file/scene_reader.h"
#include "sateen/error.h"
#include "tests/cuda/checked_executor.h"
#include "tests/results/scratch_folder.h"

namespace sateen::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Files = std::map<std::string, std::string>;

// Between them they use every kind of state.
constexpr const char* kLayers = R"({"time": {"frames": 12},
  "cloths": [{"sheet": {"size": [0.2, 0.2], "spacing": 0.04}, "translate": [0, 0.055, 0]},
             {"sheet": {"size": [0.1, 0.1], "spacing": 0.03}, "translate": [0, 0.06, 0], "velocity": [0.2, 0, 0]}],
  "colliders": [{"shape": "plane"},
                {"shape": "sphere", "radius": 0.05, "motion": [{"time": 0}, {"time": 1, "translate": [0.1, 0, 0]}]}]})";
constexpr const char* kFreeBodies = R"({"time": {"frames": 12},
  "cloths": [{"sheet": {"size": [0.2, 0.2], "spacing": 0.05}, "translate": [0, 0.002, 0]}],
  "colliders": [{"shape": "plane"},
                {"shape": "box", "size": [0.05, 0.05, 0.05], "mass": 0.1, "translate": [0.3, 0.03, 0], "velocity": [0.5, 0, 0]},
                {"shape": "sphere", "radius": 0.03, "mass": 0.1, "translate": [0, 0.05, 0], "restitution": 0.5}]})";
constexpr const char* kFlag = R"({"time": {"frames": 12}, "solver": {"self_contact": "particles"},
  "wind": {"velocity": [3, 1, 0], "gusts": {"speed": 2}}, "fabrics": {"soft": {"stretch": 1, "strain_limit": 0.01}},
  "cloths": [{"sheet": {"size": [0.2, 0.2], "spacing": 0.05}, "fabric": "soft", "links": [{"edges": [[0, 24]]}],
              "pins": [{"vertices": [0], "release": 0.1}, {"vertices": [4]}]}]})";
constexpr const char* kBody = R"({"time": {"frames": 12},
  "cloths": [{"sheet": {"size": [0.1, 0.1], "spacing": 0.03}, "translate": [0, 0.003, 0]}],
  "colliders": [{"shape": "mesh", "mesh": "body.obj", "sequence": {"vertices": "body.npy", "fps": 4, "blend": 0.05}}]})";
constexpr const char* kRest = R"({"time": {"frames": 100, "stop_at_rest": true},
  "cloths": [{"sheet": {"size": [0.1, 0.1], "spacing": 0.05}, "translate": [0, 0.001, 0]}],
  "colliders": [{"shape": "plane"}]})";

struct Crash {};

Files without_times(const fs::path& folder) {
  Files files = contents_of(folder);
  nlohmann::json report = nlohmann::json::parse(files.at("report.json"));
  report.erase("time");
  report.erase("device");
  files["report.json"] = report.dump(1);
  return files;
}

void expect_same(const Files& files, const Files& expected) {
  EXPECT_EQ(files.at("report.json"), expected.at("report.json"));
  EXPECT_TRUE(files == expected);
}

class Resume : public ::testing::Test {
 protected:
  Resume() {
    put_text(scratch / "body.obj", "v -1 0 -1\nv 0 0 1\nv 1 0 -1\nv 0 -1 0\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n");
    write_array<float>(scratch / "body.npy",
                       {-1, 0, -1, 0, 0.01F, 1, 1, 0, -1, 0, -1, 0, -1, 0, -1, 0.1F, 0.1F, 1, 1, 0, -1, 0, -1, 0},
                       {4, 3});
    options.engine.device = "cpu";
    options.engine.threads = 1;
  }

  [[nodiscard]] RunJob job(const char* scene, const std::vector<std::string>& overrides = {}) const {
    return {std::make_shared<const SceneDescription>(parse_scene(scene, scratch.path(), overrides)), out, false, true};
  }
  // It is interrupted after that many more frames.
  RunOutcome play(const RunJob& job, int frames = 1000) {
    return sateen::Run({job}, options).play([&] { --frames; }, [&] { return frames == 0; }).front();
  }
  // It has recorded one frame more than its checkpoint knows.
  void crash(const RunJob& job, int frames) {
    sateen::Run run({job}, {.engine = options.engine, .checkpoint_interval = 0});
    EXPECT_THROW(run.play([&] {
      if (frames-- == 0) throw Crash{};
    }),
                 Crash);
  }
  Files unbroken(RunJob job) {
    job.folder = scratch / "unbroken";
    fs::remove_all(job.folder);
    play(job);
    return without_times(job.folder);
  }
  void expect_refusal(const RunJob& job, const std::string& complaint) {
    const Files before = contents_of(out);
    EXPECT_THAT([&] { play(job); }, ThrowsMessage<Error>(HasSubstr(complaint)));
    EXPECT_TRUE(contents_of(out) == before) << complaint;
  }

  ScratchFolder scratch;
  fs::path out = scratch / "out";
  RunOptions options;
};

TEST_F(Resume, InterruptedAtEveryFrameItEndsAsIfUnbroken) {
  for (const char* scene : {kLayers, kFreeBodies, kFlag, kBody, kRest}) {
    SCOPED_TRACE(scene);
    fs::remove_all(out);
    EXPECT_EQ(play(job(scene), 0).recording.report.frames, 0);
    for (int frame = 1;; ++frame) {
      const Report report = play(job(scene), 1).recording.report;
      ASSERT_EQ(report.frames, frame);
      if (report.status != "interrupted") break;
    }
    expect_same(without_times(out), unbroken(job(scene)));
  }
}

TEST_F(Resume, ACheckpointMovesBetweenTheCpuAndTheCudaExecutor) {
  const EngineOptions cpu = options.engine;
  for (const char* scene : {kLayers, kFreeBodies, kFlag}) {
    SCOPED_TRACE(scene);
    fs::remove_all(out);
    play(job(scene), 4);
    options.engine.make_executor = [](int gpu) { return make_checked_cuda_executor({gpu}); };
    play(job(scene), 2);
    options.engine = cpu;
    play(job(scene));
    expect_same(without_times(out), unbroken(job(scene)));
  }
}

TEST_F(Resume, AfterACrashItGoesOnFromTheCheckpoint) {
  crash(job(kLayers), 7);
  RunJob plain = job(kLayers);
  plain.resume = false;
  expect_refusal(plain, "--resume");
  EXPECT_EQ(sateen::Run({job(kLayers)}, options).frames_done(0), 7);
  options.engine.threads = 2;
  EXPECT_EQ(play(job(kLayers)).log.frame_seconds.size(), 12);
  expect_same(without_times(out), unbroken(job(kLayers)));

  const Files finished = contents_of(out);
  EXPECT_TRUE(play(job(kLayers)).was_finished);
  EXPECT_TRUE(contents_of(out) == finished);
}

TEST_F(Resume, PackedWorldsGiveTheFilesOfSingleRuns) {
  options.engine.pack_worlds = true;
  std::vector<RunJob> jobs{job(kRest), job(kFreeBodies), job(kLayers), job(kBody)};
  for (std::size_t index = 0; index < jobs.size(); ++index) jobs[index].folder = out / std::to_string(index);
  play(jobs[1]);
  play(jobs[2], 5);
  int frames = 3;
  sateen::Run(jobs, options).play([&] { --frames; }, [&] { return frames == 0; });
  sateen::Run(jobs, options).play();
  for (const RunJob& each : jobs) expect_same(without_times(each.folder), unbroken(each));
}

TEST_F(Resume, BesideAnOlderResultItReplacesThatAtTheEnd) {
  play(job(kFlag));
  RunJob next = job(kLayers);
  expect_refusal(next, "another scene");
  next.overwrite = true;
  EXPECT_EQ(play(next, 4).recording.folder, out / "interrupted");
  EXPECT_EQ(sateen::Run({job(kLayers)}, options).frames_done(0), 4);
  play(job(kLayers));
  expect_same(without_times(out), unbroken(next));
}

TEST_F(Resume, AChangedSceneIsNamed) {
  crash(job(kBody), 2);
  expect_refusal(job(kBody, {"time.frames=13"}), "time.frames was 12, and is 13");
  expect_refusal(job(kBody, {"solver.quality=fine"}), R"(solver.quality was "default", and is "fine")");
  expect_refusal(job(kBody, {"colliders.1.shape=plane"}), "colliders was");
  put_text(scratch / "body.obj", "v -2 0 -1\nv 0 0 1\nv 1 0 -1\nv 0 -1 0\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n");
  expect_refusal(job(kBody), "meshes/collider_0.obj differs");

  RunJob anew = job(kBody);
  anew.overwrite = true;
  EXPECT_THAT(sateen::Run({anew}, options).warnings(), ElementsAre(HasSubstr("starts anew")));
}

TEST_F(Resume, DamageToAnyFileIsRefused) {
  play(job(kLayers), 3);
  for (const char* name : {"checkpoint.bin", "frames.npy", "colliders.npy"}) {
    const std::string whole = text_of(out / name);
    std::string flipped = whole;
    flipped[whole.size() - 20] ^= 1;
    for (const std::string& damaged : {flipped, whole.substr(0, whole.size() - 1), std::string()}) {
      put_text(out / name, damaged);
      expect_refusal(job(kLayers), "cannot resume");
    }
    put_text(out / name, whole);
  }
  nlohmann::json edited = nlohmann::json::parse(text_of(out / "scene.json"));
  edited["gravity"][1] = -1;
  put_text(out / "scene.json", edited.dump());
  expect_refusal(job(kLayers, {"gravity=[0, -1, 0]"}), "beside it have changed");
}

// The old report leaves first, and the new one comes last.
TEST_F(Resume, ASwapThatWasKilledAfterAnyMoveIsFinished) {
  const Files expected = unbroken(job(kFlag));
  const fs::path old = scratch / "old";
  play({job(kBody, {"time.frames=1"}).scene, old});
  const std::vector<std::string> old_files = read_report(old).value_or(ReportSummary{}).files;
  const std::vector<std::string> new_files = read_report(scratch / "unbroken").value_or(ReportSummary{}).files;
  std::vector<std::pair<fs::path, fs::path>> moves;
  moves.reserve(old_files.size() + new_files.size());
  for (const std::string& file : old_files) moves.emplace_back(out / file, out / ".sateen-replaced" / file);
  std::ranges::reverse(moves);
  for (const std::string& file : new_files) moves.emplace_back(out / ".sateen-partial" / file, out / file);

  for (std::size_t done = 0; done <= moves.size(); ++done) {
    fs::remove_all(out);
    fs::copy(old, out, fs::copy_options::recursive);
    fs::copy(scratch / "unbroken", out / ".sateen-partial", fs::copy_options::recursive);
    fs::create_directories(out / ".sateen-replaced/meshes");
    put_text(out / ".sateen-partial/.checkpoint", "outdated");
    for (const auto& [from, to] : std::span(moves).first(done)) fs::rename(from, to);
    EXPECT_TRUE(play(job(kFlag)).was_finished) << done;
    fs::remove(out / "meshes");
    expect_same(without_times(out), expected);
  }
}

// NOLINTNEXTLINE(misc-multiple-inheritance): how GoogleTest gives a fixture a parameter
class StoredCheckpoint : public Resume, public ::testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(Of, StoredCheckpoint, ::testing::Values("version_1", "version_2"));

// A sample is never written again. After 6 of 12 frames, a square lies on the floor under a smaller one, a third falls
// freely, and so does a ball.
TEST_P(StoredCheckpoint, StillResumes) {
  fs::copy(fs::path(SATEEN_SOURCE_DIR) / "tests/apps/run" / GetParam(), out, fs::copy_options::recursive);
  const RunJob stored{std::make_shared<const SceneDescription>(load_scene(out / "scene.json")), out, false, true};
  const std::vector<float> before = NpyReader<float>(out / "frames.npy").read_all();
  EXPECT_EQ(sateen::Run({stored}, options).frames_done(0), 6);
  EXPECT_EQ(play(stored).recording.report.status, "ok");
  NpyReader<float> frames(out / "frames.npy");
  EXPECT_EQ(frames.read(0, 7), before);
  const std::vector<float> last = frames.read(12);
  const double fall = 9.81 / 2 * 0.2 * 0.2;
  EXPECT_NEAR(last[1], 0.0005, 0.0002);
  EXPECT_NEAR(last[3 * 4 + 1], 0.0015, 0.0003);
  EXPECT_NEAR(last[3 * 8 + 1], 1 - fall, 0.005);
  EXPECT_NEAR(NpyReader<float>(out / "colliders.npy").read(12)[7 + 1], 2 - fall, 0.005);
}

}  // namespace
}  // namespace sateen::testing
