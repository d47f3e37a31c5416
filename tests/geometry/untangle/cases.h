// Tangled meshes, and measures of what untangling did to them.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "host/geometry/crossings.h"
#include "host/geometry/untangle/untangle.h"

namespace sateen {

inline constexpr double kTurn = 2 * std::numbers::pi;

// The surface at(u, v) over the unit square. A `tube` joins u = 1 to u = 0.
inline Mesh surface(int columns, int rows, bool tube, const std::function<Vec3d(double, double)>& at) {
  Mesh mesh;
  const int width = tube ? columns : columns + 1;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column < width; ++column) mesh.points.push_back(at(1.0 * column / columns, 1.0 * row / rows));
  }
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const int a = row * width + column;
      const int b = row * width + (column + 1) % width;
      mesh.triangles.push_back({a, b, b + width});
      mesh.triangles.push_back({a, b + width, a + width});
    }
  }
  return mesh;
}

inline Mesh joined(Mesh mesh, const Mesh& other) {
  const int first = static_cast<int>(mesh.points.size());
  mesh.points.insert(mesh.points.end(), other.points.begin(), other.points.end());
  for (const auto& [a, b, c] : other.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
  return mesh;
}

// Upright, with triangles of about 2 cm.
inline Mesh cone(const Vec3d& foot, double foot_radius, const Vec3d& top, double top_radius) {
  const int columns = static_cast<int>(kTurn * (foot_radius + top_radius) / 0.04);
  const int rows = static_cast<int>(std::hypot(norm(top - foot), foot_radius - top_radius) / 0.02);
  return surface(columns, rows, true, [&](double u, double v) {
    return foot + v * (top - foot) +
           std::lerp(foot_radius, top_radius, v) * Vec3d{std::cos(kTurn * u), 0, std::sin(kTurn * u)};
  });
}

inline Vec3d noise(std::mt19937& random) {
  const auto next = [&] { return static_cast<double>(random()) / std::mt19937::max() * 2 - 1; };
  return {next(), next(), next()};
}

// A skirt with three times its waist's length gathered into it, and the rows at that seam shaken by up to `shake`.
inline Mesh gathered_skirt(unsigned seed, double shake) {
  std::mt19937 random(seed);
  return surface(150, 24, true, [&](double u, double v) {
    const double pleat = 25 * kTurn * u;
    const double angle = kTurn * u + 0.09 * (1 - v) * std::sin(2 * pleat);
    const double radius = 0.18 + 0.2 * v + 0.02 * std::sin(pleat);
    return Vec3d{radius * std::cos(angle), -0.45 * v, radius * std::sin(angle)} + (v < 0.1 ? shake : 0) * noise(random);
  });
}

// A tube whose vertices along four seams were pulled about by up to `shake`.
inline Mesh puckered_seams(unsigned seed, double shake) {
  std::mt19937 random(seed);
  Mesh mesh = cone({0, 0, 0}, 0.192, {0, 1, 0}, 0.192);
  for (std::size_t i = 0; i < mesh.points.size(); ++i) {
    if (i % 15 < 2) mesh.points[i] += shake * noise(random);
  }
  return mesh;
}

inline int crossings_of(const Mesh& cloth, const UntangleOptions& options) {
  int count = count_crossings(cloth);
  for (const Mesh& obstacle : options.obstacles) count += count_crossings(cloth, obstacle);
  return count;
}

inline Mesh rounded(Mesh mesh) {
  for (Vec3d& point : mesh.points) {
    for (double* part : {&point.x, &point.y, &point.z}) {
      // Volatile, so that no optimiser drops the cast to float and back.
      const volatile auto single = static_cast<float>(*part);
      *part = single;
    }
  }
  return mesh;
}

// The change of length that a share of the edges stay within.
inline double strain(const Mesh& before, const Mesh& after, double share) {
  std::vector<double> strains;
  for (const Triangle& triangle : before.triangles) {
    for (int k = 0; k < 3; ++k) {
      const auto length = [&](const Mesh& mesh) {
        return norm(mesh.points[triangle[k]] - mesh.points[triangle[(k + 1) % 3]]);
      };
      strains.push_back(std::abs(length(after) / length(before) - 1));
    }
  }
  std::ranges::sort(strains);
  return strains[static_cast<std::size_t>(share * static_cast<double>(strains.size() - 1))];
}

}  // namespace sateen
