// Puts the charts of a sewing file's pattern round a body.
#pragma once

#include <span>

#include "host/garment/drape/figure.h"
#include "host/garment/pattern/garment.h"

namespace sateen {

// Takes a garment as it is cut. The front and the back stand flat, and the rest is
// rolled round its limb. Panels end `gap` apart, and clear of the obstacles.
void place_charts(Garment& garment, const Pattern& pattern, const Figure& figure, std::span<const MeshSource> obstacles,
                  double gap);

}  // namespace sateen
