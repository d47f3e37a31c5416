// What a dresser's hands do: temporary holds that lead a garment to its place.
#pragma once

#include "host/garment/drape/figure.h"
#include "host/garment/pattern/garment.h"

namespace sateen {

// They keep waists up and collars on the shoulders.
std::vector<Hold> wearing_holds(const Garment& garment, const Figure& figure);

// For a garment that is not sewn. They lead each seam round the right side of each limb, and keep hems off the hands
// and feet.
std::vector<Hold> sewing_holds(const Garment& garment, const Pattern& pattern, const Figure& figure);

}  // namespace sateen
