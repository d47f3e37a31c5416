// A collar is set on once the rest is sewn, as a tailor does it. Drawn on by stitches, its fall would be caught inside
// the neckline.
#pragma once

#include "host/garment/pattern/garment.h"

namespace sateen {

// For each vertex of a garment that is not sewn: whether it is in such a collar. A hood is too tall for one.
std::vector<bool> collar_vertices(const Garment& garment, const Pattern& pattern);

// Stands the collar on the neckline as that lies now, with its layers `gap` apart.
void set_collar(Garment& garment, const Pattern& pattern, const std::vector<bool>& in_collar, double gap);

}  // namespace sateen
