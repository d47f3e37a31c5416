#pragma once

#include "host/garment/cad/assembly.h"

namespace sateen::cad {

// Once the blanks are laid out: takes each closed button through whatever lies between its two layers, such as a
// facing, a lining or an edge that is folded back.
void pierce_plies(Blanks& blanks, const std::vector<Treatment>& treatments, std::vector<Button>& buttons);

}  // namespace sateen::cad
