#pragma once

#include <string>

#include "host/geometry/mesh.h"

namespace sateen {

// The bytes of a binary PLY file. Its UVs belong to vertices, so a vertex with several is repeated, each copy right
// after the last. `texture` names a picture beside the file.
std::string encode_ply(const Mesh& mesh, std::string_view texture = {});

}  // namespace sateen
