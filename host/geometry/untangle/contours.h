// Joins crossings into the curves along which two sheets cut each other.
#pragma once

#include "host/geometry/untangle/search.h"

namespace sateen::untangling {

struct Knot {
  Crossing crossing;
  int sheet;      // which of the contour's two sheets has the edge; the other has the face
  Vec3d tension;  // the sum of the unit vectors to its neighbours on the contour
};

struct Contour {
  std::vector<Knot> knots;
  double length = 0;     // m
  bool pinched = false;  // it ends at a vertex where its two sheets are one
};

std::vector<Contour> trace_contours(const Sheets& sheets, const std::vector<Crossing>& crossings);

// The direction in which to move sheet 0 against sheet 1 to shorten a contour (Volino and Magnenat-Thalmann 2006).
Vec3d shortening(const Sheets& sheets, const Contour& contour);

}  // namespace sateen::untangling
