// Slips in a sewing file that show once it is laid out.
#pragma once

#include "host/garment/cad/joins.h"

namespace sateen::cad {

// Throws for a seam between the front and the back whose sides lie far apart across the body.
void check_sides(const Blanks& blanks, const std::vector<Join>& joins);

// Of pieces that are sewn to nothing, or seem to lie on their side.
void warn_of_pieces(CuttingTable& table, const std::vector<Join>& joins, const std::vector<Button>& buttons,
                    const Field& pieces, std::vector<std::string>& warnings);

// Those that are in no seam at all, as in "front:0".
std::vector<std::string> open_edges(CuttingTable& table, const std::vector<Join>& joins);

}  // namespace sateen::cad
