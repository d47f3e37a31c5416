#include "host/formats/gltf_character.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "host/base/input_limits.h"
#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/gltf_clip.h"
#include "host/formats/gltf_file.h"
#include "host/formats/gltf_skeleton.h"
#include "host/formats/group_list.h"

namespace sateen {

// A mesh without a skin has its own node for a single joint.
struct GltfCharacter::Rig {
  struct Joint {
    int node;
    Affine inverse_bind;
  };
  struct Influence {
    std::size_t vertex;
    std::size_t joint;
    double weight;
  };
  struct Part {
    int node;
    int uvs;  // an accessor, or -1
    std::size_t vertices;
    std::size_t triangles;  // its own and those before it
  };

  Rig(const std::filesystem::path& path, std::string bytes) : file(path, std::move(bytes)) {}

  GltfFile file;
  Mesh bind_pose;
  std::vector<Vec3d> stored;  // as the file has them, with its morph targets at their default weights
  std::vector<Joint> joints;
  std::vector<Influence> influences;
  std::vector<Part> parts;  // one for each primitive
};

namespace {

using Rig = GltfCharacter::Rig;

// Skinned vertices go along arcs. A joint that turns by 10 rad/s leaves these chords within 0.4% of its limb's length.
constexpr double kPosesPerSecond = 60;

std::vector<Vec3d> skinned(const Rig& rig, const std::vector<Affine>& nodes) {
  std::vector<Affine> joints(rig.joints.size());
  std::ranges::transform(rig.joints, joints.begin(),
                         [&](const Rig::Joint& joint) { return nodes[joint.node] * joint.inverse_bind; });
  std::vector<Vec3d> points(rig.stored.size());
  for (const auto& [vertex, joint, weight] : rig.influences)
    points[vertex] += weight * (joints[joint] * rig.stored[vertex]);
  return points;
}

class SkinnedClip final : public Animation {
 public:
  SkinnedClip(std::shared_ptr<const Rig> rig, GltfClip clip) : rig_(std::move(rig)), clip_(std::move(clip)) {}

  [[nodiscard]] std::vector<Vec3d> points_at(double time) const override {
    return skinned(*rig_, clip_.nodes_at(time));
  }
  [[nodiscard]] double duration() const override { return clip_.duration(); }
  [[nodiscard]] double rate() const override { return kPosesPerSecond; }
  [[nodiscard]] std::string as_file() const override { return rig_->file.embedded(); }

 private:
  std::shared_ptr<const Rig> rig_;
  GltfClip clip_;
};

// Those of the file's default scene; all of them if it has no scene.
std::vector<bool> shown_nodes(const GltfFile& file) {
  const tinygltf::Model& model = file.model();
  std::vector<bool> shown(model.nodes.size(), model.scenes.empty());
  if (model.scenes.empty()) return shown;
  std::vector<int> waiting = file.at(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    std::ranges::copy(file.at(model.nodes, waiting[next], "node").children, std::back_inserter(waiting));
    shown[waiting[next]] = true;
  }
  return shown;
}

bool has_triangles(const tinygltf::Primitive& primitive) {
  return primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
}

// An index that the file stores as a number among others.
std::size_t index_below(const GltfFile& file, double value, std::size_t count, std::string_view kind) {
  if (value >= 0 && value < static_cast<double>(count)) return static_cast<std::size_t>(value);
  file.fail(fmt::format("a mesh uses {} {} of only {}; export it again", kind, value, count));
}

// The primitive's vertices are the rig's last, from `first` on.
void add_triangles(Rig& rig, const tinygltf::Primitive& primitive, std::size_t first, bool mirrored) {
  std::vector<double> indices(rig.stored.size() - first);
  std::iota(indices.begin(), indices.end(), 0);
  if (primitive.indices >= 0) indices = rig.file.values(primitive.indices, 1);
  const auto corner = [&](std::size_t place) {
    return static_cast<int>(first + index_below(rig.file, indices[place], rig.stored.size() - first, "vertex"));
  };
  for (std::size_t i = 0; i + 2 < indices.size(); i += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
    Triangle triangle{corner(primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i), corner(i + 1), corner(i + 2)};
    if ((primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1) != mirrored) std::swap(triangle[1], triangle[2]);
    rig.bind_pose.triangles.push_back(triangle);
  }
}

void add_skin(Rig& rig, const tinygltf::Skin& skin) {
  const std::vector<double> matrices =
      skin.inverseBindMatrices < 0 ? std::vector<double>() : rig.file.values(skin.inverseBindMatrices, 16);
  if (skin.joints.empty() || (!matrices.empty() && matrices.size() < 16 * skin.joints.size())) {
    rig.file.fail("a skin needs joints, and an inverse bind matrix for each; export it again");
  }
  for (std::size_t k = 0; k < skin.joints.size(); ++k) {
    static_cast<void>(rig.file.at(rig.file.model().nodes, skin.joints[k], "node"));
    rig.joints.push_back(
        {skin.joints[k], matrices.empty() ? Affine{} : affine_of(std::span(matrices).subspan(16 * k))});
  }
}

// Its joints are the rig's last, from `first_joint` on. Weights are scaled to sum to 1, and a vertex with none follows
// the first joint.
void add_influences(Rig& rig, const tinygltf::Primitive& primitive, std::size_t first, std::size_t first_joint,
                    bool has_skin) {
  const std::size_t first_influence = rig.influences.size();
  std::vector<double> totals(rig.stored.size() - first);
  for (int set = 0; has_skin; ++set) {
    const auto joint_set = primitive.attributes.find(fmt::format("JOINTS_{}", set));
    const auto weight_set = primitive.attributes.find(fmt::format("WEIGHTS_{}", set));
    if (joint_set == primitive.attributes.end() || weight_set == primitive.attributes.end()) break;
    const std::vector<double> joints = rig.file.values(joint_set->second, 4);
    const std::vector<double> weights = rig.file.values(weight_set->second, 4);
    if (joints.size() != 4 * totals.size() || weights.size() != joints.size()) {
      rig.file.fail(fmt::format("JOINTS_{0} and WEIGHTS_{0} need an entry for each vertex; export it again", set));
    }
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] <= 0) continue;
      const std::size_t joint = index_below(rig.file, joints[i], rig.joints.size() - first_joint, "joint");
      rig.influences.push_back({first + i / 4, first_joint + joint, weights[i]});
      totals[i / 4] += weights[i];
    }
  }
  for (Rig::Influence& influence : std::span(rig.influences).subspan(first_influence)) {
    influence.weight /= totals[influence.vertex - first];
  }
  for (std::size_t i = 0; i < totals.size(); ++i) {
    if (totals[i] == 0) rig.influences.push_back({first + i, first_joint, 1});
  }
}

