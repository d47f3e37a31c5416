// The exact answer to the flap. The table is a file of its own, as Python reads it too.
#pragma once

#include <array>
#include <cmath>
#include <optional>

#include "kernels/math/vec3.h"

namespace sateen {

// Nothing at a time that the table lacks.
inline std::optional<Vec3d> rope_centre(double time) {
  constexpr auto kTable = std::to_array<double>({
#include "host/apps/bench/rope_swing.csv"
  });
  for (std::size_t row = 0; row < kTable.size(); row += 3) {
    if (std::abs(time - kTable[row]) < 1e-9) return Vec3d{kTable[row + 1], kTable[row + 2], 0};
  }
  return std::nullopt;
}

}  // namespace sateen
