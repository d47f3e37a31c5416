#include "host/io/collider_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/io/deformation_reader.h"
#include "host/io/group_reader.h"
#include "host/io/motion_reader.h"
#include "host/io/units.h"
#include "host/scene/shapes.h"
#include "sateen/error.h"

namespace sateen {
namespace {

std::vector<std::string_view> dimension_keys(Shape shape) {
  switch (shape) {
    case Shape::kPlane:
      return {"normal"};
    case Shape::kSphere:
      return {"radius"};
    case Shape::kCapsule:
    case Shape::kCylinder:
      return {"radius", "length"};
    case Shape::kBox:
      return {"size"};
    case Shape::kHull:
    case Shape::kMesh:
      break;
  }
  return {"mesh"};
}

void refuse_other_dimensions(const Field& entry, Shape shape) {
  const std::vector<std::string_view> own = dimension_keys(shape);
  for (const std::string_view key : {"normal", "radius", "length", "size", "mesh"}) {
    if (!entry[key] || std::ranges::find(own, key) != own.end()) continue;
    entry[key].fail(fmt::format(R"(a {} takes "{}"{} instead; remove this key or change "shape")",
                                entry["shape"].text(), own.front(),
                                own.size() > 1 ? fmt::format(" and \"{}\"", own.back()) : ""));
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
  if (collider.shape == Shape::kMesh) mass.fail(R"(a free body is convex; remove this key, or use the shape "hull")");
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

void read_dimensions(const Field& entry, Axis up, MeshLibrary& meshes, Collider& collider) {
  // Each dimension must stay in range once it is scaled.
  const double longest = kMaxCoordinate / std::max(collider.placement.scale, 1.0);
  const Limits extent{kPositive.low, longest};
  switch (collider.shape) {
    case Shape::kPlane:
      if (up == Axis::kZ) collider.normal = {0, 0, 1};
      if (entry["normal"]) collider.normal = unit(entry["normal"].direction());
      break;
    case Shape::kSphere:
      collider.radius = entry["radius"].number(extent);
      break;
    case Shape::kCapsule:
    case Shape::kCylinder:
      collider.radius = entry["radius"].number(extent);
      collider.length = entry["length"].number(collider.shape == Shape::kCapsule ? Limits{0, longest} : extent);
      break;
    case Shape::kBox:
      collider.size = entry["size"].vector(extent);
      break;
    case Shape::kHull:
    case Shape::kMesh:
      read_collider_mesh(entry, meshes, collider);
      break;
  }
}

}  // namespace

std::vector<Collider> read_colliders(const Field& list, Axis up, MeshLibrary& meshes) {
  std::vector<Collider> colliders;
  int free_bodies = 0;
  for (const Field& entry : list.elements()) {
    entry.allow_keys({"name",   "shape",    "normal",      "radius", "length", "size",      "mesh",
                      "group",  "friction", "restitution", "scale",  "rotate", "translate", "pivot",
                      "motion", "mass",     "velocity",    "spin",   "solid",  "sequence",  "animation"});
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
