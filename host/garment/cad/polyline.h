// Chains of points in a piece's plane. A place on one is a distance from its start. A loop repeats its first point.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "host/garment/pattern/flat.h"

namespace sateen::cad {

inline constexpr double kSnap = 0.003;  // m: what is this near an outline or a corner is on it

using Polyline = std::vector<Flat>;

double length_of(const Polyline& line);
Flat point_at(const Polyline& line, double place);
Polyline part_of(const Polyline& line, double from, double to);
Polyline reversed(Polyline line);

struct Nearest {
  double place = 0;
  double distance = 0;
};
Nearest nearest_on(const Polyline& line, Flat point);

// The places on each at which they cross or touch.
std::vector<std::array<double, 2>> intersections(const Polyline& first, const Polyline& second);
bool encloses(const Polyline& loop, Flat point);
// Lower left and upper right.
std::array<Flat, 2> bounds_of(std::span<const Polyline> lines);

// Joins lines whose ends are within `gap` of each other, as far as they go. One that is drawn twice counts once.
std::vector<Polyline> chained(std::vector<Polyline> lines, double gap);
// Each side of a counter-clockwise loop goes inwards by its own distance.
Polyline inset(const Polyline& loop, std::vector<double> distances);

}  // namespace sateen::cad
