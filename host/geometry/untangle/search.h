// Finds what crosses, and what nearly touches, around a set of cloth vertices.
#pragma once

#include "host/geometry/untangle/geometry.h"
#include "host/geometry/untangle/sheets.h"

namespace sateen::untangling {

struct Crossing {
  int edge, face;
  Piercing at;
};

// A vertex and a face, or two edges. The weighted sum of the points leads from the second to the first.
struct NearPair {
  std::array<int, 4> vertices;
  std::array<double, 4> weights;
  int split;  // how many of the vertices are the first's
  Vec3d normal;
  double distance;
};

// With those that appear when points are rounded to float32.
std::vector<Crossing> find_crossings(const Sheets& sheets, const Flags& around);

// An edge counts once for each body that it passes through.
int count_edges(const Sheets& sheets, const std::vector<Crossing>& crossings);

// Leaves out pairs in which the outer of two ranks is behind the inner.
std::vector<NearPair> find_near_pairs(const Sheets& sheets, const Flags& around, double reach);

std::array<int, 5> vertices_of(const Sheets& sheets, const Crossing& crossing);

}  // namespace sateen::untangling
