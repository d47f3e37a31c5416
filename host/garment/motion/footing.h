// Puts a retargeted body on the floor, which is where it stands at rest.
#pragma once

#include <span>

#include "host/geometry/skeleton.h"

namespace sateen {

// Moves all postures up or down together, so that in a quarter of them the body reaches the floor.
void stand_on_floor(const SkinnedMesh& body, std::span<Posture> postures);

// Lifts each that reaches beneath it.
void keep_above_floor(const SkinnedMesh& body, std::span<Posture> postures);

}  // namespace sateen
