#include "host/results/drape/motion_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/bvh.h"
#include "host/formats/gltf_character.h"
#include "host/formats/gltf_file.h"
#include "host/formats/gltf_skeleton.h"
#include "host/formats/scanner.h"
#include "host/formats/sequence.h"
#include "host/garment/motion/dance.h"
#include "host/garment/motion/rigging.h"
#include "host/results/drape/drape_job.h"
#include "host/scene/file/scene_format.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr double kLongestMotion = 600;    // s
constexpr double kTimeRounding = 0.005;   // s: by which a time that a message has rounded may be past the end
constexpr double kMostSkinError = 0.002;  // m

void refuse_option(bool is_given, std::string_view option, std::string_view reason) {
  if (is_given) throw Error(fmt::format("{} {}", option, reason));
}

void check_motion_options(const MotionRequest& request) {
  const bool has_span = request.motion_start || request.motion_length;
  if (!request.motion) {
    refuse_option(has_span || request.motion_clip || request.motion_fps || request.pose, "--motion",
                  "is missing; --pose and the options that start with --motion- need it");
    return;
  }
  const std::string extension = lower_case(std::filesystem::path(*request.motion).extension().string());
  if (*request.motion != kBuiltInMotion && extension != ".bvh" && extension != ".npy" && !is_gltf(*request.motion)) {
    throw Error(fmt::format("--motion {}: give a .bvh, .glb, .gltf or .npy file, or the word {}", *request.motion,
                            kBuiltInMotion));
  }
  refuse_option(request.pose && has_span, "--pose", "is one moment; leave out --motion-start and --motion-length");
  refuse_option(request.motion_clip && !is_gltf(*request.motion), "--motion-clip", "is for a glTF file; leave it out");
  refuse_option(request.motion_fps && extension != ".npy", "--motion-fps", "is for a .npy sequence; leave it out");
}

double time_up_to(std::optional<double> time, double most, std::string_view option, std::string_view what) {
  if (!time || (*time >= 0 && *time <= most + kTimeRounding)) return std::min(time.value_or(most), most);
  throw Error(fmt::format("{} {}: give from 0 to {:.2f} s, which is {}", option, *time, most, what));
}

Excerpt excerpt_of(const MotionRequest& request, double duration) {
  if (request.pose) return {time_up_to(request.pose, duration, "--pose", "the clip's length")};
  const double start = time_up_to(request.motion_start.value_or(0), duration, "--motion-start", "the clip's length");
  const double length =
      time_up_to(request.motion_length, duration - start, "--motion-length", "what the clip has left");
  if (length > kLongestMotion) {
    throw Error(
        fmt::format("the motion lasts {:.0f} s, and the limit is {} s; give --motion-length", length, kLongestMotion));
  }
  // Files round their frame times, as in 0.0083333.
  return {start, static_cast<int>(length * kMotionRate + 0.25)};
}

int clip_index(const MotionRequest& request, const GltfFile& file) {
  const std::vector<std::string> names = clip_names_of(file);
  if (names.empty()) file.fail("it has no clip; export it with its animation");
  if (!request.motion_clip) return 0;
  const std::string& wanted = *request.motion_clip;
  if (std::ranges::count(names, wanted) == 1) return static_cast<int>(std::ranges::find(names, wanted) - names.begin());
  if (int index = 0; parse_whole(wanted, index) && index >= 0 && index < std::ssize(names)) return index;
  file.fail(fmt::format(R"(--motion-clip {}: give an index from 0 to {}, or a name that only one has of "{}")",
                        excerpt(wanted), names.size() - 1, fmt::join(names, R"(", ")")));
}

bool has_skin(const GltfFile& file) { return !file.model().skins.empty() && !file.model().meshes.empty(); }

class MotionReader {
 public:
  MotionReader(const DrapeRequest& request, const MeshSource& body, std::vector<std::string>& warnings)
      : request_(request),
        name_(request.motion.value_or("")),
        body_(body),
        turn_(from_rotation_vector({request.body_rotate[0], request.body_rotate[1], request.body_rotate[2]})),
        warnings_(warnings) {}

  MovingBody read() {
    if (name_ == kBuiltInMotion) return follow(dance());
    if (is_gltf(name_)) return read_gltf();
    if (lower_case(name_).ends_with(".npy")) return replay();
    return follow(parse_bvh(read_bytes(name_), name_, warnings_));
  }

 private:
  // From the units and axes of the body's file.
  [[nodiscard]] Vec3d placed(const Vec3d& point) const { return rotated(turn_, request_.body_scale * point); }

