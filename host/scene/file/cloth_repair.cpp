#include "host/scene/file/cloth_repair.h"

#include <fmt/core.h>

#include <map>

#include "host/geometry/mesh_repair.h"
#include "host/scene/elements.h"

namespace sateen {
namespace {

// As its deleter, this ties the map to the very mesh that it leads to: a cloth that gets another mesh has no map.
struct WeldRecord {
  std::vector<int> weld_map;

  void operator()(const Mesh* mesh) const { delete mesh; }
};

// Drops the vertices that now repeat. Returns the places in the old list of those that stay.
std::vector<std::size_t> renumber(std::vector<int>& vertices, const std::vector<int>& weld_map) {
  std::vector<bool> listed(weld_map.size());
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < vertices.size(); ++place) {
    const int vertex = weld_map[vertices[place]];
    if (listed[vertex]) continue;
    listed[vertex] = true;
    vertices[places.size()] = vertex;
    places.push_back(place);
  }
  vertices.resize(places.size());
  return places;
}

template <class Tether>
void renumber_with_distances(Tether& tether, const std::vector<int>& weld_map) {
  const std::vector<std::size_t> places = renumber(tether.vertices, weld_map);
  if (tether.distances.empty()) return;
  for (std::size_t k = 0; k < places.size(); ++k) tether.distances[k] = tether.distances[places[k]];
  tether.distances.resize(places.size());
}

void renumber_pins(const Field& list, std::vector<Pin>& pins, const std::vector<int>& weld_map) {
  std::map<int, std::pair<const Pin*, int>> holders;  // by new vertex: its pin and old index
  for (Pin& pin : pins) {
    for (const int vertex : pin.vertices) {
      const auto [holder, twin] = holders.try_emplace(weld_map[vertex], &pin, vertex).first->second;
      if (holder == &pin) continue;
      list.fail(fmt::format(R"(vertices {} and {} are welded into one; keep them in one pin, or set "repair" to false)",
                            twin, vertex));
    }
    renumber(pin.vertices, weld_map);
  }
}

void renumber_tethers(const Field& entry, Cloth& cloth, const std::vector<int>& weld_map) {
  renumber_pins(entry["pins"], cloth.pins, weld_map);
  for (Leash& leash : cloth.leashes) renumber_with_distances(leash, weld_map);
  for (Backstop& backstop : cloth.backstops) renumber_with_distances(backstop, weld_map);
  const auto renumber_edges = [&](auto& lists) {
    for (auto& list : lists) {
      for (auto& edge : list.edges) edge = {weld_map[edge[0]], weld_map[edge[1]]};
    }
  };
  renumber_edges(cloth.links);
  renumber_edges(cloth.folds);
  renumber_edges(cloth.stiffeners);
}

void follow(MeshSource& pose, Mesh repaired, const std::vector<int>& weld_map) {
  if (!pose.mesh) return;
  repaired.points = welded_points(pose.mesh->points, weld_map);
  pose.mesh = std::make_shared<const Mesh>(std::move(repaired));
}

}  // namespace

void repair_cloth(const Field& entry, Cloth& cloth, std::vector<std::string>& warnings) {
  // A program that lends a mesh counts on getting the same vertices back.
  const bool is_from_file = entry["mesh"] && !cloth.source.file.empty();
  // Springs, strands and solids rely on the order of their vertices.
  if (!(entry["repair"] ? entry["repair"].boolean() : is_from_file) || !is_sheet(cloth)) return;
  std::vector<const Mesh*> poses;
  for (const MeshSource* pose : {&cloth.rest_source, &cloth.start}) {
    if (pose->mesh) poses.push_back(pose->mesh.get());
  }
  Mesh mesh = *cloth.source.mesh;
  Repair repair = repair_mesh(mesh, poses);
  if (repair.remarks.empty()) return;
  for (const std::string& remark : repair.remarks) {
    warnings.push_back(entry.note(remark + R"(; set "repair" to false to take the mesh as it is)"));
  }
  follow(cloth.rest_source, mesh, repair.weld_map);
  follow(cloth.start, mesh, repair.weld_map);
  if (!repair.weld_map.empty()) renumber_tethers(entry, cloth, repair.weld_map);
  cloth.source.mesh = {new Mesh(std::move(mesh)), WeldRecord{std::move(repair.weld_map)}};
}

std::span<const int> weld_map_of(const Cloth& cloth) {
  const WeldRecord* const record = std::get_deleter<WeldRecord>(cloth.source.mesh);
  return record ? record->weld_map : std::span<const int>();
}

}  // namespace sateen
