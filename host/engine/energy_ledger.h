// Holds a world that nothing drives to the least energy that it has had.
//
// The stride mode keeps a second-order step from gaining energy only where the forces are linear. Threads that snap
// taut can still feed it a little. Once that shows, the world steps by Euler, which only loses, until it is paid back.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/data/records.h"

namespace sateen {

struct EnergyLedger {
  static constexpr double kNone = std::numeric_limits<double>::max();

  double least = kNone;  // J
  double last = kNone;   // J
  double debt = 0;       // J: what is still to be paid back
  SATEEN_FIELDS(least, last, debt)

  [[nodiscard]] bool is_in_debt() const { return debt > 0; }

  void note_frame(const Tally& tally, double mass, bool driven) {
    // Of the energy that the cloth has about its centre. A second-order step's own error comes and goes within this.
    constexpr double kAllowedGain = 5e-4;
    constexpr double kRounding = 2e-4;  // of all kinetic energy: a velocity in float32 gathers it with each substep
    const double total = double{tally.energy} + tally.stored + tally.potential;
    const Vec3d momentum = vec_cast<double>(tally.momentum);
    const double own = tally.energy - dot(momentum, momentum) / (2 * mass) + tally.stored;
    // What a first-order frame gains is work from outside, or was stored in contacts, links or solids.
    const bool is_explained = driven || (is_in_debt() && total > last);
    least = is_explained ? total : std::min(least, total);
    const double allowed = is_in_debt() ? 0 : kAllowedGain * std::abs(own) + kRounding * tally.energy;
    debt = total - least > allowed ? total - least : 0;
    last = total;
  }
};

}  // namespace sateen
