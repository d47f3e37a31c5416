#include "host/garment/motion/moving_body.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/formats/gltf_character.h"
#include "host/formats/gltf_skin_writer.h"
#include "host/formats/sequence.h"
#include "host/garment/drape/stand_in.h"
#include "host/garment/motion/clearance.h"
#include "host/garment/motion/footing.h"
#include "host/garment/motion/rigging.h"
#include "host/geometry/box_tree.h"
#include "host/geometry/rigid_fit.h"
#include "host/geometry/welds.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr std::size_t kMostMovingTriangles = 16'000;
constexpr double kMovingStandInError = 0.0005;  // m
constexpr double kMostBodySpeed = 50;           // m/s; a pitcher's hand reaches about 35
constexpr double kFarthestBody = 1000;          // m, where float32 still resolves a tenth of a millimetre

// A body as it moves: itself, or a stand-in with fewer triangles if it is dense.
struct Surrogate {
  Mesh mesh;
  std::vector<int> sources;  // of its vertices

  explicit Surrogate(const Mesh& body) {
    if (body.triangles.size() > kMostMovingTriangles) {
      mesh.triangles = stand_in_for(body, kMovingStandInError).mesh->triangles;
      sources = weld_corners(mesh.triangles, [](int vertex) { return vertex; });
    } else {
      mesh.triangles = body.triangles;
      sources.resize(body.points.size());
      std::iota(sources.begin(), sources.end(), 0);
    }
    mesh.points = pick(body.points);
  }

  template <class Value>
  [[nodiscard]] std::vector<Value> pick(const std::vector<Value>& values) const {
    std::vector<Value> picked(sources.size());
    std::ranges::transform(sources, picked.begin(), [&](int source) { return values[source]; });
    return picked;
  }

  [[nodiscard]] SkinnedMesh of(const SkinnedMesh& body) const { return {mesh, body.skeleton, pick(body.weights)}; }
};

double time_of(const Excerpt& excerpt, int frame) { return excerpt.start + frame / kMotionRate; }

// It starts and ends at rest.
double lead_in_share(int frame) {
  const double t = static_cast<double>(frame) / kLeadInFrames;
  return t * t * (3 - 2 * t);
}

// From one frame's points to the next's.
void check_step(std::span<const Vec3d> from, std::span<const Vec3d> to, double time, std::string_view name) {
  for (std::size_t index = 0; index < to.size(); ++index) {
    const double speed = kMotionRate * norm(to[index] - from[index]);
    if (speed <= kMostBodySpeed && norm(to[index]) <= kFarthestBody) continue;
    throw Error(
        fmt::format("{}: at {:.3f} s the body moves at {:.3g} m/s, {:.3g} m from the origin, and the limits are "
                    "{} m/s and {} m; repair the clip, or leave that out with --motion-start or --motion-length",
                    name, time, speed, norm(to[index]), kMostBodySpeed, kFarthestBody));
  }
}

std::vector<Posture> postures_of(const SkeletalClip& clip, const Excerpt& excerpt, std::string_view name) {
  std::vector<Posture> postures;
  std::vector<Vec3d> before;
  for (int frame = 0; frame <= excerpt.frames; ++frame) {
    const Posture& posture = postures.emplace_back(clip.at(time_of(excerpt, frame)));
    std::vector<Vec3d> places(posture.size());
    std::ranges::transform(posture, places.begin(), &Pose::position);
    check_step(frame == 0 ? places : before, places, time_of(excerpt, frame), name);
    before = std::move(places);
  }
  return postures;
}

// A turn about y and a shift along the floor, which change nothing for the cloth.
Pose along_floor(std::span<const Vec3d> from, std::span<const Vec3d> to) {
  const Quaternion heading = heading_of(best_fit(from, to).rotation);
  const Vec3d shift = mean_of(to) - rotated(heading, mean_of(from));
  return {heading, {shift.x, 0, shift.z}};
}

// A joint with no skin above it moves by itself, as a file's nodes above the hips need not go along with them.
Skeleton from_the_skin_down(const SkinnedMesh& body) {
  Skeleton skeleton = body.skeleton;
  std::vector<bool> has_skin(skeleton.size());
  for (const auto& weights : body.weights) {
    for (const SkinWeight& entry : weights) has_skin[entry.joint] = true;
  }
  for (std::size_t joint = 0; joint < skeleton.size(); ++joint) {
    int& parent = skeleton[joint].parent;
    if (parent >= 0 && !has_skin[parent]) parent = -1;
    if (parent >= 0) has_skin[joint] = true;
  }
  return skeleton;
}

std::vector<Posture> lead_in(const SkinnedMesh& body, const Pose& start, const Posture& first) {
  const Skeleton skeleton = from_the_skin_down(body);
  const Posture rest = carried(rest_posture(skeleton), start);
  std::vector<Posture> postures(kLeadInFrames);
  for (int frame = 0; frame < kLeadInFrames; ++frame) {
    postures[frame] = posture_between(skeleton, rest, first, lead_in_share(frame));
  }
  return postures;
}

void prepend(std::vector<Posture>& postures, const std::vector<Posture>& before) {
  postures.insert(postures.begin(), before.begin(), before.end());
}

