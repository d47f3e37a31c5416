#include "host/garment/motion/rigging.h"

#include <algorithm>
#include <cmath>

#include "host/garment/drape/figure.h"
#include "host/garment/motion/skin_weights.h"
#include "host/geometry/box_tree.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// Shares of the height, near those of an average adult.
constexpr double kHipOverCrotch = 0.065;
constexpr double kHipAside = 0.05;
constexpr double kKneeLevel = 0.28;
constexpr double kAnkleLevel = 0.05;
constexpr double kShoulderAside = 0.102;
constexpr double kShoulderDepth = 0.03;  // under the skin above it
constexpr double kBeyondTrunk = 0.125;   // aside
// Shares of the way from the shoulder to the fingertips.
constexpr double kElbowAlong = 0.41;
constexpr double kWristAlong = 0.76;

constexpr Vec3d kUpward{0, 1, 0};

struct SpineJoint {
  const char* name;
  double level;         // from the hips at 0 to the shoulders at 1
  double half_breadth;  // share of the height
};
constexpr auto kSpine = std::to_array<SpineJoint>({{"Hips", 0.05, 0.04},
                                                   {"Spine", 0.28, 0.04},
                                                   {"Spine1", 0.5, 0.045},
                                                   {"Spine2", 0.72, 0.05},
                                                   {"Neck", 1.17, 0},
                                                   {"Head", 1.38, 0}});
constexpr int kChestJoint = 3;

class Rigger {
 public:
  explicit Rigger(const MeshSource& body) : mesh_(*body.mesh), figure_(measure_figure(body, {})) {
    const double hips = std::clamp(figure_.crotch + kHipOverCrotch * height(), level(0.47), level(0.55));
    const std::array shoulders{shoulder_of(1), shoulder_of(-1)};
    add_spine(hips, (shoulders[0].y + shoulders[1].y) / 2);
    add_arm("Left", 1, shoulders[0]);
    add_arm("Right", -1, shoulders[1]);
    add_leg("Left", 1, hips);
    add_leg("Right", -1, hips);
  }

  [[nodiscard]] SkinnedMesh skin() const { return {mesh_, skeleton_, skin_weights(mesh_, bones_)}; }

 private:
  [[nodiscard]] double height() const { return figure_.height; }
  [[nodiscard]] double level(double share) const { return figure_.feet.y + share * height(); }
  // As a share of the height.
  [[nodiscard]] double aside(const Vec3d& point) const { return (point.x - figure_.feet.x) / height(); }
  [[nodiscard]] Vec3d at(double share_aside, double y) const {
    return {figure_.feet.x + share_aside * height(), y, figure_.feet.z};
  }

  // Around the wanted places where the surface crosses a plane; around `origin` if there are none.
  template <class Wanted>
  [[nodiscard]] Boxd section(const Vec3d& origin, const Vec3d& normal, const Wanted& wanted) const {
    std::vector<Vec3d> places;
    for (const Triangle& corners : mesh_.triangles) {
      for (int k = 0; k < 3; ++k) {
        const Vec3d& a = mesh_.points[corners[k]];
        const Vec3d& b = mesh_.points[corners[(k + 1) % 3]];
        const double from = dot(a - origin, normal);
        const double to = dot(b - origin, normal);
        if ((from < 0) == (to < 0)) continue;
        if (const Vec3d place = a + (from / (from - to)) * (b - a); wanted(place)) places.push_back(place);
      }
    }
    return places.empty() ? box_around(origin) : box_around(places);
  }

  static Vec3d middle_of(const Boxd& box) { return 0.5 * (box.low + box.high); }

  template <class Score>
  [[nodiscard]] Vec3d point_with_most(const Score& score) const {
    const auto of_first = [&](const Triangle& corners) { return score(mesh_.points[corners[0]]); };
    return mesh_.points[std::ranges::max(mesh_.triangles, {}, of_first)[0]];
  }

  [[nodiscard]] Vec3d trunk_at(double y) const {
    const Boxd box = section(at(0, y), kUpward, [&](const Vec3d& place) { return std::abs(aside(place)) < 0.03; });
    return {figure_.feet.x, y, middle_of(box).z};
  }

