#include "host/results/fit/fit_files.h"

#include <nlohmann/json.hpp>

#include "host/formats/result_layout.h"
#include "host/garment/pattern/measurements.h"
#include "host/results/drape/stored_drape.h"
#include "host/results/frame_files.h"

namespace sateen {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kFitFile = "fit.json";

std::string file_of(const FitMapKind& kind) { return std::string(kind.name) + ".npy"; }

Json girth_json(const std::optional<Girth>& girth) {
  if (!girth) return {};
  return {{"ease", girth->ease()}, {"body", girth->body},       {"cut", girth->cut},
          {"worn", girth->worn},   {"opening", girth->opening}, {"level", girth->level}};
}

}  // namespace

std::vector<std::string> fit_files() {
  std::vector<std::string> files(kFitMapKinds.size());
  std::ranges::transform(kFitMapKinds, files.begin(), file_of);
  files.emplace_back(kFitFile);
  return files;
}

void write_fit(const std::filesystem::path& folder, const SceneDescription& scene, const FitMaps& maps) {
  for (const FitMapKind& kind : kFitMapKinds) write_array(folder / file_of(kind), maps.*kind.values);
  Json garments = Json::array();
  for (std::size_t index = 0; index < maps.girths.size(); ++index) {
    Json& garment = garments.emplace_back(Json{{"name", scene.cloths[index].name}});
    for (std::size_t place = 0; place < kLandmarkNames.size(); ++place) {
      garment[kLandmarkNames[place]] = girth_json(maps.girths[index][place]);
    }
  }
  const Json document{{"version", kResultVersion}, {"garments", garments}};
  write_file(folder / kFitFile, document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

FitGauge gauge_of(const std::filesystem::path& folder, const SceneDescription& scene) {
  if (!std::filesystem::exists(folder / kMeasurementsFile)) return {scene, {}};
  return {scene, load_measurements(folder / kMeasurementsFile)};
}

}  // namespace sateen
