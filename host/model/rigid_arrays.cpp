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

double radius_about(const Vec3d& centre, const Model& model, const Rigid& rigid) {
  const Convex& shape = model.colliders.records[rigid.record].convex;
  double radius = shape.kind == ConvexKind::kCylinder ? std::hypot(shape.radius, shape.half_length)
                                                      : shape.radius + shape.half_length;
  for (int point = 0; point < rigid.hull.count; ++point) {
    radius = std::max(radius, norm(vec_cast<double>(xyz(model.meshes[rigid.record]->table.points[point])) - centre));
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
  rigid.radius = radius_about(rigid.centre, model, rigid);
  rigid.modes = {world.modes.count, kBodyModes};
  rigid.manifold = world.manifolds.count++;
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

void add_record(Model& model, const WorldParts& parts, const Collider& collider, Rigid& rigid) {
  World& world = model.worlds.back();
  const ColliderMesh* mesh = model.meshes.emplace_back(mesh_of(collider)).get();
  ColliderRecord& record =
      model.colliders.records.emplace_back(record_of(collider, mesh, rigid.track, world.rigids.count));
  rigid.record = world.colliders.count++;
  model.facts.back().collider_boxes.back() = record.box;
  if (mesh == nullptr || geometry_of(collider.shape) == Geometry::kMesh) return;
  rigid.hull.count = size_of(mesh->table.points);
  if (!holds_cloth(record.box, pose_of(collider.placement), parts))
    record.solid_faces.count = size_of(mesh->table.faces);
}

void add_rigid(Model& model, const WorldParts& parts, const Collider& collider) {
  Rigid rigid{.track = add_track(model, collider.motion, pose_of(collider.placement)),
              .hull = {},
              .modes = {collider.first_mode, collider.mode_count},
              .first_column = model.rigid.column_count};
  model.facts.back().collider_boxes.push_back(empty_box());
  if (collider.solid && !collider.deformation) add_record(model, parts, collider, rigid);
  if (collider.mass > 0) give_mass(model, collider, rigid);
  model.rigid.column_count += rigid.modes.count;
  model.rigid.rigids.push_back(rigid);
  ++model.worlds.back().rigids.count;
}

}  // namespace

void add_colliders(Model& model, const WorldParts& parts) {
  RigidArrays<OnHost>& arrays = model.rigid;
  World& world = model.worlds.back();
  // Free bodies' modes follow those that another engine brings.
  for (const Collider& collider : parts.scene.colliders) {
    world.modes.count = std::max(world.modes.count, collider.first_mode + collider.mode_count);
  }
  for (const Collider& collider : parts.scene.colliders) add_rigid(model, parts, collider);
  if (world.modes.count > kMostModes) {
    throw Error("a world's free and coupled bodies have more than 1,024 degrees of freedom; use fewer of them");
  }
  model.contact.vicinity_count = world.colliders.count * world.vertices.count;
  arrays.reaction_count = size_of(model.pieces.chunks) * world.rigids.count;
  arrays.matrix_entries = entries_of_dense(world.modes.count);
  arrays.mode_count = world.modes.count;
  arrays.manifold_count = world.manifolds.count;
}

void shift_colliders(Model& own, const Starts& starts) {
  const RigidArrays<OnHost>& before = starts.before.rigid;
  World& world = own.worlds[0];
  world.colliders.first = size_of(starts.before.colliders.records);
  world.rigids.first = size_of(before.rigids);
  world.modes.first = before.mode_count;
  world.manifolds.first = before.manifold_count;
  world.first_vicinity = starts.before.contact.vicinity_count;
  world.first_reaction = before.reaction_count;
  world.first_matrix_entry = before.matrix_entries;
  for (ColliderRecord& record : own.colliders.records) record.track += starts.track;
  for (Rigid& rigid : own.rigid.rigids) {
    rigid.world = starts.world;
    rigid.track += starts.track;
    rigid.first_column += before.column_count;
    shift(rigid.record, world.colliders.first);
    shift(rigid.manifold, world.manifolds.first);
  }
}

}  // namespace sateen
