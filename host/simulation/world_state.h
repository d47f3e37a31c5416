#pragma once

#include "host/simulation/device_state.h"
#include "host/simulation/world_progress.h"

namespace sateen {

struct WorldState {
  std::shared_ptr<const SceneDescription> scene;  // for its materials and its changes
  std::uint64_t shape = 0;                        // before any changes; see WorldPlace
  DeviceState device;
  History history;
};

}  // namespace sateen
