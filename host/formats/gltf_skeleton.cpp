#include "host/formats/gltf_skeleton.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/formats/gltf_file.h"
#include "host/geometry/rigid_fit.h"

namespace sateen {
namespace {

constexpr std::size_t kMostSkeletonNodes = 4096;

std::array<Vec3d, 6> axes_of(const Affine& node) {
  const Vec3d x = normalized(node.linear.x);
  const Vec3d y = normalized(node.linear.y);
  const Vec3d z = normalized(node.linear.z);
  return {x, y, z, -x, -y, -z};
}

}  // namespace

SkeletalClip skeletal_clip(const GltfFile& file, std::optional<int> clip) {
  const std::vector<tinygltf::Node>& nodes = file.model().nodes;
  if (nodes.size() > kMostSkeletonNodes) {
    file.fail(fmt::format("it has over {} nodes; export only the character", kMostSkeletonNodes));
  }
  const std::vector<Affine> rest = GltfClip(file, std::nullopt).nodes_at(0);
  const GltfClip moving(file, clip);
  SkeletalClip result{{}, moving.duration(), {}};
  std::vector<int> parents(nodes.size(), -1);
  for (const int node : moving.order()) {
    for (const int child : nodes[node].children) parents[child] = static_cast<int>(result.skeleton.size());
    result.skeleton.push_back({nodes[node].name, parents[node], rest[node].shift});
  }
  result.at = [rest, moving](double time) {
    const std::vector<Affine> now = moving.nodes_at(time);
    Posture posture(now.size());
    std::ranges::transform(moving.order(), posture.begin(), [&](int node) {
      return Pose{best_fit(axes_of(rest[node]), axes_of(now[node])).rotation, now[node].shift};
    });
    return posture;
  };
  return result;
}

std::vector<std::string> clip_names_of(const GltfFile& file) {
  const std::vector<tinygltf::Animation>& clips = file.model().animations;
  std::vector<std::string> names(clips.size());
  std::ranges::transform(clips, names.begin(), &tinygltf::Animation::name);
  return names;
}

}  // namespace sateen
