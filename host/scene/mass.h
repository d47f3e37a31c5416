// How a free body's mass is spread.
#pragma once

#include "host/scene/description.h"

namespace sateen {

// In the collider's own frame, after its scale.
struct MassProperties {
  Vec3d centre;
  Mat3<double> axes;  // principal and right-handed, by columns
  Vec3d moments;      // kg m^2, about those axes through the centre
};

// For the collider's mass at even density. Throws for a plane or a mesh.
MassProperties mass_properties(const Collider& collider);

}  // namespace sateen
