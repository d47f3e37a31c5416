// The host's side of one world's colliders, between frames.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/engine/steering.h"
#include "host/scene/description.h"
#include "kernels/rigid/records.h"

namespace sateen {

// By the shorter way round.
Screw displacement_between(const Pose& from, const Pose& to);

// The most that a collider does in the coming frame.
struct Rates {
  double speed = 0;  // m/s
  double spin = 0;   // rad/s
};

// The scene is always that of the world, and `time` the start of its coming frame.
class Movers {
 public:
  Movers() = default;
  explicit Movers(const SceneDescription& scene);

  [[nodiscard]] int size() const { return static_cast<int>(entries_.size()); }
  [[nodiscard]] bool is_keyed(int collider) const { return entries_[collider].mover.drive == Drive::kKeyed; }
  [[nodiscard]] bool are_keyed() const;
  [[nodiscard]] bool holds_cloth(int collider) const { return entries_[collider].holds_cloth; }
  [[nodiscard]] bool hold_cloth() const;
  [[nodiscard]] ColliderState state(const SceneDescription& scene, int collider, double time) const;
  [[nodiscard]] std::vector<Mover> states() const;
  // Of one that is not keyed.
  [[nodiscard]] Rates rates(const SceneDescription& scene, int collider) const;

  // Takes on those of a scene that follow the ones it has.
  void extend(const SceneDescription& scene);
  void steer(const SceneDescription& scene, int collider, const Course& course, double time);
  void place(int collider, const ColliderState& state);
  // `holders` has a collider or -1 for each vertex.
  void set_holders(std::span<const int> holders);

  // Appends what the kernels need for a frame. `modes` are those of the world.
  void write(const SceneDescription& scene, const Clock& clock, double time, std::vector<Mover>& movers,
             std::vector<Screw>& columns, std::span<ModeState> modes) const;
  // Takes what they made of it.
  void read(const SceneDescription& scene, std::span<const Mover> movers);
  // Instead, for a frame in which nothing that they touch moves. Their wrenches stay.
  void pass_frame(const SceneDescription& scene);
  void set_wrench(int collider, const Wrench& wrench) { entries_[collider].wrench = wrench; }

 private:
  friend struct CheckpointFields;  // of checkpoints

  struct Entry {
    Mover mover;
    std::optional<Course> course;
    Wrench wrench;
    bool holds_cloth = false;
  };

  std::vector<Entry> entries_;
};

}  // namespace sateen
