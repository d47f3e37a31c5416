#pragma once

#include "host/garment/cad/joins.h"

namespace sateen::cad {

// What the file asks for along some edges or lines.
struct Treatment {
  Path runs;
  Finish finish;
  std::string label{};
};

// Cuts the blanks' tracks into edges that are stitched one to one. The joins' sides must be aligned.
Pattern assemble(Blanks& blanks, const std::vector<Join>& joins, const std::vector<Button>& buttons,
                 const std::vector<Treatment>& treatments);

}  // namespace sateen::cad
