#include "host/engine/sensors/snapshot.h"

#include "host/engine/engine.h"

namespace sateen {

Snapshot snapshot_of(const Engine& engine) {
  const float* positions = engine.array(Output::kPositions).data.get();
  const std::vector<ColliderState> colliders = engine.colliders();
  const std::span<const int> first_collider = engine.collider_offsets();
  Snapshot snapshot;
  for (int index = 0; index + 1 < std::ssize(engine.offsets()); ++index) {
    Snapshot::World& world = snapshot.worlds.emplace_back();
    world.scene = engine.scene(index);
    world.positions = positions + 3 * static_cast<std::size_t>(engine.offsets()[index]);
    for (int i = first_collider[index]; i < first_collider[index + 1]; ++i) world.poses.push_back(colliders[i].pose);
    world.time = engine.report(index).frames / world.scene->time.fps;
  }
  return snapshot;
}

}  // namespace sateen
