// The keys that place and move things, which cloths and colliders share.
#pragma once

#include <span>

#include "host/formats/field.h"
#include "host/scene/description.h"

namespace sateen {

// Reads the owner's "scale", "rotate" and "translate".
Placement read_placement(const Field& owner);

// Reads the owner's "motion" and "pivot".
Motion read_motion(const Field& owner, const Vec3d& default_pivot);

// Refuses points, in metres, that lie too far out for the solver's arithmetic.
void check_reach(const Field& owner, std::span<const Vec3d> points, double scale = 1);

}  // namespace sateen
