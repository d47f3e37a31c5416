// Tells which side of a contour went through: the smaller (Baraff, Witkin and Kass 2003).
#pragma once

#include "host/geometry/untangle/contours.h"

namespace sateen::untangling {

// For each of a contour's sheets, from -1 to 1: how much more of it lies before the other sheet than behind.
using Leaning = std::array<double, 2>;

// Every vertex near the contours takes the colour of the nearest side of one. So a contour need not be closed, and a
// strip between two contours is small for both.
std::vector<Leaning> colour_sides(const Sheets& sheets, std::span<const Contour> contours);

}  // namespace sateen::untangling
