// Points in the plane of a panel.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "host/geometry/mesh.h"

namespace sateen {

struct Flat {
  double x = 0;
  double y = 0;
};

inline Flat operator+(Flat a, Flat b) { return {a.x + b.x, a.y + b.y}; }
inline Flat operator-(Flat a, Flat b) { return {a.x - b.x, a.y - b.y}; }
inline Flat operator*(double s, Flat a) { return {s * a.x, s * a.y}; }
inline double dot(Flat a, Flat b) { return a.x * b.x + a.y * b.y; }
inline double cross(Flat a, Flat b) { return a.x * b.y - a.y * b.x; }
inline double norm(Flat a) { return std::sqrt(dot(a, a)); }
inline Flat left_of(Flat a) { return {-a.y, a.x}; }
inline Flat between(Flat a, Flat b, double t) { return a + t * (b - a); }

// Counter-clockwise, in radians.
inline Flat turned(Flat a, double angle) { return std::cos(angle) * a + std::sin(angle) * left_of(a); }

inline double distance_to_segment(Flat point, Flat a, Flat b) {
  return norm(point - between(a, b, std::clamp(dot(point - a, b - a) / dot(b - a, b - a), 0.0, 1.0)));
}

// 1 for an equilateral triangle, 0 for one with no area, and negative for a clockwise one.
inline double shape_of(Flat a, Flat b, Flat c) {
  return std::sqrt(12.0) * cross(b - a, c - a) / (dot(b - a, b - a) + dot(c - b, c - b) + dot(a - c, a - c));
}

// Positive for a polygon that runs counter-clockwise.
inline double signed_area(const std::vector<Flat>& polygon) {
  double twice = 0;
  for (std::size_t i = 2; i < polygon.size(); ++i) twice += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
  return twice / 2;
}

inline Flat flat_of(const Uv& uv) { return {uv[0], uv[1]}; }
inline Uv uv_of(Flat point) { return {point.x, point.y}; }

}  // namespace sateen
