#pragma once

#include "host/scene/description.h"

namespace sateen {

// A surface with as few triangles as keep it within about `error` metres. Contact costs by the triangle, and coarse
// cloth cannot feel fine detail.
MeshSource stand_in_for(const Mesh& mesh, double error);

}  // namespace sateen
