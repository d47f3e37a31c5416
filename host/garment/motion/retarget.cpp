// Each bone of a limb points where the clip's does, so the two rest poses need not agree.
#include "host/garment/motion/retarget.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "host/geometry/rigid_fit.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr double kLeastUprightness = 0.8;  // a cosine
constexpr int kUprightSamples = 16;
constexpr double kMostWristTurn = 50;  // degrees. Beyond it a skin without twist joints collapses
constexpr double kShrug = 0.25;        // share of an arm's rise over its rest pose that its collar bone follows

Vec3d between_roots(const Posture& posture, const std::array<LimbJoints, 2>& limbs) {
  return 0.5 * (posture[limbs[0].root].position + posture[limbs[1].root].position);
}

// From the ankles to the shoulders.
Vec3d long_axis(const Posture& posture, const Humanoid& human) {
  const Vec3d ankles = 0.5 * (posture[human.legs[0].end].position + posture[human.legs[1].end].position);
  return normalized(between_roots(posture, human.arms) - ankles);
}

double leg_length(const Skeleton& skeleton, const Humanoid& human) {
  const auto [hip, knee, ankle] = human.legs[0];
  return norm(skeleton[knee].position - skeleton[hip].position) +
         norm(skeleton[ankle].position - skeleton[knee].position);
}

Vec3d nearest_axis(const Vec3d& v) {
  if (std::abs(v.y) >= std::max(std::abs(v.x), std::abs(v.z))) return {0, std::copysign(1.0, v.y), 0};
  return std::abs(v.x) > std::abs(v.z) ? Vec3d{std::copysign(1.0, v.x), 0, 0} : Vec3d{0, 0, std::copysign(1.0, v.z)};
}

// What stands a rest pose along y, facing +z.
Quaternion standing_turn(const Skeleton& skeleton, const Humanoid& human, std::string_view file) {
  const Posture rest = rest_posture(skeleton);
  const Vec3d up = nearest_axis(long_axis(rest, human));
  const Vec3d left = normalized(rest[human.arms[0].root].position - rest[human.arms[1].root].position);
  for (const LimbJoints& leg : human.legs) {
    const Vec3d thigh = normalized(rest[leg.root].position - rest[leg.middle].position);
    if (dot(thigh, up) > kLeastUprightness && norm(cross(left, up)) > kLeastUprightness) continue;
    throw Error(fmt::format(R"({}: its rest pose does not stand on the leg of "{}"; export it with a T or A rest pose)",
                            file, skeleton[leg.root].name));
  }
  const Quaternion upright = shortest_arc(up, {0, 1, 0});
  const Vec3d aside = rotated(upright, left);
  return from_rotation_vector({0, kDegreesPerRadian * std::atan2(aside.z, aside.x), 0}) * upright;
}

bool stands_along_z(const SkeletalClip& clip, const Humanoid& human) {
  double sum = 0;
  for (int sample = 0; sample < kUprightSamples; ++sample) {
    sum += long_axis(clip.at(clip.duration * sample / (kUprightSamples - 1)), human).z;
  }
  return sum > kLeastUprightness * kUprightSamples;
}

class Retargeter {
 public:
  Retargeter(const Performance& performance, double start, Skeleton body, const Humanoid& human,
             std::vector<std::string>& warnings)
      : clip_(performance.clip),
        actor_(performance.actor),
        body_(std::move(body)),
        human_(human),
        standing_(standing_turn(clip_.skeleton, actor_, performance.name)),
        scale_(leg_length(body_, human_) / leg_length(clip_.skeleton, actor_)) {
    if (stands_along_z(clip_, actor_)) {
      world_ = from_rotation_vector({-90, 0, 0});
      warnings.push_back(fmt::format("{}: its figure stands along z, which is taken to be up", performance.name));
    }
    const Posture first = clip_.at(start);
    world_ = inverse(heading_of(turn_of(first, actor_.pelvis))) * world_;
    origin_ = between_roots(first, actor_.legs);
  }

  [[nodiscard]] Posture at(double time) const {
    const Posture acted = clip_.at(time);
    Turns turns(body_.size());
    turn_trunk(acted, turns);
    for (const int side : {0, 1}) {
      turn_limb(acted, actor_.legs[side], human_.legs[side], turns);
      turn_arm(acted, actor_.arms[side], human_.arms[side], turns);
    }
    Posture posture = rest_posture(body_);
    const Vec3d hips =
        between_roots(posture, human_.legs) + scale_ * rotated(world_, between_roots(acted, actor_.legs) - origin_);
    for (std::size_t joint = 0; joint < body_.size(); ++joint) {
      const int parent = body_[joint].parent;
      const Pose above = parent < 0 ? Pose{turn_of(acted, actor_.pelvis)} : posture[parent];
      const Vec3d offset = body_[joint].position - (parent < 0 ? Vec3d{} : body_[parent].position);
      posture[joint] = {turns[joint].value_or(above.rotation), transformed(above, offset)};
    }
    return carried(posture, {{}, hips - between_roots(posture, human_.legs)});
  }

