// Reads the body of a drape. Each function throws Error for bad input.
#pragma once

#include "host/scene/description.h"

namespace sateen {

// `name` is a mesh file, or the word "mannequin".
MeshSource load_body(const std::string& name, const std::optional<std::string>& group, double scale,
                     std::vector<std::string>& warnings);
// Turns it about its origin, by a rotation vector in degrees. Throws if it is then seen not to stand along y, facing
// +z.
MeshSource stood_up(MeshSource body, const Vec3d& rotate);

}  // namespace sateen
