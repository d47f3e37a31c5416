// Puts what is known of a finished run into its report.
#pragma once

#include "host/results/report.h"

namespace sateen {

// A report's counts, strain and crossings. `first` and `last` are all cloths as one mesh, `frames` apart. Free bodies
// need the engine's colliders in those two frames.
Report measure(const SceneDescription& scene, const Mesh& first, const Mesh& last, int frames,
               const std::vector<ColliderState>& first_colliders = {},
               const std::vector<ColliderState>& last_colliders = {});

// Sets a report's status from the log, and its warnings from that and its crossings.
void conclude(const SceneDescription& scene, const RunLog& log, Report& report);

}  // namespace sateen
