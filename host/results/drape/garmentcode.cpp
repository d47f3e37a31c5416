#include "host/results/drape/garmentcode.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "host/base/file.h"
#include "host/base/text_file.h"
#include "host/results/drape/atlas.h"
#include "host/results/drape/ply.h"
#include "host/results/parts.h"
#include "host/results/render/png.h"
#include "host/results/safekeeping.h"

namespace sateen {
namespace {

constexpr double kCentimetres = 100;  // in a metre
constexpr int kPrintedSide = 2048;    // texels: about one a millimetre
constexpr int kPlainSide = 512;
constexpr const char* kTextureSuffix = "_texture.png";
constexpr const char* kPatternSuffix = "_specification.json";
constexpr const char* kMeasurementsSuffix = "_body_measurements.yaml";

// A sewn mesh keeps its own UVs, which its own texture needs, unless it was given a look.
bool takes_atlas(const StoredGarment& garment) {
  const bool has_look = std::ranges::any_of(garment.looks.of_triangle, [](int look) { return look >= 0; });
  return !garment.mesh.uv_triangles.empty() && (garment.pattern || has_look);
}

Mesh with_atlas(Mesh mesh, const Atlas& atlas) {
  std::map<Uv, int> known;
  mesh.uvs.clear();
  for (std::size_t corner = 0; corner < 3 * atlas.size(); ++corner) {
    const auto [entry, is_new] = known.try_emplace(atlas[corner / 3][corner % 3], static_cast<int>(known.size()));
    if (is_new) mesh.uvs.push_back(entry->first);
    mesh.uv_triangles[corner / 3][corner % 3] = entry->second;
  }
  return mesh;
}

std::string texture_png(const StoredGarment& garment, const Atlas& atlas, const render::Colour& dye) {
  const bool is_printed = std::ranges::any_of(garment.looks.of_triangle,
                                              [&](int look) { return look >= 0 && garment.looks.list[look].texture; });
  return render::encode_png(bake(garment.mesh, atlas, garment.looks, dye, is_printed ? kPrintedSide : kPlainSide));
}

std::string ply_at(Mesh mesh, const std::vector<Vec3d>& points, std::string_view texture) {
  std::ranges::transform(points, mesh.points.begin(), [](const Vec3d& point) { return kCentimetres * point; });
  return encode_ply(mesh, texture);
}

// Empty for a sewing file, which GarmentCode cannot read.
std::optional<std::string> specification_of(const StoredGarment& garment) {
  if (!garment.pattern || nlohmann::json::parse(*garment.pattern, nullptr, false, true).contains("dxf")) return {};
  return garment.pattern;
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
    require_source_spared(folder / (garment.name + kPatternSuffix), specification_of(garment));
    require_source_spared(folder / (garment.name + kMeasurementsSuffix), drape.measurements);
  }
  for (std::size_t index = 0; index < drape.garments.size(); ++index) {
    const StoredGarment& garment = drape.garments[index];
    const auto write = [&](const char* suffix, std::string_view bytes) {
      require_spared(folder / (garment.name + suffix));
      replace_file(folder / (garment.name + suffix), bytes);
    };
    const Atlas atlas = takes_atlas(garment) ? atlas_of(garment.mesh) : Atlas{};
    const Mesh mesh = atlas.empty() ? garment.mesh : with_atlas(garment.mesh, atlas);
    const std::string texture = atlas.empty() ? "" : garment.name + kTextureSuffix;
    if (!atlas.empty()) write(kTextureSuffix, texture_png(garment, atlas, dye_of(index)));
    write("_sim.ply", ply_at(mesh, garment.mesh.points, texture));
    write("_boxmesh.ply", ply_at(mesh, garment.box_points, texture));
    write("_sim_segmentation.txt", segmentation_of(garment));
    write("_vertex_labels.yaml", labels_of(garment));
    write("_render_front.png", front);
    write("_render_back.png", back);
    const auto lacks = [&](const char* suffix) { return !std::filesystem::exists(folder / (garment.name + suffix)); };
    if (specification_of(garment) && lacks(kPatternSuffix)) write(kPatternSuffix, *garment.pattern);
    if (drape.measurements && lacks(kMeasurementsSuffix)) write(kMeasurementsSuffix, *drape.measurements);
  }
}

}  // namespace sateen
