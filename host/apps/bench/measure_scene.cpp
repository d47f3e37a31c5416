#include <algorithm>

#include "cuda/device.h"
#include "host/apps/bench/machine.h"
#include "host/apps/bench/measurement.h"
#include "host/base/digest.h"
#include "host/base/stopwatch.h"
#include "host/engine/hardware.h"
#include "host/results/report.h"

namespace sateen::bench {
namespace {

constexpr int kMostCheckedVertices = 200'000;  // counting crossings in more takes seconds

// Every repeat starts afresh, and so finds the same.
struct Findings {
  std::int64_t vertex_updates = 0;
  Pairs pairs;
  std::optional<Deviation> error;
};

// Runs a case's repeats on one engine. Only the steps are timed, and not the counting between them.
class Trial {
 public:
  Trial(const Case& chosen, const EngineOptions& options, const std::function<void()>& on_frame)
      : chosen_(chosen), on_frame_(on_frame), engine_(std::vector(chosen.effort.worlds, chosen.scene), options) {}

  // A profiler on that GPU sees the timed frames of the first repeat.
  std::vector<Timing> run(std::optional<int> profiled) {
    std::vector<Timing> repeats{repeat(profiled)};
    while (std::ssize(repeats) < chosen_.effort.repeat) {
      engine_.reset();
      repeats.push_back(repeat(std::nullopt));
    }
    return repeats;
  }

  [[nodiscard]] const Engine& engine() const { return engine_; }
  [[nodiscard]] const Findings& findings() const { return findings_; }

 private:
  Timing repeat(std::optional<int> profiled) {
    findings_ = {};
    for (int frame = 0; frame < chosen_.effort.warmup; ++frame) {
      engine_.step();
      look();
    }
    const ProfilerCapture capture(profiled.value_or(-1));
    return time_frames();
  }

  Timing time_frames() {
    const int frames = chosen_.effort.frames;
    const std::vector<StageTime> stages_before = engine_.stage_times();
    const std::int64_t updates_before = vertex_updates();
    Timing timing;
    for (int frame = 0; frame < frames; ++frame) {
      const Stopwatch stopwatch;
      engine_.step();
      timing.wall += stopwatch.wall() / frames;
      timing.cpu += stopwatch.cpu() / frames;
      for (int world = 0; world < chosen_.effort.worlds; ++world) findings_.pairs.add(engine_.report(world));
      look();
    }
    findings_.vertex_updates = vertex_updates() - updates_before;
    timing.stages = engine_.stage_times();
    for (std::size_t k = 0; k < stages_before.size(); ++k) timing.stages[k].seconds -= stages_before[k].seconds;
    for (StageTime& stage : timing.stages) stage.seconds /= frames;
    return timing;
  }

  void look() {
    on_frame_();
    const std::optional<double> error = chosen_.answer ? chosen_.answer->error(engine_) : std::nullopt;
    if (!error) return;
    const double worst = std::max(*error, findings_.error ? findings_.error->value : 0);
    findings_.error = {chosen_.answer, worst, engine_.report(0).frames / chosen_.scene->time.fps};
  }

  [[nodiscard]] std::int64_t vertex_updates() const {
    std::int64_t sum = 0;
    for (int world = 0; world < chosen_.effort.worlds; ++world) sum += engine_.report(world).vertex_updates;
    return sum;
  }

  const Case& chosen_;
  const std::function<void()>& on_frame_;
  Engine engine_;
  Findings findings_;
};

// The worlds are copies, so the first speaks for all.
std::optional<int> crossings_in(const Engine& engine) {
  const std::size_t vertices = engine.offsets()[1];
  if (vertices > kMostCheckedVertices) return std::nullopt;
  const SceneDescription& scene = *engine.scene(0);
  const Mesh cloth = cloth_mesh(scene, std::span(*engine.positions()).first(3 * vertices));
  const Instant instant{engine.report(0).frames / scene.time.fps, engine.colliders()};
  const Crossings crossings = measure_crossings(scene, cloth, instant);
  return crossings.self + crossings.with_colliders();
}

void set_counts(Measurement& measurement, const Findings& findings) {
  const double frames = measurement.effort.frames;
  const auto& [contacts, self_contacts, particle_pairs] = findings.pairs;
  measurement.vertex_updates = static_cast<double>(findings.vertex_updates) / frames;
  measurement.pairs = {contacts / frames, self_contacts / frames, particle_pairs / frames};
  measurement.error = findings.error;
}

void set_end_state(Measurement& measurement, const Engine& engine) {
  const WorldReport& world = engine.report(0);
  measurement.device = engine.device();
  measurement.status = name_of(world.status);
  measurement.vertices = engine.offsets().back();
  measurement.substeps = world.substeps;
  measurement.iterations = world.iterations;
  measurement.retries = world.retries * measurement.effort.worlds;
  measurement.memory = engine.memory();
  measurement.crossings = crossings_in(engine);
  measurement.hash = Digest().add(*engine.positions()).value();
}

Measurement measure_frames(const Case& chosen, const EngineOptions& options, const std::function<void()>& on_frame) {
  Measurement measurement = blank_measurement(chosen, options);
  const PeakMemory peak;
  const Stopwatch stopwatch;
  Trial trial(chosen, options, on_frame);
  measurement.setup = stopwatch.wall();
  set_times(measurement, trial.run(choose_gpu(options.device)));
  measurement.peak_memory = peak.bytes();
  set_counts(measurement, trial.findings());
  set_end_state(measurement, trial.engine());
  return measurement;
}

}  // namespace

Measurement measure_scene(const Case& chosen, const EngineOptions& options, const std::function<void()>& on_frame) {
  Measurement measurement = measure_frames(chosen, options, on_frame);
  if (measurement.stages.empty()) {
    // A GPU must wait after each stage to time it, which would spoil the time of the frame.
    EngineOptions timed = options;
    timed.time_stages = true;
    measurement.stages = stage_spreads(Trial(chosen, timed, on_frame).run(std::nullopt));
  }
  return measurement;
}

}  // namespace sateen::bench
