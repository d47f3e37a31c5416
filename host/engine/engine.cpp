#include "host/engine/engine.h"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <unordered_map>

#include "host/base/thread_count.h"
#include "host/engine/cpu/cpu_executor.h"
#include "host/engine/engine_impl.h"
#include "host/scene/deformation.h"
#include "host/scene/elements.h"
#include "sateen/error.h"

namespace sateen {
namespace {

std::vector<int> offsets_of(Engine::Scenes scenes) {
  if (scenes.empty()) throw Error("a simulation needs at least one scene");
  std::vector<int> offsets{0};
  std::int64_t total = 0;
  for (const auto& scene : scenes) {
    total += all_vertex_count(*scene);
    if (total > std::numeric_limits<int>::max()) throw Error("more than 2 billion vertices in all; use fewer worlds");
    offsets.push_back(static_cast<int>(total));
  }
  return offsets;
}

// The first world of each part, and then the number of worlds. The parts have about as many vertices each.
std::vector<int> divided(const std::vector<int>& offsets, int parts) {
  const int worlds = size_of(offsets) - 1;
  std::vector<int> firsts{0};
  for (int part = 1; part <= parts; ++part) {
    const auto even = std::ranges::lower_bound(offsets, std::int64_t{offsets.back()} * part / parts) - offsets.begin();
    firsts.push_back(std::clamp(static_cast<int>(even), firsts.back() + 1, worlds - (parts - part)));
  }
  firsts.back() = worlds;
  return firsts;
}

}  // namespace

void check_indices(Engine::Indices indices, int count, const char* noun) {
  std::vector<int> sorted(indices.begin(), indices.end());
  std::ranges::sort(sorted);
  if (!sorted.empty() && (sorted.front() < 0 || sorted.back() >= count)) {
    const int wrong = sorted.front() < 0 ? sorted.front() : sorted.back();
    throw Error(fmt::format("there is no {} {}; {}", noun, wrong,
                            count > 0 ? fmt::format("use 0 to {}", count - 1) : "the scenes have none"));
  }
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    throw Error(fmt::format("{} {} is listed twice; list each once", noun, *twice));
  }
}

void check_count(std::size_t given, std::size_t needed, const char* what) {
  if (given != needed) throw Error(fmt::format("{} {} were given; give {}", given, what, needed));
}

Built build(std::shared_ptr<const SceneDescription> scene, const Tuning& tuning) {
  std::shared_ptr<const SceneDescription> carried = carried_to_blend(scene);
  Model model = build_world(*carried, tuning.pair_skin);
  return std::make_shared<const BuiltWorld>(BuiltWorld{std::move(scene), std::move(carried), std::move(model)});
}

Engine::Impl::Impl(Scenes all, std::vector<Built> ready, EngineOptions chosen, std::shared_ptr<Hardware> given)
    : options(std::move(chosen)),
      scenes(all.begin(), all.end()),
      hardware(given ? std::move(given) : std::make_shared<Hardware>(options)),
      gpus(hardware->gpus_for(offsets_of(all).back())),
      built(std::move(ready)),
      threads(thread_count(options.threads)),
      arena(std::max(threads, size_of(gpus))),
      tearers(all.size()) {
  const int on_cpu = options.pack_worlds ? 1 : size();
  first_worlds = divided(offsets_of(all), gpus.empty() ? on_cpu : std::min(size_of(gpus), size()));
  groups.resize(first_worlds.size() - 1);
  built.resize(all.size());
  vault = hardware->device(gpu_of(0), 1, false).vault;
  build(all_worlds(), all);
  for (int world = 0; world < size(); ++world) shapes.push_back(group_of(world).shape(member(world)));
}

std::vector<int> Engine::Impl::all_worlds() const {
  std::vector<int> worlds(scenes.size());
  std::iota(worlds.begin(), worlds.end(), 0);
  return worlds;
}

std::vector<Share> Engine::Impl::shares_of(Indices worlds) const {
  std::vector<Share> shares;
  std::unordered_map<std::size_t, std::size_t> known;
  for (int place = 0; place < std::ssize(worlds); ++place) {
    const std::size_t index = group_index(worlds[place]);
    const auto [entry, is_new] = known.try_emplace(index, shares.size());
    if (is_new) shares.push_back({index, groups[index].get(), {}, {}});
    shares[entry->second].worlds.push_back(member(worlds[place]));
    shares[entry->second].places.push_back(place);
  }
  return shares;
}

