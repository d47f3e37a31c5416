// Skeletons disagree on what a "shoulder" or a "leg" is, but not on hands and feet. So those are found by name, and the
// rest by going up from them.
#include "host/garment/motion/humanoid.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "host/base/words.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr std::array<std::string_view, 2> kSideWords{"left", "right"};

struct LimbWords {
  std::string_view joint;
  std::string_view part;
  std::array<std::string_view, 2> examples;
};
constexpr LimbWords kArmWords{"wrist", "hand", {"LeftHand, L_Wrist or hand.L", "RightHand, R_Wrist or hand.R"}};
constexpr LimbWords kLegWords{"ankle", "foot", {"LeftFoot, L_Ankle or foot.L", "RightFoot, R_Ankle or foot.R"}};

std::string letters_of(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
  return letters;
}

bool names_end(std::string_view name, const LimbWords& words, std::string_view side) {
  const std::string letters = letters_of(name.substr(name.find_last_of(':') + 1));
  if (letters.starts_with("ik")) return false;  // a target, and no part of the body
  for (const std::string_view word : {words.joint, words.part}) {
    for (const std::string_view mark : {side, side.substr(0, 1)}) {
      if (letters.ends_with(fmt::format("{}{}", mark, word))) return true;
      if (letters.ends_with(fmt::format("{}{}", word, mark))) return true;
    }
  }
  return false;
}

// The highest, as SMPL has a foot below its ankle; -1 if there is none.
int end_named(const Skeleton& skeleton, const LimbWords& words, int side) {
  const auto found = std::ranges::find_if(
      skeleton, [&](const SkeletonJoint& joint) { return names_end(joint.name, words, kSideWords[side]); });
  return found == skeleton.end() ? -1 : static_cast<int>(found - skeleton.begin());
}

bool only_twists(const SkeletonJoint& joint) {
  const std::string letters = letters_of(joint.name);
  return letters.find("twist") != std::string::npos || letters.find("roll") != std::string::npos;
}

// Where the bone that ends at a joint starts; -1 if none does.
int joint_above(const Skeleton& skeleton, int joint) {
  if (joint < 0) return -1;
  int above = skeleton[joint].parent;
  while (above >= 0 && (only_twists(skeleton[above]) || skeleton[above].position == skeleton[joint].position)) {
    above = skeleton[above].parent;
  }
  return above;
}

LimbJoints limb_named(const Skeleton& skeleton, const LimbWords& words, int side, std::string_view file) {
  const int end = end_named(skeleton, words, side);
  if (end < 0) {
    throw Error(fmt::format("{}: no joint is named as the {} {}; call it such as {}", file, kSideWords[side],
                            words.joint, words.examples[side]));
  }
  const int middle = joint_above(skeleton, end);
  const int root = joint_above(skeleton, middle);
  if (root >= 0) return {root, middle, end};
  throw Error(fmt::format(R"({}: its {} {} "{}" needs the two bones of a limb above it; export the whole skeleton)",
                          file, kSideWords[side], words.joint, excerpt(skeleton[end].name)));
}

int meeting_of(const Skeleton& skeleton, const std::array<LimbJoints, 2>& limbs, std::string_view file) {
  const int joint = common_ancestor(skeleton, limbs[0].root, limbs[1].root);
  if (joint >= 0 && joint != limbs[0].root && joint != limbs[1].root) return joint;
  throw Error(fmt::format(R"({}: "{}" and "{}" do not end two limbs of one trunk; export the whole skeleton)", file,
                          excerpt(skeleton[limbs[0].end].name), excerpt(skeleton[limbs[1].end].name)));
}

void find_trunk(const Skeleton& skeleton, std::string_view file, Humanoid& human) {
  human.pelvis = meeting_of(skeleton, human.legs, file);
  human.chest = meeting_of(skeleton, human.arms, file);
  for (int joint = human.chest + 1; joint < std::ssize(skeleton) && human.head < 0; ++joint) {
    if (letters_of(skeleton[joint].name).ends_with("head") && is_below(skeleton, joint, human.chest))
      human.head = joint;
  }
}

// Of the joints that carry skin, the one that lies farthest in a direction.
int outermost(const SkinnedMesh& body, const Vec3d& direction) {
  const auto reach = [&](const Triangle& corners) { return dot(direction, body.mesh.points[corners[0]]); };
  const int vertex = std::ranges::max(body.mesh.triangles, {}, reach)[0];
  return std::ranges::max(body.weights[vertex], {}, &SkinWeight::weight).joint;
}

// The two bones in a row whose shorter is longest, between a limb's tip and where it meets the other.
std::optional<LimbJoints> longest_bones(const Skeleton& skeleton, int tip, int other_tip) {
  const int fork = common_ancestor(skeleton, tip, other_tip);
  std::optional<LimbJoints> best;
  double longest = 0;
  for (int end = tip; end > fork; end = skeleton[end].parent) {
    const int middle = joint_above(skeleton, end);
    const int root = joint_above(skeleton, middle);
    if (root <= fork) break;
    const double length = std::min(norm(skeleton[end].position - skeleton[middle].position),
                                   norm(skeleton[middle].position - skeleton[root].position));
    if (length > longest) best = {root, middle, end};
    longest = std::max(longest, length);
  }
  return best;
}

// `out` is where the left one points.
std::optional<std::array<LimbJoints, 2>> limbs_towards(const SkinnedMesh& body, const Vec3d& out) {
  const int left_tip = outermost(body, out);
  const int right_tip = outermost(body, {-out.x, out.y, out.z});
  const auto left = longest_bones(body.skeleton, left_tip, right_tip);
  const auto right = longest_bones(body.skeleton, right_tip, left_tip);
  if (left && right) return std::array{*left, *right};
  return std::nullopt;
}

}  // namespace

Humanoid humanoid_by_names(const Skeleton& skeleton, std::string_view file) {
  Humanoid human;
  for (const int side : {0, 1}) {
    human.legs[side] = limb_named(skeleton, kLegWords, side, file);
    human.arms[side] = limb_named(skeleton, kArmWords, side, file);
  }
  find_trunk(skeleton, file, human);
  return human;
}

Humanoid humanoid_of_body(const SkinnedMesh& body, std::string_view file) {
  const bool is_named = end_named(body.skeleton, kArmWords, 0) >= 0 && end_named(body.skeleton, kLegWords, 0) >= 0;
  const auto arms = limbs_towards(body, {1, 0, 0});
  const auto legs = limbs_towards(body, {0.3, -1, 0});
  if (is_named || !arms || !legs) return humanoid_by_names(body.skeleton, file);
  Humanoid human{*arms, *legs};
  find_trunk(body.skeleton, file, human);
  return human;
}

}  // namespace sateen
