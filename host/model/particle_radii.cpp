#include "host/model/particle_radii.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace sateen {
namespace {

constexpr double kShareOfGap = 0.4;
// The grid's cells fit the largest radius, so a few large ones would slow the search for all.
constexpr double kMostOverMedian = 3;

using Cell = std::array<std::int64_t, 3>;

std::vector<double> radii_from_edges(const Surface& surface) {
  std::vector<double> radii(surface.size());
  for (int vertex = 0; vertex < surface.size(); ++vertex) {
    if (surface.neighbours[vertex].empty()) continue;
    double shortest = kUnlimited;
    for (const int other : surface.neighbours[vertex]) {
      shortest = std::min(shortest, norm(surface.rest_points[other] - surface.rest_points[vertex]));
    }
    radii[vertex] = std::max(surface.fabric(vertex).thickness, 0.5 * shortest);
  }
  return radii;
}

void cap_outliers(std::span<double> radii) {
  std::vector<double> used;
  std::ranges::copy_if(radii, std::back_inserter(used), [](double radius) { return radius > 0; });
  if (used.empty()) return;
  const auto middle = used.begin() + std::ssize(used) / 2;
  std::ranges::nth_element(used, middle);
  for (double& radius : radii) radius = std::min(radius, kMostOverMedian * *middle);
}

// Shrinks the radii of a range of vertices until no unconnected two of them are near.
void keep_clear(const Surface& surface, const std::vector<Vec3d>& points, Range range, std::vector<double>& radii) {
  const double side = std::ranges::max(std::span(radii).subspan(range.first, range.count)) / kShareOfGap;
  if (side <= 0) return;
  const auto cell_of = [&](int vertex) {
    const auto index = [&](double x) {
      return static_cast<std::int64_t>(std::clamp(std::floor(x / side), -1e18, 1e18));
    };
    return Cell{index(points[vertex].x), index(points[vertex].y), index(points[vertex].z)};
  };
  std::vector<std::pair<Cell, int>> sorted;
  for (int vertex = range.first; vertex < range.first + range.count; ++vertex) {
    if (surface.mass[vertex] > 0) sorted.emplace_back(cell_of(vertex), vertex);
  }
  std::ranges::sort(sorted);
  for (const auto& [cell, vertex] : sorted) {
    for (int column = 0; column < 9; ++column) {
      const Cell low{cell[0] + column / 3 - 1, cell[1] + column % 3 - 1, cell[2] - 1};
      const Cell high{low[0], low[1], cell[2] + 1};
      for (auto it = std::ranges::lower_bound(sorted, std::pair{low, 0}); it != sorted.end() && it->first <= high;
           ++it) {
        const double clear = kShareOfGap * norm(points[it->second] - points[vertex]);
        if (clear >= radii[vertex] || it->second == vertex) continue;
        if (!std::ranges::binary_search(surface.neighbours[vertex], it->second)) radii[vertex] = clear;
      }
    }
  }
}

}  // namespace

std::vector<double> particle_radii(const Surface& surface) {
  std::vector<double> radii = radii_from_edges(surface);
  for (const int first : surface.first_vertex) {
    const Cloth& cloth = *surface.cloth[first];
    const Range range{first, static_cast<int>(cloth.source.mesh->points.size())};
    cap_outliers(std::span(radii).subspan(range.first, range.count));
    keep_clear(surface, surface.rest_points, range, radii);
  }
  return radii;
}

int count_crowded(const Surface& surface, const std::vector<double>& radii) {
  std::vector<double> clear = radii;
  keep_clear(surface, surface.points, {0, surface.size()}, clear);
  int crowded = 0;
  for (int vertex = 0; vertex < surface.size(); ++vertex)
    crowded += static_cast<int>(clear[vertex] < radii[vertex] / 2);
  return crowded;
}

}  // namespace sateen
