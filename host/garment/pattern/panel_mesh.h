// Well-shaped triangles inside a polygon whose corners, pins and lines stay as they are.
#pragma once

#include "host/garment/pattern/triangulation.h"

namespace sateen {

// Fills a bare polygon with an equilateral lattice, graded down to the polygon's short sides.
void fill(Triangulation& mesh, double spacing);

// Moves the inner points to improve their triangles.
void smooth(Triangulation& mesh);

}  // namespace sateen
