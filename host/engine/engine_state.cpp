// The engine's calls on the state of chosen worlds.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/engine/engine_impl.h"
#include "host/engine/materials.h"
#include "host/scene/deformation.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// Where the values of each listed world start.
std::vector<const float*> split_by_world(std::span<const float> values, Engine::Indices worlds,
                                         std::span<const int> offsets) {
  check_indices(worlds, static_cast<int>(offsets.size()) - 1, "world");
  std::size_t total = 0;
  for (const int world : worlds) total += 3 * static_cast<std::size_t>(offsets[world + 1] - offsets[world]);
  check_count(values.size(), total, "coordinates");
  std::vector<const float*> starts;
  const float* next = values.data();
  for (const int world : worlds) {
    starts.push_back(next);
    next += 3 * static_cast<std::size_t>(offsets[world + 1] - offsets[world]);
  }
  return starts;
}

template <class T>
std::vector<T> picked(const std::vector<T>& all, const Share& share) {
  std::vector<T> own;
  own.reserve(share.places.size());
  for (const int place : share.places) own.push_back(all[place]);
  return own;
}

bool is_like(const Collider& a, const Collider& b) {
  return (a.mass > 0) == (b.mass > 0) && a.mode_count == b.mode_count &&
         a.deformation.has_value() == b.deformation.has_value();
}

void check_likeness(const SceneDescription& own, const SceneDescription& other, int world, const char* what) {
  if (own.cloths.size() == other.cloths.size() && std::ranges::equal(own.colliders, other.colliders, is_like)) return;
  throw Error(
      fmt::format("the {} for world {} has {} cloths and {} colliders, and the world {} and {}; they must "
                  "agree in number, and in which colliders are free or coupled",
                  what, world, other.cloths.size(), other.colliders.size(), own.cloths.size(), own.colliders.size()));
}

SavedWorld laid_out(const SavedWorld& state, const WorldGroup& group, int member) {
  if (!state->anatomy) return state;
  const Anatomy own = group.anatomy(member);
  const Anatomy& stored = state->anatomy->slots > 0 ? *state->anatomy : own;
  check_count(stored.slot_of.size(), own.slot_of.size(), "vertices");
  return std::make_shared<const WorldState>(WorldState{
      state->scene, state->shape, transplanted(state->device, stored, group.first(member), own), state->history});
}

}  // namespace

void Engine::reset() { reset(impl_->all_worlds()); }

void Engine::reset(Indices worlds) {
  check_indices(worlds, impl_->size(), "world");
  impl_->set_changes(worlds, std::vector<std::shared_ptr<const Changes>>(worlds.size()));
  impl_->for_each_share(worlds, [](const Share& share) { (*share.group).reset(share.worlds); });
}

std::vector<SavedWorld> Engine::save(Indices worlds) const {
  check_indices(worlds, impl_->size(), "world");
  return impl_->save(worlds);
}

SavedWorld Engine::save_portably(int world) const {
  WorldState state = *save({&world, 1}).front();
  const Anatomy own = impl_->group_of(world).anatomy(impl_->member(world));
  state.anatomy = in_file_order(own);
  state.device = transplanted(state.on_host(), own, {}, *state.anatomy);
  state.stored.reset();
  return std::make_shared<const WorldState>(std::move(state));
}

std::vector<SavedWorld> Engine::Impl::save(Indices worlds) {
  std::vector<SavedWorld> saved(worlds.size());
  for_each_share(worlds, [&](const Share& share) {
    std::vector<WorldState> states = share.group->save(share.worlds);
    for (std::size_t k = 0; k < states.size(); ++k) {
      states[k].scene = scenes[worlds[share.places[k]]];
      states[k].shape = shapes[worlds[share.places[k]]];
      saved[share.places[k]] = std::make_shared<const WorldState>(std::move(states[k]));
    }
  });
  return saved;
}

void Engine::Impl::write(Indices worlds, std::span<const SavedWorld> states) {
  std::vector<const WorldState*> all;
  for (const SavedWorld& state : states) all.push_back(state.get());
  for_each_share(worlds, [&](const Share& share) { share.group->restore(share.worlds, picked(all, share)); });
}

