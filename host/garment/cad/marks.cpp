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
constexpr double kWidestAllowance = 0.06;   // m, as of a hem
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

void add_text(Marks& marks, const DxfShape& shape, Flat point) {
  if (!shape.text.starts_with('#')) return;
  marks.grade_points.push_back({point, whole_number(trimmed(shape.text.substr(1)))});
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
      add_text(marks, shape, line.front());
    } else {
      add_shape(marks, layer, line);
      if (length_of(line) > kJoinedWithin) drawn[layer].push_back(std::move(line));
    }
  }
  std::vector<Polyline> boundaries = chained(drawn[kBoundary], kJoinedWithin);
  marks.cutting_line = take_loop(boundaries, marks.mirror, [](const Polyline&) { return true; });
  if (marks.cutting_line.empty())
    throw Error(place + " has no closed outline on layer 1; close it, and export it again");

  // AAMA's first layers had none for the sewing line, so some systems put it among the internal lines.
  const auto follows_outline = [&](const Polyline& line) {
    const auto is_near = [&](Flat point) { return nearest_on(line, point).distance < kWidestAllowance; };
    return std::abs(signed_area(line)) > 0.3 * signed_area(marks.cutting_line) &&
           std::ranges::all_of(marks.cutting_line, is_near);
  };
  std::vector<Polyline> sewn = chained(drawn[kSewing], kJoinedWithin);
  marks.lines = std::move(drawn[kInternal]);
  marks.sewing_line = take_loop(sewn, marks.mirror, follows_outline);
  if (marks.sewing_line.empty()) marks.sewing_line = take_loop(marks.lines, {}, follows_outline);
  marks.lines.insert(marks.lines.end(), sewn.begin(), sewn.end());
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
