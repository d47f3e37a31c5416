#include <fmt/core.h>

#include "host/apps/cli/commands.h"
#include "host/apps/cli/console.h"
#include "host/apps/cli/progress.h"
#include "host/apps/cli/signals.h"
#include "host/base/write_error.h"

namespace sateen::cli {
namespace {

void show_frame(std::string_view stage, const SceneDescription& scene, int frame, std::optional<Progress>& progress) {
  if (frame > 0) {
    if (progress) progress->count_frame();
    return;
  }
  progress.reset();
  if (stop_requested()) return;
  std::string names;
  for (const Cloth& cloth : scene.cloths) names.append(names.empty() ? "" : ", ").append(cloth.name);
  note(fmt::format("{} {}: {} vertices", stage, names, vertex_count(scene)));
  progress.emplace(scene.time.frames);
}

Recording play_in_view(DrapeJob& job, const std::string& out) {
  std::optional<Progress> progress;
  try {
    return job.play([&](std::string_view stage, const SceneDescription& scene, std::span<const float>, int frame) {
      show_frame(stage, scene, frame, progress);
      return !stop_requested();
    });
  } catch (const WriteError& error) {
    // An Error means bad input, and a disk that fills during the work is none.
    throw std::runtime_error(fmt::format("{}\nthis drape is lost; {} is as it was before", error.what(), out));
  }
}

}  // namespace

Exit drape_outfit(const DrapeArguments& arguments) {
  const Stopwatch stopwatch;
  DrapeJob job(arguments);
  note_warnings(job.warnings());
  catch_stop_signals();
  job.open(arguments.out, arguments.overwrite);
  const auto [report, folder] = play_in_view(job, arguments.out);
  note_warnings({report.warnings.begin() + std::ssize(job.warnings()), report.warnings.end()});
  note(fmt::format("{}: {} vertices in {} on {}; the result is in {}", report.status, report.vertices,
                   duration_in_words(stopwatch.wall()), job.device(), folder.string()));
  return report.status == kStatusOk ? Exit::kDone : Exit::kFailed;
}

}  // namespace sateen::cli
