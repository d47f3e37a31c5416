#include "host/scene/file/collider_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "host/formats/units.h"
#include "host/scene/file/deformation_reader.h"
#include "host/scene/file/group_reader.h"
#include "host/scene/file/motion_reader.h"
#include "host/scene/file/scene_format.h"
#include "host/scene/shapes.h"
#include "sateen/error.h"

namespace sateen {
namespace {

void add_keys_of(Shape shape, std::vector<std::string_view>& keys) {
  for (const Dimension& dimension : kind_of(shape).dimensions) {
    if (std::ranges::count(keys, dimension.key) == 0) keys.push_back(dimension.key);
  }
}

std::vector<std::string_view> dimension_keys() {
  std::vector<std::string_view> keys;
  for (std::size_t shape = 0; shape < kShapeNames.size(); ++shape) add_keys_of(static_cast<Shape>(shape), keys);
  return keys;
}

void refuse_other_dimensions(const Field& entry, Shape shape) {
  std::vector<std::string_view> own;
  add_keys_of(shape, own);
  for (const std::string_view key : dimension_keys()) {
    if (!entry[key] || std::ranges::count(own, key) > 0) continue;
    entry[key].fail(fmt::format(R"(a {} takes "{}" instead; remove this key or change "shape")", entry["shape"].text(),
                                fmt::join(own, "\" and \"")));
  }
}

void read_mass(const Field& entry, Collider& collider) {
  const Field mass = entry["mass"];
  if (!mass) {
    for (const std::string_view key : {"velocity", "spin"}) {
      if (entry[key]) entry[key].fail(R"(only a free body has this; give the collider a "mass", or use "motion")");
    }
    return;
  }
  collider.mass = mass.number(kPositive);
  if (collider.shape == Shape::kPlane) mass.fail(R"(a plane has no volume; remove this key, or use the shape "box")");
  if (geometry_of(collider.shape) == Geometry::kMesh)
    mass.fail(R"(a free body is convex; remove this key, or use the shape "hull")");
  if (!collider.motion.keys.empty()) {
    mass.fail(R"(a free body follows no "motion"; remove one of the two keys, or start it with "velocity" and "spin")");
  }
  collider.velocity = entry["velocity"].vector_or({});
  collider.spin = entry["spin"].vector_or({});
}

bool read_solid(const Field& entry) {
  if (!entry["solid"] || entry["solid"].boolean()) return true;
  for (const std::string_view key : {"mass", "sequence", "animation"}) {
    if (entry[key])
      entry["solid"].fail(fmt::format(R"(a collider with "{}" is solid; remove one of the two keys)", key));
  }
  return false;
}

// A vector of unit length up to rounding is left alone, so that a written scene reads back to the same bits.
Vec3d unit(const Vec3d& direction) {
  return std::abs(dot(direction, direction) - 1) < 1e-14 ? direction : normalized(direction);
}

void read_collider_mesh(const Field& entry, MeshLibrary& meshes, Collider& collider) {
  const Field field = entry["mesh"];
  read_body(entry, meshes, collider);
  const Mesh& mesh = *collider.source.mesh;
  check_reach(field, mesh.points, collider.placement.scale);
  if (const auto advice = unit_advice(mesh, collider.placement.scale, largest_likely_collider(mesh), R"("scale")")) {
    meshes.warnings().push_back(entry.note("the collider is " + *advice));
  }
  if (collider.shape == Shape::kMesh) {
    if (mesh.triangles.empty()) field.fail(R"(the mesh has no faces; export it with them, or use the shape "hull")");
    return;
  }
  try {
    convex_hull(mesh.points);
  } catch (const Error& error) {
    field.fail(fmt::format(R"({}; use the shape "mesh" for a flat surface)", error.what()));
  }
}

void read_dimension(const Field& field, const Dimension& dimension, Axis up, Collider& collider) {
  // It must stay in range once it is scaled.
  const Limits limits{dimension.range == Dimension::Range::kZeroOrMore ? 0 : kPositive.low,
                      kMaxCoordinate / std::max(collider.placement.scale, 1.0)};
  if (const auto* number = std::get_if<double Collider::*>(&dimension.member)) {
    collider.** number = field.number(limits);
    if (dimension.below != nullptr && collider.**number >= collider.*dimension.below) {
      field.fail(fmt::format("write a number below {}", collider.*dimension.below));
    }
    return;
  }
  Vec3d& vector = collider.*std::get<Vec3d Collider::*>(dimension.member);
  if (dimension.range != Dimension::Range::kDirection) {
    vector = field.vector(limits);
  } else if (field) {
    vector = unit(field.direction());
  } else {
    vector = up == Axis::kZ ? Vec3d{0, 0, 1} : Vec3d{0, 1, 0};
  }
}

void read_dimensions(const Field& entry, Axis up, MeshLibrary& meshes, Collider& collider) {
  const ShapeKind& kind = kind_of(collider.shape);
  for (const Dimension& dimension : kind.dimensions) {
    if (std::holds_alternative<MeshSource Collider::*>(dimension.member)) {
      read_collider_mesh(entry, meshes, collider);
    } else {
      read_dimension(entry[dimension.key], dimension, up, collider);
    }
  }
  if (kind.geometry >= Geometry::kHull && !collider.source.mesh)
    collider.source.mesh = std::make_shared<const Mesh>(kind.surface(collider));
}

}  // namespace

std::vector<Collider> read_colliders(const Field& list, Axis up, MeshLibrary& meshes) {
  std::vector<Collider> colliders;
  int free_bodies = 0;
  std::vector<std::string_view> keys = dimension_keys();
  keys.insert(keys.begin(), {"name", "shape"});
  keys.insert(keys.end(), {"group", "friction", "restitution", "scale", "rotate", "translate", "pivot", "motion",
                           "mass", "velocity", "spin", "solid", "sequence", "animation"});
  for (const Field& entry : list.elements()) {
    entry.allow_keys(keys);
    Collider collider;
    collider.name = entry["name"] ? entry["name"].text() : fmt::format("collider_{}", colliders.size());
    collider.shape = static_cast<Shape>(entry["shape"].choice(kShapeNames));
    refuse_other_dimensions(entry, collider.shape);
    check_deformable(entry, collider.shape);
    // A garment that was draped on skin would slide down anything smoother.
    const bool is_body = entry["sequence"] || entry["animation"];
    collider.friction = entry["friction"].number_or(is_body ? kSkinFriction : collider.friction, kZeroOrMore);
    collider.restitution = entry["restitution"].number_or(collider.restitution, kRestitution);
    collider.solid = read_solid(entry);
    collider.placement = read_placement(entry);
    collider.motion = read_motion(entry, collider.placement.translate);
    read_mass(entry, collider);
    if (collider.mass > 0 && ++free_bodies > kMaxCollidersWithMass) {
      entry["mass"].fail(
          fmt::format("a scene takes up to {} free bodies; give fewer colliders a mass", kMaxCollidersWithMass));
    }
    read_dimensions(entry, up, meshes, collider);
    if (entry["group"] && collider.shape != Shape::kMesh) {
      entry["group"].fail(R"(only the shape "mesh" has groups; remove this key or change "shape")");
    }
    keep_group(entry["group"], collider.source);
    colliders.push_back(std::move(collider));
  }
  return colliders;
}

}  // namespace sateen
