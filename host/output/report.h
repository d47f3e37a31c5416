// A result's report.json.
#pragma once

#include <optional>

#include "host/output/layout.h"
#include "host/output/measures.h"
#include "host/simulation/engine.h"

namespace sateen {

inline constexpr const char* kStatusCrossedItself = "crossed_itself";
inline constexpr const char* kStatusCrossedCollider = "crossed_collider";
inline constexpr const char* kStatusOverstretched = "overstretched";

// What only the code that stepped the world knows.
struct RunLog {
  WorldReport world;
  std::string failure;  // the name of the status that stopped the world, if one did
  bool interrupted = false;
  std::string device;
  std::vector<StageTime> stages;
  std::vector<double> frame_seconds;  // wall time of each step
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

struct Report {
  std::string status;
  int frames = 0;  // after frame 0
  int vertices = 0;
  int triangles = 0;
  Strain strain;
  Crossings first_crossings;
  Crossings last_crossings;
  std::vector<std::string> warnings;
  std::vector<std::string> files;  // of the result, relative to its folder
};

std::string report_json(const SceneDescription& scene, const RunLog& log, const Report& report);

struct ReportSummary {
  int version = 0;
  std::string status;
  std::vector<std::string> files;  // those that lie inside the folder
};

// Empty unless the folder has a report that Sateen wrote. Of one that was cut short, the files are those with
// the usual names.
std::optional<ReportSummary> read_report(const std::filesystem::path& folder);

}  // namespace sateen
