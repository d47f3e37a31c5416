// What there is to simulate live.
#pragma once

#include "host/engine/engine.h"

namespace sateen::viewer {

struct LiveScene {
  std::string name;
  std::function<SceneDescription()> load;
};

// `overrides` apply to all but the garment, which is draped with `engine` when it is first loaded.
std::vector<LiveScene> built_in_live_scenes(const std::vector<std::string>& overrides, const EngineOptions& engine);

}  // namespace sateen::viewer