// Shared arrays lie in the vault, which lives as long as any of them does.
void Engine::Impl::make_arrays() {
  const std::size_t count = 3 * static_cast<std::size_t>(offsets.back());
  positions = std::make_shared<std::vector<float>>(options.observed ? 0 : count);
  if (!options.observed) return;
  for (std::shared_ptr<float>& array : arrays) array = vault->make<float>(count);
  vault->open()->finish();
}

const std::shared_ptr<std::vector<float>>& Engine::Impl::current_positions() {
  if (options.observed && outlets_written.exchange(false)) {
    positions->resize(3 * static_cast<std::size_t>(offsets.back()));
    vault->open()->download(positions->data(), arrays.front().get(), positions->size() * sizeof(float));
  }
  return positions;
}

Outlets Engine::Impl::outlets_of(std::size_t group) {
  const std::size_t first = offsets[first_worlds[group]];
  Outlets outlets{{}, {}, &outlets_written};
  if (!options.observed)
    outlets.positions = std::span(*positions).subspan(3 * first, 3 * (offsets[first_worlds[group + 1]] - first));
  for (std::size_t k = 0; options.observed && k < arrays.size(); ++k) outlets.arrays[k] = arrays[k].get() + 3 * first;
  return outlets;
}

void Engine::Impl::install(std::vector<std::unique_ptr<WorldGroup>> fresh, std::vector<int> new_offsets) {
  const bool moved = new_offsets != offsets;
  offsets = std::move(new_offsets);
  if (moved) make_arrays();
  for_each(groups.size(), [&](std::size_t index) {
    (fresh[index] ? fresh : groups)[index]->set_outlets(outlets_of(index));
    if (moved && !fresh[index]) groups[index]->show();
  });
  for (std::size_t index = 0; index < groups.size(); ++index) {
    if (!fresh[index]) continue;
    for (std::size_t stage = 0; groups[index] && stage < kStageCount; ++stage) {
      earlier_seconds[stage] += groups[index]->stage_seconds()[stage];
    }
    groups[index] = std::move(fresh[index]);
  }
}

std::vector<Built> Engine::Impl::build_worlds(Scenes all, int first, int end) {
  std::unordered_map<const SceneDescription*, int> originals;
  std::vector<int> missing;
  for (int world = first; world < end; ++world) {
    const bool is_original = originals.try_emplace(all[world].get(), world).second;
    if (is_original && (!built[world] || built[world]->scene != all[world])) missing.push_back(world);
  }
  for_each(missing.size(), [&](std::size_t k) { built[missing[k]] = sateen::build(all[missing[k]], options.tuning); });
  for (int world = first; world < end; ++world) built[world] = built[originals[all[world].get()]];
  std::vector<Built> own(built.begin() + first, built.begin() + end);
  if (own.size() == 1) built[first].reset();
  return own;
}

void Engine::Impl::build(Indices worlds, Scenes replacements) {
  std::vector<std::shared_ptr<const SceneDescription>> all = scenes;
  for (std::size_t k = 0; k < worlds.size(); ++k) all[worlds[k]] = replacements[k];
  std::vector<int> new_offsets = offsets_of(all);
  std::vector<std::unique_ptr<WorldGroup>> fresh(groups.size());
  for_each_share(worlds, [&](const Share& share) {
    const int first = first_worlds[share.index];
    const int end = first_worlds[share.index + 1];
    const bool large = std::int64_t{new_offsets[end] - new_offsets[first]} * threads > new_offsets.back();
    std::vector<Built> own = build_worlds(all, first, end);
    Device device = hardware->device(gpu_of(share.index), large ? threads : 1, end - first > 1);
    fresh[share.index] = std::make_unique<WorldGroup>(std::move(own), std::move(device), options);
    fresh[share.index]->record_impulses(impulse_parts);
  });
  install(std::move(fresh), std::move(new_offsets));
  scenes = std::move(all);
  collider_offsets = {0};
  for (const auto& scene : scenes) {
    collider_offsets.push_back(collider_offsets.back() + static_cast<int>(scene->colliders.size()));
  }
}

