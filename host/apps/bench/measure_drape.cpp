#include <algorithm>

#include "cuda/device.h"
#include "host/apps/bench/machine.h"
#include "host/apps/bench/measurement.h"
#include "host/base/digest.h"
#include "host/base/stopwatch.h"
#include "host/engine/hardware.h"
#include "host/results/drape/inspection.h"

namespace sateen::bench {
namespace {

// One drape. All its time counts, the cutting and the meshing too, up to its end or to where it was cut short.
struct Dressing {
  Drape drape;
  int frames = 0;
  double vertex_substeps = 0;
  Timing timing;
};

// What lies between the stages gets a name of its own.
Timing per_frame(const Timing& timing, std::vector<StageTime> stages, int frames) {
  double rest = timing.wall;
  for (const StageTime& stage : stages) rest -= stage.seconds;
  stages.push_back({"tailoring", std::max(rest, 0.0)});
  for (StageTime& stage : stages) stage.seconds /= frames;
  return {timing.wall / frames, timing.cpu / frames, std::move(stages)};
}

// It goes to its end if `most_frames` is 0.
Dressing dress(const Fitting& fitting, const EngineOptions& engine, int most_frames) {
  Dressing dressing;
  const Stopwatch stopwatch;
  DrapeOptions options;
  options.solver = fitting.solver;
  options.engine = engine;
  const auto is_cut_short = [&] { return most_frames > 0 && dressing.frames == most_frames; };
  std::vector<std::string> stages;
  options.watcher = [&](std::string_view stage, const SceneDescription& scene, std::span<const float> at, int frame) {
    if (frame == 0 || is_cut_short()) return !is_cut_short();
    ++dressing.frames;
    dressing.vertex_substeps += static_cast<double>(at.size()) / 3 * scene.solver.substeps;
    if (std::ranges::count(stages, stage) == 0) stages.emplace_back(stage);
    if (!is_cut_short()) return true;
    dressing.timing = {stopwatch.wall(), stopwatch.cpu(), {}};
    return false;
  };
  dressing.drape = drape(fitting.outfit, fitting.body, options);
  if (!is_cut_short()) dressing.timing = {stopwatch.wall(), stopwatch.cpu(), {}};
  std::vector<StageTime> times = dressing.drape.times;
  std::erase_if(times, [&](const StageTime& time) { return std::ranges::count(stages, time.name) == 0; });
  dressing.timing = per_frame(dressing.timing, std::move(times), std::max(dressing.frames, 1));
  return dressing;
}

// A drape that was cut short is not judged.
void set_verdict(Measurement& measurement, const Drape& drape) {
  measurement.status = drape.log.failure.empty() ? kStatusOk : drape.log.failure;
  if (drape.log.interrupted) return;
  const Report report = inspect(drape, DrapeOptions{}.resolution).report;
  measurement.status = report.status;
  measurement.crossings = report.last_crossings.self + report.last_crossings.with_colliders();
}

void set_end_state(Measurement& measurement, const Dressing& dressing) {
  const RunLog& log = dressing.drape.log;
  measurement.device = log.device;
  measurement.effort.frames = dressing.frames;
  measurement.vertices = static_cast<int>(dressing.drape.positions.size() / 3);
  measurement.vertex_updates = dressing.vertex_substeps * log.world.iterations / std::max(dressing.frames, 1);
  measurement.substeps = log.world.substeps;
  measurement.iterations = log.world.iterations;
  measurement.retries = log.world.retries;
  measurement.pairs.add(log.world);
  measurement.memory = log.memory;
  measurement.hash = Digest().add(dressing.drape.positions).value();
  set_verdict(measurement, dressing.drape);
}

}  // namespace

Measurement measure_drape(const Case& chosen, const EngineOptions& options, const std::function<void()>& on_repeat) {
  Measurement measurement = blank_measurement(chosen, options);
  const PeakMemory peak;
  if (chosen.effort.warmup > 0) dress(*chosen.fitting, options, chosen.effort.warmup);
  const int gpu = choose_gpu(options.device).value_or(-1);
  std::vector<Timing> repeats;
  Dressing dressing;
  while (std::ssize(repeats) < chosen.effort.repeat) {
    const ProfilerCapture capture(repeats.empty() ? gpu : -1);
    dressing = dress(*chosen.fitting, options, chosen.effort.frames);
    repeats.push_back(dressing.timing);
    on_repeat();
  }
  measurement.peak_memory = peak.bytes();
  set_times(measurement, repeats);
  set_end_state(measurement, dressing);
  return measurement;
}

}  // namespace sateen::bench
