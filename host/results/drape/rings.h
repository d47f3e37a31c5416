// Finds a band, a cuff or a waist that is too small for what it goes round.
#pragma once

#include <optional>

#include "host/scene/description.h"

namespace sateen {

// N/m, an estimate: round a waist of 80 cm it presses with 3 kPa.
inline constexpr double kMostRingTension = 400;

// A closed line along which a level plane cuts the cloth.
struct Ring {
  double level = 0;         // m
  double length = 0;        // m
  double cut_length = 0;    // m, in the rest shape
  double tension = 0;       // N/m: the mean along it, of the thread that pulls most
  std::vector<int> groups;  // that it passes through, sorted
};

// The one with the most tension, from the points of the cloth's mesh. Empty if there is no ring.
std::optional<Ring> tightest_ring(const Cloth& cloth);

}  // namespace sateen
