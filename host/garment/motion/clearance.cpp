// The body is filled with spheres, slice by slice. Each posture starts from the turns of the one before, so a hand goes
// round a hip and never jumps through it.
#include "host/garment/motion/clearance.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "host/geometry/box_tree.h"
#include "host/geometry/rigid_fit.h"

namespace sateen {
namespace {

constexpr double kSliceWidth = 0.035;  // m
// The share of a limb's upper bone that is one with the trunk. At 0.6 an arm hangs so low that it pinches its sleeve.
constexpr double kFreeFrom = 0.4;
constexpr double kRoomPerLever = 0.1;  // an elbow may come nearer than a hand
constexpr double kArmRoom = 0.045;     // m, at most
constexpr double kLegRoom = 0.012;     // m
constexpr double kCloseEnough = 5e-4;  // m
constexpr double kMostNudge = 1;       // degrees
constexpr int kMostNudges = 12;        // from one posture to the next
constexpr double kKeptTurn = 0.88;     // likewise
constexpr int kSmoothedOver = 4;       // postures on either side
constexpr int kLimbCount = 4;          // the arms, and then the legs. The trunk comes after them

struct Flesh {
  int joint = 0;
  Vec3d centre{};
  double radius = 0;  // m
};

using LimbTurns = std::array<Vec3d, kLimbCount>;  // rotation vectors in the pelvis's axes, in degrees

// A slice is a stadium: up to three spheres along its longer side.
void fill_slice(const SkinnedMesh& body, const std::vector<int>& vertices, const Quaternion& upright,
                std::vector<Flesh>& spheres) {
  std::vector<Vec3d> points;
  std::vector<double> pull(body.skeleton.size());
  for (const int vertex : vertices) {
    points.push_back(rotated(upright, body.mesh.points[vertex]));
    for (const auto& [joint, weight] : body.weights[vertex]) pull[joint] += weight;
  }
  const auto joint = static_cast<int>(std::ranges::max_element(pull) - pull.begin());
  const auto [low, high] = box_around(points);
  const Vec3d half = 0.5 * (high - low);
  const double radius = std::min(half.x, half.z);
  const Vec3d reach{half.x - radius, 0, half.z - radius};
  for (const double side : {0.0, -1.0, 1.0}) {
    spheres.push_back({joint, rotated(inverse(upright), low + half + side * reach), radius});
    if (norm(reach) < 0.1 * radius) break;
  }
}

class Clearance {
 public:
  Clearance(const SkinnedMesh& body, const Humanoid& human)
      : body_(body), pelvis_(human.pelvis), limbs_{human.arms[0], human.arms[1], human.legs[0], human.legs[1]} {
    std::array<std::vector<int>, kLimbCount + 1> vertices;
    std::vector<bool> used(body.mesh.points.size());
    for (const Triangle& corners : body.mesh.triangles) used[corners[0]] = used[corners[1]] = used[corners[2]] = true;
    const std::vector<std::vector<int>> by_joint = vertices_by_joint(body);
    for (int joint = 0; joint < std::ssize(by_joint); ++joint) {
      std::ranges::copy_if(by_joint[joint], std::back_inserter(vertices[part_of(joint)]),
                           [&](int vertex) { return used[vertex]; });
    }
    for (int part = 0; part <= kLimbCount; ++part) fill(part, vertices[part]);
    for (int limb = 0; limb < kLimbCount; ++limb) add_pairs(limb);
  }

  // `turns` are those to start from.
  [[nodiscard]] LimbTurns turns_for(const Posture& posture, LimbTurns turns) const {
    for (int round = 0; round < kMostNudges; ++round) {
      const Posture now = turned(posture, turns);
      std::vector<Vec3d> centres(spheres_.size());
      std::ranges::transform(spheres_, centres.begin(), [&](const Flesh& sphere) {
        return transformed(now[sphere.joint], sphere.centre - body_.skeleton[sphere.joint].position);
      });
      bool is_clear = true;
      for (int limb = 0; limb < kLimbCount; ++limb) {
        const Vec3d nudge = rotated(inverse(now[pelvis_].rotation), nudge_for(limb, now, centres));
        turns[limb] = to_rotation_vector(from_rotation_vector(nudge) * from_rotation_vector(turns[limb]));
        is_clear &= nudge == Vec3d{};
      }
      if (is_clear) break;
    }
    return turns;
  }

  [[nodiscard]] Posture turned(const Posture& posture, const LimbTurns& turns) const {
    Posture result = posture;
    for (int joint = 0; joint < std::ssize(posture); ++joint) {
      const int limb = part_of(joint);
      if (limb == kLimbCount) continue;
      const Quaternion turn = from_rotation_vector(rotated(posture[pelvis_].rotation, turns[limb]));
      const Vec3d& pivot = posture[limbs_[limb].root].position;
      result[joint] = {turn * posture[joint].rotation, pivot + rotated(turn, posture[joint].position - pivot)};
    }
    return result;
  }

