#include "host/engine/engine.h"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "cuda/device.h"
#include "host/base/thread_count.h"
#include "host/engine/cpu/cpu_executor.h"
#include "host/engine/device_choice.h"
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

Engine::Impl::Impl(Scenes all, EngineOptions chosen)
    : options(std::move(chosen)),
      scenes(all.begin(), all.end()),
      gpu(options.make_executor ? std::nullopt : choose_gpu(options.device)),
      threads(thread_count(options.threads)),
      arena(threads),
      groups(is_packed() ? 1 : all.size()),
      tearers(all.size()) {
  build(all_worlds(), all);
  for (int world = 0; world < size(); ++world) shapes.push_back(group_of(world).shape(member(world)));
}

std::vector<int> Engine::Impl::all_worlds() const {
  std::vector<int> worlds(scenes.size());
  std::iota(worlds.begin(), worlds.end(), 0);
  return worlds;
}

std::unique_ptr<Executor> Engine::Impl::executor_with(int cpu_threads) const {
  if (options.make_executor) return options.make_executor();
  if (gpu) return make_cuda_executor({*gpu, options.graphs, options.time_stages});
  return make_cpu_executor(instruction_set(options.simd), cpu_threads);
}

// Shared arrays belong to an executor of their own, which lives as long as any of them does.
void Engine::Impl::make_arrays() {
  positions = std::make_shared<std::vector<float>>(3 * static_cast<std::size_t>(offsets.back()));
  if (!options.observed) return;
  const std::shared_ptr<Executor> owner = executor_with(1);
  for (std::shared_ptr<float>& array : arrays) {
    array = {owner, static_cast<float*>(owner->allocate(positions->size() * sizeof(float)))};
  }
  // A download waits until they are zeroed, which other executors' copies must follow.
  owner->download(positions->data(), arrays.back().get(), sizeof(float));
}

Outlets Engine::Impl::outlets_of(std::size_t group) const {
  const std::size_t each = scenes.size() / groups.size();
  const std::size_t first = offsets[group * each];
  Outlets outlets{std::span(*positions).subspan(3 * first, 3 * (offsets[(group + 1) * each] - first))};
  for (std::size_t k = 0; options.observed && k < arrays.size(); ++k) outlets.arrays[k] = arrays[k].get() + 3 * first;
  return outlets;
}

void Engine::Impl::install(std::vector<std::unique_ptr<WorldGroup>> built, std::vector<int> new_offsets) {
  const bool moved = new_offsets != offsets;
  offsets = std::move(new_offsets);
  if (moved) make_arrays();
  for_each(groups.size(), [&](std::size_t index) {
    (built[index] ? built : groups)[index]->set_outlets(outlets_of(index));
    if (moved && !built[index]) groups[index]->show();
  });
  for (std::size_t index = 0; index < groups.size(); ++index) {
    if (!built[index]) continue;
    for (std::size_t stage = 0; groups[index] && stage < kStageCount; ++stage) {
      earlier_seconds[stage] += groups[index]->executor().stage_seconds()[stage];
    }
    groups[index] = std::move(built[index]);
  }
}

void Engine::Impl::build(Indices worlds, Scenes replacements) {
  std::vector<std::shared_ptr<const SceneDescription>> all = scenes;
  for (std::size_t k = 0; k < worlds.size(); ++k) all[worlds[k]] = replacements[k];
  std::vector<int> new_offsets = offsets_of(all);
  std::vector<std::unique_ptr<WorldGroup>> built(groups.size());
  const std::size_t each = all.size() / built.size();
  for_each(is_packed() ? 1 : worlds.size(), [&](std::size_t k) {
    const std::size_t index = is_packed() ? 0 : worlds[k];
    std::vector<std::shared_ptr<const SceneDescription>> carried(each);
    std::ranges::transform(std::span(all).subspan(index * each, each), carried.begin(), carried_to_blend);
    const std::size_t count = new_offsets[(index + 1) * each] - new_offsets[index * each];
    const bool large = count * threads > static_cast<std::size_t>(new_offsets.back());
    built[index] = std::make_unique<WorldGroup>(carried, executor_with(large ? threads : 1), options);
    built[index]->record_impulses(impulse_parts);
  });
  install(std::move(built), std::move(new_offsets));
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
  std::vector<Share> shares;
  for (int place = 0; place < std::ssize(worlds); ++place) {
    if (shares.empty() || !is_packed()) shares.push_back({&group_of(worlds[place]), {}, {}});
    shares.back().worlds.push_back(member(worlds[place]));
    shares.back().places.push_back(place);
  }
  for_each(shares.size(), [&](std::size_t index) { work(shares[index]); });
}

Engine::Engine(const std::vector<std::shared_ptr<const SceneDescription>>& scenes, const EngineOptions& options) {
  if (options.threads < 0) throw Error(fmt::format("{} threads were asked for; use 0 for all", options.threads));
  impl_ = std::make_unique<Impl>(scenes, options);
  reset();
}

Engine::~Engine() = default;

void Engine::step() {
  impl_->for_each(impl_->groups.size(), [&](std::size_t index) { impl_->groups[index]->step(); });
  impl_->tear();
}

std::shared_ptr<const std::vector<float>> Engine::positions() const { return impl_->positions; }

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
  return {impl_->arrays[static_cast<std::size_t>(output)], impl_->gpu.value_or(-1)};
}

std::unique_ptr<Executor> Engine::make_executor() const { return impl_->executor_with(impl_->threads); }

void Engine::with_threads(const std::function<void()>& work) const { impl_->arena.execute(work); }

std::vector<StageTime> Engine::stage_times() const {
  std::vector<StageTime> times;
  double total = 0;
  for (std::size_t stage = 0; stage < kStageCount; ++stage) {
    StageTime& time = times.emplace_back(StageTime{kStageNames[stage], impl_->earlier_seconds[stage]});
    for (const auto& group : impl_->groups) time.seconds += group->executor().stage_seconds()[stage];
    total += time.seconds;
  }
  return total > 0 ? times : std::vector<StageTime>{};
}

std::string Engine::device() const {
  if (!impl_->is_on_cpu()) return impl_->groups[0]->executor().description();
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
