// How a world has fared, as verdict.h decides it.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/math/fields.h"

namespace sateen {

// Checkpoints hold the numbers.
enum class WorldStatus : std::uint8_t {
  kOk,
  kNonFinite,
  kUnstable,
  kUnconverged,
  kCrossedCollider,
  kCrossedItself,
  kOverstretched
};

// As in a report.
const char* name_of(WorldStatus status);

// Such a world keeps its last good frame. After any other failure it goes on, as it may come clear again.
inline bool has_stopped(WorldStatus status) { return status > WorldStatus::kOk && status <= WorldStatus::kUnconverged; }

// A world's first frame that cannot be used.
struct Lapse {
  int frame = 0;
  std::string remark;
};

// What one frame shows.
struct Findings {
  int crossings = 0;
  int conflicts = 0;       // vertices
  double penetration = 0;  // m
  double strain = 0;       // of the edge that has most
  SATEEN_FIELDS(crossings, conflicts, penetration, strain)
};

struct FrameVerdict {
  WorldStatus status = WorldStatus::kOk;
  Findings findings;
};

}  // namespace sateen
