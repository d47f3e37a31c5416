#include "host/cli/measurement.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/cli/progress.h"
#include "host/io/digest.h"

namespace sateen::cli {
namespace {

struct Plan {
  int worlds = 0;
  int warmup = 0;
  int frames = 0;
};

// All for one frame.
struct Repeat {
  double wall = 0;
  double cpu = 0;
  double vertex_updates = 0;
  std::vector<StageTime> stages;
};

template <class Count>
std::int64_t total(const Engine& engine, int worlds, Count WorldReport::* count) {
  std::int64_t sum = 0;
  for (int world = 0; world < worlds; ++world) sum += engine.report(world).*count;
  return sum;
}

double seconds_in(const std::vector<StageTime>& stages, const std::string& name) {
  const auto stage = std::ranges::find(stages, name, &StageTime::name);
  return stage == stages.end() ? 0 : stage->seconds;
}

void step(Engine& engine, int frames, Progress& progress) {
  for (int frame = 0; frame < frames; ++frame) {
    engine.step();
    progress.count_frame();
  }
}

// Every repeat starts afresh, so that all do the same work.
Repeat time_once(Engine& engine, const Plan& plan, Progress& progress) {
  engine.reset();
  step(engine, plan.warmup, progress);
  const std::vector<StageTime> stages_before = engine.stage_times();
  const std::int64_t updates_before = total(engine, plan.worlds, &WorldReport::vertex_updates);

  const Stopwatch stopwatch;
  step(engine, plan.frames, progress);
  Repeat repeat{stopwatch.wall() / plan.frames, stopwatch.cpu() / plan.frames, 0, engine.stage_times()};

  const std::int64_t updates = total(engine, plan.worlds, &WorldReport::vertex_updates) - updates_before;
  repeat.vertex_updates = static_cast<double>(updates) / plan.frames;
  for (StageTime& stage : repeat.stages) {
    stage.seconds = (stage.seconds - seconds_in(stages_before, stage.name)) / plan.frames;
  }
  return repeat;
}

// Sorts the repeats by that time.
Spread spread_of(std::vector<Repeat>& repeats, double Repeat::* time) {
  std::ranges::sort(repeats, {}, time);
  const double median = (repeats[(repeats.size() - 1) / 2].*time + repeats[repeats.size() / 2].*time) / 2;
  return {median, repeats.front().*time, repeats.back().*time};
}

std::string hash_of(std::span<const float> positions) {
  return fmt::format("{:016x}", Digest().add(positions).value());
}

void add_times(Measurement& measurement, std::vector<Repeat> repeats) {
  measurement.cpu = spread_of(repeats, &Repeat::cpu);
  measurement.wall = spread_of(repeats, &Repeat::wall);
  const Repeat& middle = repeats[repeats.size() / 2];
  measurement.stages = middle.stages;
  measurement.vertex_updates = middle.vertex_updates;
}

void add_end_state(Measurement& measurement, const Engine& engine) {
  const WorldReport& world = engine.report(0);
  measurement.device = engine.device();
  measurement.status = name_of(world.status);
  measurement.vertices = engine.offsets().back();
  measurement.substeps = world.substeps;
  measurement.iterations = world.iterations;
  measurement.contacts = total(engine, measurement.worlds, &WorldReport::contacts);
  measurement.particle_pairs = total(engine, measurement.worlds, &WorldReport::particle_pairs);
  measurement.memory = engine.memory();
  measurement.hash = hash_of(*engine.positions());
}

std::vector<Repeat> time_repeats(Engine& engine, const Plan& plan, int count) {
  Progress progress(count * (std::int64_t{plan.warmup} + plan.frames));
  std::vector<Repeat> repeats(count);
  for (Repeat& repeat : repeats) repeat = time_once(engine, plan, progress);
  return repeats;
}

}  // namespace

Measurement measure(const BenchCase& bench_case, const BenchArguments& arguments, const EngineOptions& options) {
  const Plan plan{arguments.worlds, arguments.warmup,
                  arguments.frames.value_or(std::max(bench_case.scene->time.frames, 1))};
  const std::vector scenes(plan.worlds, bench_case.scene);
  Measurement measurement;
  measurement.name = bench_case.name;
  measurement.simd = options.simd;
  measurement.worlds = plan.worlds;
  measurement.frames = plan.frames;
  {
    Engine engine(scenes, options);
    add_times(measurement, time_repeats(engine, plan, arguments.repeat));
    add_end_state(measurement, engine);
  }
  if (measurement.stages.empty()) {
    // A GPU must wait after each stage to time it, which would spoil the time of the frame.
    EngineOptions timed = options;
    timed.time_stages = true;
    Engine engine(scenes, timed);
    measurement.stages = time_repeats(engine, plan, 1).front().stages;
  }
  return measurement;
}

}  // namespace sateen::cli
