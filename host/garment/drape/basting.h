#pragma once

#include "host/garment/pattern/garment.h"

namespace sateen {

// Temporary stitches from each lapel to the cloth that it lies on, in a garment that is not sewn. Drawn by its seam
// alone, a lapel slips inside the neckline.
std::vector<std::array<int, 2>> basting_of(const Garment& garment, const Pattern& pattern);

}  // namespace sateen
