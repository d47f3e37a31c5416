// What a person needs to write a sewing file.
#pragma once

#include "host/garment/cad/style.h"

namespace sateen::cad {

// An SVG picture of the pieces, with their edges, lines and drill holes numbered.
std::string draw_pieces(const Style& style);

// A sewing file that lists every piece, and has no place or seam yet.
std::string sewing_skeleton(const Style& style, const std::string& dxf, double allowance);

}  // namespace sateen::cad
