#pragma once

#include "host/garment/pattern/garment.h"

namespace sateen {

// Where the vertices of a garment that is not sewn lie in their charts, with z outwards, once its panels are folded
// along their pressed lines. A fold that is curved, crosses another or ends inside its panel is left to fold itself.
std::vector<Vec3d> folded_charts(const Garment& garment, const Pattern& pattern);

}  // namespace sateen
