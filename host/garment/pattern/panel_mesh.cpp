#include "host/garment/pattern/panel_mesh.h"

#include <limits>

namespace sateen {
namespace {

constexpr double kRowHeight = 0.8660254037844386;  // of an equilateral triangle, in sides
// In spacings.
constexpr double kLatticeMargin = 0.55;
constexpr double kLargestRadius = 0.85;  // an equilateral triangle's is 0.58
// In lengths of the side in question.
constexpr double kThinRadius = 1.1;  // an angle of 27 degrees
constexpr double kOffCentre = 1.5;
constexpr double kRimMargin = 0.25;

constexpr int kGradingRounds = 3;
constexpr int kSmoothingSweeps = 5;
constexpr double kGoodShape = 0.97;

using Segment = std::array<Flat, 2>;

// Lines and pins go there and back, so that they enclose nothing.
std::vector<Segment> rim_of(const Triangulation& mesh) {
  std::vector<Segment> rim(mesh.corners());
  for (int i = 0; i < mesh.corners(); ++i) rim[i] = {mesh.points()[i], mesh.points()[(i + 1) % mesh.corners()]};
  const auto add_both_ways = [&](Flat a, Flat b) { rim.insert(rim.end(), {{a, b}, {b, a}}); };
  for (const auto& [a, b] : mesh.lines()) add_both_ways(mesh.points()[a], mesh.points()[b]);
  for (int i = mesh.corners(); i < mesh.fixed(); ++i) add_both_ways(mesh.points()[i], mesh.points()[i] + Flat{1e-6, 0});
  return rim;
}

// `rim` need only hold the segments that come within the margin of the point's height.
template <class Margin>
bool is_well_inside(Flat point, const std::vector<Segment>& rim, Margin margin_of) {
  bool inside = false;
  for (const auto& [a, b] : rim) {
    if (distance_to_segment(point, a, b) < margin_of(b - a)) return false;
    if ((a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0) == (b.y > a.y)) inside = !inside;
  }
  return inside;
}

// Centred on the polygon's box, so that a narrow band gets its rows evenly.
void add_lattice(Triangulation& mesh, const std::vector<Segment>& rim, double spacing) {
  const auto [left, right] = std::ranges::minmax(mesh.points(), {}, &Flat::x);
  const auto [bottom, top] = std::ranges::minmax(mesh.points(), {}, &Flat::y);
  const double margin = kLatticeMargin * spacing;
  const int rows = static_cast<int>(std::lround((top.y - bottom.y) / (kRowHeight * spacing)));
  const int columns = static_cast<int>((right.x - left.x) / (2 * spacing)) + 1;
  for (int row = 1; row < rows; ++row) {
    const double y = (bottom.y + top.y) / 2 + (row - rows / 2.0) * kRowHeight * spacing;
    std::vector<Segment> near = rim;
    std::erase_if(near, [&](const Segment& s) {
      return std::min(s[0].y, s[1].y) > y + margin || std::max(s[0].y, s[1].y) < y - margin;
    });
    for (int column = -columns; column <= columns; ++column) {
      // Rows run to and fro, so that each point is found from the last.
      const Flat point{(left.x + right.x) / 2 + (row % 2 == 0 ? column : 0.5 - column) * spacing, y};
      if (is_well_inside(point, near, [&](Flat) { return margin; })) mesh.insert(point);
    }
  }
}

// Delaunay refinement with off-centres: the point that mends a triangle too large, or too thin.
std::optional<Flat> mending_point(const Triangulation& mesh, int first, double spacing, bool mend_thin) {
  const auto length = [&](int side) { return norm(mesh.start(Triangulation::next(side)) - mesh.start(side)); };
  const int base = std::ranges::min({first, first + 1, first + 2}, {}, length);
  const int second = Triangulation::next(base);
  const int third = Triangulation::previous(base);
  const Flat a = mesh.start(base);
  const Flat b = mesh.start(second);
  const Flat c = mesh.start(third);
  const double rise = dot(a - c, b - c) / (2 * std::abs(cross(a - c, b - c)));  // of the circle's centre, in bases
  const double radius = std::sqrt(rise * rise + 0.25);
  const bool is_corner = mesh.is_fixed(second) && mesh.is_fixed(third);
  const bool thin = mend_thin && radius > kThinRadius && !is_corner;
  if (!thin && radius * length(base) <= kLargestRadius * spacing) return std::nullopt;
  return between(a, b, 0.5) + mesh.winding() * std::min(rise, kOffCentre) * left_of(b - a);
}

bool mend(Triangulation& mesh, const std::vector<Segment>& rim, double spacing, bool mend_thin) {
  const std::size_t before = mesh.points().size();
  // New triangles are visited too, up to a bound.
  const int most = 4 * mesh.half_edges();
  for (int first = 0; first < std::min(mesh.half_edges(), most); first += 3) {
    const std::optional<Flat> point = mending_point(mesh, first, spacing, mend_thin);
    if (point && is_well_inside(*point, rim, [](Flat side) { return kRimMargin * norm(side); })) {
      mesh.insert_in_sight(*point, first);
    }
  }
  return mesh.points().size() > before;
}

// The sides that face a point, counter-clockwise.
void gather_star(const Triangulation& mesh, int leaving, std::vector<Segment>& star) {
  star.clear();
  int spoke = leaving;
  do {
    const Flat a = mesh.start(Triangulation::next(spoke));
    const Flat b = mesh.start(Triangulation::previous(spoke));
    star.push_back(mesh.winding() > 0 ? Segment{a, b} : Segment{b, a});
    spoke = mesh.twin(Triangulation::previous(spoke));
  } while (spoke != leaving);
}

// The sum of shape^-2, which the worst triangle rules.
double distortion(Flat point, const std::vector<Segment>& star) {
  double sum = 0;
  for (const auto& [a, b] : star) {
    const double shape = shape_of(point, a, b);
    if (shape <= 0) return std::numeric_limits<double>::infinity();
    sum += 1 / (shape * shape);
  }
  return sum;
}

// One step down the slope of the distortion.
Flat improved(Flat point, const std::vector<Segment>& star) {
  Flat downhill;
  double reach = 0;
  double worst = 1;
  for (const auto& [a, b] : star) {
    const double shape = shape_of(point, a, b);
    const double squares = dot(a - point, a - point) + dot(b - point, b - point) + dot(b - a, b - a);
    const Flat gain = 1 / cross(a - point, b - point) * left_of(b - a) - 2 / squares * (2 * point - a - b);
    downhill = downhill + 1 / (shape * shape) * gain;
    reach = std::max(reach, norm(a - point));
    worst = std::min(worst, shape);
  }
  if (worst > kGoodShape || !(norm(downhill) > 0)) return point;
  Flat best = point;
  double least = distortion(point, star);
  for (int parts = 4; parts <= 128; parts *= 2) {
    const Flat trial = point + reach / (parts * norm(downhill)) * downhill;
    if (const double value = distortion(trial, star); value < least) {
      least = value;
      best = trial;
    }
  }
  return best;
}

}  // namespace

void smooth(Triangulation& mesh) {
  std::vector<int> leaving(mesh.points().size());
  std::vector<Segment> star;
  for (int sweep = 0; sweep < kSmoothingSweeps; ++sweep) {
    for (int half_edge = 0; half_edge < mesh.half_edges(); ++half_edge) leaving[mesh.origin(half_edge)] = half_edge;
    for (std::size_t vertex = mesh.fixed(); vertex < leaving.size(); ++vertex) {
      gather_star(mesh, leaving[vertex], star);
      mesh.move(leaving[vertex], improved(mesh.points()[vertex], star));
    }
    mesh.flip_all();
  }
}

void fill(Triangulation& mesh, double spacing) {
  const std::vector<Segment> rim = rim_of(mesh);
  add_lattice(mesh, rim, spacing);
  // Smoothing mends most thin triangles without a new point.
  mend(mesh, rim, spacing, /*mend_thin=*/false);
  smooth(mesh);
  for (int round = 0; round < kGradingRounds && mend(mesh, rim, spacing, /*mend_thin=*/true); ++round) smooth(mesh);
}

}  // namespace sateen
