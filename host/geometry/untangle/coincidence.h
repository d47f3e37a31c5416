// Pieces of cloth that lie in each other, which neither cross nor have a side.
#pragma once

#include "host/geometry/untangle/sheets.h"

namespace sateen::untangling {

// Lifts each such piece by `gap` off the earlier ones, upwards or outwards. Returns how many were lifted.
int part_coincident(Sheets& sheets, double gap, const Vec3d& up);

}  // namespace sateen::untangling