// Through the file that a result keeps, so that the result's scene gives the same bits.
MovingBody animated(const SkinnedMesh& body, const std::vector<Posture>& postures, const Pose& start) {
  const GltfCharacter character("the moving body", skinned_gltf(body, postures, kMotionRate));
  std::vector<std::string> none;
  return {{{}, std::make_shared<const Mesh>(body.mesh)},
          {{}, std::make_shared<const Mesh>(character.bind_pose())},
          {.animation = character.clip(0, none), .clip = 0},
          start,
          static_cast<int>(postures.size()) - 1 - kLeadInFrames};
}

// A body that cannot be rigged turns as a whole.
SkinnedMesh with_some_rig(const MeshSource& body) {
  if (can_be_rigged(body)) return rigged(body);
  return {*body.mesh, {{"body", -1, mean_of(body.mesh->points)}}, {body.mesh->points.size(), {{0, 1}}}};
}

// The posture that brings each joint's vertices nearest to `points`, with bones of their own length.
Posture fitted_posture(const SkinnedMesh& body, const std::vector<Vec3d>& points) {
  constexpr std::size_t kLeastToFit = 8;  // vertices
  const std::vector<std::vector<int>> by_joint = vertices_by_joint(body);
  Posture posture(by_joint.size());
  for (std::size_t joint = 0; joint < posture.size(); ++joint) {
    const auto& [name, parent, place] = body.skeleton[joint];
    std::vector<Vec3d> from;
    std::vector<Vec3d> to;
    for (const int vertex : by_joint[joint]) {
      from.push_back(body.mesh.points[vertex]);
      to.push_back(points[vertex]);
    }
    const Pose fit = from.size() >= kLeastToFit ? best_fit(from, to) : best_fit(body.mesh.points, points);
    posture[joint] = {fit.rotation, transformed(fit, place)};
    if (parent < 0) continue;
    posture[joint].position = transformed(posture[parent], place - body.skeleton[parent].position);
    if (from.size() < kLeastToFit) posture[joint].rotation = posture[parent].rotation;
  }
  return posture;
}

void check_likeness(const std::vector<Vec3d>& rest, const std::vector<Vec3d>& first, std::string_view name) {
  const auto size_of = [](const Boxd& box) { return norm(box.high - box.low); };
  const double ratio = size_of(box_around(first)) / size_of(box_around(rest));
  if (ratio > 1.0 / 3 && ratio < 3) return;
  throw Error(
      fmt::format("{}: its first pose is {:.3g} times the size of the body; give both in the same units", name, ratio));
}

}  // namespace

MovingBody following(const SkinnedMesh& body, const Humanoid& human, const Performance& performance, Excerpt excerpt,
                     std::vector<std::string>& warnings) {
  const SkinnedMesh skin = Surrogate(body.mesh).of(body);
  std::vector<Posture> postures =
      postures_of(retargeted(performance, excerpt.start, skin.skeleton, human, warnings), excerpt, performance.name);
  stand_on_floor(skin, postures);
  prepend(postures, lead_in(skin, {}, postures.front()));
  keep_limbs_clear(body, human, postures);
  keep_above_floor(skin, postures);
  return animated(skin, postures, {});
}

MovingBody performing(const SkinnedMesh& body, const SkeletalClip& clip, Excerpt excerpt, std::string_view name) {
  const SkinnedMesh skin = Surrogate(body.mesh).of(body);
  std::vector<Posture> postures = postures_of(clip, excerpt, name);
  const Pose start = along_floor(skin.mesh.points, skinned_points(skin, postures.front()));
  prepend(postures, lead_in(skin, start, postures.front()));
  return animated(skin, postures, start);
}

// The lead-in turns the joints of a rig, and meanwhile adds what that rig cannot show of the first pose.
MovingBody replaying(const MeshSource& body, const std::function<std::vector<Vec3d>(double time)>& points_at,
                     Excerpt excerpt, std::string_view name) {
  const Surrogate surrogate(*body.mesh);
  const SkinnedMesh skin = surrogate.of(with_some_rig(body));
  const std::vector<Vec3d> first = surrogate.pick(points_at(excerpt.start));
  check_likeness(skin.mesh.points, first, name);
  const Pose start = along_floor(skin.mesh.points, first);
  const Posture goal = fitted_posture(skin, first);
  const std::vector<Posture> postures = lead_in(skin, start, goal);
  const std::vector<Vec3d> fitted = skinned_points(skin, goal);

  std::vector<Vec3d> before = first;
  const auto points_in = [&](std::size_t index) {
    const auto frame = static_cast<int>(index);
    if (frame < kLeadInFrames) {
      std::vector<Vec3d> points = skinned_points(skin, postures[frame]);
      for (std::size_t k = 0; k < points.size(); ++k) points[k] += lead_in_share(frame) * (first[k] - fitted[k]);
      return points;
    }
    const double time = time_of(excerpt, frame - kLeadInFrames);
    std::vector<Vec3d> points = surrogate.pick(points_at(time));
    check_step(before, points, time, name);
    before = points;
    return points;
  };
  const MeshSource rest{{}, std::make_shared<const Mesh>(skin.mesh)};
  const std::size_t frames = kLeadInFrames + excerpt.frames + 1;
  return {rest, rest, {make_sequence(frames, first.size(), kMotionRate, points_in)}, start, excerpt.frames};
}

}  // namespace sateen
