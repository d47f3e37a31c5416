#include "host/apps/batch/rehearsal.h"

#include <fmt/format.h>

#include "host/apps/batch/inputs.h"
#include "host/apps/batch/layout.h"
#include "host/base/words.h"
#include "host/formats/mesh_file.h"
#include "host/garment/drape/figure.h"
#include "host/garment/pattern/measurements.h"
#include "host/results/drape/body_file.h"
#include "host/results/drape/wardrobe.h"
#include "host/scene/file/mesh_library.h"
#include "host/scene/file/scene_reader.h"
#include "sateen/error.h"

namespace sateen::batch {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostProblemsKept = 65536;
constexpr std::size_t kMostMeshesKept = 256;

// Text that is the same for jobs that agree in these keys.
std::string values_of(const Job& job, std::initializer_list<const char*> keys) {
  nlohmann::json values;
  for (const char* key : keys) values[key] = job.settings.value(key, nlohmann::json());
  return values.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

void check_exports(const Job& job) {
  for (const auto& [file, options] : job.exports()) {
    const fs::path extension = fs::path(file).extension();
    if (file == kThumbnailFile || file == "meshes" || file == "inputs" || file == "final.obj" || extension == ".json" ||
        extension == ".npy") {
      throw Error(fmt::format("export \"{}\": the result needs such names for itself; choose another", file));
    }
    check_export(file, options);
  }
}

void Rehearsal::once(const std::string& key, const std::function<void()>& read) {
  const auto [known, is_new] = problems_.try_emplace(key);
  try {
    if (is_new) read();
  } catch (const Error& error) {
    known->second = error.what();
  }
  if (!known->second.empty()) throw Error(known->second);
}

void Rehearsal::check_drape(const Job& job) {
  const DrapeRequest request = drape_request(job, folder_);
  std::vector<std::string> warnings;
  const Settings settings = read_settings(request.overrides, request.folder);
  const std::string garments = values_of(job, {"garments", "size"});
  if (!outfits_.contains(garments)) {
    outfits_.emplace(garments, load_outfit({request.garments.begin(), request.garments.end()}, warnings, request.size));
  }
  std::vector<Wearable>& outfit = outfits_.at(garments);
  choose_fabrics(outfit, request.fabrics, settings.fabrics, warnings, request.folder);
  once(garments + values_of(job, {"look"}), [&] { choose_looks(outfit, request.looks, request.folder); });
  once(garments + values_of(job, {"resolution"}), [&] { check_resolution(outfit, request.resolution); });
  const std::string body = values_of(job, {"body", "body_group", "body_scale", "body_rotate"});
  once(body + values_of(job, {"measurements"}), [&] {
    const auto measurements =
        request.measurements ? load_measurements(*request.measurements) : std::map<std::string, double>{};
    measure_figure(load_body(request, warnings), measurements);
  });
  once(body + values_of(job, {"motion", "motion_clip", "motion_fps", "motion_start", "motion_length", "pose"}),
       [&] { load_motion(request, load_body(request, warnings), warnings); });
}

void Rehearsal::check_scene(const Job& job) {
  const fs::path file = locate(folder_, job.settings.at("scene"));
  const std::vector<std::string> overrides = job.overrides();
  std::string key = "scene " + file.string();
  for (const std::string& setting : overrides) key += '\n' + setting;
  once(key, [&] {
    const bool is_shared = meshes_.contains(file);
    LentMeshes::Table& meshes = meshes_[file];
    const LentMeshes lent(meshes);
    const SceneDescription scene = load_scene(file, overrides);
    const auto keep = [&](const MeshSource& source) {
      if (!is_shared || lower_case(source.file.extension().native()) != ".obj") return;
      std::vector<std::string> warnings;
      meshes.try_emplace(source.file.lexically_proximate(file.parent_path()),
                         std::make_shared<const Mesh>(read_mesh(source.file, warnings)));
    };
    for (const Cloth& cloth : scene.cloths) keep(cloth.source);
    for (const Collider& collider : scene.colliders) keep(collider.source);
    if (meshes.size() > kMostMeshesKept) meshes.clear();
  });
}

void Rehearsal::check(const Job& job) {
  if (problems_.size() > kMostProblemsKept) problems_.clear();
  if (outfits_.size() > kMostMeshesKept) outfits_.clear();
  if (meshes_.size() > kMostMeshesKept) meshes_.clear();
  check_exports(job);
  if (job.is_drape()) {
    check_drape(job);
  } else {
    check_scene(job);
  }
}

}  // namespace sateen::batch
