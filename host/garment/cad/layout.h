#pragma once

#include "host/garment/cad/joins.h"

namespace sateen::cad {

// Gives each blank its place in its chart: beside those that it is sewn to, on its host, or lapped as it is buttoned.
// `pieces` is for messages.
void lay_out(Blanks& blanks, const std::vector<Join>& joins, const std::vector<Button>& buttons, const Field& pieces);

}  // namespace sateen::cad
