#include "host/scene/file/scene_writer.h"

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <utility>

#include "host/base/text_file.h"
#include "host/formats/obj.h"
#include "host/geometry/mesh_repair.h"
#include "host/scene/file/cloth_repair.h"
#include "host/scene/file/matter_writer.h"
#include "host/scene/file/scene_format.h"

namespace sateen {
namespace {

using Json = nlohmann::ordered_json;

// Copies each mesh once, under a name that follows from its first use and so cannot clash.
class MeshCopier {
 public:
  explicit MeshCopier(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // The copy's path, relative to the folder.
  std::string copy(const MeshSource& source, const std::string& use) {
    const auto [entry, is_new] = paths_.try_emplace(source.mesh.get(), "meshes/" + use + ".obj");
    if (is_new) {
      std::ostringstream text;
      write_obj(text, *source.mesh, kExactDigits);
      write_text(folder_ / entry->second, text.view());
    }
    return entry->second;
  }

  std::string copy(const Animation& animation, const std::string& name) {
    write_text(folder_ / "meshes" / name, animation.as_file());
    return "meshes/" + name;
  }

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  void copy_weld_map(const Cloth& cloth, const std::string& use) const {
    write_weld_map(folder_ / "meshes" / use, weld_map_of(cloth));
  }

 private:
  std::filesystem::path folder_;
  std::map<const Mesh*, std::string> paths_;
};

template <class Enum, std::size_t Count>
std::string name_of(Enum value, const std::array<std::string_view, Count>& names) {
  return std::string(names.at(static_cast<std::size_t>(value)));
}

Json limit_json(double value) { return std::isfinite(value) ? Json(value) : Json(nullptr); }
Json count_json(int count) { return count > 0 ? Json(count) : Json("auto"); }
Json vector_json(const Vec3d& a) { return {a.x, a.y, a.z}; }

template <class Item, class Convert>
Json list_json(const std::vector<Item>& items, Convert convert) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(convert(item));
  return list;
}

void add_placement(Json& owner, const Placement& placement) {
  owner["scale"] = placement.scale;
  owner["rotate"] = vector_json(placement.rotate);
  owner["translate"] = vector_json(placement.translate);
}

Json key_json(const MotionKey& key) {
  return {{"time", key.time}, {"rotate", vector_json(key.rotate)}, {"translate", vector_json(key.translate)}};
}

Json with_motion(Json owner, const Motion& motion) {
  owner["pivot"] = vector_json(motion.pivot);
  owner["motion"] = list_json(motion.keys, key_json);
  return owner;
}

template <class Tether>
Json with_carrier(Json owner, const Tether& tether) {
  if (!tether.mount) return with_motion(std::move(owner), tether.motion);
  owner["body"] = tether.mount->collider;
  owner["anchor"] = tether.mount->anchor ? vector_json(*tether.mount->anchor) : Json(nullptr);
  return owner;
}

template <class Tether>
Json distance_json(const Tether& tether) {
  return tether.distances.empty() ? Json(tether.distance) : Json(tether.distances);
}

Json pin_json(const Pin& pin) {
  return with_carrier({{"vertices", pin.vertices}, {"release", limit_json(pin.release)}}, pin);
}

Json links_json(const Links& links) {
  const Json stiffness = std::isfinite(links.stiffness) ? Json(links.stiffness) : Json("hard");
  Json entry = {{"edges", links.edges}, {"stiffness", stiffness}, {"density", links.density}};
  if (links.length) entry["length"] = *links.length;
  return entry;
}

Json fold_json(const Fold& fold) {
  return {{"edges", fold.edges}, {"angle", fold.angle}, {"stiffness", fold.stiffness}};
}

Json stiffener_json(const Stiffener& stiffener) {
  return {{"edges", stiffener.edges}, {"rigidity", stiffener.rigidity}};
}

Json leash_json(const Leash& leash) {
  return with_carrier({{"vertices", leash.vertices}, {"distance", distance_json(leash)}}, leash);
}

Json backstop_json(const Backstop& stop) {
  return with_carrier({{"vertices", stop.vertices}, {"distance", distance_json(stop)}, {"radius", stop.radius}}, stop);
}

// Enters a fabric in the table, and returns its name there: a new one if other values have taken its own.
std::string add_fabric(Json& fabrics, const NamedFabric& named) {
  const Json values = fabric_json(named.fabric);
  const std::string stem = named.name.empty() ? "default" : named.name;
  std::string name = stem;
  for (int k = 2; fabrics.contains(name) && fabrics[name] != values; ++k) name = stem + "_" + std::to_string(k);
  fabrics[name] = values;
  return name;
}

Json cloth_json(const Cloth& cloth, const std::string& label, Json& fabrics, MeshCopier& meshes) {
  Json entry = {{"name", cloth.name.empty() ? label : cloth.name}};
  if (cloth.sheet) {
    entry["sheet"] = {{"size", cloth.sheet->size}, {"spacing", cloth.sheet->spacing}};
  } else if (is_read_from_faces(cloth)) {
    entry["mesh"] = meshes.copy(cloth.source, label);
    entry["repair"] = false;
    meshes.copy_weld_map(cloth, label);
  }
  add_matter_keys(entry, cloth, meshes.folder(), label);
  entry["start"] = cloth.start.mesh ? Json(meshes.copy(cloth.start, label + "_start")) : Json(nullptr);
  entry["fabric"] = add_fabric(fabrics, {cloth.fabric_name, cloth.fabric});
  entry["panels"] = Json::object();
  for (const auto& [group, named] : cloth.panels) entry["panels"][obj_group_name(group)] = add_fabric(fabrics, named);
  entry["rest"] = cloth.rest == RestShape::kUv ? "uv" : "mesh";
  if (cloth.rest == RestShape::kFile) entry["rest"] = meshes.copy(cloth.rest_source, label + "_rest");
  entry["grain"] = cloth.grain ? vector_json(*cloth.grain) : Json(nullptr);
  entry["velocity"] = vector_json(cloth.velocity);
  add_placement(entry, cloth.placement);
  entry["pins"] = list_json(cloth.pins, pin_json);
  entry["links"] = list_json(cloth.links, links_json);
  if (!cloth.folds.empty()) entry["folds"] = list_json(cloth.folds, fold_json);
  if (!cloth.stiffeners.empty()) entry["stiffeners"] = list_json(cloth.stiffeners, stiffener_json);
  entry["leashes"] = list_json(cloth.leashes, leash_json);
  entry["backstops"] = list_json(cloth.backstops, backstop_json);
  return entry;
}

void add_body(Json& entry, const Collider& collider, const std::string& label, MeshCopier& meshes) {
  const Deformation& deformation = *collider.deformation;
  const Animation& animation = *deformation.animation;
  if (deformation.clip) {
    entry["mesh"] = meshes.copy(animation, label + ".gltf");
    entry["animation"] = {{"clip", *deformation.clip}, {"loop", deformation.loop}, {"blend", deformation.blend}};
    return;
  }
  entry["mesh"] = meshes.copy(collider.source, label);
  entry["sequence"] = {{"vertices", meshes.copy(animation, label + ".npy")},
                       {"fps", animation.rate()},
                       {"loop", deformation.loop},
                       {"blend", deformation.blend}};
  if (deformation.placement) add_placement(entry["sequence"], *deformation.placement);
}

Json collider_json(const Collider& collider, const std::string& label, MeshCopier& meshes) {
  const Shape shape = collider.shape;
  Json entry = {{"name", collider.name.empty() ? label : collider.name}, {"shape", name_of(shape, kShapeNames)}};
  for (const Dimension& dimension : kind_of(shape).dimensions) {
    const std::string key(dimension.key);
    if (const auto* number = std::get_if<double Collider::*>(&dimension.member)) {
      entry[key] = collider.**number;
    } else if (const auto* vector = std::get_if<Vec3d Collider::*>(&dimension.member)) {
      entry[key] = vector_json(collider.**vector);
    } else if (collider.deformation) {
      add_body(entry, collider, label, meshes);
    } else {
      entry[key] = meshes.copy(collider.source, label);
    }
  }
  entry["friction"] = collider.friction;
  entry["restitution"] = collider.restitution;
  entry["solid"] = collider.solid;
  if (collider.mass > 0) {
    entry["mass"] = collider.mass;
    entry["velocity"] = vector_json(collider.velocity);
    entry["spin"] = vector_json(collider.spin);
  }
  add_placement(entry, collider.placement);
  return with_motion(std::move(entry), collider.motion);
}

Json wind_json(const Wind& wind) {
  return {{"velocity", vector_json(wind.velocity)},
          {"density", wind.density},
          {"gusts", {{"speed", wind.gusts.speed}, {"size", wind.gusts.size}, {"seed", wind.gusts.seed}}}};
}

Json settings_json(const SceneDescription& scene) {
  const Time& time = scene.time;
  const SolverSettings& solver = scene.solver;
  return {{"version", kSceneVersion},
          {"up", name_of(scene.up, kAxisNames)},
          {"gravity", vector_json(scene.gravity)},
          {"wind", scene.wind ? wind_json(*scene.wind) : Json(nullptr)},
          {"time", {{"fps", time.fps}, {"frames", time.frames}, {"stop_at_rest", time.stop_at_rest}}},
          {"solver",
           {{"self_contact", name_of(solver.self_contact, kSelfContactNames)},
            {"quality", name_of(solver.quality, kQualityNames)},
            {"substeps", count_json(solver.substeps)},
            {"iterations", count_json(solver.iterations)},
            {"speed_limit", limit_json(solver.speed_limit)},
            {"drag", solver.drag}}}};
}

}  // namespace

Json fabric_json(const Fabric& fabric) {
  Json keys;
  for (const FabricKey& key : kFabricKeys) {
    const Json value = std::visit([&](auto member) { return Json(fabric.*member); }, key.member);
    keys[std::string(key.name)] = value == kUnlimited ? Json() : value;
  }
  for (const int way : {kWarp, kWeft, kShear}) {
    if (fabric.curves[way].used().empty()) continue;
    Json points = Json::array();
    const TensionCurve curve = curve_of(fabric, way);
    for (const CurvePoint& point : curve.used()) points.push_back({point.strain, point.tension});
    (way == kShear ? keys["shear"] : keys["stretch"][way]) = std::move(points);
  }
  return keys;
}

void write_scene(const SceneDescription& scene, const std::filesystem::path& folder) {
  MeshCopier meshes(folder);
  Json fabrics = Json::object();
  Json cloths = Json::array();
  Json colliders = Json::array();
  for (const Cloth& cloth : scene.cloths) {
    cloths.push_back(cloth_json(cloth, "cloth_" + std::to_string(cloths.size()), fabrics, meshes));
  }
  for (const Collider& collider : scene.colliders) {
    colliders.push_back(collider_json(collider, "collider_" + std::to_string(colliders.size()), meshes));
  }
  Json document = settings_json(scene);
  if (scene.wind && scene.wind->is_carried) document["air"] = Json::object();
  document["fabrics"] = std::move(fabrics);
  document["cloths"] = std::move(cloths);
  document["colliders"] = std::move(colliders);
  add_extra_keys(document, scene);
  write_text(folder / "scene.json", document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace sateen
