#include "host/results/drape/wardrobe.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/base/words.h"
#include "host/formats/mesh_file.h"
#include "host/garment/drape/finishes.h"
#include "host/geometry/box_tree.h"
#include "host/geometry/mesh_repair.h"
#include "host/scene/file/fabric_file.h"
#include "host/scene/file/mesh_library.h"
#include "host/scene/file/scene_format.h"
#include "host/scene/groups.h"
#include "host/scene/presets.h"
#include "sateen/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string_view>;

constexpr Limits kResolution{0.002, 0.05};  // m
constexpr double kLargestGarment = 10;      // m; one in centimetres measures more

bool has(const Names& names, std::string_view name) { return std::ranges::count(names, name) > 0; }

Names garment_names(const std::vector<Wearable>& outfit) {
  Names names(outfit.size());
  std::ranges::transform(outfit, names.begin(), &Wearable::name);
  return names;
}

Names panel_names(const Wearable& wearable) {
  Names names(wearable.mesh.group_names.begin(), wearable.mesh.group_names.end());
  if (!wearable.pattern) return names;
  for (const Panel& panel : wearable.pattern->panels) names.emplace_back(panel.name);
  if (has_buttons(*wearable.pattern)) names.emplace_back(kButtonsPanel);
  return names;
}

// Of one garment, or of all.
Names panel_names(const std::vector<Wearable>& outfit, std::optional<std::string_view> garment) {
  Names names;
  for (const Wearable& wearable : outfit) {
    if (garment && garment != wearable.name) continue;
    for (const std::string_view name : panel_names(wearable)) {
      if (!has(names, name)) names.push_back(name);
    }
  }
  return names;
}

std::string name_for(const fs::path& file, const Names& taken) {
  constexpr std::string_view kSuffix = "_specification";  // GarmentCode's
  std::string stem = file.stem();
  // GarmentCode names such a pattern for its folder.
  const std::string folder = fs::absolute(file).lexically_normal().parent_path().filename();
  if (stem == kSuffix.substr(1) && !folder.empty()) stem = folder;
  if (stem.ends_with(kSuffix) && stem != kSuffix) stem.resize(stem.size() - kSuffix.size());
  std::string name = stem;
  for (int count = 2; has(taken, name); ++count) name = fmt::format("{}_{}", stem, count);
  return name;
}

Mesh load_sewn_mesh(const fs::path& file, std::vector<std::string>& warnings) {
  Mesh mesh = read_mesh(file, warnings);
  if (mesh.triangles.empty()) throw Error(file.string() + " has no faces; export the garment with them");
  const Boxd box = box_around(mesh.points);
  if (const double size = norm(box.high - box.low); size > kLargestGarment) {
    throw Error(fmt::format("{} is {:.4g} m across; export the garment in metres", file.string(), size));
  }
  for (const std::string& remark : repair_mesh(mesh).remarks) warnings.push_back(file.string() + ": " + remark);
  return mesh;
}

NamedFabric fabric_called(std::string_view name, const Fabrics& defined, const fs::path& folder,
                          std::string_view place) {
  if (is_fabric_file(name) && !defined.contains(name)) {
    const fs::path file = locate(folder, std::string(name));
    return {file.stem().string(), known_fabric(read_fabric_source(file))};
  }
  Names names = preset_names();
  for (const auto& entry : defined) {
    if (!has(names, entry.first)) names.emplace_back(entry.first);
  }
  require_among(names, name, "fabric", place);
  const auto own = defined.find(name);
  return {std::string(name), own == defined.end() ? *preset_fabric(name) : own->second};
}

Assignment parse_assignment(std::string_view text, const std::vector<Wearable>& outfit, std::string_view option) {
  const std::string place = fmt::format("{} {}", option, excerpt(text));
  const std::size_t equals = text.rfind('=');
  const std::size_t colon = text.substr(0, equals).find(':');
  Assignment choice;
  std::size_t next = 0;
  // A mesh's group may have a colon in its name.
  if (colon != std::string_view::npos && !has(panel_names(outfit, {}), text.substr(0, equals))) {
    choice.garment = text.substr(0, colon);
    require_among(garment_names(outfit), *choice.garment, "garment", place);
    next = colon + 1;
  }
  if (equals != std::string_view::npos) {
    choice.panel = text.substr(next, equals - next);
    require_among(panel_names(outfit, choice.garment), *choice.panel, "panel", place);
    next = equals + 1;
  }
  choice.value = text.substr(next);
  choice.place = place;
  return choice;
}