bool is_mirroring(const Affine& a) { return dot(a.linear.x, cross(a.linear.y, a.linear.z)) < 0; }

std::vector<double> morphed(const GltfFile& file, const tinygltf::Primitive& primitive,
                            const std::vector<double>& weights) {
  std::vector<double> positions = file.values(primitive.attributes.at("POSITION"), 3);
  for (std::size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
    const auto shifts = primitive.targets[target].find("POSITION");
    if (weights[target] == 0 || shifts == primitive.targets[target].end()) continue;
    const std::vector<double> values = file.values(shifts->second, 3);
    if (values.size() != positions.size()) file.fail("a morph target needs an entry for each vertex; export it again");
    for (std::size_t i = 0; i < values.size(); ++i) positions[i] += weights[target] * values[i];
  }
  return positions;
}

void add_node(Rig& rig, int index, const std::vector<Affine>& nodes) {
  const tinygltf::Model& model = rig.file.model();
  const tinygltf::Node& node = model.nodes[index];
  const std::size_t first_joint = rig.joints.size();
  if (node.skin >= 0) {
    add_skin(rig, rig.file.at(model.skins, node.skin, "skin"));
  } else {
    rig.joints.push_back({index, {}});
  }
  const Rig::Joint& root = rig.joints[first_joint];
  const bool mirrored = is_mirroring(nodes[root.node] * root.inverse_bind);
  const tinygltf::Mesh& mesh = rig.file.at(model.meshes, node.mesh, "mesh");
  for (const tinygltf::Primitive& primitive : mesh.primitives) {
    if (!has_triangles(primitive)) continue;
    const std::size_t first = rig.stored.size();
    const std::vector<double> positions =
        morphed(rig.file, primitive, node.weights.empty() ? mesh.weights : node.weights);
    for (std::size_t i = 0; i < positions.size(); i += 3) {
      rig.stored.push_back({positions[i], positions[i + 1], positions[i + 2]});
    }
    add_triangles(rig, primitive, first, mirrored);
    add_influences(rig, primitive, first, first_joint, node.skin >= 0);
    const auto uvs = primitive.attributes.find("TEXCOORD_0");
    rig.parts.push_back({index, uvs == primitive.attributes.end() ? -1 : uvs->second, positions.size() / 3,
                         rig.bind_pose.triangles.size()});
  }
}

