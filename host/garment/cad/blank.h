// Panels on their way from a sewing file to a pattern.
#pragma once

#include <set>

#include "host/garment/cad/polyline.h"
#include "host/garment/pattern/pattern.h"

namespace sateen::cad {

enum class Hand : std::uint8_t { kLeft, kRight, kNeither };  // the side of the body

// A stretch of one track. It runs backwards if `from` is the greater.
struct Run {
  int blank = 0;
  int track = 0;
  double from = 0;
  double to = 0;

  [[nodiscard]] double length() const { return std::abs(to - from); }
};

// Runs that follow each other once they are sewn, such as one side of a seam.
using Path = std::vector<Run>;

double length_of(const Path& path);
Path reversed(Path path);
// Between two distances from its start.
Path part_of(const Path& path, double from, double to);

// An edge or a line, with the places where the panel's edges will start.
struct Track {
  Polyline points;
  std::set<double> cuts;
  std::array<std::optional<Flat>, 2> corners;  // of its blank, at which a line starts and ends

  explicit Track(Polyline line) : points(std::move(line)), cuts{0, length_of(points)} {}
  // Returns the place of the cut, which is an earlier one if that is within `slack`.
  double cut(double place, double slack);
};

// Upright, and seen from outside.
struct Blank {
  std::string name;
  Hand hand = Hand::kNeither;
  std::vector<Track> tracks;  // its edges, counter-clockwise, and then its lines
  int edges = 0;
  Flat grain{0, 1};
  double middle = 0;  // x of its fold, or of the middle of its box
  Chart chart;
  int host = -1;  // the blank that it lies on or under
  int layer = 0;
  bool is_fused = false;
  std::optional<Flat> on_host;  // its offset from the host's, if the file says
  Flat shift;                   // the file's
  Flat offset;                  // in its chart

  [[nodiscard]] Polyline outline() const;
  [[nodiscard]] std::array<Flat, 2> bounds() const;
  // Whether a point is inside, and not on the outline.
  [[nodiscard]] bool holds(Flat point) const;
  // Returns its track.
  int add_point(Flat point);
};

using Blanks = std::vector<Blank>;

// The one at the bottom of its stack.
int base_of(const Blanks& blanks, int blank);
bool is_line(const Blanks& blanks, const Run& run);
// At a share of its length, in the chart.
Flat point_at(const Blanks& blanks, const Path& path, double share);

}  // namespace sateen::cad
