// A world's state as bytes: a checkpoint, with the materials that a run's checkpoint leaves to its scene.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "host/base/digest.h"
#include "host/engine/checkpoint.h"
#include "host/formats/json_text.h"
#include "host/python/bindings.h"
#include "host/scene/file/fabric_reader.h"
#include "host/scene/file/scene_writer.h"
#include "sateen/error.h"

namespace sateen::python {
namespace {

void for_each_fabric(auto& scene, const auto& visit) {
  for (auto& cloth : scene.cloths) {
    visit(cloth.fabric);
    for (auto& [group, panel] : cloth.panels) visit(panel.fabric);
  }
}

std::uint64_t digest_of_meshes(const SceneDescription& scene) {
  Digest digest;
  for (const Cloth& cloth : scene.cloths) {
    const std::array<std::uint64_t, 2> counts{cloth.source.mesh->points.size(), cloth.panels.size()};
    digest.add(counts).add(cloth.source.mesh->triangles);
  }
  return digest.value();
}

void put_materials(Sections& sections, const SceneDescription& scene) {
  std::vector<std::string> fabrics;
  for_each_fabric(scene, [&](const Fabric& fabric) { fabrics.push_back(fabric_json(fabric).dump()); });
  std::vector<double> frictions(scene.colliders.size());
  std::ranges::transform(scene.colliders, frictions.begin(), &Collider::friction);
  sections.put("scene.meshes", digest_of_meshes(scene));
  sections.put("scene.fabrics", fabrics);
  sections.put("scene.frictions", frictions);
}

std::shared_ptr<const SceneDescription> with_stored_materials(const Sections& sections, SceneDescription scene) {
  std::uint64_t meshes = 0;
  std::vector<std::string> fabrics;
  std::vector<double> frictions;
  sections.get("scene.meshes", meshes);
  sections.get("scene.fabrics", fabrics);
  sections.get("scene.frictions", frictions);
  if (meshes != digest_of_meshes(scene) || frictions.size() != scene.colliders.size()) {
    throw Error("it was stored from other meshes or colliders; load it into a world with the same");
  }
  std::size_t next = 0;
  for_each_fabric(scene, [&](Fabric& fabric) {
    Sections::require(next < fabrics.size(), "scene.fabrics");
    const nlohmann::json table{{"fabric", parse_json(fabrics[next++], "fabric")}};
    fabric = read_fabrics(Field(table, "the state"), {}).at("fabric");
  });
  for (std::size_t k = 0; k < frictions.size(); ++k) scene.colliders[k].friction = frictions[k];
  scene.changes = nullptr;
  return std::make_shared<const SceneDescription>(std::move(scene));
}

// A checkpoint holds no other changes than tears.
void require_only_tears(const SceneDescription& scene, int world) {
  if (!scene.changes) return;
  const Changes& changes = *scene.changes;
  const bool has_particles = std::ranges::any_of(changes.added, [](const Addition& each) { return each.parent < 0; });
  const bool has_spheres = !changes.spheres.empty() || !scene.spheres.empty();
  if (!has_particles && !has_spheres && changes.removed.empty()) return;
  throw Error(fmt::format("world {} has changed its particles or spheres, which no file holds; use save()", world));
}

nb::bytes encode(const BoundEngine& core, int world) {
  const std::string bytes = core.locked([&](const Engine& engine) {
    require_only_tears(*engine.scene(world), world);
    Sections sections;
    put_world(sections, *engine.save_portably(world));
    put_materials(sections, *engine.scene(world));
    return sections.encode();
  });
  return nb::bytes(bytes.data(), bytes.size());
}

// For that world.
BoundState decode(const BoundEngine& core, int world, const nb::bytes& bytes) {
  Sections sections = Sections::decode({bytes.c_str(), bytes.size()});
  return {core.locked([&](const Engine& engine) {
    const auto scene = with_stored_materials(sections, *engine.scene(world));
    return get_world(std::move(sections), scene);
  })};
}

}  // namespace

void bind_states(nb::module_& module) {
  module.def("encode_state", &encode);
  module.def("decode_state", &decode);
}

}  // namespace sateen::python
