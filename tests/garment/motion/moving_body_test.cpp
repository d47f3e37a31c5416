#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/engine/pack.h"
#include "host/formats/bvh.h"
#include "host/formats/gltf_character.h"
#include "host/garment/motion/dance.h"
#include "host/garment/motion/rigging.h"
#include "host/garment/pattern/mannequin.h"
#include "host/geometry/crossings.h"
#include "host/geometry/rigid_fit.h"
#include "host/results/drape/drape_job.h"
#include "host/results/drape/inspection.h"
#include "host/results/drape/wardrobe.h"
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

const fs::path kTests = fs::path(SATEEN_SOURCE_DIR) / "tests";
// In centimetres and T pose. Its left arm is 30 degrees below level, and after 1 s 45 degrees above.
const fs::path kWave = kTests / "fuzz/seeds/bvh/wave.bvh";

MATCHER_P2(IsNear, wanted, tolerance, "") {
  *result_listener << fmt::format("({}, {}, {})", arg.x, arg.y, arg.z);
  return norm(arg - wanted) <= tolerance;
}

SkeletalClip bvh_of(const std::string& text) {
  std::vector<std::string> warnings;
  return parse_bvh(text, "a.bvh", warnings);
}

// A root with these channels, and a joint one unit along x.
std::string one_bone(const std::string& channels, const std::string& frames, const std::string& values) {
  return "HIERARCHY\nROOT a {\nOFFSET 5 5 5\nCHANNELS " + channels +
         "\nJOINT Bip01 b\n{ OFFSET 1 0 0 End Site { OFFSET 1 0 0 } } }\nMOTION\nFrames: " + frames +
         "\nFrame Time: 0.01\n" + values + "\n";
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

const MeshSource& mannequin_source() {
  static const MeshSource kBody{{}, std::make_shared<const Mesh>(mannequin())};
  return kBody;
}

const SkinnedMesh& mannequin_skin() {
  static const SkinnedMesh kSkin = rigged(mannequin_source());
  return kSkin;
}

Humanoid human_of(const Skeleton& skeleton) { return humanoid_by_names(skeleton, "a.bvh"); }

Posture on_mannequin(const SkeletalClip& clip, double time) {
  std::vector<std::string> warnings;
  const Skeleton& body = mannequin_skin().skeleton;
  return retargeted({"a.bvh", clip, human_of(clip.skeleton)}, 0, body, human_of(body), warnings).at(time);
}

MovingBody mannequin_following(const SkeletalClip& clip, Excerpt excerpt) {
  std::vector<std::string> warnings;
  return following(mannequin_skin(), human_of(mannequin_skin().skeleton), {"a.bvh", clip, human_of(clip.skeleton)},
                   excerpt, warnings);
}

std::vector<Vec3d> points_in(const MovingBody& body, int frame) {
  return body.deformation.animation->points_at(frame / kMotionRate);
}

// The mannequin's own skeleton, with one joint turned about the world's axes.
Posture with_turned(int joint, const Vec3d& degrees) {
  const Skeleton& skeleton = mannequin_skin().skeleton;
  Posture local = local_posture(skeleton, rest_posture(skeleton));
  local[joint].rotation = from_rotation_vector(degrees);
  return world_posture(skeleton, local);
}

template <class Value>
std::function<Value(double)> always(const Value& value) {
  return [value](double) -> const Value& { return value; };
}

int vertex_near(const Vec3d& place) {
  const std::vector<Vec3d>& points = mannequin_source().mesh->points;
  const auto nearest = std::ranges::min_element(points, {}, [&](const Vec3d& point) { return norm(point - place); });
  return static_cast<int>(nearest - points.begin());
}

TEST(Bvh, RotatesAboutEachChannelsAxisAsThoseBeforeLeftIt) {
  // Rz(90) Rx(90) takes x to y, and Rx(90) Rz(90) takes it to z.
  EXPECT_THAT(bvh_of(one_bone("2 Zrotation Xrotation", "1", "90 90")).at(0)[1].position, IsNear(Vec3d{5, 6, 5}, 1e-9));
  EXPECT_THAT(bvh_of(one_bone("2 Xrotation Zrotation", "1", "90 90")).at(0)[1].position, IsNear(Vec3d{5, 5, 6}, 1e-9));
}

TEST(Bvh, GoesAlongArcsBetweenFramesAndPutsPositionsInPlaceOfOffsets) {
  const SkeletalClip clip = bvh_of(one_bone("2 Yposition Zrotation", "2", "0 0\n2 60"));
  EXPECT_EQ(clip.skeleton[1].name, "Bip01 b");
  EXPECT_DOUBLE_EQ(clip.duration, 0.01);
  EXPECT_THAT(clip.at(0.005)[1].position, IsNear(Vec3d{5 + std::sqrt(0.75), 1.5, 5}, 1e-9));
}

TEST(Bvh, LeavesOutAReferencePoseBeforeTheMotion) {
  std::vector<std::string> warnings;
  const SkeletalClip clip = parse_bvh(one_bone("1 Zrotation", "3", "0 90 91"), "a.bvh", warnings);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("first frame")));
  EXPECT_THAT(clip.at(0)[1].position, IsNear(Vec3d{5, 6, 5}, 1e-9));
}

