// The fit of a drape's last frame, in its result.
#pragma once

#include <filesystem>

#include "host/results/fit/fit_maps.h"

namespace sateen {

std::vector<std::string> fit_files();

// Writes those.
void write_fit(const std::filesystem::path& folder, const SceneDescription& scene, const FitMaps& maps);

// Of the scene of the drape in a folder, with the measurements that it keeps.
FitGauge gauge_of(const std::filesystem::path& folder, const SceneDescription& scene);

}  // namespace sateen
