// What the sensors ask of their arguments. Each of these throws Error, and names the argument.
#pragma once

#include "host/engine/sensors/sensors.h"

namespace sateen::sensing {

void check_cameras(const Cameras& cameras, const Snapshot& snapshot);
void check_point_count(int count);
void check_vertices(std::span<const int> vertices, const Snapshot& snapshot);
void check_colours(const Colours& colours, const Snapshot& snapshot, const Visuals& visuals);
void check_effects(const Effects& effects, std::size_t cameras, const Snapshot& snapshot);
void check_object(int object, const SceneDescription& scene, const Visuals& visuals);
void check_visuals(const Visuals& visuals);

}  // namespace sateen::sensing
