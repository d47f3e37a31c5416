#pragma once

#include <memory>
#include <vector>

#include "host/scene/description.h"

namespace sateen {

class Engine;

// All that there is to see at one moment.
struct Snapshot {
  struct World {
    std::shared_ptr<const SceneDescription> scene;
    const float* positions = nullptr;  // x, y, z per vertex in file order, in the executor's memory
    std::vector<Pose> poses;           // per collider, and then per visual
    double time = 0;                   // s
  };
  std::vector<World> worlds;
  std::shared_ptr<const float> kept{};  // the positions, if they are its own
};

// It points into the engine's positions, and so holds until the engine next changes.
Snapshot snapshot_of(const Engine& engine);

}  // namespace sateen
