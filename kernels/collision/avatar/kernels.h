// Moves the vertices of bodies.
//
// An animated body crosses itself, and cloth between the two parts has nowhere to be. There the body gives way: the
// certificate dents it rather than let anything cross, and a dent presses back with a bounded force until it is gone.
// So cloth is always on its own side of the dented surface, and is free as soon as the parts separate.
#pragma once

#include "kernels/data/avatar_access.h"
#include "kernels/data/point_rows.h"
#include "kernels/data/pose.h"

namespace sateen {

// m: a dent shallower than this is rounding, and has healed.
inline constexpr float kHealed = 1e-6F;
// m: a dent deeper than this softens its neighbours, so that a pinch that rolls on needs no rounds of the certificate.
inline constexpr float kSpreadingDent = 1e-3F;
// A row at this share of the force that reaches its wall is in a pinch: some 200 kPa with the default fabric.
inline constexpr float kPinchLoad = 0.25F;

SATEEN_FN bool is_beside_a_dent(const View& view, int vertex) {
  const Groups& neighbours = view.vertices.neighbours;
  for (int i = neighbours.first[vertex]; i < neighbours.first[vertex + 1]; ++i) {
    const Vec3f& dent = view.avatars.flesh[neighbours.items[i]].dent;
    if (dot(dent, dent) > kSpreadingDent * kSpreadingDent) return true;
  }
  return false;
}

// To the other stages a body's vertex is a pin. Its m/h^2 sets the penalty of its rows.
SATEEN_FN void pose_avatars(const View& view, Pass /*pass*/, int item) {
  const int vertex = view.avatars.vertices[item];
  const int world = world_of_vertex(view, vertex);
  const Clock& clock = view.clocks[world];
  if (!is_opening(clock)) return;
  Flesh& flesh = view.avatars.flesh[vertex];
  flesh.posed = offset_to_guide(view, vertex - view.worlds[world].first_avatar_vertex, vertex);
  const bool soft = flesh.pressed != 0 || !(flesh.dent == Vec3f{}) || is_beside_a_dent(view, vertex);
  flesh.soft = static_cast<int>(soft);
  const Vec3f coasting = flesh.posed + (flesh.dent + clock.h * flesh.rate);
  view.vertices.trial[vertex] = {coasting, 0};
  view.vertices.target[vertex] = {coasting, soft ? flesh_mass(view, vertex) / (clock.h * clock.h) : kHuge};
}

SATEEN_FN Vec3f at_most(float length, const Vec3f& a) { return (length / max(norm(a), length)) * a; }

// The vertex update of a soft vertex. It heads back at a steady speed, as far as a bounded force takes it.
SATEEN_FN void yield_avatars(const View& view, Pass pass, int item) {
  const int vertex = view.avatars.vertices[item];
  const Clock& clock = view.clocks[world_of_vertex(view, vertex)];
  const Flesh& flesh = view.avatars.flesh[vertex];
  if (!is_relaxing(clock, pass) || flesh.soft == 0) return;
  const Vec3f trial = xyz(view.vertices.trial[vertex]);
  const Target<float>& target = view.vertices.target[vertex];
  const Vec3f aim = flesh.posed + (flesh.dent - at_most(view.tuning.flesh_return * clock.h, flesh.dent));

  PackedBlock own{
      pack(target.inertia * (xyz(target) - trial)), {target.inertia, target.inertia, target.inertia, 0}, {}};
  VertexSum sum{own};
  sum_rows(view, vertex, sum);
  const Block<float> block = unpacked(sum.block);
  const float strength = view.tuning.flesh_pressure * view.vertices.surface[vertex].area;
  own.force += pack(at_most(strength, block.stiffness * (aim - trial) - block.force));
  const Vec3f moved = trial + solve_with_rows(view, vertex, unpacked(own));
  view.vertices.trial[vertex] = {norm(moved - flesh.posed) < kHealed ? flesh.posed : moved, 0};
}

// Ends a substep. Cloth in a dent deeper than its margin may be inside the body as animated, which is a conflict.
SATEEN_FN void note_dents(const View& view, Pass /*pass*/, int item) {
  const int vertex = view.avatars.vertices[item];
  const Clock& clock = view.clocks[world_of_vertex(view, vertex)];
  if (!is_closing(clock)) return;
  Flesh& flesh = view.avatars.flesh[vertex];
  const Vec3f dent = xyz(view.vertices.trial[vertex]) - flesh.posed;
  flesh.rate = dent == Vec3f{} ? Vec3f{} : (1 / clock.h) * (dent - flesh.dent);
  flesh.dent = dent;
  flesh.pressed = 0;
  const RowView& rows = view.rows[kSelfContactRows];
  for (int i = rows.by_vertex.first[vertex]; i < rows.by_vertex.first[vertex + 1]; ++i) {
    const int row = rows.by_vertex.items[i] / 4;
    const ContactState& contact = view.self.contacts[row].state;
    flesh.pressed |=
        static_cast<int>(contact.multiplier.pressure > kPinchLoad * contact.law.stiffness * contact.law.depth);
    const int cloth = cloth_vertex_of(view, rows.vertices[row]);
    if (norm(dent) > view.vertices.surface[cloth].half_thickness) raise(view.vertices.conflict[cloth]);
  }
}

}  // namespace sateen
