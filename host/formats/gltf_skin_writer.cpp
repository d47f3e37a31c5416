#include "host/formats/gltf_skin_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>

#include "host/formats/gltf_file.h"
#include "host/geometry/box_tree.h"

namespace sateen {
namespace {

constexpr double kStillJoint = 1e-7;  // m: one that strays by less from its place needs no keys for that

class GltfWriter {
 public:
  using Json = nlohmann::json;

  explicit GltfWriter(const SkinnedMesh& skin)
      : skin_(skin), rest_(local_posture(skin.skeleton, rest_posture(skin.skeleton))) {
    document_ = {{"asset", {{"version", "2.0"}, {"generator", "Sateen"}}}, {"scene", 0}};
    add_nodes();
    add_mesh();
    add_skin();
  }

  void add_clip(const std::vector<Posture>& postures, double rate) {
    std::vector<float> times(postures.size());
    std::vector<std::vector<float>> turns(rest_.size());
    std::vector<std::vector<float>> shifts(rest_.size());
    std::vector<bool> strays(rest_.size());
    for (std::size_t key = 0; key < postures.size(); ++key) {
      times[key] = static_cast<float>(static_cast<double>(key) / rate);
      const Posture local = local_posture(skin_.skeleton, postures[key]);
      for (std::size_t joint = 0; joint < local.size(); ++joint) {
        const Quaternion turn = normalized(local[joint].rotation);
        append(turns[joint], turn.axis);
        turns[joint].push_back(static_cast<float>(turn.w));
        append(shifts[joint], local[joint].position);
        if (norm(local[joint].position - rest_[joint].position) > kStillJoint) strays[joint] = true;
      }
    }
    const int input = add_accessor(times, "SCALAR", 1);
    document_["accessors"][input].update({{"min", {times.front()}}, {"max", {times.back()}}});
    for (std::size_t joint = 0; joint < rest_.size(); ++joint) {
      add_channel(joint, "rotation", input, add_accessor(turns[joint], "VEC4", 4));
      if (strays[joint]) add_channel(joint, "translation", input, add_accessor(shifts[joint], "VEC3", 3));
    }
  }

  std::string text() {
    document_["buffers"][0] = {{"byteLength", buffer_.size()}, {"uri", data_uri(buffer_)}};
    return document_.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

 private:
  static void append(std::vector<float>& values, const Vec3d& vector) {
    for (const double value : {vector.x, vector.y, vector.z}) values.push_back(static_cast<float>(value));
  }

  static Json list_of(const Vec3d& vector) {
    const Vec3f rounded = vec_cast<float>(vector);
    return {rounded.x, rounded.y, rounded.z};
  }

  template <class T>
  int add_accessor(const std::vector<T>& values, const char* type, std::size_t width) {
    int component = TINYGLTF_COMPONENT_TYPE_FLOAT;
    if (std::is_integral_v<T>) {
      component = sizeof(T) == 2 ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    }
    const auto index = static_cast<int>(document_["accessors"].size());
    const std::size_t size = sizeof(T) * values.size();
    document_["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", size}});
    document_["accessors"].push_back(
        {{"bufferView", index}, {"componentType", component}, {"count", values.size() / width}, {"type", type}});
    const auto* bytes = reinterpret_cast<const unsigned char*>(values.data());
    buffer_.insert(buffer_.end(), bytes, bytes + size);
    return index;
  }

  // The joints, a root for them all, and the mesh.
  void add_nodes() {
    Json& nodes = document_["nodes"];
    Json roots = Json::array();
    for (std::size_t joint = 0; joint < rest_.size(); ++joint) {
      const auto& [name, parent, position] = skin_.skeleton[joint];
      const Vec3d& offset = rest_[joint].position;
      nodes.push_back({{"name", name}, {"translation", {offset.x, offset.y, offset.z}}});
      (parent < 0 ? roots : nodes[parent]["children"]).push_back(joint);
    }
    nodes.push_back({{"name", "skeleton"}, {"children", roots}});
    nodes.push_back({{"name", "body"}, {"mesh", 0}, {"skin", 0}});
    document_["scenes"][0]["nodes"] = {rest_.size(), rest_.size() + 1};
  }

  void add_mesh() {
    std::vector<float> points;
    for (const Vec3d& point : skin_.mesh.points) append(points, point);
    std::vector<std::uint32_t> corners;
    for (const Triangle& triangle : skin_.mesh.triangles)
      corners.insert(corners.end(), triangle.begin(), triangle.end());
    const int positions = add_accessor(points, "VEC3", 3);
    const auto [low, high] = box_around(skin_.mesh.points);
    document_["accessors"][positions].update({{"min", list_of(low)}, {"max", list_of(high)}});
    Json attributes{{"POSITION", positions}};
    std::size_t most = 0;
    for (const auto& weights : skin_.weights) most = std::max(most, weights.size());
    for (std::size_t set = 0; 4 * set < most; ++set) add_weights(set, attributes);
    const int indices = add_accessor(corners, "SCALAR", 1);
    document_["meshes"][0]["primitives"][0] = {{"attributes", attributes}, {"indices", indices}};
  }

  void add_weights(std::size_t set, Json& attributes) {
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;
    for (const auto& own : skin_.weights) {
      for (std::size_t place = 4 * set; place < 4 * set + 4; ++place) {
        const SkinWeight entry = place < own.size() ? own[place] : SkinWeight{};
        joints.push_back(static_cast<std::uint16_t>(entry.joint));
        weights.push_back(static_cast<float>(entry.weight));
      }
    }
    attributes[fmt::format("JOINTS_{}", set)] = add_accessor(joints, "VEC4", 4);
    attributes[fmt::format("WEIGHTS_{}", set)] = add_accessor(weights, "VEC4", 4);
  }

  void add_skin() {
    std::vector<float> matrices;
    Json joints;
    for (const SkeletonJoint& joint : skin_.skeleton) {
      joints.push_back(joints.size());
      matrices.insert(matrices.end(), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0});
      append(matrices, -joint.position);
      matrices.push_back(1);
    }
    const int inverses = add_accessor(matrices, "MAT4", 16);
    document_["skins"][0] = {{"joints", joints}, {"inverseBindMatrices", inverses}};
  }

  void add_channel(std::size_t joint, const char* path, int input, int output) {
    Json& clip = document_["animations"][0];
    const std::size_t sampler = clip["samplers"].size();
    clip["samplers"].push_back({{"input", input}, {"output", output}});
    clip["channels"].push_back({{"sampler", sampler}, {"target", {{"node", joint}, {"path", path}}}});
  }

  const SkinnedMesh& skin_;
  Posture rest_;  // local
  Json document_;
  std::vector<unsigned char> buffer_;
};

}  // namespace

std::string skinned_gltf(const SkinnedMesh& skin, const std::vector<Posture>& postures, double rate) {
  GltfWriter writer(skin);
  writer.add_clip(postures, rate);
  return writer.text();
}

}  // namespace sateen
