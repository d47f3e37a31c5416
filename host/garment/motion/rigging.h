// Gives a standing body a skeleton and a skin, from its landmarks and usual proportions.
#pragma once

#include "host/geometry/skeleton.h"
#include "host/scene/description.h"

namespace sateen {

// Whether it has arms that stand away from its trunk, as in an A or T pose.
bool can_be_rigged(const MeshSource& body);

// Its joints have Mixamo's names. Throws unless it can be rigged.
SkinnedMesh rigged(const MeshSource& body);

}  // namespace sateen
