#include "host/results/recorder.h"

#include <gmock/gmock.h>

#include <numbers>

#include "host/formats/obj.h"
#include "host/results/result.h"
#include "host/scene/file/scene_reader.h"
#include "sateen/error.h"
#include "tests/results/scratch_folder.h"

namespace sateen::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;
using Frame = std::vector<float>;

constexpr const char* kScene = R"({
  "version": 1, "time": {"fps": 1},
  "cloths": [{"mesh": "cloth.obj", "scale": 2, "translate": [0, 1, 0]}],
  "colliders": [
    {"name": "floor", "shape": "plane"},
    {"name": "crate", "shape": "box", "size": [1, 1, 1], "translate": [10, 0, 0],
     "motion": [{"time": 0}, {"time": 2, "translate": [0, 4, 0], "rotate": [0, 180, 0]}]}]
})";

// A triangle whose sides are 6, 8 and 10 m as placed, with one corner at the given height.
Frame frame(float height = 1) { return {0, height, 0, 6, 1, 0, 0, 1, 8}; }

RunLog interrupted() {
  RunLog log;
  log.interrupted = true;
  return log;
}

class Recorded : public ::testing::Test {
 protected:
  Recorded() { put_text(scratch / "cloth.obj", "v 0 0 0\nv 3 0 0\nv 0 0 4\nvt 0 0\nvt 3 0\nvt 0 4\nf 1/1 2/2 3/3\n"); }

  [[nodiscard]] std::shared_ptr<const SceneDescription> scene() const {
    return std::make_shared<const SceneDescription>(parse_scene(kScene, scratch.path(), overrides));
  }
  Recording record(const std::vector<Frame>& frames, const RunLog& log = {}, bool overwrite = true) {
    Recorder recorder(scene(), out, overwrite);
    for (const Frame& positions : frames) recorder.add_frame(positions);
    return recorder.finish(log);
  }

  ScratchFolder scratch;
  fs::path out = scratch / "out";
  std::vector<std::string> overrides;
};

TEST_F(Recorded, FinalMeshKeepsTheGroupsOfEachClothApart) {
  put_text(scratch / "yoke.obj", "v 0 0 0\nv 3 0 0\nv 0 0 4\ng yoke\nf 1 2 3\n");
  overrides = {"cloths.1.mesh=yoke.obj", "cloths.2.mesh=yoke.obj", "cloths.2.name=coat"};
  record({{0, 1, 0, 6, 1, 0, 0, 1, 8, 0, 2, 0, 3, 2, 0, 0, 2, 4, 0, 3, 0, 3, 3, 0, 0, 3, 4}});
  std::vector<std::string> warnings;
  const Mesh mesh = read_mesh(out / "final.obj", warnings);
  EXPECT_THAT(mesh.group_names, ElementsAre("cloth_0", "yoke", "coat.yoke"));
  EXPECT_THAT(mesh.triangle_groups, ElementsAre(0, 1, 2));
}

TEST_F(Recorded, FramesAndPosesComeBack) {
  EXPECT_EQ(record({frame(), frame(2), frame(1.1F)}).report.status, "ok");
  Result result(out);
  EXPECT_EQ(result.last_frame(), 2);
  EXPECT_EQ(result.cloth(1).points[0].y, 2);
  const Pose crate = result.collider_poses(1)[1];
  EXPECT_NEAR(norm(crate.position - Vec3d{10, 2, 0}), 0, 1e-6);
  EXPECT_NEAR(crate.rotation.w, std::numbers::sqrt2 / 2, 1e-7);
  EXPECT_NEAR(crate.rotation.axis.y, std::numbers::sqrt2 / 2, 1e-7);
  EXPECT_EQ(NpyReader<float>(out / "final.npy").read_all(), frame(1.1F));
  EXPECT_THAT(NpyReader<std::int32_t>(out / "triangles.npy").read_all(), ElementsAre(0, 1, 2));
  EXPECT_THAT(text_of(out / "final.obj"), HasSubstr("v 0 1.10000002 0\n"));
  EXPECT_THAT(text_of(out / "final.obj"), HasSubstr("f 1/1 2/2 3/3\n"));
}

TEST_F(Recorded, ClothsFollowEachOtherWithOrWithoutUvs) {
  put_text(scratch / "bare.obj", "v 0 5 0\nv 1 5 0\nv 0 5 1\nf 1 2 3\n");
  overrides = {R"(cloths=[{"mesh": "bare.obj"}, {"mesh": "cloth.obj"}])"};
  record({{0, 5, 0, 1, 5, 0, 0, 5, 1, 0, 0, 0, 3, 0, 0, 0, 0, 4}});
  std::vector<std::string> warnings;
  const Mesh mesh = read_mesh(out / "final.obj", warnings);
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{3, 4, 5}));
  EXPECT_EQ(mesh.uvs[mesh.uv_triangles[1][2]], (Uv{0, 4}));
}

