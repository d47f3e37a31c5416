// Finds a small, smooth move that obeys a set of rows and keeps the input's edge lengths.
#pragma once

#include "host/geometry/untangle/sheets.h"

namespace sateen::untangling {

// Asks that the weighted sum of some vertices' moves be at least `least` along a direction.
struct Row {
  std::array<int, 5> vertices;
  std::array<double, 5> weights;
  Vec3d direction;
  double least;       // m
  double compliance;  // a lone vertex has 1
  double force = 0;   // found by relax
};

// `moves` has one for each vertex. Those given are kept as far as the rows allow, even if edges change length by them.
// Only vertices that are `free` move. They are drawn back towards the input by up to `pull`, in m.
void relax(const Sheets& sheets, const Flags& free, double pull, std::vector<Row>& rows, std::vector<Vec3d>& moves);

}  // namespace sateen::untangling
