// The shapes of colliders. Each has a line here, and a function in shapes/.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "host/geometry/mesh.h"

namespace sateen {

#define SATEEN_SHAPES(SHAPE) \
  SHAPE(Plane, plane)        \
  SHAPE(Sphere, sphere)      \
  SHAPE(Capsule, capsule)    \
  SHAPE(Cylinder, cylinder)  \
  SHAPE(Box, box)            \
  SHAPE(Hull, hull)          \
  SHAPE(Mesh, mesh)          \
  SHAPE(Torus, torus)

#define SATEEN_ENUMERATE(Name, name) k##Name,
enum class Shape : std::uint8_t { SATEEN_SHAPES(SATEEN_ENUMERATE) };
#undef SATEEN_ENUMERATE

// What the kernels take a shape for. The first three have no facets. A hull is any convex set of facets, and a mesh any
// other.
enum class Geometry : std::uint8_t { kPlane, kCapsule, kCylinder, kBox, kHull, kMesh };

struct Collider;
struct MeshSource;

// A key of a shape. The reader and the writer walk them.
struct Dimension {
  enum class Range : std::uint8_t { kPositive, kZeroOrMore, kDirection };

  std::string_view key;
  std::variant<double Collider::*, Vec3d Collider::*, MeshSource Collider::*> member;
  Range range = Range::kPositive;
  double Collider::* below = nullptr;  // an earlier one that it must be less than
};

// Its constructor takes all of it, so a shape that leaves something out does not compile.
struct ShapeKind {
  // In its own frame, before its scale, and wound outwards. Facets of a smooth shape are inscribed.
  using Surface = Mesh (*)(const Collider&);
  // The mean square of each coordinate over the volume. Null for a hull, whose facets give it, and where there is no
  // volume.
  using Spread = Vec3d (*)(const Collider&);

  ShapeKind(Geometry geometry, std::vector<Dimension> dimensions, Surface surface, Spread spread)
      : geometry(geometry), dimensions(std::move(dimensions)), surface(surface), spread(spread) {}

  Geometry geometry;
  std::vector<Dimension> dimensions;
  Surface surface;
  Spread spread;
};

#define SATEEN_DECLARE(Name, name) ShapeKind name##_shape();
SATEEN_SHAPES(SATEEN_DECLARE)
#undef SATEEN_DECLARE

const ShapeKind& kind_of(Shape shape);
inline Geometry geometry_of(Shape shape) { return kind_of(shape).geometry; }
// Cloth stays on its side of facets, and is pushed out of the other shapes.
inline bool has_facets(Shape shape) { return geometry_of(shape) >= Geometry::kBox; }

}  // namespace sateen
