#include "host/model/array_walk.h"

namespace sateen {

Range range_of(const ArrayInfo& array, const Site& site) {
  const Range solid_rows = site.place.rows[kSolidRows];
  switch (array.domain) {
    case Domain::kWorld:
      return {site.index, 1};
    case Domain::kPiece:
      return site.world.pieces;
    case Domain::kVicinity:
      return {site.world.first_vicinity, site.world.colliders.count * site.world.vertices.count};
    case Domain::kVertex:
      return site.place.slots;
    case Domain::kTriangle:
      return site.place.triangles;
    case Domain::kRow:
      return site.place.rows[array.index];
    case Domain::kTetrahedron:
      return {solid_rows.first / 3, solid_rows.count / 3};
    case Domain::kSphere:
      return site.place.spheres;
    case Domain::kManifold:
      return site.world.manifolds;
    case Domain::kPatch:
      return site.world.patches[array.index];
    case Domain::kCluster:
      return site.world.clusters;
    case Domain::kCollider:
      return site.world.colliders;
    case Domain::kNone:
      break;
  }
  return {};
}

int length_of(const ArrayInfo& array, const View& view) {
  switch (array.domain) {
    case Domain::kWorld:
      return view.world_count;
    case Domain::kPiece:
      return view.pieces.count;
    case Domain::kVicinity:
      return view.contact.vicinity_count;
    case Domain::kVertex:
      return view.vertices.count;
    case Domain::kTriangle:
      return view.triangles.count;
    case Domain::kRow:
      return view.rows[array.index].capacity;
    case Domain::kTetrahedron:
      return view.solids.count;
    case Domain::kSphere:
      return view.spheres.count;
    case Domain::kManifold:
      return view.rigid.manifold_count;
    case Domain::kPatch:
      return view.levels[array.index].patch_count;
    case Domain::kCluster:
      return view.self.cluster_count;
    case Domain::kCollider:
      return view.colliders.count;
    case Domain::kNone:
      break;
  }
  return 0;
}

}  // namespace sateen
