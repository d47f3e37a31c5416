#pragma once

#include "host/engine/engine.h"

namespace sateen {

// What only the code that stepped the world knows.
struct RunLog {
  WorldReport world;
  std::string failure;  // the name of the status that stopped the world, if one did
  bool interrupted = false;
  bool was_given_up = false;  // by a Pack, after too many frames in a row that cannot be used
  std::string device;
  std::vector<StageTime> stages;
  std::vector<double> frame_seconds;   // wall time of each step
  std::vector<FrameVerdict> verdicts;  // from frame 0; only a Pack keeps them
  double setup_seconds = 0;
  std::size_t memory = 0;  // bytes

  // Takes what the engine knows of one world.
  void complete(const Engine& engine, int index = 0) {
    world = engine.report(index);
    if (has_stopped(world.status)) failure = name_of(world.status);
    device = engine.device();
    stages = engine.stage_times();
    memory = engine.memory();
  }
};

}  // namespace sateen