TEST_F(Recorded, StrainIsAgainstTheRestShape) {
  // The side of 6 m grows to 15 m, and that of 10 m to 17 m.
  const Strain strain = record({frame(), {0, 1, 0, 15, 1, 0, 0, 1, 8}}).report.strain;
  EXPECT_DOUBLE_EQ(strain.max, 1.5);
  EXPECT_DOUBLE_EQ(strain.p99, 1.5);
  EXPECT_DOUBLE_EQ(strain.mean, (1.5 + 0.7) / 3);

  overrides = {R"(cloths.0.rest="uv")"};  // UVs are metres, whatever the scale
  EXPECT_DOUBLE_EQ(record({frame()}).report.strain.mean, 1);
}

TEST_F(Recorded, TheLastFramesCrossingsAreCountedAndNamed) {
  const Report report = record({frame(), frame(-1)}).report;
  EXPECT_THAT(report.last_crossings.colliders, ElementsAre(2, 0));
  EXPECT_THAT(report.warnings, Contains(HasSubstr("ends through collider \"floor\" at 2 edges")));
}

TEST_F(Recorded, CollidersAreCheckedWhereTheyHaveMoved) {
  const Frame through_the_crate{10.1F, 2.2F, 0.3F, 16, 2.2F, 0, 16, 2.2F, 1};
  EXPECT_GT(record({frame(), through_the_crate}).report.last_crossings.with_colliders(), 0);
  EXPECT_EQ(record({frame(), frame(), through_the_crate}).report.last_crossings.with_colliders(), 0);
}

TEST_F(Recorded, AFreeBodyIsWhereTheRunPutIt) {
  overrides = {"colliders.1.motion=null", "colliders.1.mass=2"};
  std::vector<ColliderState> colliders(2);
  Recorder recorder(scene(), out, true);
  colliders[1].pose.position = {10, 0, 0};
  recorder.add_frame(frame(), colliders);
  colliders[1].pose = {from_rotation_vector({0, 90, 0}), {6, 1.25, 0.25}};  // round a corner of the cloth
  recorder.add_frame(frame(), colliders);
  EXPECT_GT(recorder.finish({}).report.last_crossings.with_colliders(), 0);
  const Pose crate = Result(out).collider_poses(1)[1];
  EXPECT_EQ(crate.position, (Vec3d{6, 1.25, 0.25}));
  EXPECT_NEAR(crate.rotation.axis.y, std::numbers::sqrt2 / 2, 1e-7);
}

TEST_F(Recorded, ClothMayEndThroughAColliderThatIsNotSolid) {
  overrides = {"colliders.0.solid=false"};
  const Report report = record({frame(), frame(-1)}).report;
  EXPECT_EQ(report.status, "ok");
  EXPECT_THAT(report.last_crossings.colliders, ElementsAre(0, 0));
  EXPECT_THAT(report.warnings, IsEmpty());
}

TEST_F(Recorded, ACrossedStartOnlyWarns) {
  const Report crossed = record({frame(-1), frame(-1)}).report;
  EXPECT_EQ(crossed.status, "ok");
  EXPECT_THAT(crossed.warnings, Contains(HasSubstr("starts through collider \"floor\"")));
}

TEST_F(Recorded, TheStatusIsTheWorldsThoughItsLastFrameIsClear) {
  RunLog log;
  log.world.conflict_frames = 1;
  log.world.conflicts = {{1, 2, {}}};
  const Report pinched = record({frame(), frame(), frame()}, log).report;
  EXPECT_EQ(pinched.status, "ok");
  EXPECT_THAT(pinched.warnings, Contains(HasSubstr("frame 1 at vertex 2")));
  log.world.status = WorldStatus::kCrossedCollider;
  log.world.lapse = {1, "it crossed"};
  const Report recovered = record({frame(), frame(-1), frame()}, log).report;
  EXPECT_EQ(recovered.status, "crossed_collider");
  EXPECT_THAT(recovered.warnings, Contains("in frame 1 it crossed"));
}

TEST_F(Recorded, SelfCrossingsOnlyWarn) {
  overrides = {R"(cloths=[{"mesh": "cloth.obj"}, {"mesh": "cloth.obj"}])"};
  const Report report = record({{0, 1, 0, 6, 1, 0, 0, 1, 8, 1, 0.5, 1, 1, 2, 1, 2, 2, 1}}).report;
  EXPECT_EQ(report.status, "ok");
  EXPECT_EQ(report.last_crossings.self, 2);
  EXPECT_THAT(report.warnings, Contains(HasSubstr("starts through itself")));
}

TEST_F(Recorded, AFailedWorldKeepsItsFrames) {
  RunLog log;
  log.failure = "unstable";
  EXPECT_EQ(record({frame(), frame(2)}, log).report.status, "unstable");
  EXPECT_EQ(Result(out).last_frame(), 1);
}

