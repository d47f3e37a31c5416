#pragma once

#include "host/geometry/mesh.h"

namespace sateen {

// A smooth figure 1.72 m tall, in A pose, as one closed surface. It stands on y = 0 and faces +z.
Mesh mannequin();

}  // namespace sateen
