#include "host/garment/cad/marks.h"

#include <fmt/core.h>

#include <charconv>

#include "host/base/words.h"
#include "sateen/error.h"

namespace sateen::cad {
namespace {

// ASTM D6673's. It has four more layers for notches of other shapes, from 80 on.
enum Layer : std::uint8_t {
  kBoundary = 1,
  kTurnPoints = 2,
  kCurvePoints = 3,
  kNotches = 4,
  kMirror = 6,
  kGrain = 7,
  kInternal = 8,
  kCutouts = 11,
  kDrillHoles = 13,
  kSewing = 14,
  kFirstShapedNotch = 80,
  kLastShapedNotch = 83
};

constexpr double kJoinedWithin = 0.0005;    // m
constexpr double kShortestSide = 0.001;     // m; a shorter one would only make two corners of one
constexpr double kLeastArea = 1e-5;         // m^2
constexpr double kWidestAllowance = 0.1;    // m, as of a hem
constexpr std::size_t kMostPoints = 20000;  // of a piece

// 0 for other text.
int whole_number(std::string_view text) {
  int value = 0;
  std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
  return value;
}

bool is_loop(const Polyline& line) { return line.size() > 3 && norm(line.back() - line.front()) <= kJoinedWithin; }

Polyline as_loop(const Polyline& line) {
  Polyline loop;
  for (const Flat point : line) {
    if (loop.empty() || norm(point - loop.back()) > kShortestSide) loop.push_back(point);
  }
  if (loop.size() > 1 && norm(loop.back() - loop.front()) <= kShortestSide) loop.pop_back();
  loop.push_back(line.front());
  return signed_area(loop) < 0 ? reversed(loop) : loop;
}

// A half may be left open along its mirror line.
bool ends_on(const Polyline& line, const Polyline& mirror) {
  const auto is_on = [&](Flat point) {
    const Flat along = mirror.back() - mirror.front();
    return std::abs(cross(along, point - mirror.front())) <= 2 * kJoinedWithin * norm(along);
  };
  return line.size() > 2 && !mirror.empty() && is_on(line.front()) && is_on(line.back());
}

// Takes the largest loop that `fits` out of the chains.
template <class Fits>
Polyline take_loop(std::vector<Polyline>& chains, const Polyline& mirror, const Fits& fits) {
  const auto area = [&](const Polyline& line) {
    return (is_loop(line) || ends_on(line, mirror)) && fits(line) ? std::abs(signed_area(line)) : 0;
  };
  const auto largest = std::ranges::max_element(chains, {}, area);
  if (largest == chains.end() || area(*largest) < kLeastArea) return {};
  Polyline loop = as_loop(*largest);
  chains.erase(largest);
  return loop;
}

// As in "# 12" or "# 12, 3". A note may start with that sign too.
void add_text(Marks& marks, std::string_view text, Flat point) {
  if (!text.starts_with('#') || text.find_first_not_of("0123456789, ", 1) != std::string_view::npos) return;
  if (const int rule = whole_number(trimmed(text.substr(1))); rule > 0) marks.grade_points.push_back({point, rule});
}

// A drill hole may be drawn as a circle or a cross.
Flat centre_of(const Polyline& line) {
  const auto [low, high] = bounds_of({&line, 1});
  return between(low, high, 0.5);
}

void add_shape(Marks& marks, int layer, const Polyline& line) {
  if (layer == kTurnPoints) marks.turn_points.push_back(line.front());
  if (layer == kCurvePoints) marks.curve_points.push_back(line.front());
  if (layer == kDrillHoles) marks.drill_holes.push_back(centre_of(line));
  if (layer == kNotches || (layer >= kFirstShapedNotch && layer <= kLastShapedNotch))
    marks.notches.push_back(centre_of(line));
  if (norm(line.back() - line.front()) < kJoinedWithin) return;
  if (layer == kGrain) marks.grain = {line.front(), line.back()};
  if (layer == kMirror) marks.mirror = {line.front(), line.back()};
}

// From sewing lines that do not close: each side of the cutting line goes in to the one that runs beside it, if any.
// Empty unless they follow most of it.
Polyline traced_from_parts(const Polyline& cut, const std::vector<Polyline>& parts) {
  std::vector<double> distances;
  double followed = 0;
  for (std::size_t i = 1; i < cut.size(); ++i) {
    const Flat middle = between(cut[i - 1], cut[i], 0.5);
    const Flat inwards = left_of(1 / norm(cut[i] - cut[i - 1]) * (cut[i] - cut[i - 1]));
    double distance = kWidestAllowance;
    for (const Polyline& part : parts) {
      const Nearest near = nearest_on(part, middle);
      const Flat along = point_at(part, near.place + kShortestSide) - point_at(part, near.place - kShortestSide);
      const double depth = dot(point_at(part, near.place) - middle, inwards);
      if (std::abs(dot(along, inwards)) < 0.3 * norm(along) && depth > near.distance / 3)
        distance = std::min(distance, depth);
    }
    distances.push_back(distance < kWidestAllowance ? distance : 0);
    followed += distance < kWidestAllowance ? norm(cut[i] - cut[i - 1]) : 0;
  }
  return followed > length_of(cut) / 2 ? inset(cut, distances) : Polyline();
}

// AAMA's first layers had none for it, so some systems put it among the internal lines.
void find_sewing_line(Marks& marks, std::vector<Polyline> sewn) {
  const auto is_large = [&](const Polyline& line) {
    return std::abs(signed_area(line)) > 0.3 * signed_area(marks.cutting_line);
  };
  const auto follows_outline = [&](const Polyline& line) {
    return is_large(line) && std::ranges::all_of(marks.cutting_line, [&](Flat point) {
             return nearest_on(line, point).distance < kWidestAllowance;
           });
  };
  marks.sewing_line = take_loop(sewn, marks.mirror, is_large);
  if (marks.sewing_line.empty()) marks.sewing_line = traced_from_parts(marks.cutting_line, sewn);
  if (marks.sewing_line.empty()) {
    std::vector<Polyline> chains = chained(marks.lines, kJoinedWithin);
    marks.sewing_line = take_loop(chains, {}, follows_outline);
  }
  marks.lines.insert(marks.lines.end(), sewn.begin(), sewn.end());
  std::erase_if(marks.lines, [&](const Polyline& line) {
    const auto is_on_it = [&](double share) {
      return nearest_on(marks.sewing_line, point_at(line, share * length_of(line))).distance < kSnap;
    };
    return !marks.sewing_line.empty() && std::ranges::all_of(std::array{0.2, 0.4, 0.6, 0.8}, is_on_it);
  });
}

}  // namespace

Captions captions_of(const std::vector<DxfShape>& shapes) {
  Captions captions;
  for (const DxfShape& shape : shapes) {
    const std::size_t colon = shape.text.find(':');
    if (colon == std::string::npos) continue;
    const std::string value(trimmed(shape.text.substr(colon + 1)));
    if (!value.empty()) captions.try_emplace(lower_case(trimmed(shape.text.substr(0, colon))), value);
  }
  return captions;
}

bool is_piece(const DxfBlock& block) {
  return std::ranges::any_of(block.shapes, [](const DxfShape& shape) {
    return whole_number(shape.layer) == kBoundary && shape.points.size() != 1;
  });
}

Marks marks_of(const DxfBlock& block, double unit, const std::string& place) {
  Marks marks;
  std::map<int, std::vector<Polyline>> drawn;
  std::size_t points = 0;
  for (const DxfShape& shape : block.shapes) {
    const int layer = whole_number(shape.layer);
    Polyline line;
    for (const Uv& point : shape.points) line.push_back(unit * flat_of(point));
    if (points += line.size(); points > kMostPoints)
      throw Error(fmt::format("{} has over {} points; export it with fewer", place, kMostPoints));
    if (line.empty()) {
      if (layer == kBoundary || layer == kSewing)
        throw Error(place + " is drawn with splines; export them as polylines");
    } else if (!shape.text.empty()) {
      add_text(marks, shape.text, line.front());
    } else {
      add_shape(marks, layer, line);
      if (length_of(line) > kJoinedWithin) drawn[layer].push_back(std::move(line));
    }
  }
  std::vector<Polyline> boundaries = chained(drawn[kBoundary], kJoinedWithin);
  marks.cutting_line = take_loop(boundaries, marks.mirror, [](const Polyline&) { return true; });
  if (marks.cutting_line.empty())
    throw Error(place + " has no closed outline on layer 1; close it, and export it again");

  marks.lines = std::move(drawn[kInternal]);
  find_sewing_line(marks, chained(drawn[kSewing], kJoinedWithin));
  for (const Polyline& line : chained(drawn[kCutouts], kJoinedWithin)) {
    if (is_loop(line) && std::abs(signed_area(line)) > kLeastArea) {
      marks.cutouts.push_back(as_loop(line));
    } else {
      marks.lines.push_back(line);
    }
  }
  return marks;
}

}  // namespace sateen::cad
