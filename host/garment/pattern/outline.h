#pragma once

#include <vector>

#include "host/garment/pattern/pattern.h"

namespace sateen {

// A panel's edges as one closed curve. A place on it is a distance from the first corner, and wraps round.
class PanelOutline {
 public:
  explicit PanelOutline(const Panel& panel);

  [[nodiscard]] int edges() const { return static_cast<int>(curves_.size()); }
  // The place where an edge starts. corner(edges()) is the perimeter.
  [[nodiscard]] double corner(int edge) const { return corners_[edge]; }
  [[nodiscard]] double perimeter() const { return corners_.back(); }
  [[nodiscard]] Flat at(double place) const;
  [[nodiscard]] double area() const;

 private:
  std::vector<Curve> curves_;
  std::vector<double> corners_;
};

}  // namespace sateen
