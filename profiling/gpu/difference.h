// How two devices' positions differ.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace sateen {

struct Difference {
  std::size_t vertices = 0;  // whose bits differ, or that only one side has
  double distance = 0;       // m, the greatest
};

// Both hold x, y, z per vertex.
inline Difference difference_of(std::span<const float> a, std::span<const float> b) {
  const std::size_t shared = std::min(a.size(), b.size());
  Difference difference{(std::max(a.size(), b.size()) - shared) / 3};
  for (std::size_t i = 0; i < shared; i += 3) {
    if (std::ranges::equal(std::as_bytes(a.subspan(i, 3)), std::as_bytes(b.subspan(i, 3)))) continue;
    ++difference.vertices;
    const double distance = std::hypot(std::hypot(a[i] - b[i], a[i + 1] - b[i + 1]), a[i + 2] - b[i + 2]);
    if (std::isnan(distance) || distance > difference.distance) difference.distance = distance;
  }
  return difference;
}

}  // namespace sateen