TEST(Bvh, NamesWhatIsWrong) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {one_bone("1 Wrotation", "1", "0"), R"(a.bvh:4: joint "a" has the channel "Wrotation")"},
           {one_bone("1 Zrotation", "3", "0 1"), "cut off"},
           {one_bone("1 Zrotation", "1", "0\n1"), "a.bvh:11: it goes on after 1 frames"},
           {one_bone("1 Zrotation", "1", "nan"), "not a finite number"},
           {one_bone("1 Zrotation", "1", "0,5"), "has a comma"},
           {one_bone("1 Zrotation", "0", ""), "no frames"}}) {
    EXPECT_THAT([bytes = text] { bvh_of(bytes); }, ThrowsMessage<Error>(HasSubstr(message)));
  }
}

TEST(Humanoid, IsFoundUnderTheUsualNames) {
  const std::string text = text_of(kWave);
  const Humanoid usual = human_of(bvh_of(text).skeleton);
  for (const std::array<const char*, 4>& names :
       {std::array{"mixamorig:LeftHand", "mixamorig:RightHand", "mixamorig:LeftFoot", "mixamorig:RightFoot"},
        {"m_avg_L_Wrist", "m_avg_R_Wrist", "left_ankle", "right_ankle"},
        {"lhand", "rhand", "lfoot", "rfoot"},
        {"hand.L", "hand_r", "Bip01 L Foot", "Bip01 R Foot"}}) {
    std::string renamed = replaced(replaced(text, "LeftHand", names[0]), "RightHand", names[1]);
    renamed = replaced(replaced(renamed, "LeftFoot", names[2]), "RightFoot", names[3]);
    const Humanoid human = human_of(bvh_of(renamed).skeleton);
    for (const int side : {0, 1}) {
      EXPECT_EQ(human.arms[side].root, usual.arms[side].root) << names[0];
      EXPECT_EQ(human.legs[side].root, usual.legs[side].root) << names[0];
    }
  }
  EXPECT_THAT([&] { human_of(bvh_of(replaced(text, "RightHand", "paw")).skeleton); },
              ThrowsMessage<Error>(HasSubstr("a.bvh: no joint is named as the right wrist")));
}

TEST(Humanoid, IsFoundInABodyWhoseJointsHaveNoNames) {
  SkinnedMesh body = mannequin_skin();
  const Humanoid named = human_of(body.skeleton);
  for (SkeletonJoint& joint : body.skeleton) joint.name.clear();
  const Humanoid found = humanoid_of_body(body, "a.glb");
  for (const int side : {0, 1}) {
    EXPECT_EQ(found.arms[side].middle, named.arms[side].middle);
    EXPECT_EQ(found.legs[side].middle, named.legs[side].middle);
  }
  EXPECT_EQ(found.chest, named.chest);
}

TEST(Rig, HasItsJointsWhereTheMannequinsLimbsMeet) {
  const Skeleton& skeleton = mannequin_skin().skeleton;
  const Humanoid human = human_of(skeleton);
  EXPECT_THAT(skeleton[human.arms[0].root].position, IsNear(Vec3d{0.175, 1.355, -0.01}, 0.025));
  EXPECT_THAT(skeleton[human.arms[1].middle].position, IsNear(Vec3d{-0.378, 1.152, -0.01}, 0.025));
  EXPECT_THAT(skeleton[human.legs[0].root].position, IsNear(Vec3d{0.085, 0.91, -0.01}, 0.025));
  EXPECT_THAT(skeleton[human.legs[1].middle].position, IsNear(Vec3d{-0.136, 0.485, 0}, 0.025));
}

