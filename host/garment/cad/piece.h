// A piece of a CAD pattern, as it is sewn.
#pragma once

#include "host/garment/cad/marks.h"

namespace sateen::cad {

// In metres, from the lower left of its edges' box.
struct Piece {
  std::string name;
  std::vector<Polyline> edges;  // counter-clockwise along the sewing line, between corners and notches
  std::vector<Flat> notches;
  Polyline cutting_line;  // empty if the edges are that
  std::vector<Polyline> lines;
  std::vector<Polyline> cutouts;
  std::vector<Flat> drill_holes;
  std::optional<Flat> grain;  // a unit vector
  std::optional<int> fold;    // the edge on its mirror line
  bool is_pair = false;       // the file asks for two
  Flat growth{1, 1};          // its box over that of the sample size
};

// The edges are numbered as those of `sample` are, so that one sewing file serves every size. A piece without a sewing
// line is sewn `allowance` inside its cutting line.
Piece piece_of(const Marks& marks, const Marks& sample, double allowance, const std::string& place);

// The edges as one loop.
Polyline loop_of(std::span<const Polyline> edges);

}  // namespace sateen::cad