void Engine::Impl::change_materials(Indices worlds, Scenes sources) {
  std::vector<std::shared_ptr<const SceneDescription>> with_other_rows(worlds.size());
  for_each_share(worlds, [&](const Share& share) {
    std::vector<int> changed;
    for (const int place : share.places) {
      const int world = worlds[place];
      std::shared_ptr<const SceneDescription> scene = with_materials(scenes[world], *sources[place]);
      if (scene == scenes[world]) continue;
      if (!share.group->set_materials(member(world), carried_to_blend(scene))) {
        with_other_rows[place] = std::move(scene);
        continue;
      }
      scenes[world] = std::move(scene);
      changed.push_back(member(world));
    }
    if (!changed.empty()) share.group->refresh(changed);
  });
  std::vector<int> rebuilt;
  for (std::size_t place = 0; place < worlds.size(); ++place) {
    if (with_other_rows[place]) rebuilt.push_back(worlds[place]);
  }
  std::erase(with_other_rows, nullptr);
  if (!rebuilt.empty()) carry_over(rebuilt, with_other_rows, std::vector<std::vector<Lip>>(rebuilt.size()));
}

void Engine::restore(Indices worlds, std::span<const SavedWorld> states) {
  check_indices(worlds, impl_->size(), "world");
  check_count(states.size(), worlds.size(), "states");
  std::vector<std::shared_ptr<const SceneDescription>> sources;
  std::vector<std::shared_ptr<const Changes>> changes;
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    const bool is_portable = states[k]->anatomy && states[k]->anatomy->slots > 0;
    if (!is_portable && states[k]->shape != impl_->shapes[worlds[k]]) {
      throw Error(fmt::format(
          "the state for world {} was saved from other meshes; restore it into a world with the same", worlds[k]));
    }
    check_likeness(*impl_->scenes[worlds[k]], *states[k]->scene, worlds[k], "state");
    sources.push_back(states[k]->scene);
    changes.push_back(states[k]->scene->changes);
  }
  impl_->set_changes(worlds, changes);
  impl_->change_materials(worlds, sources);
  std::vector<SavedWorld> fitted;
  fitted.reserve(worlds.size());
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    fitted.push_back(laid_out(states[k], impl_->group_of(worlds[k]), impl_->member(worlds[k])));
  }
  impl_->write(worlds, fitted);
}

void Engine::set_materials(Indices worlds, Scenes scenes) {
  check_indices(worlds, impl_->size(), "world");
  check_count(scenes.size(), worlds.size(), "scenes");
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    check_likeness(*impl_->scenes[worlds[k]], *scenes[k], worlds[k], "scene");
  }
  impl_->change_materials(worlds, scenes);
}

void Engine::Impl::set(Quantity quantity, Indices worlds, std::span<const float> values, bool on_device) {
  const std::vector<const float*> all = split_by_world(values, worlds, offsets);
  std::atomic<bool> sound = on_device || std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
  for_each_share(worlds, [&](const Share& share) {
    if (!share.group->offer(share.worlds, picked(all, share), on_device)) sound = false;
  });
  if (!sound) {
    constexpr std::array kNames{"positions", "velocities", "forces"};
    throw Error(fmt::format("some {} are not finite{}", kNames[static_cast<std::size_t>(quantity)],
                            on_device ? fmt::format(", or beyond {:g}", kLargestValue) : ""));
  }
  for_each_share(worlds, [&](const Share& share) { share.group->take(share.worlds, quantity); });
}

void Engine::set_positions(Indices worlds, std::span<const float> values) {
  impl_->set(Quantity::kPositions, worlds, values, false);
}

void Engine::set_velocities(Indices worlds, std::span<const float> values) {
  impl_->set(Quantity::kVelocities, worlds, values, false);
}

void Engine::set_forces(Indices worlds, std::span<const float> values) {
  impl_->set(Quantity::kForces, worlds, values, false);
}

void Engine::set_from_gpu(Quantity quantity, Indices worlds, std::span<const float> values) {
  if (impl_->gpus.empty()) throw Error("this simulation is on the CPU; give it arrays on the host");
  impl_->set(quantity, worlds, values, true);
}

void Engine::add_colliders(Scenes scenes) {
  check_count(scenes.size(), impl_->scenes.size(), "scenes");
  const std::vector<int> worlds = impl_->all_worlds();
  for (const int world : worlds) {
    const std::span<const Collider> colliders = scenes[world]->colliders;
    const std::size_t own = impl_->scenes[world]->colliders.size();
    if (colliders.size() < own || std::ranges::any_of(colliders.subspan(own), [](const Collider& added) {
          return added.deformation.has_value();
        })) {
      throw Error(fmt::format("world {} can only gain colliders, and none that deform", world));
    }
  }
  const std::vector<SavedWorld> states = save(worlds);
  impl_->build(worlds, scenes);
  impl_->write(worlds, states);
}

}  // namespace sateen