void Engine::Impl::for_each(std::size_t count, const std::function<void(std::size_t)>& work) {
  arena.execute([&] {
    if (count == 1) {
      work(0);
      return;
    }
    // Isolated, so that a thread waiting within one world does not start on another.
    tbb::parallel_for(std::size_t{0}, count,
                      [&](std::size_t index) { tbb::this_task_arena::isolate([&] { work(index); }); });
  });
}

void Engine::Impl::for_each_share(Indices worlds, const std::function<void(const Share&)>& work) {
  const std::vector<Share> shares = shares_of(worlds);
  for_each(shares.size(), [&](std::size_t index) { work(shares[index]); });
}

Engine::Engine(const std::vector<std::shared_ptr<const SceneDescription>>& scenes, const EngineOptions& options) {
  if (options.threads < 0) throw Error(fmt::format("{} threads were asked for; use 0 for all", options.threads));
  impl_ = std::make_unique<Impl>(scenes, std::vector<Built>{}, options, nullptr);
  reset();
}

Engine::Engine(std::vector<Built> worlds, const EngineOptions& options, std::shared_ptr<Hardware> hardware) {
  std::vector<std::shared_ptr<const SceneDescription>> scenes(worlds.size());
  std::ranges::transform(worlds, scenes.begin(), &BuiltWorld::scene);
  impl_ = std::make_unique<Impl>(scenes, std::move(worlds), options, std::move(hardware));
  reset();
}

Engine::~Engine() = default;

void Engine::step() { step(impl_->all_worlds()); }

void Engine::step(Indices worlds) {
  check_indices(worlds, impl_->size(), "world");
  impl_->for_each_share(worlds, [](const Share& share) { share.group->step(share.worlds); });
  impl_->tear({worlds.begin(), worlds.end()});
}

std::shared_ptr<const std::vector<float>> Engine::positions() const { return impl_->current_positions(); }

std::span<const int> Engine::offsets() const { return impl_->offsets; }

const WorldReport& Engine::report(int world) const {
  check_indices({&world, 1}, impl_->size(), "world");
  return impl_->group_of(world).report(impl_->member(world));
}

const std::shared_ptr<const SceneDescription>& Engine::scene(int world) const {
  check_indices({&world, 1}, impl_->size(), "world");
  return impl_->scenes[world];
}

int Engine::revision() const { return impl_->revision; }

std::vector<Triangle> Engine::triangles(int world) const { return triangles_of(*scene(world)); }

SharedArray Engine::array(Output output) const {
  if (!impl_->options.observed) throw Error("this engine keeps no arrays to share; make it with `observed`");
  return {impl_->arrays[static_cast<std::size_t>(output)], impl_->options.make_executor ? kCpu : impl_->gpu_of(0)};
}

std::unique_ptr<Executor> Engine::make_executor() const {
  return impl_->hardware->make_executor(impl_->gpu_of(0), impl_->threads);
}

void Engine::with_threads(const std::function<void()>& work) const { impl_->arena.execute(work); }

std::vector<StageTime> Engine::stage_times() const {
  std::vector<StageTime> times;
  double total = 0;
  for (std::size_t stage = 0; stage < kStageCount; ++stage) {
    StageTime& time = times.emplace_back(StageTime{kStageNames[stage], impl_->earlier_seconds[stage]});
    for (const auto& group : impl_->groups) time.seconds += group->stage_seconds()[stage];
    total += time.seconds;
  }
  return total > 0 ? times : std::vector<StageTime>{};
}

std::string Engine::device() const {
  std::string names;
  for (const auto& group : std::span(impl_->groups).first(impl_->gpus.empty() ? 0 : impl_->groups.size()))
    names += (names.empty() ? "" : ", ") + group->executor().description();
  if (!names.empty()) return names;
  return fmt::format("cpu ({}, {} thread{})", instruction_set(impl_->options.simd).name, impl_->threads,
                     impl_->threads == 1 ? "" : "s");
}

std::size_t Engine::memory() const {
  std::size_t bytes = 0;
  for (const auto& group : impl_->groups) bytes += group->bytes();
  return bytes;
}

std::vector<std::string> WorldReport::all_warnings() const {
  std::vector<std::string> all = warnings;
  if (lapse) all.push_back(fmt::format("in frame {} {}", lapse->frame, lapse->remark));
  return all;
}

std::vector<std::string> supported_instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : instruction_sets()) names.push_back(set.name);
  return names;
}

}  // namespace sateen