bool is_made_of(const Wearable& wearable, const std::string& fabric) {
  return wearable.fabric.name == fabric ||
         std::ranges::any_of(wearable.panels, [&](const auto& panel) { return panel.second.name == fabric; });
}

// An equilateral lattice has two triangles to a vertex.
double vertices_of(const Wearable& wearable, double resolution) {
  if (!wearable.pattern) return static_cast<double>(wearable.mesh.points.size());
  double area = 0;
  for (const Panel& panel : wearable.pattern->panels) area += PanelOutline(panel).area();
  return area / (std::numbers::sqrt3 / 2 * resolution * resolution);
}

}  // namespace

std::vector<Wearable> load_outfit(const std::vector<fs::path>& files, std::vector<std::string>& warnings,
                                  const std::optional<std::string>& size) {
  std::vector<Wearable> outfit;
  for (const fs::path& file : files) {
    Wearable wearable;
    wearable.name = name_for(file, garment_names(outfit));
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".json") {
      wearable.pattern = load_pattern(file, warnings, size);
    } else if (is_mesh_file(file)) {
      wearable.mesh = load_sewn_mesh(file, warnings);
    } else if (extension == ".dxf") {
      throw Error(file.string() + " holds no seams; start its sewing file with `sateen pattern`, and name that");
    } else {
      throw Error(
          file.string() +
          " is no garment; name a pattern ending in .json, or a sewn mesh ending in .obj, .ply, .stl, .gltf or .glb");
    }
    outfit.push_back(std::move(wearable));
  }
  return outfit;
}

bool Assignment::applies_to(const Wearable& wearable) const {
  return (!garment || garment == wearable.name) && (!panel || has(panel_names(wearable), *panel));
}

std::vector<Assignment> parse_assignments(const std::vector<std::string>& texts, const std::vector<Wearable>& outfit,
                                          std::string_view option) {
  std::vector<Assignment> parsed(texts.size());
  std::ranges::transform(texts, parsed.begin(),
                         [&](const std::string& text) { return parse_assignment(text, outfit, option); });
  std::ranges::stable_partition(parsed, [](const Assignment& choice) { return !choice.garment; });
  return parsed;
}

void choose_fabrics(std::vector<Wearable>& outfit, const std::vector<std::string>& choices, const Fabrics& defined,
                    std::vector<std::string>& warnings, const fs::path& folder) {
  for (Wearable& wearable : outfit) wearable.fabric = fabric_called(kGarmentFabric, defined, folder, "--fabric");
  for (const Assignment& choice : parse_assignments(choices, outfit, "--fabric")) {
    const NamedFabric fabric = fabric_called(choice.value, defined, folder, choice.place);
    for (Wearable& wearable : outfit) {
      if (choice.applies_to(wearable))
        (choice.panel ? wearable.panels[std::string(*choice.panel)] : wearable.fabric) = fabric;
    }
  }
  for (const auto& entry : defined) {
    if (std::ranges::any_of(outfit, [&](const Wearable& one) { return is_made_of(one, entry.first); })) continue;
    warnings.push_back(
        fmt::format("--set fabrics.{0}: nothing is made of it; choose it with --fabric {0}", entry.first));
  }
}

void check_resolution(const std::vector<Wearable>& outfit, double resolution) {
  if (std::isnan(resolution) || resolution < kResolution.low || resolution > kResolution.high) {
    throw Error(fmt::format("--resolution {}: give the length of an edge in metres, from {} to {}", resolution,
                            kResolution.low, kResolution.high));
  }
  double vertices = 0;
  for (const Wearable& wearable : outfit) vertices += vertices_of(wearable, resolution);
  if (vertices <= kMaxClothVertices) return;
  throw Error(
      fmt::format("--resolution {} would give {:.3g} vertices, over the limit of {}; raise it, and check the "
                  "pattern's units_in_meter",
                  resolution, vertices, kMaxClothVertices));
}

}  // namespace sateen
