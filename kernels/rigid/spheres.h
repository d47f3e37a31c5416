// The spin of nominated vertices. It follows from the friction multipliers of their contacts, and moves those rows'
// origins in turn. A friction penalty of at most the rim's inertia makes that exchange converge, and for one contact
// it is exact at once.
#pragma once

#include "kernels/data/point_rows.h"
#include "kernels/math/series.h"

namespace sateen {

inline constexpr float kSphereInertia = 0.4F;  // of m r^2

// A row touches a sphere where the vertex is alone on its side.
SATEEN_FN bool is_alone(float weight) { return abs(weight) == 1; }

// Torque over radius. A sphere on the far side of a row has both its arm and its force reversed.
struct FrictionSum {
  Vec3f torque{};
  int rows = 0;

  SATEEN_FN void add(const View& view, int kind, int row, float weight) {
    if ((kind != kContactRows && kind != kSelfContactRows) || !is_alone(weight)) return;
    const ContactState& contact =
        kind == kContactRows ? view.contact.contacts[row].state : view.self.contacts[row].state;
    torque += cross(xyz(contact.multiplier), xyz(contact.normal));
    rows += static_cast<int>(contact.multiplier.pressure > 0);
  }
};

SATEEN_FN void turn_spheres(const View& view, Pass pass, int index) {
  const int vertex = view.spheres.records[index].vertex;
  const Clock& clock = view.clocks[world_of_vertex(view, vertex)];
  if (!is_relaxing(clock, pass)) return;
  FrictionSum friction;
  sum_rows(view, vertex, friction);
  const float compliance = clock.h * clock.h / (kSphereInertia * view.vertices.position[vertex].mass);
  const Vec3f displacement =
      (clock.h * view.vertices.as_point[vertex].half_thickness) * xyz(view.spheres.states[index].spin) +
      compliance * friction.torque;
  Turning& turning = view.spheres.turnings[index];
  const Vec3f nudge =
      pass.detection == Detection::kBeforeDescent ? displacement : displacement - xyz(turning.displacement);
  turning = {pack(displacement), {nudge, static_cast<float>(max(friction.rows, 1)) * compliance}};
}

template <class Row>
SATEEN_FN void roll_row(const View& view, Pass pass, const RowView& rows, Row* contacts, int row) {
  if (!is_relaxing(view.clocks[contacts[row].world], pass)) return;
  Nudge nudge{};
  SATEEN_UNROLL
  for (int k = 0; k < 4; ++k) {
    const int sphere = view.spheres.of_vertex[rows.vertices[row].at[k]];
    if (sphere >= 0 && is_alone(part(rows.weights[row], k))) nudge += view.spheres.turnings[sphere].nudge;
  }
  if (nudge.compliance == 0) return;
  ContactState& contact = contacts[row].state;
  contact.origin += pack(cross(xyz(nudge), xyz(contact.normal)));
  contact.law.friction_penalty = 1 / nudge.compliance;
}

SATEEN_FN void roll_contacts(const View& view, Pass pass, int row) {
  roll_row(view, pass, view.rows[kContactRows], view.contact.contacts, row);
}

SATEEN_FN void roll_self_contacts(const View& view, Pass pass, int row) {
  roll_row(view, pass, view.rows[kSelfContactRows], view.self.contacts, row);
}

SATEEN_FN void commit_spheres(const View& view, Pass /*pass*/, int index) {
  const Sphere& sphere = view.spheres.records[index];
  const Clock& clock = view.clocks[world_of_vertex(view, sphere.vertex)];
  if (!is_closing(clock)) return;
  const float rim = clock.h * view.vertices.as_point[sphere.vertex].half_thickness;
  view.spheres.states[index].spin =
      (decay(sphere.angular_damping * clock.h) / rim) * view.spheres.turnings[index].displacement;
}

}  // namespace sateen
