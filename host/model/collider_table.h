// The colliders of all worlds, packed into flat arrays.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "host/model/host_arrays.h"
#include "host/scene/description.h"

namespace sateen {

// Where a collider's mesh lies in the table. A smooth shape has none.
struct TableMesh {
  Range nodes;
  Range points;
  Range faces;
};

// Worlds that use one mesh at one scale share its points and tree.
using SharedMeshes = std::map<std::tuple<const Mesh*, Shape, double>, TableMesh>;
using ColliderTable = ColliderArrays<OnHost>;

// Throws if a mesh has no area.
TableMesh add_to_table(ColliderTable& table, SharedMeshes& shared, const Collider& collider, int track, int rigid);

}  // namespace sateen
