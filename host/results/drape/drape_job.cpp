#include "host/results/drape/drape_job.h"

#include "host/garment/drape/figure.h"
#include "host/garment/motion/motion_stage.h"
#include "host/garment/pattern/measurements.h"
#include "host/results/drape/body_file.h"
#include "host/results/drape/wardrobe.h"
#include "host/scene/file/scene_reader.h"

namespace sateen {

MeshSource load_body(const DrapeRequest& request, std::vector<std::string>& warnings) {
  const auto [x, y, z] = request.body_rotate;
  return stood_up(load_body(request.body, request.body_group, request.body_scale, warnings), {x, y, z});
}

DrapeJob::DrapeJob(DrapeRequest request) : request_(std::move(request)) {
  const Settings settings = read_settings(request_.overrides, request_.folder);
  outfit_ = load_outfit({request_.garments.begin(), request_.garments.end()}, warnings_, request_.size);
  choose_fabrics(outfit_, request_.fabrics, settings.fabrics, warnings_, request_.folder);
  looks_ = choose_looks(outfit_, request_.looks, request_.folder);
  check_resolution(outfit_, request_.resolution);
  if (request_.measurements) {
    options_.measurements = load_measurements(*request_.measurements);
    warn_of_estimates(options_.measurements, warnings_);
  }
  body_ = load_body(request_, warnings_);
  motion_ = load_motion(request_, body_, warnings_);
  if (motion_) {
    body_ = motion_->rest;
    thicken_for_motion(outfit_);
  }
  options_.resolution = request_.resolution;
  options_.solver = settings.solver;
  options_.engine = request_.engine;
  options_.pack = request_.pack;
}

void DrapeJob::open(const std::filesystem::path& folder, bool overwrite) {
  recorder_.emplace(folder, overwrite, request_.frames || motion_);
  for (std::size_t index = 0; index < outfit_.size(); ++index) {
    recorder_->add_garment(outfit_[index], request_.garments[index]);
  }
  recorder_->add_looks(looks_);
  if (request_.measurements) recorder_->add_measurements(*request_.measurements);
}

Recording DrapeJob::play(const DrapeWatcher& watcher) {
  DrapeOptions options = options_;
  options.watcher = [&](std::string_view stage, const SceneDescription& scene, std::span<const float> positions,
                        int frame) {
    if (stage == (motion_ ? kMotionStage : kSettlingStage)) recorder_->add_frame(positions);
    return !watcher || watcher(stage, scene, positions, frame);
  };
  Drape result = drape(outfit_, body_, options);
  if (motion_) set_in_motion(result, *motion_, options);
  result.warnings.insert(result.warnings.begin(), warnings_.begin(), warnings_.end());
  device_ = result.log.device;
  Recording recording = recorder_->finish(result, request_.resolution, options.engine.threads);
  recorder_.reset();
  return recording;
}

}  // namespace sateen