TEST(Rig, MovesALimbAndLeavesItsNeighbours) {
  const SkinnedMesh& skin = mannequin_skin();
  const Humanoid human = human_of(skin.skeleton);
  const auto moved = [&](int joint, const Vec3d& place) {
    const int vertex = vertex_near(place);
    return norm(skinned_point(skin, with_turned(joint, {0, 0, 60}), vertex) - skin.mesh.points[vertex]);
  };
  // A chord of 60 degrees is as long as its radius.
  const Vec3d tip = skin.mesh.points[vertex_near({0.7, 0.85, 0})];
  const Vec3d lever = tip - skin.skeleton[human.arms[0].root].position;
  EXPECT_NEAR(moved(human.arms[0].root, tip), std::hypot(lever.x, lever.y), 1e-3);
  EXPECT_LT(moved(human.arms[0].root, {0.125, 1.1, 0}), 1e-3);
  EXPECT_LT(moved(human.legs[0].root, {-0.04, 0.65, 0}), 1e-3);
}

TEST(Retargeting, PointsEachBoneAsTheClipDoesAndScalesTheStride) {
  const Posture posture = on_mannequin(bvh_of(text_of(kWave)), 1);
  const Skeleton& skeleton = mannequin_skin().skeleton;
  const Humanoid human = human_of(skeleton);
  const auto bone = [&](int from, int to) { return posture[to].position - posture[from].position; };
  const auto [shoulder, elbow, wrist] = human.arms[0];
  const auto [hip, knee, ankle] = human.legs[0];
  const double level = std::sqrt(0.5);
  EXPECT_THAT(normalized(bone(shoulder, elbow)), IsNear(Vec3d{level, level, 0}, 1e-6));
  EXPECT_NEAR(normalized(bone(elbow, wrist)).z, std::sin(20 / kDegreesPerRadian), 1e-6);
  EXPECT_THAT(normalized(bone(hip, ankle)), IsNear(Vec3d{0, -1, 0}, 1e-6));
  EXPECT_NEAR(posture[hip].position.z - skeleton[hip].position.z, 12.0 / 82 * norm(bone(hip, ankle)), 1e-6);
}

TEST(Retargeting, IgnoresTheClipsUnitsAxesAndPlace) {
  const SkeletalClip plain = bvh_of(text_of(kWave));
  // With z up, in metres, and danced elsewhere and in another direction.
  const Quaternion upright = from_rotation_vector({90, 0, 0});
  const Pose elsewhere{from_rotation_vector({0, 0, 130}), {3, -7, 0}};
  SkeletalClip other = plain;
  for (SkeletonJoint& joint : other.skeleton) joint.position = rotated(upright, 0.01 * joint.position);
  other.at = [&](double time) {
    Posture posture = plain.at(time);
    for (Pose& pose : posture)
      pose = {upright * pose.rotation * inverse(upright), rotated(upright, 0.01 * pose.position)};
    return carried(posture, elsewhere);
  };
  const Posture wanted = on_mannequin(plain, 0.8);
  const Posture found = on_mannequin(other, 0.8);
  for (std::size_t joint = 0; joint < wanted.size(); ++joint) {
    EXPECT_THAT(found[joint].position, IsNear(wanted[joint].position, 1e-9));
  }
}

TEST(Retargeting, KeepsAHandOutOfTheTrunk) {
  const SkinnedMesh& skin = mannequin_skin();
  const LimbJoints arm = human_of(skin.skeleton).arms[0];
  const Posture through_the_hip = with_turned(arm.root, {0, 0, -55});
  const std::vector<std::vector<int>> vertices = vertices_by_joint(skin);
  const auto crossings = [&](const std::vector<Vec3d>& points) {
    Mesh hand{points, {}, {}, {}};
    Mesh rest = hand;
    for (const Triangle& corners : skin.mesh.triangles) {
      if (std::ranges::count(vertices[arm.end], corners[0]) > 0) hand.triangles.push_back(corners);
      if (skin.mesh.points[corners[0]].x < 0.25) rest.triangles.push_back(corners);
    }
    return count_crossings(hand, rest);
  };
  ASSERT_GT(crossings(skinned_points(skin, through_the_hip)), 0);
  const MovingBody body = mannequin_following({skin.skeleton, 1, always(through_the_hip)}, {0, 10});
  for (int frame = 30; frame <= 70; frame += 10) EXPECT_EQ(crossings(points_in(body, frame)), 0) << frame;
}

TEST(Retargeting, RefusesAJump) {
  const std::string text = replaced(text_of(kWave), "0 93 12 ", "0 93 9000 ");
  EXPECT_THAT([&] { mannequin_following(bvh_of(text), {0, 60}); },
              ThrowsMessage<Error>(HasSubstr("a.bvh: at 0.517 s the body moves at")));
}

