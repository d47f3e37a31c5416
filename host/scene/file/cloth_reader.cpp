#include "host/scene/file/cloth_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/formats/units.h"
#include "host/scene/elements.h"
#include "host/scene/file/cloth_repair.h"
#include "host/scene/file/fold_reader.h"
#include "host/scene/file/group_reader.h"
#include "host/scene/file/matter_reader.h"
#include "host/scene/file/motion_reader.h"
#include "host/scene/file/result_reader.h"
#include "host/scene/file/scene_format.h"
#include "host/scene/file/tether_reader.h"
#include "host/scene/placement.h"
#include "host/scene/shapes.h"

namespace sateen {
namespace {

Sheet read_sheet(const Field& field, double room) {
  field.allow_keys({"size", "spacing"});
  Sheet sheet;
  sheet.size = field["size"].pair(kPositive);
  sheet.spacing = field["spacing"].number_or(sheet.spacing, kPositive);
  const auto vertices_along = [&](double side) { return std::max(side / sheet.spacing, 1.0) + 1; };
  check_vertex_count(field, vertices_along(sheet.size[0]) * vertices_along(sheet.size[1]), room,
                     R"(raise "spacing", and check that "size" is in metres)");
  return sheet;
}

void read_surface(const Field& entry, Axis up, double room, MeshLibrary& meshes, Cloth& cloth) {
  const auto is_given = [&](std::string_view key) { return static_cast<bool>(entry[key]); };
  if (std::ranges::count_if(std::array{"mesh", "sheet", "strand", "particles", "solid"}, is_given) != 1) {
    entry.fail(R"(give a cloth either "mesh" or "sheet", or one of "strand", "particles" and "solid", or continue a )"
               R"(result with "from")");
  }
  if (read_matter(entry, room, meshes, cloth)) return;
  if (entry["sheet"]) {
    cloth.sheet = read_sheet(entry["sheet"], room);
    cloth.source.mesh = std::make_shared<const Mesh>(make_sheet(*cloth.sheet, up));
    return;
  }
  cloth.source = meshes.read(entry["mesh"]);
  check_vertex_count(entry["mesh"], static_cast<double>(cloth.source.mesh->points.size()), room, "use coarser meshes");
  if (cloth.source.mesh->triangles.empty() && entry["links"].elements().empty()) {
    entry["mesh"].fail("the mesh has no faces; export it with them, or join its vertices with \"links\"");
  }
}

void check_same_triangles(const Field& field, const Mesh& rest, const Mesh& mesh) {
  constexpr std::string_view kFix = "export both from one mesh, triangulated, keeping its vertex order";
  if (rest.points.size() != mesh.points.size() || rest.triangles.size() != mesh.triangles.size()) {
    field.fail(fmt::format("it has {} vertices and {} triangles, but the cloth has {} and {}; {}", rest.points.size(),
                           rest.triangles.size(), mesh.points.size(), mesh.triangles.size(), kFix));
  }
  const auto differing = std::ranges::mismatch(rest.triangles, mesh.triangles).in1;
  if (differing != rest.triangles.end()) {
    field.fail(fmt::format("its triangle {} differs from the cloth's; {}", differing - rest.triangles.begin(), kFix));
  }
}

void check_uvs(const Field& field, const Mesh& mesh) {
  if (mesh.uv_triangles.empty()) field.fail(R"(the mesh has no UVs; export them for every face, or use "mesh")");
  for (const Uv& uv : mesh.uvs) check_reach(field, std::array{Vec3d{uv[0], uv[1], 0}});
}

void read_rest(const Field& field, MeshLibrary& meshes, Cloth& cloth) {
  if (!field || field.is("mesh")) return;
  if (field.is("uv")) {
    cloth.rest = RestShape::kUv;
    check_uvs(field, *cloth.source.mesh);
    return;
  }
  if (!std::filesystem::path(field.text()).has_extension() && !LentMeshes::find(field.text())) {
    field.fail(R"(write "mesh", "uv" or a mesh file's path)");
  }
  cloth.rest = RestShape::kFile;
  cloth.rest_source = meshes.read(field);
  check_same_triangles(field, *cloth.rest_source.mesh, *cloth.source.mesh);
  check_reach(field, cloth.rest_source.mesh->points, cloth.placement.scale);
}

void warn_of_units(const Field& entry, const Cloth& cloth, std::vector<std::string>& warnings) {
  const auto advice = unit_advice(*cloth.source.mesh, cloth.placement.scale, kLargestCloth, R"("scale")");
  if (advice) warnings.push_back(entry.note("the cloth is " + *advice));
}

void read_own_fabric(const Field& field, const Fabrics& fabrics, Cloth& cloth) {
  NamedFabric named = named_fabric(field, fabrics);
  cloth.fabric_name = std::move(named.name);
  cloth.fabric = named.fabric;
}

void read_fabric_choice(const Field& entry, const Fabrics& fabrics, Cloth& cloth, std::vector<std::string>& warnings) {
  read_panels(entry["panels"], fabrics, cloth);
  if (const Field field = entry["fabric"]) {
    read_own_fabric(field, fabrics, cloth);
    return;
  }
  cloth.fabric_name = "default";
  const bool all_in_panels = !cloth.panels.empty() && cloth.panels.size() == cloth.source.mesh->group_names.size();
  if (fabrics.empty() || all_in_panels || !is_sheet(cloth)) return;
  warnings.push_back(entry.note(R"(it has no "fabric", so it takes the default values and none of "fabrics")"));
}

void read_start(const Field& field, MeshLibrary& meshes, Cloth& cloth) {
  if (!field) return;
  cloth.start = meshes.read(field);
  if (cloth.start.mesh->points.size() == cloth.source.mesh->points.size()) return;
  field.fail(
      fmt::format("it has {} vertices, but the cloth has {}; export both from one mesh, keeping its vertex order",
                  cloth.start.mesh->points.size(), cloth.source.mesh->points.size()));
}

Cloth read_new_cloth(const Field& entry, const Fabrics& fabrics, double room, MeshLibrary& meshes,
                     SceneDescription& scene) {
  if (entry["cloth"]) entry["cloth"].fail(R"(this chooses a cloth of a result; add "from", or remove it)");
  Cloth cloth;
  cloth.name = fmt::format("cloth_{}", scene.cloths.size());
  cloth.placement = read_placement(entry);
  if (entry["grain"]) cloth.grain = entry["grain"].direction();
  read_surface(entry, scene.up, room, meshes, cloth);
  read_springs(entry["springs"], cloth);
  check_sheet_keys(entry, cloth);
  read_rest(entry["rest"], meshes, cloth);
  read_start(entry["start"], meshes, cloth);
  keep_group(entry["group"], cloth);
  read_fabric_choice(entry, fabrics, cloth, scene.warnings);
  return cloth;
}

// What an entry may change about a cloth that it continues.
void read_changes(const Field& entry, const Fabrics& fabrics, Cloth& cloth) {
  check_sheet_keys(entry, cloth);
  cloth.placement = read_placement(entry);
  read_panels(entry["panels"], fabrics, cloth);
  if (entry["fabric"]) read_own_fabric(entry["fabric"], fabrics, cloth);
}

// Reads the keys that new and continued cloths share. Returns the number of vertices.
double add_cloth(const Field& entry, Cloth cloth, SceneDescription& scene) {
  if (entry["name"]) cloth.name = entry["name"].text();
  cloth.velocity = entry["velocity"].vector_or({});
  const std::vector<Vec3d> placed = placed_points(cloth);
  check_reach(entry, placed);
  check_reach(entry, cloth.source.mesh->points, cloth.placement.scale);
  warn_of_units(entry, cloth, scene.warnings);
  read_tethers(entry, placed, scene.colliders, cloth, scene.warnings);
  read_folds(entry, cloth);
  repair_cloth(entry, cloth, scene.warnings);
  scene.cloths.push_back(std::move(cloth));
  return static_cast<double>(placed.size());
}

}  // namespace

void read_cloths(const Field& list, const Fabrics& fabrics, MeshLibrary& meshes, SceneDescription& scene) {
  double room = kMaxClothVertices;
  for (const Field& entry : list.elements()) {
    entry.allow_keys({"name",      "mesh",    "sheet",  "from",    "cloth",     "group",  "start",
                      "fabric",    "panels",  "rest",   "grain",   "velocity",  "scale",  "rotate",
                      "translate", "pins",    "links",  "leashes", "backstops", "strand", "particles",
                      "solid",     "springs", "repair", "folds",   "stiffeners"});
    if (!entry["from"]) {
      room -= add_cloth(entry, read_new_cloth(entry, fabrics, room, meshes, scene), scene);
      continue;
    }
    for (Cloth& cloth : read_continued(entry, meshes, scene)) {
      check_vertex_count(entry["from"], static_cast<double>(cloth.source.mesh->points.size()), room, "continue fewer");
      read_changes(entry, fabrics, cloth);
      room -= add_cloth(entry, std::move(cloth), scene);
    }
  }
  if (scene.cloths.empty()) list.fail(R"(a scene needs a cloth, as in "cloths": [{"sheet": {"size": [0.6, 0.4]}}])");
}

}  // namespace sateen
