// Makes the tears of a result part of its cloths' own meshes, so that they can be continued.
#pragma once

#include "host/scene/description.h"

namespace sateen {

// Takes the last frame as the result has it, and returns it cloth after cloth. Each cloth's new vertices follow its
// own.
std::vector<float> adopt_tears(const std::filesystem::path& folder, std::vector<float> frame, SceneDescription& scene);

}  // namespace sateen