  [[nodiscard]] Vec3d shoulder_of(double side) const {
    const Vec3d usual = at(side * kShoulderAside, level(0.82));
    const Boxd box =
        section(usual, {1, 0, 0}, [&](const Vec3d& place) { return place.y > level(0.77) && place.y < level(0.87); });
    return {usual.x, box.high.y - kShoulderDepth * height(), middle_of(box).z};
  }

  int add(std::string name, int parent, const Bone& bone) {
    skeleton_.push_back({std::move(name), parent, bone.from});
    bones_.push_back(bone);
    return static_cast<int>(skeleton_.size()) - 1;
  }

  void add_spine(double hips, double shoulders) {
    const auto place = [&](std::size_t joint) {
      return trunk_at(joint < kSpine.size() ? std::min(std::lerp(hips, shoulders, kSpine[joint].level), level(0.93))
                                            : level(0.96));
    };
    for (int joint = 0; joint < std::ssize(kSpine); ++joint) {
      add(kSpine[joint].name, joint - 1, {place(joint), place(joint + 1), kSpine[joint].half_breadth * height()});
    }
    // Above that are the collar bones.
    bones_[kChestJoint].to = trunk_at(shoulders - kShoulderDepth * height());
  }

  void add_arm(const std::string& name, double side, const Vec3d& shoulder) {
    const auto is_of_arm = [&](const Vec3d& point) {
      return side * aside(point) > kBeyondTrunk && point.y > level(0.35);
    };
    const Vec3d tip =
        point_with_most([&](const Vec3d& point) { return is_of_arm(point) ? norm(point - shoulder) : 0; });
    const auto joint_at = [&](double share) {
      const Vec3d origin = shoulder + share * (tip - shoulder);
      return middle_of(section(origin, tip - shoulder, [&](const Vec3d& place) {
        return is_of_arm(place) && norm(place - origin) < 0.12 * height();
      }));
    };
    const Vec3d elbow = joint_at(kElbowAlong);
    const Vec3d wrist = joint_at(kWristAlong);
    const Vec3d collar{at(side * 0.015, 0).x, shoulder.y + 0.01 * height(), shoulder.z};
    int joint = add(name + "Shoulder", kChestJoint, {collar, collar + 0.8 * (shoulder - collar)});
    joint = add(name + "Arm", joint, {shoulder, elbow});
    joint = add(name + "ForeArm", joint, {elbow, wrist});
    add(name + "Hand", joint, {wrist, tip});
  }

  void add_leg(const std::string& name, double side, double hips) {
    const auto leg_at = [&](double share) {
      return section(at(side * kHipAside, level(share)), kUpward,
                     [&](const Vec3d& place) { return side * aside(place) > 0; });
    };
    const Vec3d hip = trunk_at(hips) + Vec3d{side * kHipAside * height(), 0, 0};
    const Vec3d knee = middle_of(leg_at(kKneeLevel));
    // At the ankle's own level the instep would draw the middle forward.
    const Vec3d ankle = middle_of(leg_at(kAnkleLevel + 0.025)) - 0.025 * height() * kUpward;
    const Boxd sole = leg_at(0.015);
    int joint = add(name + "UpLeg", 0, {hip, knee});
    // The thigh's top lies within the pelvis, whose skin it must not take.
    bones_.back().from = hip + 0.15 * (knee - hip);
    joint = add(name + "Leg", joint, {knee, ankle});
    add(name + "Foot", joint, {ankle, {middle_of(sole).x, sole.high.y, sole.high.z}});
  }

  const Mesh& mesh_;
  Figure figure_;
  Skeleton skeleton_;
  std::vector<Bone> bones_;  // one for each joint
};

}  // namespace

bool can_be_rigged(const MeshSource& body) {
  const Figure figure = measure_figure(body, {});
  return figure.arms[0].has_value() && figure.arms[1].has_value();
}

SkinnedMesh rigged(const MeshSource& body) {
  if (can_be_rigged(body)) return Rigger(body).skin();
  throw Error(body.file.string() +
              " cannot be rigged, as it has no two arms that stand away from its trunk; give a body in an A or T pose, "
              "a skinned glTF file, or its motion as a sequence");
}

}  // namespace sateen
