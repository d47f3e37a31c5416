// The shapes that come from a file.
#include "host/scene/shapes.h"

namespace sateen {

ShapeKind hull_shape() {
  return {Geometry::kHull,
          {{"mesh", &Collider::source}},
          [](const Collider& own) { return convex_hull(own.source.mesh->points); },
          nullptr};
}

ShapeKind mesh_shape() {
  return {
      Geometry::kMesh, {{"mesh", &Collider::source}}, [](const Collider& own) { return *own.source.mesh; }, nullptr};
}

}  // namespace sateen
