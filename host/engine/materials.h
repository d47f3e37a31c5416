// A change of fabrics and friction in a world that is running.
#pragma once

#include "host/engine/device_state.h"

namespace sateen {

// `scene` with the materials of `source`, which has the same cloths and colliders. It is `scene` itself if they agree.
std::shared_ptr<const SceneDescription> with_materials(std::shared_ptr<const SceneDescription> scene,
                                                       const SceneDescription& source);

// `fresh` is a model of that world alone. It has the same rows, so only values are written. The masses and
// drags among the state change too.
void write_materials(Executor& executor, DeviceMemory& memory, World& world, const Site& site, const Model& fresh);

}  // namespace sateen
