// Scenes, and colliders for a running engine, from files or from JSON text with meshes lent to it.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include <nlohmann/json.hpp>

#include "host/formats/json_text.h"
#include "host/python/arrays.h"
#include "host/scene/elements.h"
#include "host/scene/file/collider_reader.h"
#include "host/scene/file/scene_format.h"
#include "host/scene/file/scene_reader.h"
#include "host/scene/placement.h"
#include "sateen/error.h"

namespace sateen::python {
namespace {

struct BoundMesh {
  std::shared_ptr<const Mesh> mesh;
};
using BoundMeshes = std::map<std::string, BoundMesh>;

BoundMesh make_mesh(const Input<double, -1, 3>& vertices, const Input<int, -1, 3>& triangles) {
  const auto mesh = std::make_shared<Mesh>();
  for (std::size_t k = 0; k < vertices.shape(0); ++k) mesh->points.push_back(vector_at(&vertices(k, 0)));
  for (std::size_t k = 0; k < triangles.shape(0); ++k) {
    mesh->triangles.push_back({triangles(k, 0), triangles(k, 1), triangles(k, 2)});
  }
  return {mesh};
}

LentMeshes lend(const BoundMeshes& meshes) {
  LentMeshes::Table table;
  for (const auto& [name, bound] : meshes) table.emplace(name, bound.mesh);
  return LentMeshes(std::move(table));
}

BoundScene load(const std::filesystem::path& file) { return {std::make_shared<SceneDescription>(load_scene(file))}; }

BoundScene parse(const std::string& text, const BoundMeshes& meshes) {
  const LentMeshes lent = lend(meshes);
  return {std::make_shared<SceneDescription>(parse_scene(text, {}))};
}

// A row for each collider: its first mode, their number, its rule of friction, and its surface's velocity and spin.
using Links = Input<double, -1, 9>;

std::vector<Collider> parse_colliders(const Field& list, Axis up, const Links& links) {
  std::vector<std::string> warnings;
  MeshLibrary library({}, warnings);
  std::vector<Collider> colliders = read_colliders(list, up, library);
  if (links.shape(0) != colliders.size()) throw Error("links: give one row for each collider");
  for (std::size_t k = 0; k < colliders.size(); ++k) {
    colliders[k].first_mode = static_cast<int>(links(k, 0));
    colliders[k].mode_count = static_cast<int>(links(k, 1));
    colliders[k].surface = {static_cast<FrictionRule>(static_cast<int>(links(k, 2))),
                            vec_cast<float>(vector_at(&links(k, 3))), vec_cast<float>(vector_at(&links(k, 6)))};
  }
  return colliders;
}

// In each world they take the places from its entry of `firsts` on, which may be new ones at the end.
void put_colliders(const BoundEngine& core, const std::string& text, const BoundMeshes& meshes, const Links& links,
                   const IndexInput& firsts) {
  const LentMeshes lent = lend(meshes);
  const nlohmann::json document = parse_json(text, "colliders");
  const Field list(document, "colliders");
  core.locked([&](Engine& engine) {
    std::map<Axis, std::vector<Collider>> by_up;
    std::map<const SceneDescription*, std::shared_ptr<const SceneDescription>> grown;
    std::vector<std::shared_ptr<const SceneDescription>> scenes;
    for (int world = 0; world + 1 < std::ssize(engine.offsets()); ++world) {
      const SceneDescription& old = *engine.scene(world);
      if (!by_up.contains(old.up)) by_up[old.up] = parse_colliders(list, old.up, links);
      if (!grown.contains(&old)) {
        const auto scene = std::make_shared<SceneDescription>(old);
        scene->colliders.resize(std::max(old.colliders.size(), firsts(world) + links.shape(0)));
        std::ranges::copy(by_up[old.up], scene->colliders.begin() + firsts(world));
        grown[&old] = scene;
      }
      scenes.push_back(grown[&old]);
    }
    engine.add_colliders(scenes);
  });
}

BoundShapes parse_shapes(const std::string& text, const BoundMeshes& meshes, const BoundScene& scene) {
  const LentMeshes lent = lend(meshes);
  const nlohmann::json document = parse_json(text, "visuals");
  std::vector<std::string> warnings;
  MeshLibrary library({}, warnings);
  return {read_colliders(Field(document, "visuals"), scene.description->up, library)};
}

std::vector<std::string> panels_of(const Cloth& cloth) { return cloth.source.mesh->group_names; }

auto points_of(const BoundScene& scene) {
  std::vector<double> values;
  for (const Cloth& cloth : scene.description->cloths) {
    for (const Vec3d& point : placed_points(cloth)) append(values, point);
  }
  const std::size_t count = values.size() / 3;
  return to_numpy(std::move(values), {count, 3});
}

template <std::size_t kCorners>
auto table_of(const std::vector<std::array<int, kCorners>>& cells) {
  std::vector<int> corners;
  for (const auto& cell : cells) corners.insert(corners.end(), cell.begin(), cell.end());
  return to_numpy(std::move(corners), {cells.size(), kCorners});
}

auto pinned_at(const BoundScene& scene, double time) {
  std::vector<int> pinned;
  int first = 0;
  for (const Cloth& cloth : scene.description->cloths) {
    for (const Pin& pin : cloth.pins) {
      if (pin.release <= time) continue;
      for (const int vertex : pin.vertices) pinned.push_back(first + vertex);
    }
    first += static_cast<int>(cloth.source.mesh->points.size());
  }
  return to_numpy(std::move(pinned));
}

template <class Part, class Get>
auto list_of(const std::vector<Part>& parts, const Get& get) {
  std::vector<std::decay_t<std::invoke_result_t<Get, const Part&>>> values(parts.size());
  std::ranges::transform(parts, values.begin(), get);
  return values;
}

double sphere_radius(const Collider& collider) {
  return collider.shape == Shape::kSphere ? collider.radius * collider.placement.scale : 0;
}

}  // namespace

void bind_scenes(nb::module_& module) {
  nb::class_<BoundMesh>(module, "Mesh").def(nb::new_(&make_mesh));
  using Scene = const BoundScene&;
  nb::class_<BoundScene>(module, "Scene")
      .def_static("load", &load, nb::call_guard<nb::gil_scoped_release>())
      .def_static("parse", &parse, nb::call_guard<nb::gil_scoped_release>())
      .def_prop_ro("fps", [](Scene scene) { return scene.description->time.fps; })
      .def_prop_ro("up", [](Scene scene) { return kAxisNames[static_cast<int>(scene.description->up)].data(); })
      .def_prop_ro("gravity",
                   [](Scene scene) {
                     const Vec3d& gravity = scene.description->gravity;
                     return nb::make_tuple(gravity.x, gravity.y, gravity.z);
                   })
      .def_prop_ro("cloth_names", [](Scene scene) { return list_of(scene.description->cloths, &Cloth::name); })
      .def_prop_ro("cloth_panels", [](Scene scene) { return list_of(scene.description->cloths, &panels_of); })
      .def_prop_ro("collider_names", [](Scene scene) { return list_of(scene.description->colliders, &Collider::name); })
      .def_prop_ro("sphere_radii", [](Scene scene) { return list_of(scene.description->colliders, &sphere_radius); })
      .def("points", &points_of)
      .def("triangles", [](Scene scene) { return table_of(triangles_of(*scene.description)); })
      .def("segments", [](Scene scene) { return table_of(segments_of(*scene.description)); })
      .def("radii", [](Scene scene) { return to_numpy(radii_of(*scene.description)); })
      .def("pinned", &pinned_at);
  nb::class_<BoundShapes>(module, "Shapes").def(nb::new_(&parse_shapes));
  module.def("put_colliders", &put_colliders);
}

}  // namespace sateen::python
