#pragma once

#include <vector>

#include "host/scene/mesh.h"

namespace sateen::sensing {

// Each connected piece wound as most of its triangles are, as far as it has two sides.
std::vector<Triangle> wound_alike(std::vector<Triangle> triangles);

}  // namespace sateen::sensing