TEST(Dance, TurnsRightRoundAndAlwaysHasAFootOnTheFloor) {
  const SkeletalClip clip = dance();
  ASSERT_GE(clip.duration, 10);
  const MovingBody body = mannequin_following(clip, {0, 600});
  double turned = 0;
  for (int frame = 10; frame <= 600; frame += 10) {
    const Quaternion step =
        clip.at(frame / kMotionRate)[0].rotation * inverse(clip.at((frame - 10) / kMotionRate)[0].rotation);
    turned += to_rotation_vector(heading_of(step)).y;
    EXPECT_NEAR(std::ranges::min(points_in(body, kLeadInFrames + frame), {}, &Vec3d::y).y, 0, 0.01) << frame;
  }
  EXPECT_NEAR(turned, 360, 1);
}

// Half way along straight paths, an arm that turns by 120 degrees would be half as long.
TEST(LeadIn, KeepsTheLengthOfALimbAndEndsInTheFirstPose) {
  const SkinnedMesh& skin = mannequin_skin();
  const Pose elsewhere{from_rotation_vector({0, 170, 0}), {2, 0, -1}};
  const Posture raised = carried(with_turned(human_of(skin.skeleton).arms[0].root, {0, 0, 120}), elsewhere);
  const std::vector<Vec3d> first = skinned_points(skin, raised);
  const int elbow = vertex_near({0.4, 1.18, 0});
  const int tip = vertex_near({0.7, 0.85, 0});
  for (const MovingBody& body : {performing(skin, {skin.skeleton, 0, always(raised)}, {}, "a.glb"),
                                 replaying(mannequin_source(), always(first), {}, "a.npy")}) {
    const std::vector<Vec3d> half_way = points_in(body, kLeadInFrames / 2);
    EXPECT_NEAR(norm(half_way[tip] - half_way[elbow]), norm(first[tip] - first[elbow]), 1e-3);
    EXPECT_THAT(points_in(body, 0)[tip], IsNear(transformed(body.start, skin.mesh.points[tip]), 1e-6));
    EXPECT_THAT(points_in(body, kLeadInFrames)[tip], IsNear(first[tip], 1e-6));
    EXPECT_LT(norm(mean_of(half_way) - mean_of(first)), 0.05);
  }
}

DrapeRequest skirt_request(const std::string& motion) {
  DrapeRequest request;
  request.garments = {kTests / "results/drape/skirt.json"};
  request.body = "mannequin";
  request.resolution = 0.05;
  request.motion = motion;
  request.engine.device = "cpu";
  request.engine.threads = 1;
  return request;
}

MovingBody motion_of(const DrapeRequest& request) {
  std::vector<std::string> warnings;
  return load_motion(request, load_body(request, warnings), warnings).value_or(MovingBody{});
}

TEST(MotionFile, PlaysACharactersOwnClipAsTheFileHasIt) {
  const ScratchFolder folder;
  put_text(folder / "hero.gltf", mannequin_following(bvh_of(text_of(kWave)), {0, 60}).deformation.animation->as_file());
  DrapeRequest request = skirt_request(folder / "hero.gltf");
  request.body = folder / "hero.gltf";
  request.body_scale = 0.9;
  request.motion_start = 1.5;
  const MovingBody body = motion_of(request);
  EXPECT_EQ(body.frames, 30);
  EXPECT_EQ(body.deformation.clip, 0);
  std::vector<std::string> warnings;
  const std::vector<Vec3d> wanted = GltfCharacter(request.body).clip(0, warnings)->points_at(1.75);
  const std::vector<Vec3d> found = points_in(body, kLeadInFrames + 15);
  for (std::size_t vertex = 0; vertex < wanted.size(); vertex += 50) {
    EXPECT_THAT(found[vertex], IsNear(0.9 * wanted[vertex], 1e-5));
  }
  request.motion_clip = "Walk";
  EXPECT_THAT([&] { motion_of(request); }, ThrowsMessage<Error>(HasSubstr("--motion-clip Walk")));
}

