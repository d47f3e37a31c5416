// What the fuzz targets of mesh files share.
#pragma once

#include "host/geometry/mesh.h"

namespace sateen::fuzz {

// The mesh must be whole, and stay so when it is repaired, and when it is written as OBJ and read back.
void try_mesh(Mesh mesh);

}  // namespace sateen::fuzz
