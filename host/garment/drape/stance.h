// Which way a body stands and faces, from its legs, chest and feet.
#pragma once

#include <optional>

#include "host/geometry/mesh.h"

namespace sateen {

// The rotation vector, in degrees, that stands a body along y and makes it face +z. Empty if `tried` does that, or
// the body shows no two legs to tell by.
std::optional<Vec3d> turn_to_stand(const Mesh& body, const Vec3d& tried = {});

// Whether it shows two legs, along y.
bool stands_on_legs(const Mesh& body);

}  // namespace sateen
