#include "host/results/fit/vertex_mean.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace sateen {

void VertexMean::blur(const Lists& neighbours, int rounds) {
  constexpr int kMostRounds = 100;  // enough for edges of 2 mm
  for (int round = 0; round < std::min(rounds, kMostRounds); ++round) {
    VertexMean next(parts_.size());
    for (int vertex = 0; vertex < neighbours.size(); ++vertex) {
      const double share = 1.0 / static_cast<double>(neighbours[vertex].size() + 1);
      const auto [sum, weight] = parts_[vertex];
      next.add(vertex, share * sum, share * weight);
      for (const int other : neighbours[vertex]) next.add(other, share * sum, share * weight);
    }
    parts_ = std::move(next.parts_);
  }
}

std::vector<float> VertexMean::means(float missing) const {
  std::vector<float> values(parts_.size());
  std::ranges::transform(parts_, values.begin(), [&](const Parts& parts) {
    return parts.weight > 0 ? static_cast<float>(parts.sum / parts.weight) : missing;
  });
  return values;
}

double mean_edge(const Surface& cloth) {
  const double area = std::accumulate(cloth.area.begin(), cloth.area.end(), 0.0);
  return std::sqrt(4 * area / (std::numbers::sqrt3 * std::max<double>(cloth.triangles.size(), 1)));
}

}  // namespace sateen
