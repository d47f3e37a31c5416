#pragma once

#include <string>

#include "host/geometry/skeleton.h"

namespace sateen {

// The text of a glTF file that needs no other: the mesh with its skin, and one clip of `rate` postures a second.
std::string skinned_gltf(const SkinnedMesh& skin, const std::vector<Posture>& postures, double rate);

}  // namespace sateen
