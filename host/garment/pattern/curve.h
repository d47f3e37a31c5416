#pragma once

#include <vector>

#include "host/garment/pattern/flat.h"

namespace sateen {

// The shape of a panel's edge, walked by arc length.
class Curve {
 public:
  // Two points give a straight line, three a quadratic curve and four a cubic one.
  static Curve bezier(std::vector<Flat> controls);
  // `sweep` is in radians, and positive for an arc that turns counter-clockwise.
  static Curve arc(Flat start, Flat end, double sweep);
  // Straight from point to point.
  static Curve polyline(std::vector<Flat> points);

  [[nodiscard]] double length() const { return lengths_.back(); }
  // The point at a share of the length, from 0 to 1.
  [[nodiscard]] Flat at(double share) const;

 private:
  Curve(std::vector<Flat> controls, double sweep, bool is_polyline = false);
  [[nodiscard]] Flat at_parameter(double t) const;

  std::vector<Flat> controls_;
  double sweep_;  // 0 but for an arc
  bool is_polyline_;
  std::vector<double> lengths_;  // from the start, at equal steps of the parameter
};

}  // namespace sateen
