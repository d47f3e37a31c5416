#pragma once

#include <cstdint>

#include "kernels/math/vec3.h"

namespace sateen {

// How the frictions of a collider and of cloth give that of their contact.
enum class FrictionRule : std::uint8_t { kGeometricMean, kLarger, kOfCollider, kOfCloth };

// What another engine says of a collider's surface.
struct ForeignSurface {
  FrictionRule rule = FrictionRule::kGeometricMean;
  Vec3f velocity{};  // m/s, in its own frame: at which it runs along itself, as a conveyor's does
  Vec3f spin{};      // rad/s, about its origin
};

}  // namespace sateen
