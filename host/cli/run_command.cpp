#include <fmt/core.h>

#include <numeric>

#include "host/cli/commands.h"
#include "host/cli/console.h"
#include "host/cli/progress.h"
#include "host/cli/signals.h"
#include "host/io/scene_reader.h"
#include "host/output/recorder.h"
#include "sateen/error.h"

namespace sateen::cli {
namespace {

void simulate(Engine& engine, const Time& time, Recorder& recorder, RunLog& log) {
  recorder.add_frame(*engine.positions(), engine.colliders());
  Progress progress(time.frames);
  for (int frame = 0; frame < time.frames; ++frame) {
    log.interrupted = stop_requested();
    if (log.interrupted) return;
    const Stopwatch stopwatch;
    engine.step();
    const WorldReport& world = engine.report(0);
    if (world.status != WorldStatus::kOk) return;
    log.frame_seconds.push_back(stopwatch.wall());
    recorder.add_frame(*engine.positions(), engine.colliders());
    progress.count_frame();
    if (time.stop_at_rest && world.at_rest) return;
  }
}

void summarise(const SceneDescription& scene, const RunLog& log, const Recording& recording) {
  const Report& report = recording.report;
  std::vector<std::string> warnings = report.warnings;
  for (const std::string& shown : scene.warnings) std::erase(warnings, shown);
  note_warnings(warnings);
  const double seconds = std::accumulate(log.frame_seconds.begin(), log.frame_seconds.end(), 0.0);
  note(fmt::format("{}: {} of {} frames in {} ({} a frame){}; the result is in {}", report.status, report.frames,
                   scene.time.frames, duration_in_words(seconds),
                   duration_in_words(seconds / std::max(report.frames, 1)), log.world.at_rest ? ", at rest" : "",
                   recording.folder.string()));
}

}  // namespace

Exit run(const RunArguments& arguments) {
  const Stopwatch setup;
  const auto scene = std::make_shared<const SceneDescription>(load_scene(arguments.scene, arguments.overrides));
  note_warnings(scene->warnings);
  catch_stop_signals();
  Recorder recorder(scene, arguments.out, arguments.overwrite);
  Engine engine({scene}, arguments.engine);
  note(fmt::format("simulating {} vertices on {}", vertex_count(*scene), engine.device()));

  RunLog log;
  log.setup_seconds = setup.wall();
  try {
    simulate(engine, scene->time, recorder, log);
    log.complete(engine);
    const Recording recording = recorder.finish(log);
    summarise(*scene, log, recording);
    return recording.report.status == kStatusOk ? Exit::kDone : Exit::kFailed;
  } catch (const Error& error) {
    // The input was good, so this is the disk or the device.
    note_error(error.what());
    note(fmt::format("this run is lost; {} is as it was before", arguments.out));
    return Exit::kFailed;
  }
}

}  // namespace sateen::cli
