#include "host/garment/cad/polyline.h"

#include <limits>
#include <set>

namespace sateen::cad {
namespace {

constexpr double kNoLength = 1e-9;  // m
constexpr double kFar = std::numeric_limits<double>::infinity();

// Extends the end of a chain by a line that starts or ends there. Returns whether there was one.
bool extend(Polyline& chain, std::vector<Polyline>& lines, double gap) {
  if (chain.size() > 2 && norm(chain.back() - chain.front()) <= gap) return false;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (norm(line->back() - chain.back()) <= gap) std::ranges::reverse(*line);
    if (norm(line->front() - chain.back()) > gap) continue;
    chain.insert(chain.end(), line->begin() + 1, line->end());
    lines.erase(line);
    return true;
  }
  return false;
}

struct Side {
  Flat start, along;
};

Flat meeting_of(const Side& before, const Side& after) {
  const double sine = cross(before.along, after.along);
  if (std::abs(sine) < 0.02) return after.start;
  return after.start + cross(before.along, before.start - after.start) / sine * after.along;
}

}  // namespace

double length_of(const Polyline& line) {
  double length = 0;
  for (std::size_t i = 1; i < line.size(); ++i) length += norm(line[i] - line[i - 1]);
  return length;
}

Flat point_at(const Polyline& line, double place) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    const double side = norm(line[i] - line[i - 1]);
    if (place < side - kNoLength)
      return between(line[i - 1], line[i], std::max(place, 0.0) / std::max(side, kNoLength));
    place -= side;
  }
  return line.back();
}

Polyline part_of(const Polyline& line, double from, double to) {
  Polyline part{point_at(line, from)};
  double place = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    place += norm(line[i] - line[i - 1]);
    if (place > from + kNoLength && place < to - kNoLength) part.push_back(line[i]);
  }
  part.push_back(point_at(line, to));
  return part;
}

Polyline reversed(Polyline line) {
  std::ranges::reverse(line);
  return line;
}

Nearest nearest_on(const Polyline& line, Flat point) {
  Nearest best{0, norm(point - line.front())};
  double passed = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Flat side = line[i] - line[i - 1];
    const double share = std::clamp(dot(point - line[i - 1], side) / std::max(dot(side, side), 1e-30), 0.0, 1.0);
    const double distance = norm(point - between(line[i - 1], line[i], share));
    if (distance < best.distance) best = {passed + share * norm(side), distance};
    passed += norm(side);
  }
  return best;
}

std::vector<std::array<double, 2>> intersections(const Polyline& first, const Polyline& second) {
  const auto is_on_side = [](double share) { return share > -1e-7 && share < 1 + 1e-7; };
  std::vector<std::array<double, 2>> places;
  double passed = 0;
  for (std::size_t i = 1; i < first.size(); ++i) {
    const Flat own = first[i] - first[i - 1];
    double other_passed = 0;
    for (std::size_t j = 1; j < second.size(); ++j) {
      const Flat other = second[j] - second[j - 1];
      const double area = cross(own, other);
      if (std::abs(area) > 1e-6 * norm(own) * norm(other)) {
        const double s = cross(second[j - 1] - first[i - 1], other) / area;
        const double t = cross(second[j - 1] - first[i - 1], own) / area;
        if (is_on_side(s) && is_on_side(t)) places.push_back({passed + s * norm(own), other_passed + t * norm(other)});
      }
      other_passed += norm(other);
    }
    passed += norm(own);
  }
  return places;
}

bool encloses(const Polyline& loop, Flat point) {
  bool inside = false;
  for (std::size_t i = 1; i < loop.size(); ++i) {
    const Flat a = loop[i - 1];
    const Flat b = loop[i];
    if ((a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0) == (b.y > a.y)) inside = !inside;
  }
  return inside;
}

std::array<Flat, 2> bounds_of(std::span<const Polyline> lines) {
  Flat low{kFar, kFar};
  Flat high{-kFar, -kFar};
  for (const Polyline& line : lines) {
    for (const Flat point : line) {
      low = {std::min(low.x, point.x), std::min(low.y, point.y)};
      high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
  }
  return {low, high};
}

std::vector<Polyline> chained(std::vector<Polyline> lines, double gap) {
  std::set<std::array<double, 3>> seen;
  std::erase_if(lines, [&](const Polyline& line) {
    const Flat middle = 1 / gap * (line.front() + line.back() + point_at(line, length_of(line) / 2));
    return !seen.insert({std::round(middle.x), std::round(middle.y), std::round(length_of(line) / gap)}).second;
  });
  std::vector<Polyline> chains;
  while (!lines.empty()) {
    Polyline chain = std::move(lines.front());
    lines.erase(lines.begin());
    for (int end = 0; end < 2; ++end) {
      while (extend(chain, lines, gap)) {
      }
      std::ranges::reverse(chain);
    }
    chains.push_back(std::move(chain));
  }
  return chains;
}

// A side that its neighbours overtake comes out backwards, and is dropped.
Polyline inset(const Polyline& loop, std::vector<double> distances) {
  std::vector<Side> sides;
  for (std::size_t i = 1; i < loop.size(); ++i) {
    const Flat along = 1 / norm(loop[i] - loop[i - 1]) * (loop[i] - loop[i - 1]);
    sides.push_back({loop[i - 1] + distances[i - 1] * left_of(along), along});
  }
  while (sides.size() > 2) {
    Polyline result;
    for (std::size_t i = 0; i <= sides.size(); ++i)
      result.push_back(meeting_of(sides[(i + sides.size() - 1) % sides.size()], sides[i % sides.size()]));
    std::size_t side = 0;
    while (side < sides.size() && dot(result[side + 1] - result[side], sides[side].along) > kNoLength) ++side;
    if (side == sides.size()) return result;
    sides.erase(sides.begin() + static_cast<std::ptrdiff_t>(side));
  }
  return {};
}

}  // namespace sateen::cad