  [[nodiscard]] SkinnedMesh placed(const GltfCharacter& character) const {
    SkinnedMesh skin = character.skin();
    skin.mesh = *body_.mesh;
    for (SkeletonJoint& joint : skin.skeleton) joint.position = placed(joint.position);
    return skin;
  }

  // Its own skin if it has one.
  [[nodiscard]] SkinnedMesh skinned_body() const {
    return is_gltf(body_.file) && has_skin(GltfFile(body_.file)) ? placed(GltfCharacter(body_.file)) : rigged(body_);
  }

  MovingBody follow(const SkeletalClip& clip) { return follow(clip, humanoid_by_names(clip.skeleton, name_)); }

  MovingBody follow(const SkeletalClip& clip, const Humanoid& actor) {
    const Excerpt part = excerpt_of(request_, clip.duration);
    const SkinnedMesh skin = skinned_body();
    return following(skin, humanoid_of_body(skin, request_.body), {name_, clip, actor}, part, warnings_);
  }

  MovingBody read_gltf() {
    const GltfFile file(name_);
    const int index = clip_index(request_, file);
    const SkeletalClip own = skeletal_clip(file, index);
    if (std::error_code ignored; std::filesystem::equivalent(name_, body_.file, ignored)) return perform(own, index);
    return has_skin(file) ? follow(own, humanoid_of_body(GltfCharacter(name_).skin(), name_)) : follow(own);
  }

  MovingBody perform(const SkeletalClip& own, int index) {
    const GltfCharacter character(name_);
    const SkinnedMesh skin = placed(character);
    const auto at = [&](double time) {
      Posture posture = own.at(time);
      for (Pose& pose : posture) pose = {turn_ * pose.rotation * inverse(turn_), placed(pose.position)};
      return posture;
    };
    const SkeletalClip clip{skin.skeleton, own.duration, at};
    const Excerpt part = excerpt_of(request_, clip.duration);
    const std::shared_ptr<const Animation> exact = character.clip(index, warnings_);
    return is_alike(skin, clip, *exact, part) ? performing(skin, clip, part, name_) : replay(*exact);
  }

  // They differ if the clip scales joints, or if the file's nodes are not in the pose that the skin was bound in.
  [[nodiscard]] bool is_alike(const SkinnedMesh& skin, const SkeletalClip& clip, const Animation& exact,
                              const Excerpt& part) const {
    for (int frame = 0; frame <= part.frames; frame += 1 + part.frames / 32) {
      const double time = part.start + frame / kMotionRate;
      const std::vector<Vec3d> points = skinned_points(skin, clip.at(time));
      const std::vector<Vec3d> wanted = exact.points_at(time);
      const auto agree = [&](const Vec3d& a, const Vec3d& b) { return norm(a - placed(b)) < kMostSkinError; };
      if (!std::ranges::equal(points, wanted, agree)) return false;
    }
    return true;
  }

  MovingBody replay() {
    const double fps = request_.motion_fps.value_or(1);
    if (std::isnan(fps) || fps < kFrameRate.low || fps > kFrameRate.high) {
      throw Error(fmt::format("--motion-fps {}: give the sequence's frames a second, such as 30", fps));
    }
    const std::shared_ptr<const Animation> sequence = read_sequence(name_, body_.mesh->points.size(), fps, false);
    if (!request_.motion_fps && sequence->duration() > 0) {
      throw Error(fmt::format("{}: a sequence does not tell its rate; give --motion-fps", name_));
    }
    return replay(*sequence);
  }

  [[nodiscard]] MovingBody replay(const Animation& animation) const {
    const auto points_at = [&](double time) {
      std::vector<Vec3d> points = animation.points_at(std::min(time, animation.duration()));
      for (Vec3d& point : points) point = placed(point);
      return points;
    };
    return replaying(body_, points_at, excerpt_of(request_, animation.duration()), name_);
  }

  const DrapeRequest& request_;
  std::string name_;
  const MeshSource& body_;
  Quaternion turn_;
  std::vector<std::string>& warnings_;
};

}  // namespace

std::optional<MovingBody> load_motion(const DrapeRequest& request, const MeshSource& body,
                                      std::vector<std::string>& warnings) {
  check_motion_options(request);
  if (!request.motion) return std::nullopt;
  MovingBody moving = MotionReader(request, body, warnings).read();
  moving.rest.file = body.file;
  return moving;
}

}  // namespace sateen