TEST_F(Recorded, AnOldResultStandsUntilTheNewOneIsWhole) {
  record({frame()});
  const auto before = contents_of(out);
  EXPECT_THAT([&] { record({frame()}, {}, false); }, ThrowsMessage<Error>(HasSubstr("--overwrite")));
  {
    Recorder abandoned(scene(), out, true);
    abandoned.add_frame(frame(2));
    EXPECT_EQ(Result(out).cloth(0).points[0].y, 1);
    EXPECT_THAT([&] { record({frame()}); }, ThrowsMessage<Error>(HasSubstr("another run")));
  }
  EXPECT_EQ(contents_of(out), before);
}

TEST_F(Recorded, AnInterruptedRunReplacesOnlyItsLike) {
  EXPECT_EQ(record({frame()}, interrupted()).folder, out);
  EXPECT_EQ(record({frame()}, interrupted()).folder, out);
  record({frame(), frame(), frame()});
  EXPECT_EQ(record({frame(), frame()}, interrupted()).folder, out / "interrupted");
  EXPECT_EQ(Result(out).last_frame(), 2);
  EXPECT_EQ(Result(out / "interrupted").last_frame(), 1);
}

TEST_F(Recorded, OverwritingRemovesOnlyTheOldResult) {
  put_text(out / "notes.txt", "mine");
  put_text(out / "meshes/mine.obj", "mine too");
  record({frame()}, {}, false);
  overrides = {R"(cloths=[{"sheet": {"size": [1, 1], "spacing": 1}}])"};
  record({Frame(12, 1)});
  EXPECT_EQ(text_of(out / "notes.txt"), "mine");
  EXPECT_THAT(contents_of(out / "meshes"), ElementsAre(::testing::Pair("mine.obj", "mine too")));
}

TEST_F(Recorded, AStrangersFileInTheWayStopsTheRunAtOnce) {
  for (const char* name : {"scene.json", "report.json", "final.obj", "meshes"}) {
    fs::remove_all(out);
    put_text(out / name, R"({"version": 1, "status": "ok"})");
    const auto before = contents_of(out);
    EXPECT_THAT([&] { Recorder(scene(), out, true); }, ThrowsMessage<Error>(HasSubstr("in the way"))) << name;
    EXPECT_EQ(contents_of(out), before);
  }
}

TEST_F(Recorded, AReportCannotClaimFilesOutsideItsFolder) {
  put_text(out / "report.json", R"({"version": 1, "sateen": "0.1.0", "status": "ok",
                                    "files": ["report.json", "../cloth.obj"]})");
  record({frame()});
  EXPECT_TRUE(fs::exists(scratch / "cloth.obj"));
}

TEST_F(Recorded, LeftoversOfAKilledRunAreClearedButNotAnOldResult) {
  put_text(out / ".sateen-partial/stale.npy", "");
  EXPECT_THAT(record({frame()}, {}, false).report.warnings, IsEmpty());
  EXPECT_FALSE(fs::exists(out / ".sateen-partial") || fs::exists(out / "stale.npy"));

  put_text(out / ".sateen-replaced/frames.npy", "old");
  EXPECT_THAT([&] { record({frame()}); }, ThrowsMessage<Error>(HasSubstr("move them back")));
  EXPECT_EQ(text_of(out / ".sateen-replaced/frames.npy"), "old");
}

TEST_F(Recorded, ADamagedOrNewerResultIsRefused) {
  record({frame()});
  fs::copy_file(out / "final.npy", out / "frames.npy", fs::copy_options::overwrite_existing);
  EXPECT_THAT([&] { Result{out}; }, ThrowsMessage<Error>(HasSubstr("does not match")));
  put_text(out / "report.json", R"({"version": 2, "sateen": "9.0.0", "status": "ok", "files": []})");
  EXPECT_THAT([&] { Result{out}; }, ThrowsMessage<Error>(HasSubstr("newer Sateen")));
}

// Release 0.1.0 wrote the sample, and it is never written again: a square falls for two frames above a moving ball.
TEST(StoredResult, Version1StillReads) {
  Result result(fs::path(SATEEN_SOURCE_DIR) / "tests/results/version_1");
  ASSERT_EQ(result.last_frame(), 2);
  const Mesh cloth = result.cloth(2);
  EXPECT_EQ(cloth.points.size(), 4);
  EXPECT_EQ(cloth.triangles.size(), 2);
  EXPECT_NEAR(cloth.points[0].y, 1 - 9.81 / 2 / (30 * 30), 1e-3);
  EXPECT_EQ(result.scene().colliders.at(0).radius, 0.25);
  EXPECT_NEAR(result.collider_poses(2).at(0).position.x, 2.0 / 60, 1e-7);
}

}  // namespace
}  // namespace sateen::testing
