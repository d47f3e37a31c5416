#include <fmt/core.h>

#include <numeric>

#include "host/apps/cli/commands.h"
#include "host/apps/cli/console.h"
#include "host/apps/cli/progress.h"
#include "host/apps/cli/signals.h"
#include "host/apps/run/run.h"
#include "host/scene/file/scene_reader.h"
#include "sateen/error.h"

namespace sateen::cli {
namespace {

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

RunOutcome play(Run& run, const SceneDescription& scene) {
  const int done = run.frames_done(0);
  if (!run.device().empty()) {
    note(fmt::format("simulating {} vertices on {}{}", vertex_count(scene), run.device(),
                     done > 0 ? fmt::format(", from the checkpoint at frame {}", done) : ""));
  }
  Progress progress(scene.time.frames, done);
  return run.play([&] { progress.count_frame(); }, stop_requested).front();
}

}  // namespace

Exit run(const RunArguments& arguments) {
  const auto scene = std::make_shared<const SceneDescription>(load_scene(arguments.scene, arguments.overrides));
  note_warnings(scene->warnings);
  catch_stop_signals();
  RunOptions options{.engine = arguments.engine};
  options.checkpoint_interval = arguments.checkpoint_interval.value_or(options.checkpoint_interval);
  Run run({{scene, arguments.out, arguments.overwrite, arguments.resume}}, options);
  note_warnings(run.warnings());
  try {
    const RunOutcome outcome = play(run, *scene);
    const std::string& status = outcome.recording.report.status;
    if (outcome.was_finished) {
      note(fmt::format("{}: {} already holds the whole result of this scene", status, arguments.out));
    } else {
      summarise(*scene, outcome.log, outcome.recording);
    }
    if (status == kStatusInterrupted) note("add --resume to go on from here");
    return status == kStatusOk ? Exit::kDone : Exit::kFailed;
  } catch (const Error& error) {
    // The input was good, so this is the disk or the device.
    note_error(error.what());
    note(fmt::format("any result in {} is as it was before; --resume goes on from the last checkpoint", arguments.out));
    return Exit::kFailed;
  }
}

}  // namespace sateen::cli
