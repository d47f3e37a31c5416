// What cloth does to colliders, summed from the same evaluation of the rows as the pieces and as it is after their
// step, and what a collider's nudge does to those rows in turn.
#pragma once

#include "kernels/data/rigid_access.h"
#include "kernels/data/sleep_access.h"
#include "kernels/solver/pieces.h"

namespace sateen {

// Without modes, only the wrench at the substep's end is of use.
SATEEN_FN bool is_reacting(const View& view, int world, Pass pass) {
  return is_relaxing(view.clocks[world], pass) && (pass.all_pieces || view.worlds[world].modes.count > 0);
}

// One for each collider of the world.
SATEEN_FN Reaction* reactions_of(const View& view, const World& world, int chunk) {
  const int first_chunk = view.pieces.pieces[world.pieces.first].chunks.first;
  return view.rigid.reactions + world.first_reaction + (chunk - first_chunk) * world.rigids.count;
}

SATEEN_FN Reaction& touched(Reaction& reaction) {
  if (reaction.touched == 0) reaction = {{}, {}, {}, 0, 0, 1};
  return reaction;
}

// To the collider's point that a contact row rests on.
SATEEN_FN Vec3d arm_of_row(const View& view, int row, const Stride& stride) {
  const RowView& rows = view.rows[kContactRows];
  const int* corners = rows.vertices[row].at;
  const Position<float>* position = view.vertices.position;
  const Float4 offset = rows.weights[row].y * (position[corners[1]] - position[corners[0]]) +
                        rows.weights[row].z * (position[corners[2]] - position[corners[0]]) +
                        view.contact.contacts[row].state.origin;
  return arm_to(view, corners[0], xyz(offset), stride.centre);
}

// Until the last pass, only a collider that gives way has use for its reaction.
SATEEN_FN void add_contact_reactions(const View& view, const World& world, Pass pass, int vertex, Reaction* reactions) {
  const RowView& rows = view.rows[kContactRows];
  if (rows.capacity == 0) return;
  for (int i = rows.by_vertex.first[vertex]; i < rows.by_vertex.first[vertex + 1]; ++i) {
    const int row = rows.by_vertex.items[i] / 4;
    const ColliderRecord& record = collider_of(view, world, view.contact.contacts[row].key.collider);
    if (!pass.all_pieces && view.rigid.rigids[world.rigids.first + record.rigid].modes.count == 0) continue;
    const float weight = part(rows.weights[row], rows.by_vertex.items[i] % 4);
    const Block<float> block = unpacked(rows.results[row].block);
    if (block.stiffness.diagonal == Vec3f{}) continue;
    const Vec3d arm = arm_of_row(view, row, view.rigid.strides[world.rigids.first + record.rigid]);
    const Stop<float> stop = stop_of(rows.results[row]);
    Reaction& reaction = touched(reactions[record.rigid]);
    reaction.load += acting_at(vec_cast<double>((-weight * max(stop.pressure, 0.F)) * stop.normal), arm);
    reaction.restitution = max(reaction.restitution, max(record.restitution, view.vertices.restitution[vertex]));
    reaction.softness = max(reaction.softness, 2 * view.vertices.surface[vertex].half_thickness /
                                                   view.vertices.surface[vertex].compression);
    const bool free = view.vertices.trial[vertex].freedom > 0;
    const Vec3f force = free ? block.force - block.stiffness * piece_motion(view, vertex) : block.force;
    add_at(free ? reaction.shared : reaction.own, Block<float>{-weight * force, weight * block.stiffness},
           vec_cast<float>(arm));
  }
}

// The contacts that sleeping faces keep have no rows. Each acts at the middle of its feature.
SATEEN_FN void add_kept_reactions(const View& view, const World& world, int vertex, Reaction* reactions) {
  const ContactView& contact = view.contact;
  for (int i = contact.faces_by_vertex.first[vertex]; i < contact.faces_by_vertex.first[vertex + 1]; ++i) {
    const int face = contact.faces_by_vertex.items[i];
    const Range run = run_of(contact.first_contact, face, *view.rows[kContactRows].count);
    if (run.count == 0 || !is_asleep(view, contact.faces[face])) continue;
    for (int row = run.first; row < run.first + run.count; ++row) {
      const Contact& kept = contact.contacts[row];
      const int rigid = collider_of(view, world, kept.key.collider).rigid;
      const Vec3<int> corners = corners_of(contact.faces[face], kept.key.cloth_feature);
      const Position<float>* position = view.vertices.position;
      const Float4 offset = (position[corners.y] - position[corners.x]) + (position[corners.z] - position[corners.x]);
      const Vec3d arm = arm_to(view, corners.x, (1 / static_cast<float>(size_of(kept.key.cloth_feature))) * xyz(offset),
                               view.rigid.strides[world.rigids.first + rigid].centre);
      RigidBlock& own = touched(reactions[rigid]).own;
      own.force += -force_of(kept.state);
      own.torque += cross(force_of(kept.state), vec_cast<float>(arm));
    }
  }
}

// What a pinned vertex hands on to its pin, apart from the pull of the cloth.
SATEEN_FN Block<float> load_on_pin(const View& view, int vertex) {
  VertexSum sum{inertia_block(view.vertices, vertex)};
  sum_rows(view, vertex, sum);
  return unpacked(sum.block);
}

SATEEN_FN void add_grip_reaction(const View& view, int index, Pass pass, int vertex, Reaction* reactions) {
  const int holder = holder_of(view, vertex);
  if (holder < 0) return;
  // A substep's first pass comes before its first evaluation of bending.
  const bool bent = pass.iteration > 0 || pass.all_pieces;
  const World& world = view.worlds[index];
  auto [pull, per_stride] =
      pin_reaction(view, index, vertex, bent ? view.vertices.bending[vertex] : ScalarBlock<float>{});
  const float strides = view.pieces.steps[view.vertices.piece[vertex]].shift.strides;
  pull.force += -(pull.stiffness * piece_motion(view, vertex));
  if (strides != 0) pull.force += -strides * per_stride;
  const Vec3d& centre = view.rigid.strides[world.rigids.first + holder].centre;
  const Vec3f arm = vec_cast<float>(arm_to(view, vertex, xyz(view.vertices.trial[vertex]), centre));
  Reaction& reaction = touched(reactions[holder]);
  add_at(reaction.shared, Block<float>{-pull.force, pull.stiffness}, arm);
  add_at(reaction.own, load_on_pin(view, vertex), arm);
}

SATEEN_FN void sum_reactions(const View& view, Pass pass, int index) {
  const Chunk& chunk = view.pieces.chunks[index];
  const World& world = view.worlds[chunk.world];
  if (world.rigids.count == 0 || !is_reacting(view, chunk.world, pass)) return;
  Reaction* reactions = reactions_of(view, world, index);
  for (int i = 0; i < world.rigids.count; ++i) reactions[i].touched = 0;
  for (int i = chunk.entries.first; i < chunk.entries.first + chunk.entries.count; ++i) {
    add_contact_reactions(view, world, pass, view.pieces.entries[i], reactions);
    if (is_asleep(view, view.clocks[chunk.world], view.pieces.entries[i]))
      add_kept_reactions(view, world, view.pieces.entries[i], reactions);
    add_grip_reaction(view, chunk.world, pass, view.pieces.entries[i], reactions);
  }
}

SATEEN_FN void follow_movers(const View& view, Pass pass, int row) {
  Contact& contact = view.contact.contacts[row];
  const World& world = view.worlds[contact.world];
  if (world.modes.count == 0 || !is_relaxing(view.clocks[contact.world], pass)) return;
  const Stride& stride = stride_of(view, world, contact.key.collider);
  if (stride.mass == 0) return;
  contact.state.origin += pack(vec_cast<float>(motion_at(stride.nudge, arm_of_row(view, row, stride))));
}

SATEEN_FN void carry_grips(const View& view, Pass pass, int vertex) {
  const int index = world_of_vertex(view, vertex);
  const World& world = view.worlds[index];
  const int holder = holder_of(view, vertex);
  if (holder < 0 || world.modes.count == 0 || !is_relaxing(view.clocks[index], pass)) return;
  const Stride& stride = view.rigid.strides[world.rigids.first + holder];
  Offset<float>& trial = view.vertices.trial[vertex];
  trial += pack(vec_cast<float>(motion_at(stride.nudge, arm_to(view, vertex, xyz(trial), stride.centre))));
}

}  // namespace sateen
