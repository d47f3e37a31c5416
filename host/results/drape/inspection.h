// Judges a drape: its fit in the rest pose, and after a motion every frame and where the garments have ended.
#pragma once

#include "host/garment/drape/drape.h"
#include "host/garment/motion/motion_stage.h"
#include "host/results/drape/fit.h"
#include "host/results/drape/rings.h"
#include "host/results/report.h"

namespace sateen {

inline constexpr const char* kStatusTorn = "torn";
inline constexpr const char* kStatusSlidOff = "slid_off";
inline constexpr const char* kStatusOpenSeam = "open_seam";
inline constexpr const char* kStatusDoesNotFit = "does_not_fit";
inline constexpr const char* kStatusMisworn = "misworn";

inline bool is_from_pattern(const DrapedGarment& draped) { return !draped.garment.panel_names.empty(); }

struct InspectedGarment {
  Fit fit;                   // of the last frame, but overstretched as in the rest pose
  double longest_edge = 0;   // m
  std::optional<Ring> ring;  // the tightest, in the rest pose
  Slip slip{};
};

struct Inspection {
  Mesh cloth;  // all garments, with their true flat positions as UVs and a group for each panel
  std::vector<InspectedGarment> garments;
  std::vector<std::string> faults;  // every status that applies, the gravest first
  Report report;                    // all but its files
};

Inspection inspect(const Drape& drape, double resolution);

// The text of report.json.
std::string drape_report_json(const Drape& drape, double resolution, const Inspection& inspection);

}  // namespace sateen
