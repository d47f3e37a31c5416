#pragma once

#include "host/garment/pattern/garment.h"

namespace sateen {

// Works out the eased rest shape from the flat one. Every edge gets one rest length, whichever triangle it is seen
// from: along a seam, that of the shorter side.
void ease(Garment& garment);

}  // namespace sateen
