// What contacts with colliders and contacts between layers do alike. A Record has a `state` and a `world`.
#pragma once

#include "kernels/rows/contact.h"
#include "kernels/stages/point_rows.h"
#include "kernels/stages/rigid_access.h"

namespace sateen {

// A dual update believes a penetration of at most this many depths from margin to wall.
inline constexpr float kDualReach = 1;
// Times the m/h^2 of a collider that gives way: the highest penalty under it. At 1 a ball rebounds at a sixth of its
// speed.
inline constexpr float kMostFirmness = 8;

// Shares of a row's depth, and of what is left of that. At the last, the spring is 2,500 times as stiff.
inline constexpr float kKnee = 0.6F;
inline constexpr float kLeastRoom = 0.02F;

SATEEN_FN bool is_nearly_closed(const ContactState& contact) { return contact.origin.w > -0.25F * contact.law.w; }

// A penalty grows with the load, so that a multiplier can never throw a vertex farther than the wall is deep.
// Only light loads have a slight error: a pinch must get its force at once.
SATEEN_FN void settle(ContactState& contact, float penalty, float friction_penalty, const Tuning& tuning, float h,
                      float slight_error) {
  const Vec3f normal = xyz(contact.normal);
  const Vec3f friction = xyz(contact.multiplier) - dot(normal, xyz(contact.multiplier)) * normal;
  const float load = contact.multiplier.w;
  const float depth = contact.law.w;
  contact.multiplier = pack(friction, load);
  contact.law.x += tuning.smoothing * load / depth;
  contact.law.y = greater(penalty, load / depth);
  contact.law.z = greater(friction_penalty, norm(friction) / depth);
  contact.origin.w =
      eased_penetration(contact.origin.w, load, contact.law.x, depth,
                        {tuning.recovery, tuning.slight_recovery,
                         greater(slight_error * depth - load / contact.law.x, 0.F), tuning.contact_parting * h});
}

// A dashpot beside the spring, for opening and closing alike. Over one substep the two are a stiffer spring that
// starts nearer to where the pair is. `ratio` is the damping over the substep.
SATEEN_FN void damp(ContactState& contact, float ratio) {
  const float shift = clamped(contact.origin.w, 0.F, contact.law.w) * ratio / (1 + ratio);
  contact.origin.w -= shift;
  contact.law.w -= shift;
  contact.law.x *= 1 + ratio;
}

// Cloth under a collider that gives way must hand on forces that are far beyond its own inertia, and within a substep
// or two. So there a penalty follows its load closely, and at every dual update. Far past that collider's inertia
// it would stop it no sooner, and its multiplier would overshoot without bound.
SATEEN_FN void firm_up(ContactState& contact, float mass, const Tuning& tuning, float h) {
  const float depth = tuning.firm_depth * contact.law.w;
  const float most = kMostFirmness * mass / (h * h);
  contact.law.y = greater(contact.law.y, lesser(contact.multiplier.w / depth, most));
  contact.law.z = greater(contact.law.z, lesser(norm(xyz(contact.multiplier)) / depth, most));
}

// Rows at a hard wall on both sides of one triangle contradict each other, and their multipliers would grow against
// each other without end. So under that collider the spring stiffens instead, from kKnee of its depth and as if without
// bound. It is linear over one substep. Returns the penetration at which that line has the spring's force.
SATEEN_FN float stiffen(ContactState& contact, float penetration) {
  const float knee = kKnee * contact.law.w;
  if (penetration <= knee) return penetration;
  const float room = contact.law.w - knee;
  const float on_curve = lesser(penetration - knee, (1 - kLeastRoom) * room);
  const float rise = room / (room - on_curve);
  contact.law.x *= rise * rise;
  return (knee + rise * on_curve) / (rise * rise) + (penetration - knee - on_curve);
}

// It would also ring on the spring, by an amount that depends on the substep. A dashpot well past the critical one
// takes that away, and leaves all rebound to the restitution (stages/kicks.h). Easing would take the dashpot's force
// for an error, so it is undone as far as the certificate lets cloth come.
SATEEN_FN void bear(ContactState& contact, float penetration, float mass, const Tuning& tuning, float h) {
  if (mass == 0) return;
  const float deepest = contact.law.w * (1 - 0.5F * tuning.wall) / (1 - tuning.wall);
  const float own = stiffen(contact, lesser(penetration, greater(contact.origin.w, deepest)));
  const float ratio = tuning.firm_damping * root(mass / contact.law.x) / h;
  contact.origin.w = own > 0 ? own / (1 + ratio) : own;
  contact.law.x *= 1 + ratio;
  firm_up(contact, mass, tuning, h);
}

struct Impact {
  float restitution;
  float rebound;      // m/s, as handed on with the load
  float penetration;  // m, at the substep's start
  float closing;      // m, as predicted for the substep
  float h;
  float least_speed;
};

// Newton's law, as a row: one that was struck is held to opening at its rebound speed until it is clear. Returns that
// speed, to be handed on.
SATEEN_FN float rebound(ContactState& contact, const Impact& impact) {
  if (contact.multiplier.w == 0) {
    return impact.closing > impact.least_speed * impact.h ? impact.restitution * impact.closing / impact.h : 0;
  }
  const float opening = impact.rebound * impact.h;
  if (opening == 0 || impact.penetration < -0.5F * opening) return 0;
  contact.origin.w = opening + lesser(contact.multiplier.w / contact.law.x, contact.law.w);
  return impact.rebound;
}

// Their rows join no vertex's sums.
template <class Record>
SATEEN_FN void keep_contacts(const RowView& rows, Record* contacts, const Record* last, Range run, int vertex) {
  for (int i = 0; i < run.count; ++i) {
    contacts[run.first + i] = last[i];
    rows.vertices[run.first + i] = {{vertex, vertex, vertex, vertex}};
    rows.keys[run.first + i] = {{-1, -1, -1, -1}};
  }
}

template <class Real>
struct LoadedContact {
  ContactRow<Real> row;
  Vec3<Real> motion;
};

template <class Real, class Record>
SATEEN_FN LoadedContact<Real> load_contact(const View& view, const RowView& rows, const Record* contacts, int first) {
  constexpr int kRecords = sizeof(Record) / sizeof(Float4);
  const ContactState& contact = contacts[first].state;
  const Quad<Real> normal = Lane<Real>::load(&contact.normal, kRecords);
  const Quad<Real> origin = Lane<Real>::load(&contact.origin, kRecords);
  const Quad<Real> multiplier = Lane<Real>::load(&contact.multiplier, kRecords);
  const Quad<Real> law = Lane<Real>::load(&contact.law, kRecords);
  const Quad<Real> weights = Lane<Real>::load(rows.weights + first);
  const int* vertices = reinterpret_cast<const int*>(rows.vertices + first);
  const Float4* trial = view.vertices.trial;
  const Vec3<Real> point = weights.xyz.x * Lane<Real>::gather(trial, vertices, 4).xyz +
                           weights.xyz.y * Lane<Real>::gather(trial, vertices + 1, 4).xyz +
                           weights.xyz.z * Lane<Real>::gather(trial, vertices + 2, 4).xyz +
                           weights.w * Lane<Real>::gather(trial, vertices + 3, 4).xyz;
  return {{normal.xyz, normal.w, origin.w, multiplier.xyz, multiplier.w, law.xyz.x, law.xyz.y, law.xyz.z, law.w},
          point - origin.xyz};
}

template <class Real, class Record>
SATEEN_FN void evaluate_contact_rows(const View& view, const RowView& rows, const Record* contacts, int first) {
  const LoadedContact<Real> contact = load_contact<Real>(view, rows, contacts, first);
  store_row(rows, first, contact_row(contact.row, contact.motion));
}

// The normal multiplier takes the share `step` of its change.
template <class Record>
SATEEN_FN void update_contact_dual(const View& view, Pass pass, const RowView& rows, Record* contacts, int row,
                                   float step = 1) {
  if (!is_relaxing(view.clocks[contacts[row].world], pass)) return;
  ContactState& contact = contacts[row].state;
  const LoadedContact<float> loaded = load_contact<float>(view, rows, contacts, row);
  const ContactResponse<float> response = respond(loaded.row, loaded.motion);
  // A sweep that left the row far from solved says little about its force.
  const float most = contact.multiplier.w + kDualReach * contact.law.y * contact.law.w;
  const float aim = response.unclamped_pressure;
  contact.multiplier = pack(response.friction, clamped(aim + (1 - step) * (contact.multiplier.w - aim), 0.F, most));
  const float mass = pressing_on(view, rows.vertices[row].at[0]);
  if (mass > 0) firm_up(contact, mass, view.tuning, view.clocks[contacts[row].world].h);
}

}  // namespace sateen