 private:
  struct Pair {
    int own;
    int other;
    double distance;  // m: the least between their centres
  };

  [[nodiscard]] int part_of(int joint) const {
    const auto holds = [&](const LimbJoints& limb) { return is_below(body_.skeleton, joint, limb.root); };
    return static_cast<int>(std::ranges::find_if(limbs_, holds) - limbs_.begin());
  }

  [[nodiscard]] Vec3d from_root(int limb, const Vec3d& point) const {
    return point - body_.skeleton[limbs_[limb].root].position;
  }

  void fill(int part, const std::vector<int>& vertices) {
    Quaternion upright;
    if (part < 2) upright = shortest_arc(from_root(part, body_.skeleton[limbs_[part].end].position), {0, -1, 0});
    std::map<double, std::vector<int>> slices;
    for (const int vertex : vertices) {
      slices[std::floor(rotated(upright, body_.mesh.points[vertex]).y / kSliceWidth)].push_back(vertex);
    }
    for (const auto& [level, slice] : slices) fill_slice(body_, slice, upright, spheres_);
  }

  [[nodiscard]] bool is_free(const Flesh& sphere) const {
    const int limb = part_of(sphere.joint);
    return limb < kLimbCount && norm(from_root(limb, sphere.centre)) >
                                    kFreeFrom * norm(from_root(limb, body_.skeleton[limbs_[limb].middle].position));
  }

  // An arm gives way to all else, and a leg to the other leg. The rest pose is always clear.
  void add_pairs(int limb) {
    const bool is_arm = limb < 2;
    for (int own = 0; own < std::ssize(spheres_); ++own) {
      const Flesh& a = spheres_[own];
      if (part_of(a.joint) != limb || !is_free(a)) continue;
      const double room = is_arm ? std::min(kRoomPerLever * norm(from_root(limb, a.centre)), kArmRoom) : kLegRoom;
      for (int other = 0; other < std::ssize(spheres_); ++other) {
        const Flesh& b = spheres_[other];
        const int part = part_of(b.joint);
        const bool counts = is_arm ? part != limb : part == (limb ^ 1) && is_free(b);
        if (counts)
          pairs_[limb].push_back({own, other, std::min(a.radius + b.radius + room, norm(a.centre - b.centre))});
      }
    }
  }

  // A rotation vector in the world, that eases the limb's deepest overlap.
  [[nodiscard]] Vec3d nudge_for(int limb, const Posture& posture, const std::vector<Vec3d>& centres) const {
    double deepest = kCloseEnough;
    Vec3d nudge{};
    for (const auto& [own, other, distance] : pairs_[limb]) {
      const Vec3d away = centres[own] - centres[other];
      const double depth = distance - norm(away);
      if (depth <= deepest) continue;
      deepest = depth;
      const Vec3d lever = cross(centres[own] - posture[limbs_[limb].root].position, normalized(away));
      nudge = std::min(kDegreesPerRadian * depth / std::max(norm(lever), 1e-9), kMostNudge) * normalized(lever);
    }
    return nudge;
  }

  const SkinnedMesh& body_;
  int pelvis_;
  std::array<LimbJoints, kLimbCount> limbs_;
  std::vector<Flesh> spheres_;  // in the rest pose
  std::array<std::vector<Pair>, kLimbCount> pairs_;
};

// The first stays as it is.
LimbTurns smoothed(const std::vector<LimbTurns>& turns, int key) {
  const int reach = std::min(key, kSmoothedOver);
  LimbTurns mean{};
  for (int step = -reach; step <= reach; ++step) {
    const double weight = (reach + 1.0 - std::abs(step)) / ((reach + 1) * (reach + 1));
    const LimbTurns& other = turns[std::min<std::size_t>(key + step, turns.size() - 1)];
    for (int limb = 0; limb < kLimbCount; ++limb) mean[limb] += weight * other[limb];
  }
  return mean;
}

}  // namespace

void keep_limbs_clear(const SkinnedMesh& body, const Humanoid& human, std::span<Posture> postures) {
  const Clearance clearance(body, human);
  std::vector<LimbTurns> turns;
  turns.reserve(postures.size());
  LimbTurns last{};
  for (const Posture& posture : postures) {
    for (Vec3d& turn : last) turn = kKeptTurn * turn;
    last = turns.emplace_back(clearance.turns_for(posture, last));
  }
  for (int key = 0; key < std::ssize(postures); ++key) {
    postures[key] = clearance.turned(postures[key], smoothed(turns, key));
  }
}

}  // namespace sateen
