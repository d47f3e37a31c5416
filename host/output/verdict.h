#pragma once

#include "host/output/report.h"

namespace sateen {

// For a message.
std::string label_of(const SceneDescription& scene, std::size_t collider);

// The crossings that the first step met: those of frame 0, less what untangling took out.
Crossings crossings_met(const SceneDescription& scene, const Untangling& untangling, Crossings placed);

// A report's counts, strain and crossings. `first` and `last` are all cloths as one mesh, `frames` apart. Free bodies
// need the engine's colliders in those two frames.
Report measure(const SceneDescription& scene, const Mesh& first, const Mesh& last, int frames,
               const std::vector<ColliderState>& first_colliders = {},
               const std::vector<ColliderState>& last_colliders = {});

// Sets a report's status and warnings from its crossings, its lapse and the log.
void judge(const SceneDescription& scene, const RunLog& log, Report& report);

}  // namespace sateen
