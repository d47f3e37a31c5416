#include "host/results/drape/stored_drape.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "host/base/text_file.h"
#include "host/formats/field.h"
#include "host/formats/json_text.h"
#include "host/formats/obj.h"
#include "host/results/drape/inspection.h"
#include "host/results/drape/stored_looks.h"
#include "host/results/frame_files.h"
#include "host/results/report.h"
#include "sateen/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

Json garment_json(const DrapedGarment& draped, int first) {
  const Garment& garment = draped.garment;
  Json seams = Json::array();
  for (const Seam& seam : garment.seams) {
    seams.push_back(Json::array());
    for (const auto& pair : seam.pairs) seams.back().push_back(first + pair[0]);
  }
  std::map<std::string, std::set<int>> labels;
  for (const LabelledEdge& edge : garment.labels) {
    for (const int vertex : edge.vertices) labels[edge.label].insert(first + vertex);
  }
  const std::vector<std::string>& panels = is_from_pattern(draped) ? garment.panel_names : garment.mesh.group_names;
  return {{"name", draped.name},
          {"from_pattern", is_from_pattern(draped)},
          {"first_vertex", first},
          {"vertices", garment.mesh.points.size()},
          {"panels", panels.empty() ? std::vector{draped.name} : panels},
          {"seams", seams},
          {"labels", labels}};
}

// On a seam, the first of them; -1 for a vertex in no triangle.
std::vector<std::int32_t> vertex_panels(const Mesh& cloth) {
  std::vector<std::int32_t> panels(cloth.points.size(), -1);
  for (std::size_t triangle = 0; triangle < cloth.triangles.size(); ++triangle) {
    for (const int vertex : cloth.triangles[triangle]) {
      if (panels[vertex] < 0) panels[vertex] = cloth.triangle_groups[triangle];
    }
  }
  return panels;
}

// What is stored for all garments together.
struct Outfit {
  fs::path folder;
  Mesh cloth;
  render::Looks looks;
  std::vector<float> box;
  std::vector<std::int32_t> panels;
  std::vector<std::string> panel_names;
};

Outfit read_outfit(const fs::path& folder, const std::vector<Field>& entries) {
  Outfit outfit;
  outfit.folder = folder;
  std::vector<std::string> ignored;
  outfit.cloth = read_mesh(folder / kObjFile, ignored);
  const std::size_t count = outfit.cloth.points.size();
  outfit.box = read_array<float>(folder / kBoxFile, {count, 3});
  outfit.panels = read_array<std::int32_t>(folder / kPanelFile, {count});
  for (const Field& entry : entries) {
    for (const Field& name : entry["panels"].elements()) outfit.panel_names.push_back(name.text());
  }
  if (std::ranges::max(outfit.panels) >= std::ssize(outfit.panel_names)) reject_mismatch(folder / kPanelFile);
  if (outfit.cloth.triangle_groups.empty()) reject_mismatch(folder / kObjFile);
  return outfit;
}

void take_part(StoredGarment& garment, const Outfit& outfit, int first, int count) {
  const Mesh& cloth = outfit.cloth;
  Mesh& part = garment.mesh;
  garment.looks.list = outfit.looks.list;
  part.points.assign(cloth.points.begin() + first, cloth.points.begin() + first + count);
  part.uvs = cloth.uvs;
  part.group_names = cloth.group_names;
  for (std::size_t index = 0; index < cloth.triangles.size(); ++index) {
    const auto [a, b, c] = cloth.triangles[index];
    if (std::min({a, b, c}) < first || std::max({a, b, c}) >= first + count) continue;
    part.triangles.push_back({a - first, b - first, c - first});
    part.triangle_groups.push_back(cloth.triangle_groups[index]);
    if (!cloth.uv_triangles.empty()) part.uv_triangles.push_back(cloth.uv_triangles[index]);
    if (!outfit.looks.of_triangle.empty()) garment.looks.of_triangle.push_back(outfit.looks.of_triangle[index]);
  }
}

std::vector<int> read_vertices(const Field& list, int first, int count) {
  std::vector<int> vertices;
  for (const Field& vertex : list.elements()) vertices.push_back(vertex.integer(first, first + count - 1) - first);
  return vertices;
}

StoredGarment read_garment(const Field& entry, const Outfit& outfit) {
  const int total = static_cast<int>(outfit.cloth.points.size());
  const int first = entry["first_vertex"].integer(0, total - 1);
  const int count = entry["vertices"].integer(1, total - first);
  StoredGarment garment;
  garment.name = entry["name"].text();
  if (garment.name.find('/') != std::string::npos) entry["name"].fail("it names files, so leave out the slash");
  if (entry["from_pattern"].boolean()) garment.pattern = read_text(outfit.folder / input_file(garment.name, true));
  take_part(garment, outfit, first, count);
  for (int vertex = first; vertex < first + count; ++vertex) {
    garment.box_points.push_back({outfit.box[3 * vertex], outfit.box[3 * vertex + 1], outfit.box[3 * vertex + 2]});
    garment.panels.push_back(outfit.panels[vertex] < 0 ? "None" : outfit.panel_names[outfit.panels[vertex]]);
  }
  for (const Field& seam : entry["seams"].elements()) garment.seams.push_back(read_vertices(seam, first, count));
  for (const std::string_view label : entry["labels"].keys()) {
    garment.labels[std::string(label)] = read_vertices(entry["labels"][label], first, count);
  }
  return garment;
}

}  // namespace

void reject_mismatch(const fs::path& file) {
  throw Error(fmt::format("{} does not match the rest of its result; drape again", file.string()));
}

std::string input_file(const std::string& garment, bool is_pattern) {
  return "inputs/" + garment + (is_pattern ? ".json" : ".obj");
}

void write_garments(const fs::path& folder, const Drape& drape, const Mesh& cloth) {
  Json garments = Json::array();
  std::vector<Vec3d> box;
  for (const DrapedGarment& draped : drape.garments) {
    garments.push_back(garment_json(draped, static_cast<int>(box.size())));
    box.insert(box.end(), draped.box_points.begin(), draped.box_points.end());
  }
  const Json document{{"version", kResultVersion}, {"garments", garments}};
  write_file(folder / kGarmentsFile, document.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
  write_array(folder / kBoxFile, coordinates_of(box), {3});
  write_array(folder / kPanelFile, vertex_panels(cloth));
}

StoredDrape read_drape(const fs::path& folder) {
  const std::vector<std::string> files = read_report(folder).value_or(ReportSummary{}).files;
  if (std::ranges::count(files, kGarmentsFile) == 0) {
    throw Error(fmt::format("{} holds no drape; name a folder that `sateen drape` wrote", folder.string()));
  }
  const std::string name = (folder / kGarmentsFile).string();
  const nlohmann::json document = parse_json(read_text(name), name);
  const std::vector<Field> entries = Field(document, name)["garments"].elements();
  Outfit outfit = read_outfit(folder, entries);
  if (std::ranges::count(files, kLooksFile) > 0) outfit.looks = read_looks(folder, outfit.cloth);
  StoredDrape drape;
  for (const Field& entry : entries) drape.garments.push_back(read_garment(entry, outfit));
  if (std::ranges::count(files, kMeasurementsFile) > 0) drape.measurements = read_text(folder / kMeasurementsFile);
  return drape;
}

}  // namespace sateen
