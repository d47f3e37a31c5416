// The spin of nominated vertices. It follows from the friction multipliers of their contacts, and moves those rows'
// origins in turn. A friction penalty of at most the rim's inertia makes that exchange converge, and for one contact
// it is exact at once.
#pragma once

#include "kernels/math/series.h"
#include "kernels/stages/point_rows.h"

namespace sateen {

inline constexpr float kSphereInertia = 0.4F;  // of m r^2

// A row touches a sphere where the vertex is alone on its side.
SATEEN_FN bool is_alone(float weight) { return magnitude(weight) == 1; }

// Torque over radius. A sphere on the far side of a row has both its arm and its force reversed.
struct FrictionSum {
  Vec3f torque{};
  int rows = 0;

  SATEEN_FN void add(const View& view, int kind, int row, float weight) {
    if ((kind != kContactRows && kind != kLayerRows) || !is_alone(weight)) return;
    const ContactState& contact =
        kind == kContactRows ? view.contact.contacts[row].state : view.layers.contacts[row].state;
    torque += cross(xyz(contact.multiplier), xyz(contact.normal));
    rows += static_cast<int>(contact.multiplier.w > 0);
  }
};

SATEEN_FN void turn_spheres(const View& view, Pass pass, int index) {
  const int vertex = view.spheres.records[index].vertex;
  const Clock& clock = view.clocks[world_of_vertex(view, vertex)];
  if (!is_relaxing(clock, pass)) return;
  FrictionSum friction;
  sum_rows(view, vertex, friction);
  const float compliance = clock.h * clock.h / (kSphereInertia * view.vertices.position[vertex].w);
  const Vec3f way = (clock.h * view.vertices.as_point[vertex].x) * xyz(view.spheres.states[index].spin) +
                    compliance * friction.torque;
  Turning& turning = view.spheres.turnings[index];
  const Vec3f nudge = pass.index == kBeforeDescent ? way : way - xyz(turning.way);
  turning = {pack(way), pack(nudge, static_cast<float>(greater(friction.rows, 1)) * compliance)};
}

template <class Record>
SATEEN_FN void roll_row(const View& view, Pass pass, const RowView& rows, Record* contacts, int row) {
  if (!is_relaxing(view.clocks[contacts[row].world], pass)) return;
  Float4 nudge{};
  SATEEN_UNROLL
  for (int k = 0; k < 4; ++k) {
    const int sphere = view.spheres.of_vertex[rows.vertices[row].at[k]];
    if (sphere >= 0 && is_alone(part(rows.weights[row], k))) nudge += view.spheres.turnings[sphere].nudge;
  }
  if (nudge.w == 0) return;
  ContactState& contact = contacts[row].state;
  contact.origin += pack(cross(xyz(nudge), xyz(contact.normal)));
  contact.law.z = 1 / nudge.w;
}

SATEEN_FN void roll_contacts(const View& view, Pass pass, int row) {
  roll_row(view, pass, view.rows[kContactRows], view.contact.contacts, row);
}

SATEEN_FN void roll_layer_contacts(const View& view, Pass pass, int row) {
  roll_row(view, pass, view.rows[kLayerRows], view.layers.contacts, row);
}

SATEEN_FN void commit_spheres(const View& view, Pass /*pass*/, int index) {
  const Sphere& sphere = view.spheres.records[index];
  const Clock& clock = view.clocks[world_of_vertex(view, sphere.vertex)];
  if (!is_closing(clock)) return;
  const float rim = clock.h * view.vertices.as_point[sphere.vertex].x;
  view.spheres.states[index].spin = (decay(sphere.angular_damping * clock.h) / rim) * view.spheres.turnings[index].way;
}

}  // namespace sateen
