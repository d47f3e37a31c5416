// The files in which a result keeps its scene, and whether they hold the scene that is to be run.
#pragma once

#include "host/scene/description.h"

namespace sateen {

struct SceneFiles {
  // Picks them from a result's files.
  SceneFiles(std::filesystem::path result, std::vector<std::string> files);

  [[nodiscard]] std::uint64_t digest() const;

  std::filesystem::path folder;
  std::vector<std::string> names;  // sorted
};

// Such as "time.frames was 120, and is 240"; empty if nothing has changed. `scratch` is made and removed again.
std::string change_of_scene(const SceneFiles& stored, const SceneDescription& scene,
                            const std::filesystem::path& scratch);

}  // namespace sateen
