// Blows of spheres and loose particles, which are far faster and heavier than the vertices that rows are tuned for.
#pragma once

#include "kernels/collision/collider/vicinity.h"
#include "kernels/collision/self/pairs.h"
#include "kernels/data/point_rows.h"
#include "kernels/data/rigid_access.h"

namespace sateen {

SATEEN_FN float mass_if_loose(const View& view, int vertex) {
  return is_lone(view, vertex) && view.vertices.trial[vertex].freedom > 0 ? view.vertices.position[vertex].mass : kHuge;
}

// kg: of the free, loose particles in a row between layers, if it has any; of two, the lighter.
SATEEN_FN float ball_mass_in(const View& view, const Int4& vertices) {
  const float mass = min(mass_if_loose(view, vertices.at[0]), mass_if_loose(view, vertices.at[3]));
  return mass < kHuge ? mass : 0;
}

// Cloth under a particle carries it as it would a free body (terms/contact/kernels.h).
SATEEN_FN void feel_balls(const View& view, Pass /*pass*/, int vertex) {
  const RowView& rows = view.rows[kSelfContactRows];
  if (!is_solving(view.clocks[world_of_vertex(view, vertex)]) || is_ball(view, vertex)) return;
  for (int i = rows.by_vertex.first[vertex]; i < rows.by_vertex.first[vertex + 1]; ++i) {
    const float mass = ball_mass_in(view, rows.vertices[rows.by_vertex.items[i] / 4]);
    view.rigid.pressing[vertex] = max(view.rigid.pressing[vertex], mass);
  }
}

// Whether a row is a ball's, against a collider that does not give way.
SATEEN_FN bool bounces_off(const View& view, const Contact& contact, int row) {
  if (contact.key.cloth_feature >= kFirstEdge || !is_ball(view, view.rows[kContactRows].vertices[row].at[0]))
    return false;
  const World& world = view.worlds[contact.world];
  return world.modes.count == 0 || stride_of(view, world, contact.key.collider).mass == 0;
}

// Before the commit, while both velocities are at hand. Each of two spheres has a row on the other, and takes its own
// share of the impulse from that.
SATEEN_FN void weigh_rebounds(const View& view, Pass /*pass*/, int index) {
  const VertexView& vertices = view.vertices;
  const int own = view.spheres.records[index].vertex;
  const Clock& clock = view.clocks[world_of_vertex(view, own)];
  if (!is_closing(clock)) return;
  Vec3f gain{};
  const Range run = run_of(view.self.first_contact, own, *view.rows[kSelfContactRows].count);
  for (int row = run.first; row < run.first + run.count; ++row) {
    const Int4& pair = view.rows[kSelfContactRows].vertices[row];
    const int other = pair.at[3];
    ContactState& contact = view.self.contacts[row].state;
    if (!ends_in_point(pair) || !is_sphere(view, other) || contact.multiplier.pressure == 0) continue;
    const Vec3f normal = xyz(contact.normal);
    const float closing = dot(normal, xyz(vertices.velocity[other] - vertices.velocity[own]));
    if (closing < view.tuning.least_impact) continue;
    const World& world = view.worlds[world_of_vertex(view, own)];
    const Vec3f parting = (goal_of(view, world, own) - xyz(vertices.residue[own])) -
                          (goal_of(view, world, other) - xyz(vertices.residue[other]));
    const float lacking =
        max(vertices.restitution[own], vertices.restitution[other]) * closing - dot(normal, parting) / clock.h;
    const float mobility = vertices.trial[own].freedom / vertices.position[own].mass;
    gain +=
        (lacking * mobility / max(mobility + vertices.trial[other].freedom / vertices.position[other].mass, kTiny)) *
        normal;
    contact.multiplier = {};
  }
  view.spheres.states[index].rebound = pack(gain);
}

// After the commit: Newton's law on the velocity, exact at any speed. The row forgets the blow, or it would push again.
SATEEN_FN void bounce_balls(const View& view, Pass /*pass*/, int vertex) {
  const int world = world_of_vertex(view, vertex);
  const Clock& clock = view.clocks[world];
  const RowView& rows = view.rows[kContactRows];
  if (!is_closing(clock) || !is_ball(view, vertex)) return;
  Velocity<float>& velocity = view.vertices.velocity[vertex];
  if (is_sphere(view, vertex)) velocity += view.spheres.states[view.spheres.of_vertex[vertex]].rebound;
  if (view.colliders.count == 0) return;
  for (int i = rows.by_vertex.first[vertex]; i < rows.by_vertex.first[vertex + 1]; ++i) {
    const int row = rows.by_vertex.items[i] / 4;
    Contact& contact = view.contact.contacts[row];
    if (!bounces_off(view, contact, row) || contact.rebound < view.tuning.least_impact ||
        contact.state.multiplier.pressure == 0)
      continue;
    const Vec3f normal = xyz(contact.state.normal);
    const Frame& frame = frame_of(view, view.worlds[world], contact.key.collider);
    const Vec3f start = xyz(vicinity_of(view, view.worlds[world], contact.key.collider, vertex).start);
    const float carried = dot(normal, frame.turn * start + frame.shift) / clock.h;
    const float restitution =
        max(view.vertices.restitution[vertex], collider_of(view, view.worlds[world], contact.key.collider).restitution);
    velocity += pack((carried + restitution * contact.rebound - dot(normal, xyz(velocity))) * normal);
    contact.state.multiplier = {};
  }
}

}  // namespace sateen
