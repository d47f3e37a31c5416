#include "host/apps/bench/measurement.h"

#include <algorithm>

namespace sateen::bench {
namespace {

template <class Time>
Spread spread_of(std::span<const Timing> repeats, const Time& time) {
  std::vector<double> times(repeats.size());
  std::ranges::transform(repeats, times.begin(), time);
  std::ranges::sort(times);
  return {(times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2, times.front(), times.back()};
}

}  // namespace

void Pairs::add(const WorldReport& world) {
  contacts += world.contacts;
  self_contacts += world.self_contacts;
  particle_pairs += world.particle_pairs;
}

Measurement blank_measurement(const Case& chosen, const EngineOptions& options) {
  Measurement measurement;
  measurement.name = chosen.name;
  measurement.scene_hash = chosen.hash;
  measurement.simd = options.simd;
  measurement.effort = chosen.effort;
  return measurement;
}

// Every repeat has the same stages.
std::vector<StageSpread> stage_spreads(std::span<const Timing> repeats) {
  std::vector<StageSpread> spreads;
  for (const StageTime& stage : repeats.front().stages) {
    const auto seconds = [index = spreads.size()](const Timing& repeat) { return repeat.stages.at(index).seconds; };
    spreads.push_back({stage.name, spread_of(repeats, seconds)});
  }
  return spreads;
}

void set_times(Measurement& measurement, std::span<const Timing> repeats) {
  measurement.wall = spread_of(repeats, &Timing::wall);
  measurement.cpu = spread_of(repeats, &Timing::cpu);
  measurement.stages = stage_spreads(repeats);
}

}  // namespace sateen::bench
