// A motion that suits a slim actor drives a broader body's arms through its trunk, and its legs through each other.
#pragma once

#include <span>

#include "host/garment/motion/humanoid.h"

namespace sateen {

// Turns each limb about its shoulder or hip, by as little as leaves room for cloth beside it. The postures follow each
// other closely, from the rest pose on.
void keep_limbs_clear(const SkinnedMesh& body, const Humanoid& human, std::span<Posture> postures);

}  // namespace sateen