TEST(MotionFile, RetargetsARealClipToARealBody) {
  const char* data = std::getenv("SATEEN_DATA");
  if (data == nullptr) GTEST_SKIP() << "needs SATEEN_DATA";
  DrapeRequest request = skirt_request(fs::path(data) / "motions/131_01.bvh");
  request.body = fs::path(data) / "bodies/garmentcode/mean_all.obj";
  const MovingBody body = motion_of(request);
  EXPECT_EQ(body.frames, 496);  // 993 steps at 120 a second
  EXPECT_LT(body.source.mesh->triangles.size(), 47500 / 2);
  for (int frame = 0; frame <= kLeadInFrames + body.frames; frame += 20) {
    EXPECT_GT(std::ranges::min(points_in(body, frame), {}, &Vec3d::y).y, -0.01) << frame;
  }
}

// The skirt, on a mannequin whose every point goes to where `moved` takes it at a time.
template <class Move>
std::pair<Drape, Inspection> skirt_on(const Move& moved, int frames) {
  const DrapeRequest request = skirt_request("");
  std::vector<std::string> warnings;
  std::vector<Wearable> outfit = load_outfit({request.garments[0]}, warnings);
  choose_fabrics(outfit, {}, {}, warnings);
  DrapeOptions options;
  options.resolution = request.resolution;
  options.engine = request.engine;
  const auto points_at = [&](double time) {
    std::vector<Vec3d> points = mannequin_source().mesh->points;
    for (Vec3d& point : points) point = moved(point, time);
    return points;
  };
  Drape result = drape(outfit, mannequin_source(), options);
  set_in_motion(result, replaying(mannequin_source(), points_at, {0, frames}, "a.npy"), options);
  Inspection inspection = inspect(result, options.resolution);
  return {std::move(result), std::move(inspection)};
}

TEST(MotionStage, FailsAGarmentThatSlipsDown) {
  const auto thinned = [](const Vec3d& point, double) { return Vec3d{0.4 * point.x, point.y, 0.4 * point.z}; };
  const auto [result, inspection] = skirt_on(thinned, 20);
  EXPECT_EQ(inspection.report.status, kStatusSlidOff);
  EXPECT_THAT(inspection.report.warnings, Contains(HasSubstr("skirt did not stay in place")));
}

TEST(MotionStage, JudgesTheFitAtRestAndEveryFrameByItself) {
  const auto swollen = [](const Vec3d& point, double) { return Vec3d{1.5 * point.x, point.y, 1.5 * point.z}; };
  auto [result, inspection] = skirt_on(swollen, 1);
  EXPECT_GT(std::ranges::max(inspection.garments[0].fit.strains), kOverstretch);
  EXPECT_THAT(inspection.faults, IsEmpty());
  EXPECT_LT(std::ranges::min(result.body_distances), 0.002);
  ASSERT_EQ(result.log.verdicts.size(), kLeadInFrames + 2);
  result.log.verdicts[7].status = WorldStatus::kCrossedCollider;
  EXPECT_EQ(inspect(result, 0.05).report.status, kStatusCrossedCollider);
}

TEST(MotionStage, MarksTheFramesThatCannotBeUsed) {
  const auto bursting = [](const Vec3d& point, double time) {
    return Vec3d{point.x, point.y, (1 + 60 * time) * point.z};
  };
  const auto [result, inspection] = skirt_on(bursting, 10);
  const auto is_ok = [](const FrameVerdict& verdict) { return verdict.status == WorldStatus::kOk; };
  const auto first_bad = std::ranges::find_if_not(result.log.verdicts, is_ok) - result.log.verdicts.begin();
  EXPECT_GT(first_bad, kLeadInFrames);
  EXPECT_EQ(first_bad, result.log.world.lapse.value_or(Lapse{}).frame);
  EXPECT_NE(inspection.report.status, kStatusOk);
}

// The engine excuses a crossing that it was started with, but such a frame cannot be used either.
TEST(MotionStage, GivesUpOnClothThatStaysCrossed) {
  auto scene = std::make_shared<SceneDescription>();
  Cloth& cloth = scene->cloths.emplace_back();
  cloth.source.mesh =
      std::make_shared<const Mesh>(Mesh{{{0, -0.1, 0}, {0.1, 0.1, 0}, {0, 0.1, 0}}, {{0, 1, 2}}, {}, {}});
  cloth.pins.emplace_back().vertices = {0, 1, 2};
  scene->colliders.emplace_back().shape = Shape::kPlane;
  const RunLog log = Pack(skirt_request("").engine).run(scene, [](std::span<const float>) { return true; }, 5);
  EXPECT_TRUE(log.was_given_up);
  ASSERT_EQ(log.verdicts.size(), 5);
  EXPECT_EQ(log.verdicts[0].status, WorldStatus::kCrossedCollider);
}

}  // namespace
}  // namespace sateen::testing
