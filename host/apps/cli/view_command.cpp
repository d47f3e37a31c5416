#include <fmt/core.h>

#include "host/apps/cli/commands.h"
#include "host/apps/cli/console.h"
#include "host/apps/cli/signals.h"
#include "host/apps/viewer/guard.h"
#include "host/apps/viewer/live.h"
#include "host/apps/viewer/server.h"
#include "host/results/page/playback.h"
#include "host/scene/file/scene_reader.h"
#include "sateen/error.h"

namespace sateen::cli {
namespace {

namespace fs = std::filesystem;

template <class Shown>
Exit serve(const ViewArguments& arguments, Shown& shown, const std::string& what) {
  viewer::Server server(arguments.host, arguments.port);
  server.show(shown);
  catch_stop_signals();
  if (!viewer::is_loopback(arguments.host)) {
    note_warnings({fmt::format("anyone who can reach {} can use this viewer; it has no password", arguments.host)});
  }
  note(what + "; open this address in a browser, and stop with Ctrl-C");
  answer(server.url());
  server.run(stop_requested);
  return Exit::kDone;
}

std::vector<viewer::LiveScene> scenes_of(const ViewArguments& arguments) {
  if (!arguments.path) return viewer::built_in_live_scenes(arguments.overrides, arguments.engine);
  const fs::path file = *arguments.path;
  if (!fs::exists(file)) {
    throw Error(fmt::format("{} does not exist; name the folder of a result, or a scene's JSON file", file.string()));
  }
  return {{file.filename().string(), [&arguments, file] { return load_scene(file, arguments.overrides); }}};
}

}  // namespace

Exit view(const ViewArguments& arguments) {
  if (arguments.path && fs::is_directory(*arguments.path)) {
    if (!arguments.overrides.empty()) {
      throw Error(fmt::format("--set cannot change a finished result; to simulate it again, view {}",
                              (fs::path(*arguments.path) / "scene.json").string()));
    }
    viewer::Playback playback(*arguments.path);
    return serve(arguments, playback, "showing " + *arguments.path);
  }
  viewer::Live live(scenes_of(arguments), arguments.engine);
  note_warnings(live.scene().warnings);
  return serve(arguments, live, "simulating on " + live.device());
}

}  // namespace sateen::cli
