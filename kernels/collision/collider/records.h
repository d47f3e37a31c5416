// The table of colliders.
#pragma once

#include "kernels/data/foreign_surface.h"
#include "kernels/data/records.h"
#include "kernels/geometry/solid.h"

namespace sateen {

inline constexpr int kLeafFaces = 4;  // at most

// A node of a collider's bounding volume tree, in depth-first order. A leaf has faces.
struct TreeNode {
  Box box;
  Range faces;
  int skip = 0;  // the next node that is not below this one
};

struct ColliderRecord {
  Convex convex;      // for a smooth shape
  Range nodes;        // for a mesh
  Range solid_faces;  // of a box or a hull that no cloth was placed in
  int first_face = 0;
  Box box;
  float friction = 0;
  float restitution = 0;
  int track = 0;
  int rigid = 0;  // counted within its world
  ForeignSurface surface;
};

SATEEN_FN void take_material(ColliderRecord& own, const ColliderRecord& fresh) {
  own.friction = fresh.friction;
  own.restitution = fresh.restitution;
}

template <class Store>
struct ColliderArrays {
  SATEEN_COUNT(count, records);
  SATEEN_MATERIAL(ColliderRecord, records, kCollider);
  // In the place of each world's records, those that are awake, counted within the world.
  SATEEN_SCRATCH(int, awake, own.count);
  SATEEN_MODEL(TreeNode, nodes);
  SATEEN_MODEL(Face, faces);
  SATEEN_MODEL(Float4, points);
  SATEEN_MODEL(float, areas);     // m^2, per point
  SATEEN_MODEL(Float4, normals);  // per point; they settle the side of cloth that starts exactly on the surface
  SATEEN_MODEL_GROUPS(neighbours, own.count > 0);
};
using ColliderView = ColliderArrays<OnDevice>;

}  // namespace sateen
