#include "host/scene/file/deformation_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/formats/gltf_character.h"
#include "host/formats/sequence.h"
#include "host/geometry/rigid_fit.h"
#include "host/scene/deformation.h"
#include "host/scene/file/motion_reader.h"
#include "host/scene/file/scene_format.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr Limits kBlendTime{0, 100};  // s
constexpr double kClipBlend = 0.5;    // s: no clip starts in the bind pose

// Gives an Error from a file the place in the scene that names the file.
template <class Read>
auto read_for(const Field& field, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    field.fail(error.what());
  }
}

// By name or by index.
int read_one_of(const Field& field, const std::vector<std::string>& names) {
  if (!field.is_text()) return field.integer(0, static_cast<int>(names.size()) - 1);
  if (std::ranges::count(names, field.text()) > 1) field.fail("several have that name; give an index, counted from 0");
  if (std::ranges::all_of(names, &std::string::empty)) field.fail("none has a name; give an index, counted from 0");
  return static_cast<int>(field.choice(std::vector<std::string_view>(names.begin(), names.end())));
}

Deformation read_sequence_keys(const Field& field, const MeshLibrary& meshes, const Mesh& mesh) {
  field.allow_keys({"vertices", "fps", "loop", "blend", "scale", "rotate", "translate"});
  if (!field["vertices"]) field["vertices"].fail("give the path of a .npy file, relative to the scene file");
  const std::filesystem::path file = meshes.path_of(field["vertices"]);
  const double fps = field["fps"].number(kFrameRate);
  Deformation deformation;
  deformation.loop = field["loop"] && field["loop"].boolean();
  deformation.blend = field["blend"].number_or(0, kBlendTime);
  if (field["scale"] || field["rotate"] || field["translate"]) deformation.placement = read_placement(field);
  deformation.animation =
      read_for(field["vertices"], [&] { return read_sequence(file, mesh.points.size(), fps, deformation.loop); });
  return deformation;
}

Deformation read_animation_keys(const Field& field, const GltfCharacter& character,
                                std::vector<std::string>& warnings) {
  field.allow_keys({"clip", "loop", "blend"});
  const std::vector<std::string> names = character.clip_names();
  if (names.empty()) field.fail("the mesh file has no clip; export it with one, or remove this key");
  Deformation deformation;
  deformation.clip = field["clip"] ? read_one_of(field["clip"], names) : 0;
  deformation.loop = field["loop"] && field["loop"].boolean();
  deformation.blend = field["blend"].number_or(kClipBlend, kBlendTime);
  std::vector<std::string> remarks;
  deformation.animation = read_for(field, [&] { return character.clip(*deformation.clip, remarks); });
  for (const std::string& remark : remarks) warnings.push_back(field.note(remark));
  return deformation;
}

// The root of the mean squared distance from their middle.
double size_of(const std::vector<Vec3d>& points) {
  const Vec3d middle = mean_of(points);
  double sum = 0;
  for (const Vec3d& point : points) sum += dot(point - middle, point - middle);
  return std::sqrt(sum / static_cast<double>(points.size()));
}

// What is allowed, and seldom meant.
void check_poses(const Field& field, const Collider& body, std::vector<std::string>& warnings) {
  const std::vector<Vec3d> first = deformed_points(body, 0);
  check_reach(field, first);
  const double ratio = size_of(first) / (body.placement.scale * size_of(body.source.mesh->points));
  if (ratio > 3 || ratio < 1.0 / 3) {
    warnings.push_back(field.note(
        fmt::format(R"(its first pose is {:.3g} times the size of the mesh; check their units and "scale")", ratio)));
  }
  if (!body.deformation->loop) return;
  const Animation& animation = *body.deformation->animation;
  const std::vector<Vec3d> start = animation.points_at(0);
  const std::vector<Vec3d> end = animation.points_at(std::max(animation.duration() - 1 / animation.rate(), 0.0));
  if (norm(mean_of(end) - mean_of(start)) > 0.5 * size_of(start)) {
    warnings.push_back(
        field.note(R"(it ends far from its start, so the loop jumps back; export it moving on the spot, )"
                   R"(and carry it along with "motion")"));
  }
}

}  // namespace

void check_deformable(const Field& entry, Shape shape) {
  for (const std::string_view key : {"sequence", "animation"}) {
    if (entry[key] && shape != Shape::kMesh) entry[key].fail(R"(only the shape "mesh" deforms; remove this key)");
  }
  if (entry["sequence"] && entry["animation"]) entry.fail(R"(give a collider either "sequence" or "animation")");
}

void read_body(const Field& entry, MeshLibrary& meshes, Collider& collider) {
  const Field field = entry["mesh"];
  if (entry["animation"] && field && is_gltf(meshes.path_of(field))) {
    const std::filesystem::path file = meshes.path_of(field);
    const GltfCharacter character = read_for(field, [&] { return GltfCharacter(file); });
    collider.source = {file, std::make_shared<const Mesh>(character.bind_pose())};
    collider.deformation = read_animation_keys(entry["animation"], character, meshes.warnings());
  } else {
    if (entry["animation"])
      entry["animation"].fail(R"(clips come from a .glb or .gltf "mesh"; for others use "sequence")");
    collider.source = meshes.read(field);
  }
  if (entry["sequence"]) collider.deformation = read_sequence_keys(entry["sequence"], meshes, *collider.source.mesh);
  if (collider.deformation)
    check_poses(entry[entry["sequence"] ? "sequence" : "animation"], collider, meshes.warnings());
}

std::optional<Mount> read_mount(const Field& entry, std::span<const Collider> colliders) {
  const Field field = entry["body"];
  if (!field) {
    if (entry["anchor"]) entry["anchor"].fail(R"(an anchor is a place on a body; add "body", or remove this key)");
    return std::nullopt;
  }
  for (const std::string_view key : {"motion", "pivot"}) {
    if (entry[key]) entry[key].fail(R"(these targets follow their "body"; remove this key)");
  }
  constexpr std::string_view kFix = R"(name a collider with a "sequence" or an "animation", or use "motion" instead)";
  if (colliders.empty()) field.fail(kFix);
  std::vector<std::string> names(colliders.size());
  std::ranges::transform(colliders, names.begin(), &Collider::name);
  Mount mount{read_one_of(field, names)};
  if (!colliders[mount.collider].deformation) field.fail(fmt::format("that collider is rigid; {}", kFix));
  if (entry["anchor"]) mount.anchor = entry["anchor"].vector();
  return mount;
}

}  // namespace sateen
