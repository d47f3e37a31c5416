// Looks through all frames of a run for what its last may no longer show.
#pragma once

#include "host/output/report.h"

namespace sateen {

// `folder` has the frames and the colliders' poses, and `report` the count of frames and the crossings of the first.
std::optional<Lapse> first_lapse(const SceneDescription& scene, const WorldReport& world, const Report& report,
                                 const std::filesystem::path& folder);

}  // namespace sateen
