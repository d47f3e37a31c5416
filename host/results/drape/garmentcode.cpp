#include "host/results/drape/garmentcode.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "host/base/file.h"
#include "host/base/text_file.h"
#include "host/geometry/box_tree.h"
#include "host/results/drape/ply.h"
#include "host/results/safekeeping.h"

namespace sateen {
namespace {

constexpr double kCentimetres = 100;    // in a metre
constexpr double kIslandMargin = 0.01;  // m
constexpr const char* kPatternSuffix = "_specification.json";
constexpr const char* kMeasurementsSuffix = "_body_measurements.yaml";

// A panel in the plane of the UVs.
struct Island {
  std::set<int> uvs;
  Boxd box = empty_box<double>();
  Vec3d place{};  // of the box's low corner

  [[nodiscard]] Vec3d room() const { return box.high - box.low + Vec3d{kIslandMargin, kIslandMargin, 0}; }
};

std::vector<Island> islands_of(const Mesh& mesh) {
  std::vector<Island> islands(mesh.group_names.size());
  for (std::size_t triangle = 0; triangle < mesh.uv_triangles.size(); ++triangle) {
    Island& island = islands[mesh.triangle_groups[triangle]];
    for (const int uv : mesh.uv_triangles[triangle]) {
      island.uvs.insert(uv);
      island.box = merged(island.box, box_around(Vec3d{mesh.uvs[uv][0], mesh.uvs[uv][1], 0}));
    }
  }
  std::erase_if(islands, [](const Island& island) { return island.uvs.empty(); });
  return islands;
}

// In rows, the tallest first. Returns the side of a square that holds them all.
double lay_out(std::vector<Island>& islands) {
  std::ranges::stable_sort(islands, std::greater{}, [](const Island& island) { return island.room().y; });
  double area = 0;
  for (const Island& island : islands) area += island.room().x * island.room().y;
  Vec3d next{};
  Vec3d reach{};
  for (Island& island : islands) {
    if (next.x >= std::sqrt(area)) next = {0, reach.y, 0};
    island.place = next;
    reach = max(reach, next + island.room());
    next.x += island.room().x;
  }
  return std::max(reach.x, reach.y);
}

// GarmentCode's UVs are a texture's: panels lie apart in the unit square, all at one scale.
void pack_panels(Mesh& mesh) {
  std::vector<Island> islands = islands_of(mesh);
  const double side = lay_out(islands);
  for (const Island& island : islands) {
    const Vec3d move = island.place - island.box.low;
    for (const int uv : island.uvs)
      mesh.uvs[uv] = {(mesh.uvs[uv][0] + move.x) / side, (mesh.uvs[uv][1] + move.y) / side};
  }
}

std::string ply_at(Mesh mesh, const std::vector<Vec3d>& points) {
  std::ranges::transform(points, mesh.points.begin(), [](const Vec3d& point) { return kCentimetres * point; });
  return encode_ply(mesh);
}

std::string segmentation_of(const StoredGarment& garment) {
  std::vector<std::string> stitches(garment.panels.size());
  for (std::size_t stitch = 0; stitch < garment.seams.size(); ++stitch) {
    for (const int vertex : std::set(garment.seams[stitch].begin(), garment.seams[stitch].end())) {
      stitches[vertex] += fmt::format("{}stitch_{}", stitches[vertex].empty() ? "" : ",", stitch);
    }
  }
  std::string text;
  for (std::size_t vertex = 0; vertex < stitches.size(); ++vertex) {
    text.append(stitches[vertex].empty() ? garment.panels[vertex] : stitches[vertex]).push_back('\n');
  }
  return text;
}

// In quotes, so that YAML takes any label for text.
std::string yaml_key(std::string_view label) {
  std::string key = "\"";
  for (const char letter : label) {
    const bool is_special = letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ';
    key += is_special ? fmt::format("\\x{:02x}", static_cast<int>(letter)) : std::string(1, letter);
  }
  return key + "\":\n";
}

std::string labels_of(const StoredGarment& garment) {
  std::string text;
  for (const auto& [label, vertices] : garment.labels) {
    text += yaml_key(label);
    for (const int vertex : vertices) text += fmt::format("- {}\n", vertex);
  }
  return text.empty() ? "{}\n" : text;
}

// A file of this name may be the drape's own source. One that differs is the only copy of what it holds.
void require_source_spared(const std::filesystem::path& file, const std::optional<std::string>& text) {
  if (text && std::filesystem::exists(file) && read_text(file) != *text) require_spared(file, {&file, 1});
}

}  // namespace

void write_garmentcode(const StoredDrape& drape, std::string_view front, std::string_view back,
                       const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw_write_error(folder, error);
  for (const StoredGarment& garment : drape.garments) {
    require_source_spared(folder / (garment.name + kPatternSuffix), garment.pattern);
    require_source_spared(folder / (garment.name + kMeasurementsSuffix), drape.measurements);
  }
  for (const StoredGarment& garment : drape.garments) {
    const auto write = [&](const char* suffix, std::string_view bytes) {
      require_spared(folder / (garment.name + suffix));
      replace_file(folder / (garment.name + suffix), bytes);
    };
    Mesh mesh = garment.mesh;
    if (garment.pattern) pack_panels(mesh);
    write("_sim.ply", ply_at(mesh, garment.mesh.points));
    write("_boxmesh.ply", ply_at(mesh, garment.box_points));
    write("_sim_segmentation.txt", segmentation_of(garment));
    write("_vertex_labels.yaml", labels_of(garment));
    write("_render_front.png", front);
    write("_render_back.png", back);
    const auto lacks = [&](const char* suffix) { return !std::filesystem::exists(folder / (garment.name + suffix)); };
    if (garment.pattern && lacks(kPatternSuffix)) write(kPatternSuffix, *garment.pattern);
    if (drape.measurements && lacks(kMeasurementsSuffix)) write(kMeasurementsSuffix, *drape.measurements);
  }
}

}  // namespace sateen
