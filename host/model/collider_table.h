// The colliders of all worlds, packed into flat arrays.
#pragma once

#include <memory>

#include "host/model/host_arrays.h"
#include "host/scene/description.h"

namespace sateen {

using ColliderTable = ColliderArrays<OnHost>;

// A table of one mesh and its tree, with no record.
struct ColliderMesh {
  ColliderTable table;
  std::shared_ptr<const Mesh> source;  // its address names the mesh for as long as this lasts
};

// Where one lies in a larger table.
struct MeshStart {
  int node = 0;
  int point = 0;
  int face = 0;
};

// Null for a smooth shape. Colliders with one mesh at one scale share the result. Throws if a mesh has no area.
std::shared_ptr<const ColliderMesh> mesh_of(const Collider& collider);
ColliderRecord record_of(const Collider& collider, const ColliderMesh* mesh, int track, int rigid);
MeshStart append(ColliderTable& table, const ColliderMesh& mesh);

}  // namespace sateen