 private:
  // In the world. A joint without one follows its parent.
  using Turns = std::vector<std::optional<Quaternion>>;

  // Of a joint of the clip, from where it is when the rest pose stands.
  [[nodiscard]] Quaternion turn_of(const Posture& acted, int joint) const {
    return world_ * acted[joint].rotation * inverse(standing_);
  }

  // The joints from `low` up to `high` share the bend evenly, however many they are.
  void bend(int low, int high, const Quaternion& from, const Quaternion& to, Turns& turns) const {
    std::vector<int> chain;
    for (int joint = high; joint > low; joint = body_[joint].parent) chain.push_back(joint);
    const auto count = static_cast<double>(chain.size());
    for (int place = 0; place < std::ssize(chain); ++place) {
      turns[chain[place]] = rotation_between(to, from, place / count);
    }
  }

  void turn_trunk(const Posture& acted, Turns& turns) const {
    const Quaternion chest = turn_of(acted, actor_.chest);
    bend(human_.pelvis, human_.chest, turn_of(acted, actor_.pelvis), chest, turns);
    if (human_.head >= 0 && actor_.head >= 0)
      bend(human_.chest, human_.head, chest, turn_of(acted, actor_.head), turns);
  }

  void turn_limb(const Posture& acted, const LimbJoints& from, const LimbJoints& to, Turns& turns) const {
    const auto acted_bone = [&](int a, int b) {
      return rotated(standing_, clip_.skeleton[b].position - clip_.skeleton[a].position);
    };
    const auto bone = [&](int a, int b) { return body_[b].position - body_[a].position; };
    const Quaternion upper = shortest_arc(bone(to.root, to.middle), acted_bone(from.root, from.middle));
    const Quaternion lower =
        shortest_arc(rotated(upper, bone(to.middle, to.end)), acted_bone(from.middle, from.end)) * upper;
    turns[to.root] = turn_of(acted, from.root) * upper;
    turns[to.middle] = turn_of(acted, from.middle) * lower;
    turns[to.end] = turn_of(acted, from.end) * lower;
  }

  void turn_arm(const Posture& acted, const LimbJoints& from, const LimbJoints& to, Turns& turns) const {
    turn_limb(acted, from, to, turns);
    const Quaternion forearm = turns[to.middle].value_or(Quaternion{});
    const Vec3d wrist = to_rotation_vector(turns[to.end].value_or(Quaternion{}) * inverse(forearm));
    // It fades towards a half turn, where its axis flips.
    const double kept = std::min({norm(wrist), kMostWristTurn, 180 - norm(wrist)});
    turns[to.end] = from_rotation_vector(kept * normalized(wrist)) * forearm;

    // Captured collar bones seldom move, and a shoulder that does not rise with its arm collapses.
    const int collar = body_[to.root].parent;
    if (collar == human_.chest) return;
    const Quaternion chest = turn_of(acted, actor_.chest);
    const Vec3d rest = normalized(body_[to.middle].position - body_[to.root].position);
    const Vec3d now = rotated(inverse(chest) * turns[to.root].value_or(Quaternion{}), rest);
    const double rise = std::asin(std::clamp(now.y, -1.0, 1.0)) - std::asin(rest.y);
    const double shrug = kShrug * kDegreesPerRadian * std::max(rise, 0.3 * rise);
    turns[collar] = chest * from_rotation_vector({0, 0, rest.x > 0 ? shrug : -shrug});
  }

  SkeletalClip clip_;
  Humanoid actor_;
  Skeleton body_;
  Humanoid human_;
  Quaternion standing_;
  double scale_;      // m of the body for each of the clip's units
  Quaternion world_;  // from the clip's axes to the body's
  Vec3d origin_{};    // the clip's hips at the start
};

}  // namespace

Quaternion heading_of(const Quaternion& rotation) {
  const Quaternion about_y{rotation.w, {0, rotation.axis.y, 0}};
  return std::hypot(about_y.w, about_y.axis.y) > 1e-6 ? normalized(about_y) : Quaternion{};
}

SkeletalClip retargeted(const Performance& performance, double start, const Skeleton& body, const Humanoid& human,
                        std::vector<std::string>& warnings) {
  const Retargeter retargeter(performance, start, body, human, warnings);
  return {body, performance.clip.duration, [retargeter](double time) { return retargeter.at(time); }};
}

}  // namespace sateen
