// The inside of an engine, for the files that make it up.
#pragma once

#include <oneapi/tbb/task_arena.h>

#include "host/engine/world_group.h"
#include "host/model/tearing.h"

namespace sateen {

// The entries of a list of worlds that fall to one group.
struct Share {
  std::size_t index;
  WorldGroup* group;
  std::vector<int> worlds;  // counted within the group
  std::vector<int> places;  // in the list
};

// What is to become of one world.
struct Revision {
  int world;
  Changes changes;
  std::vector<Lip> lips{};
};

// Throws unless each index is below `count`, and there at most once. `noun` names what they count.
void check_indices(Engine::Indices indices, int count, const char* noun);
void check_count(std::size_t given, std::size_t needed, const char* what);

// Each GPU steps its share of the worlds as one group. The CPU gives each world a group of its own, which one thread
// can keep in its cache, and shares a world among threads only if it is a large part of the work.
struct Engine::Impl {
  Impl(Scenes all, std::vector<Built> ready, EngineOptions chosen, std::shared_ptr<Hardware> given);

  [[nodiscard]] int size() const { return static_cast<int>(scenes.size()); }
  [[nodiscard]] int gpu_of(std::size_t group) const { return gpus.empty() ? kCpu : gpus[group]; }
  [[nodiscard]] std::size_t group_index(int world) const {
    return std::ranges::upper_bound(first_worlds, world) - first_worlds.begin() - 1;
  }
  [[nodiscard]] WorldGroup& group_of(int world) const { return *groups[group_index(world)]; }
  // A world's index in its group.
  [[nodiscard]] int member(int world) const { return world - first_worlds[group_index(world)]; }
  [[nodiscard]] std::vector<int> all_worlds() const;
  [[nodiscard]] std::vector<Share> shares_of(Indices worlds) const;

  void make_arrays();
  [[nodiscard]] Outlets outlets_of(std::size_t group);
  // A group that is null stays.
  void install(std::vector<std::unique_ptr<WorldGroup>> fresh, std::vector<int> new_offsets);
  // Builds those of these worlds that are not built yet for their scenes.
  [[nodiscard]] std::vector<Built> build_worlds(Scenes all, int first, int end);
  // Gives the worlds other scenes, and builds their groups anew, which then hold no state. Nothing changes unless all
  // can be built.
  void build(Indices worlds, Scenes replacements);
  // The same, but other worlds of those groups keep their state.
  void rebuild(Indices worlds, Scenes replacements);
  // Rebuilds those whose changes differ, without their state.
  void set_changes(Indices worlds, std::span<const std::shared_ptr<const Changes>> changes);
  void revise(std::vector<Revision> revisions);
  // Builds the worlds anew, with the state that they had.
  void carry_over(Indices worlds, Scenes replacements, std::span<const std::vector<Lip>> lips);
  void tear(std::vector<int> worlds);

  // Groups work side by side.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& work);
  void for_each_share(Indices worlds, const std::function<void(const Share&)>& work);
  [[nodiscard]] std::vector<SavedWorld> save(Indices worlds);
  // The states' materials must be the worlds' own.
  void write(Indices worlds, std::span<const SavedWorld> states);
  void change_materials(Indices worlds, Scenes sources);
  void set(Quantity quantity, Indices worlds, std::span<const float> values, bool on_device);
  const std::shared_ptr<std::vector<float>>& current_positions();

  EngineOptions options;
  std::vector<std::shared_ptr<const SceneDescription>> scenes;
  std::vector<int> offsets;
  std::vector<int> collider_offsets;
  std::shared_ptr<std::vector<float>> positions;
  std::atomic<bool> outlets_written = false;
  std::shared_ptr<Hardware> hardware;
  std::vector<int> gpus;
  std::vector<int> first_worlds;  // of each group, and then the number of worlds
  std::vector<Built> built;       // kept where a group has other worlds, which a change to one would build again
  std::shared_ptr<Vault> vault;   // of the first group
  int threads;
  tbb::task_arena arena;
  std::array<std::shared_ptr<float>, static_cast<std::size_t>(Output::kCount)> arrays;
  std::vector<std::unique_ptr<WorldGroup>> groups;
  int impulse_parts = 0;
  std::vector<std::uint64_t> shapes;  // before any changes
  std::vector<std::unique_ptr<Tearer>> tearers;
  StageSeconds earlier_seconds{};  // of groups that were replaced
  int revision = 0;
  std::int64_t next_serial = kFirstSerial;
};

}  // namespace sateen