// Many nodes may show one mesh, so a small file can ask for any amount of memory.
void check_totals(const GltfFile& file, const std::vector<int>& nodes) {
  const tinygltf::Model& model = file.model();
  const auto count = [&](int accessor) {
    return static_cast<double>(file.at(model.accessors, accessor, "accessor").count);
  };
  double vertices = 0;
  double triangles = 0;
  for (const int node : nodes) {
    for (const tinygltf::Primitive& primitive : file.at(model.meshes, model.nodes[node].mesh, "mesh").primitives) {
      if (!has_triangles(primitive)) continue;
      const int positions = primitive.attributes.at("POSITION");
      vertices += count(positions);
      triangles += count(primitive.indices < 0 ? positions : primitive.indices) /
                   (primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1);
    }
    if (vertices <= kMaxMeshVertices && triangles <= kMaxMeshFaces) continue;
    file.fail(fmt::format("it claims more than the limit of {} vertices or {} triangles; use a coarser mesh",
                          kMaxMeshVertices, kMaxMeshFaces));
  }
}

void check_points(const Rig& rig) {
  for (const Vec3d& point : rig.bind_pose.points) {
    if (norm(point) <= std::numeric_limits<float>::max()) continue;
    rig.file.fail("its nodes carry a vertex beyond 3.4e38; correct their scales and translations");
  }
}

// In glTF, v runs down.
void add_uvs(Mesh& mesh, const Rig& rig) {
  for (const Rig::Part& part : rig.parts) {
    const std::vector<double> uvs = rig.file.values(part.uvs, 2);
    if (uvs.size() != 2 * part.vertices) rig.file.fail("TEXCOORD_0 needs an entry for each vertex; export it again");
    for (std::size_t i = 0; i < uvs.size(); i += 2) mesh.uvs.push_back({uvs[i], 1 - uvs[i + 1]});
  }
  mesh.uv_triangles = mesh.triangles;
}

}  // namespace

bool is_gltf(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".gltf" || extension == ".glb";
}

GltfCharacter::GltfCharacter(const std::filesystem::path& file) : GltfCharacter(file, read_bytes(file)) {}

GltfCharacter::GltfCharacter(const std::filesystem::path& file, std::string bytes) {
  auto rig = std::make_shared<Rig>(file, std::move(bytes));
  const std::vector<Affine> nodes = GltfClip(rig->file, std::nullopt).nodes_at(0);
  const std::vector<bool> shown = shown_nodes(rig->file);
  std::vector<int> with_meshes;
  for (int index = 0; index < std::ssize(nodes); ++index) {
    if (shown[index] && rig->file.model().nodes[index].mesh >= 0) with_meshes.push_back(index);
  }
  check_totals(rig->file, with_meshes);
  for (const int index : with_meshes) add_node(*rig, index, nodes);
  rig->bind_pose.points = skinned(*rig, nodes);
  check_points(*rig);
  if (rig->bind_pose.triangles.empty())
    rig->file.fail("its scene has no triangles; export the character with its mesh");
  rig_ = std::move(rig);
}

const Mesh& GltfCharacter::bind_pose() const { return rig_->bind_pose; }

Mesh GltfCharacter::surface(std::vector<std::string>& warnings) const {
  const tinygltf::Model& model = rig_->file.model();
  Mesh mesh = rig_->bind_pose;
  GroupList groups;
  for (const Rig::Part& part : rig_->parts) {
    const tinygltf::Node& node = model.nodes[part.node];
    groups.claim(mesh, part.triangles, node.name.empty() ? model.meshes[node.mesh].name : node.name);
  }
  const auto bare = std::ranges::count_if(rig_->parts, [](const Rig::Part& part) { return part.uvs < 0; });
  if (bare == 0) {
    add_uvs(mesh, *rig_);
  } else if (bare < std::ssize(rig_->parts)) {
    warnings.push_back(rig_->file.note("a primitive has no UVs, so the mesh is read without any; unwrap them all"));
  }
  return mesh;
}

SkinnedMesh GltfCharacter::skin() const {
  SkinnedMesh skin{rig_->bind_pose, skeletal_clip(rig_->file, std::nullopt).skeleton, {}};
  const std::vector<int> order = GltfClip(rig_->file, std::nullopt).order();
  std::vector<int> joint_of(order.size());
  for (int joint = 0; joint < std::ssize(order); ++joint) joint_of[order[joint]] = joint;
  skin.weights.resize(rig_->stored.size());
  for (const auto& [vertex, joint, weight] : rig_->influences) {
    skin.weights[vertex].push_back({joint_of[rig_->joints[joint].node], weight});
  }
  return skin;
}

std::vector<std::string> GltfCharacter::clip_names() const { return clip_names_of(rig_->file); }

std::shared_ptr<const Animation> GltfCharacter::clip(int index, std::vector<std::string>& warnings) const {
  GltfClip clip(rig_->file, index);
  if (clip.moves_morph_targets()) {
    warnings.emplace_back(
        "the clip's morph targets keep their default weights; to keep them, export its vertices as a sequence");
  }
  return std::make_shared<const SkinnedClip>(rig_, std::move(clip));
}

}  // namespace sateen
