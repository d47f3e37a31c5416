// A result's report.json.
#pragma once

#include <optional>

#include "host/engine/run_log.h"
#include "host/formats/result_layout.h"
#include "host/results/measures.h"

namespace sateen {

inline constexpr const char* kStatusCrossedItself = "crossed_itself";
inline constexpr const char* kStatusCrossedCollider = "crossed_collider";
inline constexpr const char* kStatusOverstretched = "overstretched";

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
