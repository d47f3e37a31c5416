#include "host/formats/gltf_clip.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/formats/gltf_file.h"

namespace sateen {
namespace {

using Value = GltfClip::Value;
using Interpolation = GltfClip::Interpolation;

constexpr std::array<std::string_view, 3> kPropertyNames{"translation", "rotation", "scale"};

Value mixed(double of_a, const Value& a, double of_b, const Value& b) {
  Value sum{};
  for (std::size_t k = 0; k < sum.size(); ++k) sum[k] = of_a * a[k] + of_b * b[k];
  return sum;
}

double inner(const Value& a, const Value& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

// The short way round. Its length is left to the caller.
Value slerp(const Value& from, const Value& to, double share) {
  const double cosine = inner(from, to) / std::sqrt(inner(from, from) * inner(to, to));
  const double sign = std::copysign(1.0, cosine);
  const double angle = std::acos(std::min(1.0, std::abs(cosine)));
  if (angle < 1e-6) return mixed(1 - share, from, sign * share, to);
  return mixed(std::sin((1 - share) * angle), from, sign * std::sin(share * angle), to);
}

// `from` is a key's value, followed by its tangent, and the next key's tangent and value.
Value hermite(const Value* from, double t, double interval) {
  const double rise = t * t * (3 - 2 * t);
  return mixed(1, mixed(1 - rise, from[0], rise, from[3]), interval,
               mixed(t * (1 - t) * (1 - t), from[1], t * t * (t - 1), from[2]));
}

Value value_at(const GltfClip::Channel& channel, double time) {
  const std::vector<double>& times = channel.times;
  const std::size_t next = std::ranges::upper_bound(times, time) - times.begin();
  const std::size_t key = std::max<std::size_t>(next, 1) - 1;
  const bool cubic = channel.interpolation == Interpolation::kCubic;
  const Value* from = &channel.values[cubic ? 3 * key + 1 : key];
  if (next == 0 || next == times.size() || channel.interpolation == Interpolation::kStep) return *from;
  const double interval = times[next] - times[key];
  const double share = (time - times[key]) / interval;
  if (cubic) return hermite(from, share, interval);
  return channel.property == GltfClip::kRotation ? slerp(from[0], from[1], share)
                                                 : mixed(1 - share, from[0], share, from[1]);
}

Affine composed(const std::array<Value, 3>& properties) {
  const auto& [shift, turn, scale] = properties;
  const double length = std::sqrt(inner(turn, turn));
  const Mat3<double> axes = to_matrix(
      length > 0 ? Quaternion{turn[3] / length, (1 / length) * Vec3d{turn[0], turn[1], turn[2]}} : Quaternion{});
  return {{scale[0] * axes.x, scale[1] * axes.y, scale[2] * axes.z}, {shift[0], shift[1], shift[2]}};
}

GltfClip::Channel read_channel(const GltfFile& file, const tinygltf::AnimationSampler& sampler, int node,
                               GltfClip::Property property) {
  GltfClip::Channel channel{node, property, Interpolation::kLinear, file.values(sampler.input, 1), {}};
  if (sampler.interpolation == "STEP") channel.interpolation = Interpolation::kStep;
  if (sampler.interpolation == "CUBICSPLINE") channel.interpolation = Interpolation::kCubic;
  const int width = property == GltfClip::kRotation ? 4 : 3;
  const std::vector<double> values = file.values(sampler.output, width);
  for (std::size_t first = 0; first < values.size(); first += width) {
    std::copy_n(&values[first], width, channel.values.emplace_back().begin());
  }
  const std::size_t per_key = channel.interpolation == Interpolation::kCubic ? 3 : 1;
  if (channel.times.empty() || channel.values.size() != per_key * channel.times.size() ||
      !std::ranges::is_sorted(channel.times)) {
    file.fail(fmt::format("the {} of node {} needs rising times and a value for each; export the clip again",
                          kPropertyNames[property], node));
  }
  return channel;
}

}  // namespace

Affine affine_of(std::span<const double> matrix) {
  const auto column = [&](std::size_t k) { return Vec3d{matrix[4 * k], matrix[4 * k + 1], matrix[4 * k + 2]}; };
  return {{column(0), column(1), column(2)}, column(3)};
}

GltfClip::GltfClip(const GltfFile& file, std::optional<int> clip) {
  add_nodes(file);
  if (clip) add_channels(file, *clip);
}

void GltfClip::add_nodes(const GltfFile& file) {
  const std::vector<tinygltf::Node>& nodes = file.model().nodes;
  nodes_.resize(nodes.size());
  for (int index = 0; index < std::ssize(nodes); ++index) {
    const tinygltf::Node& node = nodes[index];
    const std::array given{&node.translation, &node.rotation, &node.scale};
    for (std::size_t k = 0; k < given.size(); ++k) {
      std::copy_n(given[k]->begin(), std::min<std::size_t>(given[k]->size(), 4), nodes_[index].properties[k].begin());
    }
    if (node.matrix.size() == 16) nodes_[index].matrix = affine_of(node.matrix);
    for (const int child : node.children) {
      if (file.at(nodes_, child, "node").parent >= 0)
        file.fail(fmt::format("node {} has two parents; export it again", child));
      nodes_[child].parent = index;
    }
  }
  for (int index = 0; index < std::ssize(nodes); ++index) {
    if (nodes_[index].parent < 0) order_.push_back(index);
  }
  std::size_t next = 0;
  while (next < order_.size()) std::ranges::copy(nodes[order_[next++]].children, std::back_inserter(order_));
  if (order_.size() < nodes.size()) file.fail("a node is its own ancestor; export it again");
}

void GltfClip::add_channels(const GltfFile& file, int clip) {
  const tinygltf::Animation& animation = file.at(file.model().animations, clip, "animation");
  for (const tinygltf::AnimationChannel& channel : animation.channels) {
    moves_morph_targets_ |= channel.target_path == "weights";
    const auto property = std::ranges::find(kPropertyNames, channel.target_path) - kPropertyNames.begin();
    if (property == std::ssize(kPropertyNames) || channel.target_node < 0) continue;
    if (file.at(nodes_, channel.target_node, "node").matrix) {
      file.fail(fmt::format("node {} is animated but has a matrix, which glTF forbids; export it again",
                            channel.target_node));
    }
    channels_.push_back(read_channel(file, file.at(animation.samplers, channel.sampler, "sampler"), channel.target_node,
                                     static_cast<Property>(property)));
    duration_ = std::max(duration_, channels_.back().times.back());
  }
}

std::vector<Affine> GltfClip::nodes_at(double time) const {
  std::vector<Node> nodes = nodes_;
  for (const Channel& channel : channels_) nodes[channel.node].properties[channel.property] = value_at(channel, time);
  std::vector<Affine> placed(nodes.size());
  for (const int index : order_) {
    const Node& node = nodes[index];
    const Affine local = node.matrix ? *node.matrix : composed(node.properties);
    placed[index] = node.parent < 0 ? local : placed[node.parent] * local;
  }
  return placed;
}

}  // namespace sateen
