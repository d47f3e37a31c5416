// Worlds that share one executor and one set of arrays.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "host/engine/transplant.h"
#include "host/engine/world_state.h"
#include "kernels/step.h"

namespace sateen {

// Where a group writes its vertices, in file order.
struct Outlets {
  std::span<float> positions;                                             // on the host
  std::array<float*, static_cast<std::size_t>(Output::kCount)> arrays{};  // in its executor's memory, or null
};

// Worlds, and their colliders and vertices, are counted within the group. The engine has checked all arguments.
class WorldGroup {
 public:
  using Scenes = Engine::Scenes;
  using Indices = Engine::Indices;

  // It needs outlets, and then a reset or a restore.
  WorldGroup(Scenes scenes, std::unique_ptr<Executor> executor, const EngineOptions& options);

  void set_outlets(const Outlets& outlets) { outlets_ = outlets; }
  // Writes its present state to them.
  void show();

  void step();

  // world_group_state.cpp
  void reset(Indices worlds);
  [[nodiscard]] std::vector<WorldState> save(Indices worlds) const;
  void restore(Indices worlds, std::span<const WorldState* const> states);
  // Each of `values` is x, y, z for the vertices of one world.
  void set_positions(Indices worlds, std::span<const float* const> values);
  void set_velocities(Indices worlds, std::span<const float* const> values);
  void set_forces(Indices worlds, std::span<const float* const> values);
  [[nodiscard]] Anatomy anatomy(int world) const {
    return anatomy_of(*executor_, memory_.view(), members_[world].place);
  }
  [[nodiscard]] const DeviceState& first(int world) const { return members_[world].first; }
  // rad/s, by vertex.
  [[nodiscard]] std::map<int, Vec3d> spins(int world) const;
  // To be followed by refresh(), or by a restore. Returns false, and does nothing, if the world would have other rows.
  [[nodiscard]] bool set_materials(int world, const std::shared_ptr<const SceneDescription>& scene);
  void refresh(Indices worlds);

  // world_group_steering.cpp
  [[nodiscard]] ColliderState collider(int world, int index) const;
  void steer(int world, int collider, const Course& course);
  void place(int world, int collider, const ColliderState& state);
  // Per vertex: its collider, or -1. Empty if no vertex has one.
  [[nodiscard]] const std::vector<int>& holders(int world) const { return members_[world].holders; }
  // Vertices with a collider in `holders` follow it. Those in `anew` do so from where they are now.
  void hold(int world, std::vector<int> holders, Indices anew);
  void record_impulses(int parts) { memory_.reserve_impulses(parts); }
  [[nodiscard]] std::vector<Screw> impulses() const;
  // One list for each world.
  [[nodiscard]] std::vector<std::vector<ContactPoint>> contact_points() const;

  [[nodiscard]] const WorldReport& report(int world) const { return members_[world].progress.report(); }
  [[nodiscard]] std::uint64_t shape(int world) const { return members_[world].place.shape; }
  [[nodiscard]] const Executor& executor() const { return *executor_; }
  [[nodiscard]] std::size_t bytes() const { return memory_.bytes(); }

 private:
  struct Member {
    World world;
    WorldPlace place;
    WorldProgress progress;
    DeviceState first;
    std::vector<Piece> pieces;  // with the scene's own pins
    std::vector<int> holders;
    std::vector<int> awake{};  // as the device has them
  };

  WorldGroup(Scenes scenes, Model model, std::unique_ptr<Executor> executor, const EngineOptions& options);

  void upload_knots();
  // Uploads the clocks and the movers.
  Plan plan_frame();
  void wake_colliders(std::span<Clock> clocks);
  void upload_movers(std::span<const Clock> clocks);
  // Whether the frame stands. If not, the state is back at its start.
  bool attempt_frame();
  [[nodiscard]] std::span<const Mover> movers_of(const Member& member) const;
  void download_tallies();
  void publish();

  // world_group_inspection.cpp
  void inspect_placed();
  void judge_frames(Indices worlds);
  [[nodiscard]] std::vector<CrossingCount> count_crossings(Indices worlds);

  [[nodiscard]] std::vector<Site> sites(Indices worlds) const;
  void write(Indices worlds, std::span<const DeviceState* const> states);
  void rewrite(Indices worlds, const std::function<void(std::size_t, DeviceState&)>& edit);
  void tally();
  void blend(Indices worlds);

  void set_holders(int world, std::vector<int> holders);
  void hold_anew(int world, std::optional<int> collider);
  void sum_avatar_wrenches(Member& member);

  std::unique_ptr<Executor> executor_;
  DeviceMemory memory_;
  Outline outline_;
  std::vector<Member> members_;
  std::vector<Tally> tallies_;
  std::vector<Mover> movers_;  // of the last attempt; empty if it needed none
  Outlets outlets_;
  int rounds_;
  bool observed_;
};

}  // namespace sateen
