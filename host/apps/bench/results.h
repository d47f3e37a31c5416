// Measurements for people and for programs. docs/commands.md describes the file.
#pragma once

#include "host/apps/bench/machine.h"
#include "host/apps/bench/measurement.h"

namespace sateen::bench {

inline constexpr int kResultsVersion = 1;

// What all the measurements of a run share.
struct Conditions {
  std::string commit;
  Machine machine;
  EngineOptions engine;
  std::vector<std::string> overrides;
};

std::string results_json(const Conditions& conditions, std::span<const Measurement> measurements);

// Each is whole lines.
std::string conditions_table(const Conditions& conditions);
std::string measurement_table(const Measurement& measurement);
// One case on each instruction set, scalar first.
std::string instruction_set_table(std::span<const Measurement> measurements);
std::string summary_table(std::span<const Measurement> measurements);

}  // namespace sateen::bench
