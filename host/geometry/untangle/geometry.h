// Points, segments and triangles in double precision.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "host/geometry/mesh.h"

namespace sateen::untangling {

using Corners = std::array<Vec3d, 3>;
using Weights = std::array<double, 3>;

inline Corners corners_of(const Mesh& mesh, int face) {
  const auto& [a, b, c] = mesh.triangles[face];
  return {mesh.points[a], mesh.points[b], mesh.points[c]};
}

inline Vec3d point_at(const Corners& corners, const Weights& weights) {
  return weights[0] * corners[0] + weights[1] * corners[1] + weights[2] * corners[2];
}

struct Piercing {
  double along;  // the segment, from 0 to 1
  Weights weights;
};

// Where a segment passes through a triangle. To touch it with an end, or to lie in it, is not to pass.
inline std::optional<Piercing> pierce(const Vec3d& from, const Vec3d& to, const Corners& corners) {
  const Vec3d a = corners[0] - from;
  const Vec3d b = corners[1] - from;
  const Vec3d c = corners[2] - from;
  const Vec3d way = to - from;
  const Vec3d normal = cross(b - a, c - a);
  const double before = dot(a, normal);
  const double after = dot(way - a, normal);
  if (before * after <= 0) return std::nullopt;
  constexpr double kRounding = 1e-14;
  if (std::min(std::abs(before), std::abs(after)) <= kRounding * norm(normal) * (norm(from) + norm(to))) {
    return std::nullopt;
  }
  // Neighbours get exactly opposite weights for the edge between them, so nothing slips through.
  Weights weights{dot(cross(b, c), way), dot(cross(c, a), way), dot(cross(a, b), way)};
  const double sum = weights[0] + weights[1] + weights[2];
  if (sum == 0 || weights[0] * sum < 0 || weights[1] * sum < 0 || weights[2] * sum < 0) return std::nullopt;
  for (double& weight : weights) weight /= sum;
  return Piercing{before / (before + after), weights};
}

// Of a point's projection on a triangle's plane; all 0 if the triangle has no area.
inline Weights projected_weights(const Vec3d& point, const Corners& corners) {
  const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  const double scale = dot(normal, normal);
  if (scale == 0) return {};
  const double a = dot(cross(corners[1] - point, corners[2] - point), normal) / scale;
  const double b = dot(cross(corners[2] - point, corners[0] - point), normal) / scale;
  return {a, b, 1 - a - b};
}

inline Weights nearest_weights(const Vec3d& point, const Corners& corners) {
  Weights best = projected_weights(point, corners);
  if (best[0] > 0 && best[1] > 0 && best[2] > 0) return best;
  double least = HUGE_VAL;
  for (int k = 0; k < 3; ++k) {
    const Vec3d side = corners[(k + 1) % 3] - corners[k];
    const double along = std::clamp(dot(point - corners[k], side) / std::max(dot(side, side), 1e-300), 0.0, 1.0);
    const Vec3d apart = point - corners[k] - along * side;
    if (dot(apart, apart) >= least) continue;
    least = dot(apart, apart);
    best = {};
    best[k] = 1 - along;
    best[(k + 1) % 3] = along;
  }
  return best;
}

// How far along each of two segments they pass each other; none if they come nearest at an end, or are parallel.
inline std::optional<std::array<double, 2>> passing(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& d) {
  const Vec3d square = cross(b - a, d - c);
  const double scale = dot(square, square);
  const double first = dot(cross(c - a, d - c), square);
  if (first <= 0 || first >= scale) return std::nullopt;
  const double second = dot(cross(c - a, b - a), square);
  if (second <= 0 || second >= scale) return std::nullopt;
  return std::array{first / scale, second / scale};
}

}  // namespace sateen::untangling
