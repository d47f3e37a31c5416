#include "host/scene/file/result_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/json_text.h"
#include "host/formats/npy.h"
#include "host/formats/result_layout.h"
#include "host/scene/file/scene_reader.h"
#include "host/scene/file/torn_result.h"
#include "sateen/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

SceneDescription read_result_scene(const fs::path& folder) {
  for (const char* const name : {kSceneFile, kFinalFile}) {
    std::error_code ignored;
    if (fs::is_regular_file(folder / name, ignored)) continue;
    throw Error(fmt::format("there is no {}; name the folder of a finished result, relative to the scene file",
                            (folder / name).string()));
  }
  // Only a scene that was edited has a "from" here, and it could lead in a circle.
  const std::string name = (folder / kSceneFile).string();
  const nlohmann::json document = parse_json(read_text(name), name);
  for (const Field& entry : Field(document, name)["cloths"].elements()) {
    if (entry["from"]) entry["from"].fail("the scene of a result continues no other; run it, and name its result");
  }
  return load_scene(name);
}

std::vector<float> read_final(const fs::path& file, const SceneDescription& scene) {
  std::size_t count = 0;
  for (const Cloth& cloth : scene.cloths) count += cloth.source.mesh->points.size();
  NpyReader<float> reader(file);
  if (reader.shape() != NpyShape{std::max(count, reader.shape().front()), 3}) {
    throw Error(fmt::format("{} does not hold the {} vertices of its scene; run that again", file.string(), count));
  }
  std::vector<float> values = reader.read_all();
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    throw Error(fmt::format("{} holds non-finite values; run its scene again", file.string()));
  }
  return values;
}

void apply_scale(MeshSource& source, double scale) {
  if (!source.mesh || scale == 1) return;
  Mesh mesh = *source.mesh;
  for (Vec3d& point : mesh.points) point = scale * point;
  source.mesh = std::make_shared<const Mesh>(std::move(mesh));
}

// The mesh stays what it was, as the grain is given on it and a cloth's distance from itself is measured on it.
void start_at(Cloth& cloth, const fs::path& file, std::span<const float> values) {
  Mesh start;
  for (std::size_t at = 0; at < values.size(); at += 3) {
    start.points.push_back({values[at], values[at + 1], values[at + 2]});
  }
  cloth.start = {file, std::make_shared<const Mesh>(std::move(start))};
  apply_scale(cloth.source, cloth.placement.scale);
  apply_scale(cloth.rest_source, cloth.placement.scale);
  cloth.placement = {};
  cloth.sheet.reset();
  cloth.velocity = {};
}

// Its fault would count as part of the new scene's start, and so go unreported.
void refuse_failure(const fs::path& folder) {
  const std::string name = (folder / kReportFile).string();
  if (std::error_code ignored; !fs::is_regular_file(name, ignored)) return;
  const nlohmann::json report = parse_json(read_text(name), name);
  const std::string status = Field(report, name)["status"].text();
  if (status == kStatusOk || status == kStatusInterrupted) return;
  throw Error(fmt::format(R"(that result failed as "{}"; make it again, or take its {} as a "mesh" or a "start")",
                          excerpt(status), kObjFile));
}

SceneDescription read_result(const fs::path& folder) {
  refuse_failure(folder);
  SceneDescription result = read_result_scene(folder);
  const std::vector<float> values = adopt_tears(folder, read_final(folder / kFinalFile, result), result);
  std::size_t first = 0;
  for (Cloth& cloth : result.cloths) {
    const std::size_t count = 3 * cloth.source.mesh->points.size();
    start_at(cloth, folder / kFinalFile, std::span(values).subspan(first, count));
    first += count;
  }
  return result;
}

void refuse_keys(const Field& entry, std::size_t cloth_count) {
  for (const std::string_view key :
       {"mesh", "sheet", "group", "rest", "grain", "start", "strand", "particles", "solid", "springs"}) {
    if (entry[key]) entry[key].fail(R"(a cloth with "from" takes this from its result; remove one of the two keys)");
  }
  for (const std::string_view key :
       {"name", "panels", "pins", "links", "leashes", "backstops", "folds", "stiffeners"}) {
    const bool is_empty_list = key != "name" && key != "panels" && entry[key].elements().empty();
    if (cloth_count == 1 || !entry[key] || is_empty_list) continue;
    entry[key].fail(fmt::format(R"(the result has {} cloths; give each an entry, chosen with "cloth")", cloth_count));
  }
}

// Their motions and times belong to the earlier scene.
void drop_tethers(const Field& entry, Cloth& cloth, std::vector<std::string>& warnings) {
  const bool was_held = std::ranges::any_of(cloth.pins, [](const Pin& pin) { return pin.release == kUnlimited; }) ||
                        !cloth.leashes.empty() || !cloth.backstops.empty();
  if (was_held && !entry["pins"] && !entry["leashes"] && !entry["backstops"]) {
    warnings.push_back(entry.note(fmt::format(
        R"(the pins, leashes and backstops of "{}" are not continued; give them again, or write "pins": [])",
        cloth.name)));
  }
  cloth.pins.clear();
  cloth.leashes.clear();
  cloth.backstops.clear();
}

}  // namespace

std::size_t read_cloth_choice(const Field& field, const std::vector<Cloth>& cloths) {
  std::vector<std::string_view> names(cloths.size());
  std::ranges::transform(cloths, names.begin(), &Cloth::name);
  if (!field.is_text()) return field.integer(0, static_cast<int>(cloths.size()) - 1, names.front());
  const std::size_t index = field.choice(names);
  if (std::ranges::count(names, names[index]) > 1) field.fail("several cloths have this name; count them from 0");
  return index;
}

std::vector<Cloth> read_continued(const Field& entry, const MeshLibrary& meshes, SceneDescription& scene) {
  const fs::path folder = meshes.path_of(entry["from"]);
  SceneDescription result;
  try {
    result = read_result(folder);
  } catch (const Error& error) {
    entry["from"].fail(error.what());
  }
  if (entry["cloth"]) result.cloths = {result.cloths[read_cloth_choice(entry["cloth"], result.cloths)]};
  refuse_keys(entry, result.cloths.size());
  for (Cloth& cloth : result.cloths) drop_tethers(entry, cloth, scene.warnings);
  const auto yields = [](const Cloth& cloth) {
    return std::min(cloth.fabric.yield_strain, cloth.fabric.yield_curvature) < kUnlimited;
  };
  if (std::ranges::any_of(result.cloths, yields) || !result.joins.empty() || !result.spheres.empty()) {
    scene.warnings.push_back(entry.note("the creases, joins and spheres of its result are not continued"));
  }
  if (result.up != scene.up && !entry["rotate"]) {
    scene.warnings.push_back(entry.note(R"(its result has another "up"; use the same, or turn it with "rotate")"));
  }
  return std::move(result.cloths);
}

}  // namespace sateen
