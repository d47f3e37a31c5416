// How fast a world's triangles can vibrate, which limits explicit steps.
#pragma once

#include "host/model/world_parts.h"

namespace sateen {

// The membrane's rate holds while no edge is longer than this times its length at rest.
inline constexpr double kRatedStretch = 1.25;

// `triangles` are in the order of the layout.
ModeRates rates_of(const WorldParts& parts, const TriangleArrays<OnHost>& triangles);

}  // namespace sateen
