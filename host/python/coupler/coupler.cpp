#include "host/python/coupler/coupler.h"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "host/base/stopwatch.h"
#include "kernels/solver/edit_records.h"
#include "sateen/error.h"

namespace sateen::mujoco {
namespace {

bool has_stopped(const Engine& engine, int world) { return has_stopped(engine.report(world).status); }

}  // namespace

Coupler::Coupler(const Mujoco& mujoco, Setup setup)
    : mujoco_(mujoco),
      setup_(std::move(setup)),
      linkage_(mujoco_, setup_.links),
      expected_(setup_.datas.size() * setup_.links.size()),
      layouts_(setup_.datas.size()) {}

std::vector<Pose> Coupler::poses(int world) const {
  const ErrorTrap trap(mujoco_.call);
  return Exchange(mujoco_, linkage_, setup_.steps, setup_.scratches.front()).poses(setup_.datas.at(world));
}

void Coupler::place(Engine& engine, Engine::Indices worlds) {
  std::vector<ColliderState> states;
  for (const int world : worlds) {
    for (const Pose& pose : poses(world)) states.emplace_back().pose = pose;
  }
  engine.place(colliders_of(engine, worlds), states);
  accept(worlds);
}

void Coupler::accept(Engine::Indices worlds) {
  for (const int world : worlds) layouts_.at(world) = layout_of(world);
}

void Coupler::follow_edits(Engine& engine, Engine::Indices worlds) {
  std::vector<double> state(mujoco_.model.state_size);
  std::vector<int> moved;
  for (const int world : worlds) {
    mujoco_.call.get_state(mujoco_.model.address, setup_.datas.at(world), state.data(), mujoco_.model.state_parts);
    if (!std::ranges::all_of(state, [](double value) { return std::isfinite(value); })) {
      throw Error(fmt::format("datas[{}] holds a value that is not finite: mend it, or reset that world", world));
    }
    if (layout_of(world) != layouts_[world]) moved.push_back(world);
  }
  if (!moved.empty()) place(engine, moved);
}

void Coupler::step(Engine& engine, Engine::Indices worlds, std::span<const double> controls, double share) {
  const Stopwatch whole;
  const ErrorTrap trap(mujoco_.call);
  const std::vector<ColliderState> colliders = engine.colliders();
  const std::size_t width = controls.empty() ? 0 : mujoco_.model.nu;
  std::vector<double> ends(controls.begin(), controls.end());
  std::vector<int> running;
  std::vector<Frame> frames;
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    const int world = worlds[k];
    if (has_stopped(engine, world)) continue;
    const std::span<double> end = std::span(ends).subspan(k * width, width);
    const double* now = mujoco_.data.ctrl(setup_.datas[world]);
    for (std::size_t i = 0; i < width; ++i) end[i] += (1 - share) * (now[i] - end[i]);
    // With the last wrench alone, a resting body chatters if a frame has only a step or two.
    const std::span<Wrench> mean = expected_in(world);
    for (int link = 0; link < linkage_.size(); ++link) {
      const Wrench& last = colliders[first_collider(engine, world) + link].wrench;
      if (linkage_.mode_count(link) == 0) continue;
      mean[link] = {0.5 * (mean[link].force + last.force), 0.5 * (mean[link].torque + last.torque)};
    }
    running.push_back(world);
    frames.push_back({setup_.datas[world], mean, end});
  }
  engine.steer(colliders_of(engine, running), forecast(engine, running, frames));

  const Stopwatch cloth;
  engine.step(running);
  const double in_cloth = cloth.wall();

  const std::vector<Wrench> impulses = engine.impulses();
  const std::size_t parts = setup_.steps + 1;
  for_each(engine, running.size(), [&](const Exchange& exchange, std::size_t k) {
    if (has_stopped(engine, running[k])) return;
    exchange.advance(frames[k], std::span(impulses).subspan(first_collider(engine, running[k]) * parts));
    layouts_[running[k]] = layout_of(running[k]);
  });
  seconds_[0] += in_cloth;
  seconds_[1] += whole.wall() - in_cloth;
}

// One question to the device serves all worlds, and only those with an onset next to cloth are forecast again.
std::vector<Course> Coupler::forecast(const Engine& engine, Engine::Indices worlds,
                                      std::span<const Frame> frames) const {
  std::vector<Forecast> forecasts(worlds.size());
  for_each(engine, worlds.size(),
           [&](const Exchange& exchange, std::size_t k) { forecasts[k] = exchange.forecast(frames[k], setup_.steps); });
  std::vector<Probe> probes;
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    for (const Onset& onset : forecasts[k].onsets)
      probes.push_back({onset.position, setup_.reaches[worlds[k]], worlds[k]});
  }
  if (!probes.empty()) {
    const std::vector<std::vector<int>> near = engine.vertices_near(probes);
    std::vector<int> coasting(worlds.size(), setup_.steps);
    for (std::size_t k = 0, probe = 0; k < worlds.size(); ++k) {
      for (const Onset& onset : forecasts[k].onsets) {
        if (!near[probe++].empty()) coasting[k] = std::min(coasting[k], onset.step);
      }
    }
    for_each(engine, worlds.size(), [&](const Exchange& exchange, std::size_t k) {
      if (coasting[k] < setup_.steps) forecasts[k] = exchange.forecast(frames[k], coasting[k]);
    });
  }
  std::vector<Course> courses;
  for (Forecast& forecast : forecasts) std::ranges::move(forecast.courses, std::back_inserter(courses));
  return courses;
}

void Coupler::for_each(const Engine& engine, std::size_t count,
                       const std::function<void(const Exchange&, std::size_t)>& work) const {
  std::atomic<std::size_t> next = 0;
  engine.with_threads([&] {
    tbb::parallel_for(std::size_t{0}, std::min(count, setup_.scratches.size()), [&](std::size_t lane) {
      const Exchange exchange(mujoco_, linkage_, setup_.steps, setup_.scratches[lane]);
      for (std::size_t k = next++; k < count; k = next++) work(exchange, k);
    });
  });
}

int Coupler::first_collider(const Engine& engine, int world) const {
  return engine.collider_offsets()[world] + setup_.own_counts[world];
}

std::vector<int> Coupler::colliders_of(const Engine& engine, Engine::Indices worlds) const {
  std::vector<int> colliders;
  for (const int world : worlds) {
    for (int link = 0; link < linkage_.size(); ++link) colliders.push_back(first_collider(engine, world) + link);
  }
  return colliders;
}

std::vector<double> Coupler::layout_of(int world) const {
  const Model& model = mujoco_.model;
  std::vector<double> values;
  const auto take = [&](const double* first, int count) { values.insert(values.end(), first, first + count); };
  take(mujoco_.data.qpos(setup_.datas[world]), model.nq);
  take(model.body_pos, 3 * model.nbody);
  take(model.body_quat, 4 * model.nbody);
  take(model.geom_pos, 3 * model.ngeom);
  take(model.geom_quat, 4 * model.ngeom);
  return values;
}

std::span<Wrench> Coupler::expected_in(int world) {
  return std::span(expected_).subspan(world * setup_.links.size(), setup_.links.size());
}

}  // namespace sateen::mujoco
