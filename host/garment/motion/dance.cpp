#include "host/garment/motion/dance.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sateen {
namespace {

constexpr double kBeatTime = 0.5;  // s
// m
constexpr double kDancersBone = 0.41;  // a thigh, or a shin
constexpr double kDancersAnkle = 0.08;
constexpr double kDancersHips = 0.875;  // high, with soft knees
constexpr double kHalfStance = 0.125;
constexpr double kStepLift = 0.06;
constexpr double kBounce = 0.02;

// Degrees.
struct ArmMove {
  double raise;    // from hanging, at 0, to level, at 90
  double forward;  // about the vertical
  double elbow;
};

// Where a beat ends. The left foot steps on odd beats and the right on even ones, to its side of a place.
struct Beat {
  double x;  // m
  double z;
  double heading;  // degrees
  double sway;     // of the hips, to the left; from -1 to 1
  ArmMove left;
  ArmMove right;
};

constexpr auto kBeats = std::to_array<Beat>({
    {0, 0, 0, 0, {40, 10, 20}, {40, 10, 20}},
    // To the left and back, as the arms swing across.
    {0.22, 0, 0, 1, {75, 0, 20}, {45, 35, 70}},
    {0.2, 0, 0, -0.6, {45, 35, 70}, {70, 0, 25}},
    {0.2, 0, 0, 1, {85, 0, 15}, {45, 35, 75}},
    {-0.04, 0, 0, -1, {45, 35, 70}, {85, 0, 15}},
    {0, 0, 0, 0.8, {70, 10, 40}, {50, 25, 55}},
    {0, 0, 0, -0.8, {50, 25, 55}, {70, 10, 40}},
    // Forward and back, with one arm up and then the other.
    {0, 0.3, -15, 0.7, {45, -15, 25}, {110, 35, 40}},
    {0, 0.3, 15, -0.7, {110, 35, 40}, {45, -15, 25}},
    {0, 0, 10, 0.7, {55, 0, 30}, {85, 30, 45}},
    {0, 0, -10, -0.5, {65, 15, 25}, {65, 15, 25}},
    // A turn to the left.
    {0, 0, 70, 0.3, {80, 10, 20}, {80, 20, 30}},
    {0, 0, 140, -0.2, {90, 10, 20}, {85, 20, 30}},
    {0, 0, 220, 0.2, {105, 15, 35}, {85, 10, 20}},
    {0, 0, 300, -0.2, {105, 15, 35}, {80, 10, 20}},
    {0, 0, 360, 0.6, {75, 10, 30}, {65, 10, 30}},
    // Hips on the spot, and the finish.
    {-0.05, 0, 360, -1, {50, 30, 80}, {55, 30, 80}},
    {0.05, 0, 360, 1, {55, 30, 80}, {50, 30, 80}},
    {-0.05, 0, 360, -1, {50, 25, 65}, {65, 20, 55}},
    {0, 0, 360, 0.6, {70, 10, 30}, {70, 10, 30}},
    {0, 0, 360, 0, {60, 5, 15}, {60, 5, 15}},
});
constexpr int kLastBeat = static_cast<int>(kBeats.size()) - 1;

// Each side has six joints after these: hip, knee, ankle, shoulder, elbow and wrist.
enum DancersJoint : std::uint8_t { kDancersPelvis, kDancersChest, kDancersHead, kDancersLimbs };

Skeleton dancer() {
  const double hips = kDancersAnkle + 2 * kDancersBone;
  Skeleton skeleton{
      {"Hips", -1, {0, hips, 0}}, {"Chest", kDancersPelvis, {0, 1.2, 0}}, {"Head", kDancersChest, {0, 1.52, 0}}};
  for (const double side : {1.0, -1.0}) {
    const std::string name = side > 0 ? "Left" : "Right";
    const auto first = static_cast<int>(skeleton.size());
    skeleton.push_back({name + "Hip", kDancersPelvis, {side * 0.086, hips, 0}});
    skeleton.push_back({name + "Knee", first, {side * 0.086, hips - kDancersBone, 0}});
    skeleton.push_back({name + "Ankle", first + 1, {side * 0.086, kDancersAnkle, 0}});
    skeleton.push_back({name + "Shoulder", kDancersChest, {side * 0.175, 1.37, 0}});
    skeleton.push_back({name + "Elbow", first + 3, {side * 0.46, 1.37, 0}});
    skeleton.push_back({name + "Wrist", first + 4, {side * 0.7, 1.37, 0}});
  }
  return skeleton;
}

const Beat& beat_at(int index) { return kBeats[std::clamp(index, 0, kLastBeat)]; }

// A Catmull-Rom spline through a value of each beat.
template <class Value>
double flowing(double beats, const Value& value) {
  const auto index = static_cast<int>(beats);
  const double t = beats - index;
  const double before = value(index - 1);
  const double from = value(index);
  const double to = value(index + 1);
  const double after = value(index + 2);
  return from + t * t * (3 - 2 * t) * (to - from) + t * (1 - t) * ((1 - t) * (to - before) - t * (after - from)) / 2;
}

Quaternion about_y(double degrees) { return from_rotation_vector({0, degrees, 0}); }

// The ankle. It stays put for one beat, and swings round the other foot in the next.
Pose foot_at(double beats, double side) {
  const auto index = static_cast<int>(beats);
  const bool steps = (index % 2 == 0) == (side > 0);
  const Beat& from = beat_at(steps ? index - 1 : index);
  const Beat& to = beat_at(steps ? index + 1 : index);
  const double t = beats - index;
  const double share = t * t * (3 - 2 * t);
  const double lift = steps ? kStepLift * std::pow(std::sin(std::numbers::pi * t), 2) : 0;
  const Quaternion heading = about_y(std::lerp(from.heading, to.heading, share));
  const Vec3d place{std::lerp(from.x, to.x, share), kDancersAnkle + lift, std::lerp(from.z, to.z, share)};
  return {heading, place + rotated(heading, {side * kHalfStance, 0, 0})};
}

// Two bones reach for the foot, with the knee towards `forward`.
void place_leg(const Pose& foot, const Vec3d& forward, Pose* leg) {
  const Vec3d reach = foot.position - leg[0].position;
  const double half = std::min(norm(reach) / 2, 0.999 * kDancersBone);
  const Vec3d hinge = normalized(cross(forward, reach));
  const Vec3d bulge = std::sqrt(kDancersBone * kDancersBone - half * half) * normalized(cross(reach, hinge));
  for (const int bone : {0, 1}) {
    const Vec3d along = half * normalized(reach) + (bone == 0 ? bulge : -bulge);
    const Quaternion heading = about_y(kDegreesPerRadian * std::atan2(-hinge.z, hinge.x));
    const Quaternion level = shortest_arc(rotated(heading, {1, 0, 0}), hinge) * heading;
    leg[bone].rotation = shortest_arc(rotated(level, {0, -1, 0}), along) * level;
    leg[bone + 1].position = leg[bone].position + along;
  }
  leg[2].rotation = foot.rotation;
}

// Local rotations.
void move_arm(double beats, double side, Pose* arm) {
  const auto angle = [&](double ArmMove::* part) {
    return flowing(beats, [&](int index) { return (side > 0 ? beat_at(index).left : beat_at(index).right).*part; });
  };
  arm[0].rotation =
      about_y(-side * angle(&ArmMove::forward)) * from_rotation_vector({0, 0, side * (angle(&ArmMove::raise) - 90)});
  arm[1].rotation = about_y(-side * angle(&ArmMove::elbow));
}

// Local poses. The pelvis is between the feet, and the chest leans against its tilt.
void move_trunk(double beats, Posture& posture) {
  const auto between_feet = [&](double Beat::* part) {
    return flowing(beats, [&](int index) { return (beat_at(index).*part + beat_at(index - 1).*part) / 2; });
  };
  const double sway = flowing(beats, [](int index) { return beat_at(index).sway; });
  const Quaternion heading = about_y(between_feet(&Beat::heading));
  const double height = kDancersHips - kBounce * std::pow(std::cos(std::numbers::pi * beats), 2);
  posture[kDancersPelvis] = {
      heading * from_rotation_vector({0, -7 * sway, 7 * sway}),
      Vec3d{between_feet(&Beat::x), height, between_feet(&Beat::z)} + rotated(heading, {0.05 * sway, 0, 0})};
  posture[kDancersChest].rotation = from_rotation_vector({2, 13 * sway, -9 * sway});
  posture[kDancersHead].rotation = from_rotation_vector({0, 8 * sway, 2 * sway});
}

Posture dancer_at(const Skeleton& skeleton, double time) {
  const double beats = std::clamp<double>(time / kBeatTime, 0, kLastBeat);
  Posture posture = local_posture(skeleton, rest_posture(skeleton));
  move_trunk(beats, posture);
  for (const int side : {0, 1}) move_arm(beats, 1 - 2 * side, &posture[kDancersLimbs + 6 * side + 3]);
  posture = world_posture(skeleton, std::move(posture));
  for (const int side : {0, 1}) {
    const Pose foot = foot_at(beats, 1 - 2 * side);
    const Quaternion facing = rotation_between(posture[kDancersPelvis].rotation, foot.rotation, 0.5);
    place_leg(foot, rotated(facing, {0, 0, 1}), &posture[kDancersLimbs + 6 * side]);
  }
  return posture;
}

}  // namespace

SkeletalClip dance() {
  const Skeleton skeleton = dancer();
  return {skeleton, kLastBeat * kBeatTime, [skeleton](double time) { return dancer_at(skeleton, time); }};
}

}  // namespace sateen
