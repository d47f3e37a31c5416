// The colliders of all worlds, packed into flat arrays.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "host/model/topology.h"
#include "host/scene/description.h"

namespace sateen {

// Where a collider's mesh lies in the table. A smooth shape has none.
struct TableMesh {
  Range nodes;
  Range points;
  Range faces;
};

class ColliderTable {
 public:
  // Worlds that use one mesh at one scale share its points and tree. Throws if a mesh has no area.
  TableMesh add(const Collider& collider, int track, int rigid);

  std::vector<ColliderRecord> records;
  std::vector<TreeNode> nodes;
  std::vector<Face> faces;
  std::vector<Float4> points;
  std::vector<Float4> normals;
  Lists neighbours;

 private:
  TableMesh add_mesh(const Collider& collider);
  void add_nodes(Range range);

  std::map<std::tuple<const Mesh*, Shape, double>, TableMesh> trees_;
};

}  // namespace sateen
