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
  if (!outfits_.contains(request.garments)) {
    outfits_.emplace(request.garments, load_outfit({request.garments.begin(), request.garments.end()}, warnings));
  }
  std::vector<Wearable>& outfit = outfits_.at(request.garments);
  choose_fabrics(outfit, request.fabrics, settings.fabrics, warnings, request.folder);
  once(fmt::format("resolution {} {}", request.resolution,
                   job.settings.at("garments").dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)),
       [&] { check_resolution(outfit, request.resolution); });
  once(fmt::format("body {} {} {} {} {}", request.body_scale, fmt::join(request.body_rotate, ","),
                   request.body_group.value_or(""), request.body, request.measurements.value_or("")),
       [&] {
         const auto measurements =
             request.measurements ? load_measurements(*request.measurements) : std::map<std::string, double>{};
         measure_figure(load_body(request, warnings), measurements);
       });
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
