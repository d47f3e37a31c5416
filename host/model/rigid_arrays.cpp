// A world's colliders: their tracks, their place in the table, and the modes along which they give way.
#include <algorithm>

#include "host/model/world_parts.h"
#include "host/scene/mass.h"
#include "host/scene/placement.h"
#include "kernels/math/dense.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// They are solved as one dense system.
constexpr int kMostModes = 1024;

double radius_about(const Vec3d& centre, const ColliderTable& table, const Rigid& rigid) {
  const Convex& shape = table.records[rigid.record].convex;
  double radius = shape.kind == ConvexKind::kCylinder ? std::hypot(shape.radius, shape.half_length)
                                                      : shape.radius + shape.half_length;
  for (const Float4& point : std::span(table.points).subspan(rigid.hull.first, rigid.hull.count)) {
    radius = std::max(radius, norm(vec_cast<double>(xyz(point)) - centre));
  }
  return radius;
}

void give_mass(Model& model, const Collider& collider, Rigid& rigid) {
  World& world = model.worlds.back();
  const MassProperties properties = mass_properties(collider);
  rigid.mass = collider.mass;
  rigid.centre = properties.centre;
  rigid.axes = properties.axes;
  rigid.moments = properties.moments;
  rigid.radius = radius_about(rigid.centre, model.colliders, rigid);
  rigid.modes = {world.modes.count, kBodyModes};
  rigid.manifold = world.manifolds.first + world.manifolds.count++;
  world.modes.count += kBodyModes;
}

// Cloth that is placed in a box stays in it. Cloth that is placed on it is a hair inside as often as not.
bool holds_cloth(const Box& box, const Pose& pose, const WorldParts& parts) {
  constexpr float kHair = 1e-5F;  // m
  const Vec3f hair{kHair, kHair, kHair};
  const Box inner{box.low + hair, box.high - hair};
  return std::ranges::any_of(parts.start.points, [&](const Vec3d& point) {
    return within(inner, box_around(vec_cast<float>(rotated(inverse(pose.rotation), point - pose.position))), 0);
  });
}

void add_rigid(Model& model, const WorldParts& parts, const Collider& collider) {
  World& world = model.worlds.back();
  Rigid rigid{.world = parts.world,
              .track = add_track(model, collider.motion, pose_of(collider.placement), parts.world),
              .hull = {},
              .modes = {collider.first_mode, collider.mode_count},
              .first_column = model.rigid.column_count};
  Box& box = model.facts.back().collider_boxes.emplace_back(empty_box());
  if (collider.solid && !collider.deformation) {
    const TableMesh facets =
        add_to_table(model.colliders, model.shared_meshes, collider, rigid.track, world.rigids.count);
    rigid.record = world.colliders.first + world.colliders.count++;
    model.places.back().first_faces.push_back(facets.faces.first);
    box = model.colliders.records.back().box;
    if (geometry_of(collider.shape) != Geometry::kMesh) rigid.hull = facets.points;
    if (rigid.hull.count > 0 && !holds_cloth(box, pose_of(collider.placement), parts)) {
      model.colliders.records.back().solid_faces = facets.faces;
    }
  }
  if (collider.mass > 0) give_mass(model, collider, rigid);
  model.rigid.column_count += rigid.modes.count;
  model.rigid.rigids.push_back(rigid);
  ++world.rigids.count;
}

}  // namespace

void add_colliders(Model& model, const WorldParts& parts) {
  RigidArrays<OnHost>& arrays = model.rigid;
  World& world = model.worlds.back();
  world.colliders.first = size_of(model.colliders.records);
  world.rigids.first = size_of(arrays.rigids);
  world.modes.first = arrays.mode_count;
  world.manifolds.first = arrays.manifold_count;
  // Free bodies' modes follow those that another engine brings.
  for (const Collider& collider : parts.scene.colliders) {
    world.modes.count = std::max(world.modes.count, collider.first_mode + collider.mode_count);
  }
  for (const Collider& collider : parts.scene.colliders) add_rigid(model, parts, collider);
  if (world.modes.count > kMostModes) {
    throw Error("a world's free and coupled bodies have more than 1,024 degrees of freedom; use fewer of them");
  }

  const int chunks = size_of(model.pieces.chunks) - model.pieces.pieces[world.pieces.first].chunks.first;
  world.first_vicinity = model.contact.vicinity_count;
  world.first_reaction = arrays.reaction_count;
  world.first_matrix_entry = arrays.matrix_entries;
  model.contact.vicinity_count += world.colliders.count * world.vertices.count;
  arrays.reaction_count += chunks * world.rigids.count;
  arrays.matrix_entries += entries_of_dense(world.modes.count);
  arrays.mode_count += world.modes.count;
  arrays.manifold_count += world.manifolds.count;
}

}  // namespace sateen
