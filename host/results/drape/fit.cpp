#include "host/results/drape/fit.h"

#include <algorithm>
#include <cmath>

namespace sateen {
namespace {

// The dot products of two sides of a triangle.
struct Metric {
  double aa, ab, bb;

  [[nodiscard]] double determinant() const { return aa * bb - ab * ab; }
};

Metric metric_of(const Vec3d& a, const Vec3d& b) { return {dot(a, a), dot(a, b), dot(b, b)}; }

Metric metric_in_space(const Mesh& mesh, std::size_t triangle) {
  const auto [a, b, c] = mesh.triangles[triangle];
  return metric_of(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]);
}

Metric metric_at_rest(const Cloth& cloth, std::size_t triangle) {
  const Mesh& mesh = cloth.rest == RestShape::kFile ? *cloth.rest_source.mesh : *cloth.source.mesh;
  if (cloth.rest != RestShape::kUv) return metric_in_space(mesh, triangle);
  const auto corner = [&](int index) {
    const Uv& uv = mesh.uvs[mesh.uv_triangles[triangle][index]];
    return Vec3d{uv[0], uv[1], 0};
  };
  return metric_of(corner(1) - corner(0), corner(2) - corner(0));
}

// Its square is the larger root of det(now - x rest) = 0.
double largest_stretch(const Metric& rest, const Metric& now) {
  const double mean = (rest.bb * now.aa - 2 * rest.ab * now.ab + rest.aa * now.bb) / (2 * rest.determinant());
  return std::sqrt(mean + std::sqrt(std::max(0.0, mean * mean - now.determinant() / rest.determinant())));
}

}  // namespace

Fit measure_fit(const Cloth& cloth) {
  const Mesh& mesh = *cloth.source.mesh;
  std::vector<double> sums(mesh.points.size());
  std::vector<double> weights(mesh.points.size());
  double total = 0;
  double overstretched = 0;
  for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    const Metric rest = metric_at_rest(cloth, triangle);
    if (rest.determinant() <= 0) continue;
    const double area = std::sqrt(rest.determinant()) / 2;
    const double strain = largest_stretch(rest, metric_in_space(mesh, triangle)) - 1;
    total += area;
    if (strain > kOverstretch) overstretched += area;
    for (const int vertex : mesh.triangles[triangle]) {
      sums[vertex] += area * strain;
      weights[vertex] += area;
    }
  }
  Fit fit{std::vector<float>(sums.size()), total > 0 ? overstretched / total : 0};
  for (std::size_t vertex = 0; vertex < sums.size(); ++vertex) {
    if (weights[vertex] > 0) fit.strains[vertex] = static_cast<float>(sums[vertex] / weights[vertex]);
  }
  return fit;
}

double longest_edge(const std::vector<Vec3d>& points, const std::vector<Triangle>& triangles) {
  double longest = 0;
  for (const auto& [a, b, c] : triangles) {
    longest =
        std::max({longest, norm(points[b] - points[a]), norm(points[c] - points[b]), norm(points[a] - points[c])});
  }
  return longest;
}

}  // namespace sateen
