// Ease: a garment's girth as it was cut, less the body's.
#pragma once

#include "host/model/surface.h"
#include "host/results/fit/trunk.h"

namespace sateen {

// Metres.
struct Girth {
  double level = 0;  // y in the rest pose, where the garment was measured
  double body = 0;
  double cut = 0;   // of the garment at rest
  double worn = 0;  // along the same line as it lies now
  double opening = 0;

  [[nodiscard]] double ease() const { return cut - body; }
};

// As in kLandmarkNames; empty where the garment does not go round the body.
using Girths = std::array<std::optional<Girth>, 3>;

struct Ease {
  std::vector<Girths> garments;
  std::vector<float> map;  // m, per vertex; NaN off the trunk
};

// `body` is in its pose at the time of `points`.
Ease measure_ease(const Surface& cloth, std::span<const Vec3d> points, const Trunk& trunk, const Mesh& body);

}  // namespace sateen
