#include <utility>

#include "host/garment/pattern/garment.h"
#include "host/geometry/welds.h"

namespace sateen {
namespace {

std::vector<int> weld_points(Garment& garment) {
  std::vector<Vec3d>& points = garment.mesh.points;
  Welds welds(points.size());
  for (const Seam& seam : garment.seams) {
    for (const auto& [a, b] : seam.pairs) welds.join(a, b);
  }
  std::vector<int> renamed(points.size());
  std::vector<Vec3d> sums;
  std::vector<int> counts;
  for (int vertex = 0; std::cmp_less(vertex, points.size()); ++vertex) {
    if (const int lowest = welds.find(vertex); lowest < vertex) {
      renamed[vertex] = renamed[lowest];
      sums[renamed[vertex]] += points[vertex];
      ++counts[renamed[vertex]];
    } else {
      renamed[vertex] = static_cast<int>(sums.size());
      sums.push_back(points[vertex]);
      counts.push_back(1);
    }
  }
  points.resize(sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i) points[i] = 1.0 / counts[i] * sums[i];
  return renamed;
}

// The two sides of a labelled seam have become one edge.
std::vector<LabelledEdge> without_repeats(const std::vector<LabelledEdge>& labels) {
  std::vector<LabelledEdge> result;
  for (const LabelledEdge& edge : labels) {
    const auto same = [&](const LabelledEdge& other) {
      return other.label == edge.label && std::ranges::is_permutation(other.vertices, edge.vertices);
    };
    if (std::ranges::none_of(result, same)) result.push_back(edge);
  }
  return result;
}

}  // namespace

std::vector<int> sew(Garment& garment) {
  std::vector<int> renamed = weld_points(garment);
  const auto rename = [&](auto& vertices) {
    for (int& vertex : vertices) vertex = renamed[vertex];
  };
  for (Triangle& triangle : garment.mesh.triangles) rename(triangle);
  for (Seam& seam : garment.seams) {
    for (auto& pair : seam.pairs) rename(pair);
  }
  for (LabelledEdge& edge : garment.labels) rename(edge.vertices);
  for (FinishedEdge& edge : garment.finishes) rename(edge.vertices);
  garment.labels = without_repeats(garment.labels);
  return renamed;
}

}  // namespace sateen
