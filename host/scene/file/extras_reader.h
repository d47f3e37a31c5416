// The lists that concern a whole scene: joins, spheres and fields.
#pragma once

#include "host/formats/field.h"
#include "host/scene/description.h"

namespace sateen {

// After the cloths.
void read_extras(const Field& root, SceneDescription& scene);

}  // namespace sateen
