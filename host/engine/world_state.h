#pragma once

#include "host/engine/transplant.h"
#include "host/engine/world_progress.h"

namespace sateen {

struct WorldState {
  std::shared_ptr<const SceneDescription> scene;  // for its materials and its changes
  std::uint64_t shape = 0;                        // before any changes; see WorldPlace
  DeviceState device;                             // unless it is `stored`
  History history;
  // Of a state for a checkpoint, which any layout can take. One from version 1 has the world's own, and no slots here.
  std::optional<Anatomy> anatomy{};
  std::optional<StoredState> stored{};

  [[nodiscard]] DeviceState on_host() const { return stored ? fetch(*stored) : device; }
};

}  // namespace sateen
