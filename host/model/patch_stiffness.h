// How much a level's patches stretch and bend the cloth as they move. Patches that move one row together each take it
// as stiffer: by the sum of their gradients over their own.
#pragma once

#include <vector>

#include "host/model/patch_weights.h"
#include "host/model/plate.h"

namespace sateen {

// Per vertex and place: the factor on the vertex's stretch stiffness, as PatchEntry::slope().
std::vector<std::array<float, 4>> patch_slopes(const Surface& surface, const PatchLevel& level);

struct PatchBending {
  double stiffness = 0;  // N/m
  double damping = 0;    // N s/m
  double clamped = 0;    // N/m: the stiffness if its weights drop to 0 at the pins
};

// Per patch.
std::vector<PatchBending> patch_bending(const Surface& surface, const std::vector<RestPlate>& plates,
                                        const PatchLevel& level, const std::vector<bool>& pinned);

}  // namespace sateen
