// Times a case.
#pragma once

#include "host/apps/bench/cases.h"

namespace sateen::bench {

// Over the repeats.
struct Spread {
  double median = 0;
  double min = 0;
  double max = 0;
};

struct StageSpread {
  std::string name;
  Spread seconds;
};

// In a frame's last substep.
struct Pairs {
  double contacts = 0;  // with colliders
  double self_contacts = 0;
  double particle_pairs = 0;

  void add(const WorldReport& world);
};

// The worst, over the frames that have an exact answer.
struct Deviation {
  const ExactAnswer* answer = nullptr;
  double value = 0;
  double until = 0;  // s: the last of those frames
};

// A frame is one step of all worlds, and counts are over all worlds.
struct Measurement {
  std::string name;
  std::uint64_t scene_hash = 0;
  std::string device;
  std::string simd;
  std::string status;
  Effort effort;
  int vertices = 0;
  std::optional<double> setup;      // s; a drape's is part of its frames
  Spread wall;                      // s a frame
  Spread cpu;                       // s a frame
  std::vector<StageSpread> stages;  // s a frame
  double vertex_updates = 0;        // a frame
  int substeps = 0;                 // in the last frame
  int iterations = 0;
  int retries = 0;
  Pairs pairs;                             // the mean over the timed frames; for a drape, in its last
  std::size_t memory = 0;                  // bytes on the device
  std::optional<std::size_t> peak_memory;  // bytes of the process
  std::optional<Deviation> error;
  std::optional<int> crossings;  // at the end, in the first world
  std::uint64_t hash = 0;        // of the last positions

  [[nodiscard]] double updates_per_second() const { return vertex_updates / wall.median; }
  [[nodiscard]] double bytes_per_vertex() const { return static_cast<double>(memory) / vertices; }
};

// One repeat's times, for one frame.
struct Timing {
  double wall = 0;
  double cpu = 0;
  std::vector<StageTime> stages;
};

// With what is known before the case runs.
Measurement blank_measurement(const Case& chosen, const EngineOptions& options);
void set_times(Measurement& measurement, std::span<const Timing> repeats);
std::vector<StageSpread> stage_spreads(std::span<const Timing> repeats);

// `on_frame` is called after each frame, the warm-up's too.
Measurement measure_scene(const Case& chosen, const EngineOptions& options, const std::function<void()>& on_frame);
// `on_repeat` is called after each drape that was timed.
Measurement measure_drape(const Case& chosen, const EngineOptions& options, const std::function<void()>& on_repeat);

}  // namespace sateen::bench
