#include "host/formats/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace sateen {
namespace {

// Garments and bodies measure 0.1 to 3 m: 10 to 300 in centimetres, and more in millimetres.
constexpr double kLikelyMillimetres = 300;
// No body is so small in centimetres.
constexpr double kLikelyDecimetres = 30;
constexpr double kFlat = 0.1;  // the shortest side over the longest

std::ranges::min_max_result<double> shortest_and_longest_side(const std::vector<Vec3d>& points) {
  Vec3d low = points.front();
  Vec3d high = low;
  for (const Vec3d& point : points) {
    low = min(low, point);
    high = max(high, point);
  }
  return std::ranges::minmax({high.x - low.x, high.y - low.y, high.z - low.z});
}

std::pair<std::string_view, double> likely_unit(double side, double largest) {
  if (side > kLikelyMillimetres) return {"millimetres", 0.001};
  if (largest == kTallestBody && side < kLikelyDecimetres) return {"decimetres", 0.1};
  return {"centimetres", 0.01};
}

}  // namespace

double largest_likely_collider(const Mesh& mesh) {
  const auto [shortest, longest] = shortest_and_longest_side(mesh.points);
  return shortest < kFlat * longest ? kLargestCollider : kLargestProp;
}

std::optional<std::string> unit_advice(const Mesh& mesh, double scale, double largest, std::string_view setting) {
  const double side = scale * shortest_and_longest_side(mesh.points).max;
  if (side <= largest) return std::nullopt;
  const auto [unit, metres] = likely_unit(side, largest);
  return fmt::format("{:.4g} m across; if it is in {}, set {} to {:g}", side, unit, setting, scale * metres);
}

}  // namespace sateen
