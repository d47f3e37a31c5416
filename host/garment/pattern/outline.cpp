#include "host/garment/pattern/outline.h"

namespace sateen {

PanelOutline::PanelOutline(const Panel& panel) : corners_{0} {
  for (const PanelEdge& edge : panel.edges) {
    curves_.push_back(edge.curve);
    corners_.push_back(corners_.back() + edge.curve.length());
  }
}

Flat PanelOutline::at(double place) const {
  place -= std::floor(place / perimeter()) * perimeter();
  if (place <= 0 || place >= perimeter() || std::isnan(place)) return curves_.front().at(0);
  const auto edge = std::ranges::upper_bound(corners_, place) - corners_.begin() - 1;
  return curves_[edge].at((place - corners_[edge]) / curves_[edge].length());
}

double PanelOutline::area() const {
  constexpr double kSteps = 64;
  double twice = 0;
  for (const Curve& curve : curves_) {
    for (int step = 0; step < kSteps; ++step) twice += cross(curve.at(step / kSteps), curve.at((step + 1) / kSteps));
  }
  return std::abs(twice) / 2;
}

}  // namespace sateen
