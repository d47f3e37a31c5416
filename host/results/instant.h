// Where the colliders are in one frame of a run.
#pragma once

#include <vector>

#include "host/engine/steering.h"
#include "host/scene/placement.h"

namespace sateen {

struct Instant {
  double time = 0;
  std::vector<ColliderState> simulated{};  // from the engine, in scene order; only free bodies need it

  // The scene gives every pose but a free body's.
  [[nodiscard]] Pose pose(const SceneDescription& scene, std::size_t collider) const {
    return scene.colliders[collider].mass > 0 ? simulated.at(collider).pose : pose_at(scene.colliders[collider], time);
  }
};

}  // namespace sateen
