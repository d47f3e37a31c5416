// Decides what one round does about each contour.
#pragma once

#include "host/geometry/untangle/burial.h"
#include "host/geometry/untangle/contours.h"
#include "host/geometry/untangle/relax.h"

namespace sateen::untangling {

struct Pushes {
  std::vector<Row> rows;
  std::vector<Vec3d> moves;  // per vertex: smoothing
  // Per vertex, a bit for each contour near it. Features with a bit in common may pass through each other.
  std::vector<std::uint64_t> passes;
  double largest = 0;  // m
};

// m: the most that a vertex moves in a round.
double longest_step(const Sheets& sheets);

// `ages` says in how many rounds each vertex has been part of a crossing.
Pushes plan_pushes(const Sheets& sheets, const std::vector<Contour>& contours, const std::vector<Burial>& burials,
                   const std::vector<int>& ages, double gap);

}  // namespace sateen::untangling
