#include "host/garment/pattern/curve.h"

#include <array>
#include <utility>

namespace sateen {
namespace {

// Chords over this many steps miss 3 parts in 100,000 of a whole circle.
constexpr int kSteps = 256;

}  // namespace

Curve Curve::bezier(std::vector<Flat> controls) { return {std::move(controls), 0}; }

Curve Curve::arc(Flat start, Flat end, double sweep) { return {{start, end}, sweep}; }

Curve Curve::polyline(std::vector<Flat> points) { return {std::move(points), 0, true}; }

Curve::Curve(std::vector<Flat> controls, double sweep, bool is_polyline)
    : controls_(std::move(controls)), sweep_(sweep), is_polyline_(is_polyline), lengths_{0} {
  const bool is_straight = is_polyline_ || (controls_.size() == 2 && sweep_ == 0);
  const int steps = is_straight ? static_cast<int>(controls_.size()) - 1 : kSteps;
  Flat last = controls_.front();
  for (int step = 1; step <= steps; ++step) {
    const Flat next = at_parameter(static_cast<double>(step) / steps);
    lengths_.push_back(lengths_.back() + norm(next - last));
    last = next;
  }
}

Flat Curve::at_parameter(double t) const {
  if (is_polyline_) {
    const double place = t * static_cast<double>(controls_.size() - 1);
    const std::size_t segment = std::min(static_cast<std::size_t>(place), controls_.size() - 2);
    return between(controls_[segment], controls_[segment + 1], place - static_cast<double>(segment));
  }
  if (sweep_ != 0) {
    const Flat chord = controls_[1] - controls_[0];
    return controls_[0] + std::sin(t * sweep_ / 2) / std::sin(sweep_ / 2) * turned(chord, (t - 1) * sweep_ / 2);
  }
  std::array<Flat, 4> points;
  std::ranges::copy(controls_, points.begin());
  for (std::size_t count = controls_.size() - 1; count > 0; --count) {
    for (std::size_t i = 0; i < count; ++i) points[i] = between(points[i], points[i + 1], t);
  }
  return points[0];
}

Flat Curve::at(double share) const {
  const double along = share * length();
  if (along <= 0) return controls_.front();
  if (along >= length()) return controls_.back();
  const auto step = std::ranges::upper_bound(lengths_, along) - lengths_.begin() - 1;
  const double rest = (along - lengths_[step]) / (lengths_[step + 1] - lengths_[step]);
  return at_parameter((static_cast<double>(step) + rest) / static_cast<double>(lengths_.size() - 1));
}

}  // namespace sateen
