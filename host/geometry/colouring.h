#pragma once

#include <vector>

#include "host/geometry/topology.h"

namespace sateen {

// A colour per vertex, counted from 0, such that no neighbours share one. Few colours are used, and their sizes are
// evened out, as each is a launch that should fill the device.
std::vector<int> colour_vertices(const Lists& neighbours);

}  // namespace sateen
