// The certificate against colliders. An anchor never passes one of its planes, and each plane keeps its pair apart
// along the whole straight way between two anchors, so nothing crosses. Most anchors go straight to their trial; the
// rest take rounds.
#pragma once

#include "kernels/collision/collider/vicinity.h"
#include "kernels/data/rigid_access.h"

namespace sateen {

// A non-finite offset passes, so that the frame's tally finds it.
template <class Real>
SATEEN_FN auto is_past_reach(const View& view, const Vicinity& vicinity, int first, const Vec3<Real>& offset) {
  constexpr int kRecords = sizeof(Vicinity) / sizeof(Float4);
  const Vec3<Real> displacement = offset - Lane<Real>::load(&vicinity.base, kRecords).xyz;
  const Real reach = Lane<Real>::load(&vicinity.from, kRecords).radius +
                     kSpareReach * Lane<Real>::load(view.vertices.as_point + first).half_thickness;
  return dot(displacement, displacement) > reach * reach;
}

SATEEN_FN bool is_within_reach(const View& view, const World& world, int vertex, const Vec3f& offset) {
  bool inside = true;
  for (const int collider : awake_in(view, world))
    inside &= !is_past_reach(view, vicinity_of(view, world, collider, vertex), vertex, offset);
  return inside;
}

SATEEN_FN void hold_world(const View& view, int world) {
  raise(view.clocks[world].held);
  if (view.clocks[world].leaps > 0) raise(view.clocks[world].touched);
  raise(view.status->held);
  if (view.status->whole != 0) raise(view.status->in_rounds);
}

SATEEN_FN void check_planes(const View& view, Pass /*pass*/, int index) {
  const Pair& pair = view.contact.pairs[index];
  SATEEN_UNROLL
  for (int k = 0; k < 4; ++k) {
    const int vertex = view.contact.pair_vertices[index].at[k];
    if (vertex < 0) continue;
    Vec3f trial = xyz(view.vertices.trial[vertex]);
    if (view.rigid.mode_count > 0) {
      const int collider = view.contact.candidates[pair.candidate].key.collider;
      trial = less_yield(view, view.worlds[world_of_vertex(view, vertex)], collider, vertex, trial);
    }
    if (dot(xyz(pair.normal), trial) < part(pair.bounds, k)) raise(view.contact.blocked[vertex]);
  }
}

// A bit for each vertex whose trial has left the reach of its pairs. Before the rounds, vicinities know only where the
// colliders were predicted to go.
template <class Real>
SATEEN_FN unsigned strays(const View& view, const World& world, int first, const Vec3<Real>& trial) {
  const unsigned cloth = bits_of(Lane<Real>::convert(view.vertices.piece + first) > -1.F);
  if (cloth == 0) return 0;
  unsigned strayed = 0;
  for (const int collider : awake_in(view, world)) {
    strayed |= bits_of(is_past_reach(view, vicinity_of(view, world, collider, first), first,
                                     less_yield(view, world, collider, first, trial)));
  }
  return strayed & cloth;
}

template <class Real>
SATEEN_FN void release_anchors(const View& view, Pass /*pass*/, int first) {
  constexpr int kWidth = Lane<Real>::kWidth;
  const int index = world_of_vertex(view, first);
  if (!is_solving(clock_of_vertex(view, first))) return;
  const World& world = view.worlds[index];
  if (world.clusters.count > 0) {
    Lane<Real>::write(view.self.zones + first, Records<Real>{});
    for (int lane = 0; lane < kWidth; ++lane) view.self.stirred[first + lane] = 0;
  }
  if (world.colliders.count == 0) return;
  const Vec3<Real> trial = Lane<Real>::load(view.vertices.trial + first).xyz;
  Lane<Real>::store(view.vertices.anchor + first, {trial, kArrived});
  unsigned held =
      (~Lane<Real>::equal(view.contact.blocked + first, 0) & first_bits(kWidth)) | strays(view, world, first, trial);
  if (held != 0) hold_world(view, index);
  for (; held != 0; held &= held - 1) {
    view.contact.blocked[first + lowest_bit(held)] = 0;
    view.vertices.anchor[first + lowest_bit(held)].progress = kCarried;
  }
}

// The half-spaces of one vertex.
struct Planes {
  const ContactView& contact;
  int vertex;

  [[nodiscard]] SATEEN_FN int begin() const { return contact.pairs_by_vertex.first[vertex]; }
  [[nodiscard]] SATEEN_FN int end() const { return contact.pairs_by_vertex.first[vertex + 1]; }
  [[nodiscard]] SATEEN_FN const Pair& pair(int i) const { return contact.pairs[contact.pairs_by_vertex.items[i] / 4]; }
  // How far an offset is on the right side.
  [[nodiscard]] SATEEN_FN float slack(int i, const Vec3f& offset) const {
    return dot(xyz(pair(i).normal), offset) - part(pair(i).bounds, contact.pairs_by_vertex.items[i] % 4);
  }
};

struct Breach {
  int plane = -1;
  float depth = 0;
};

SATEEN_FN Breach worst_breach(const Planes& planes, const Vec3f& offset) {
  Breach worst;
  for (int i = planes.begin(); i < planes.end(); ++i) {
    const float depth = -planes.slack(i, offset);
    if (depth > worst.depth) worst = {i, depth};
  }
  return worst;
}

// The most that an offset is past the wall of a plane that it breaches. Small breaches add up over substeps.
SATEEN_FN float depth_past_wall(const Planes& planes, const Vec3f& offset, float rounding) {
  float worst = 0;
  for (int i = planes.begin(); i < planes.end(); ++i) {
    const float breach = -planes.slack(i, offset);
    const float deficit = part(planes.pair(i).deficits, planes.contact.pairs_by_vertex.items[i] % 4);
    if (breach > rounding) worst = max(worst, deficit + breach);
  }
  return worst;
}

SATEEN_FN bool is_conflict(const View& view, const Planes& planes, const Vec3f& offset) {
  const float margin = margin_of(view, planes.vertex);
  return depth_past_wall(planes, offset, 1e-4F * margin) > 0.5F * wall_share(view, planes.vertex) * margin;
}

// Steps onto the worst plane until none is breached, so a blocked vertex slides along what blocks it. Between planes
// that leave no room it ends half way.
SATEEN_FN Vec3f projected(const Planes& planes, Vec3f offset, float overshoot) {
  constexpr int kSteps = 24;
  for (int step = 1; step <= kSteps; ++step) {
    const Breach breach = worst_breach(planes, offset);
    if (breach.plane < 0) break;
    offset += (step < kSteps ? breach.depth + overshoot : 0.5F * breach.depth) * xyz(planes.pair(breach.plane).normal);
  }
  return offset;
}

// As far from a valid offset towards another as the planes allow.
SATEEN_FN Vec3f truncated(const Planes& planes, const Vec3f& from, const Vec3f& to) {
  float share = 1;
  for (int i = planes.begin(); i < planes.end(); ++i) {
    const float depth = -planes.slack(i, to);
    const float room = max(planes.slack(i, from), 0.F);
    if (depth > 0) share = min(share, 0.99F * room / (room + depth));
  }
  return from + share * (to - from);
}

// Where colliders move, the anchor is a different point for each. This finds one that suits them all, if any does.
SATEEN_FN bool find_refuge(const View& view, const World& world, const Planes& planes, Vec3f& refuge) {
  const float rounding = 1e-4F * margin_of(view, planes.vertex);
  for (const int collider : awake_in(view, world)) {
    refuge = xyz(vicinity_of(view, world, collider, planes.vertex).base);
    if (worst_breach(planes, refuge).depth <= rounding && is_within_reach(view, world, planes.vertex, refuge)) {
      return true;
    }
  }
  return false;
}

struct Advance {
  Vec3f offset;
  bool conflict;
};

SATEEN_FN Advance advanced(const View& view, const World& world, int vertex) {
  const Planes planes{view.contact, vertex};
  const float margin = margin_of(view, vertex);
  const Vec3f goal = projected(planes, xyz(view.vertices.trial[vertex]), 0.01F * margin);
  const bool reachable = is_within_reach(view, world, vertex, goal);
  const float breach = worst_breach(planes, goal).depth;
  if (reachable && breach == 0) return {goal, false};
  Vec3f refuge;
  if (find_refuge(view, world, planes, refuge)) return {reachable ? truncated(planes, refuge, goal) : refuge, false};
  return {goal, !reachable || is_conflict(view, planes, goal)};
}

// A vertex that is locked to others (collision/self/parting.h) and meets a collider takes the lead, with the collider's
// motion. If it already follows a collider or a pin, no motion suits all, and cloth against cloth wins.
SATEEN_FN Advance advanced_in_zone(const View& view, const World& world, int vertex, Advance advance) {
  Zone& zone = view.self.zones[vertex];
  const Vec3f trial = xyz(view.vertices.trial[vertex]);
  if (zone.rank == kNoZone || advance.offset == trial) return advance;
  const Planes planes{view.contact, vertex};
  if (zone.rank >= kZoneOfCollider) {
    return {trial, !is_within_reach(view, world, vertex, trial) || is_conflict(view, planes, trial)};
  }
  if (Vec3f refuge; find_refuge(view, world, planes, refuge)) advance = {refuge, false};
  zone = {advance.offset - xyz(view.vertices.residue[vertex]), kZoneOfCollider};
  return advance;
}

// The collider that is most in a free vertex's way takes the reaction (rigid/movers.h).
SATEEN_FN void note_shover(const View& view, int world, int vertex) {
  const Offset<float>& trial = view.vertices.trial[vertex];
  if (view.rigid.shovers == nullptr || trial.freedom == 0) return;
  const Planes planes{view.contact, vertex};
  const Breach breach = worst_breach(planes, xyz(trial));
  if (breach.plane < 0) return;
  const int collider = view.contact.candidates[planes.pair(breach.plane).candidate].key.collider;
  view.rigid.shovers[vertex] = 1 + collider_of(view, view.worlds[world], collider).rigid;
  raise(view.clocks[world].shoved);
}

// A collider that gives way may be pushed back this often in a substep (rigid/jams.h).
inline constexpr int kMostRewinds = 12;

SATEEN_FN void note_no_room(const View& view, int world, int vertex) {
  Clock& clock = view.clocks[world];
  const bool is_jam = view.worlds[world].modes.count > 0 && clock.rewinds < kMostRewinds;
  (is_jam ? view.contact.blocked : view.vertices.conflict)[vertex] = 1;
  if (is_jam) raise(clock.jammed);
}

// One round for a held vertex.
SATEEN_FN void advance_anchors(const View& view, Pass pass, int vertex) {
  const int world = world_of_vertex(view, vertex);
  const VertexView& vertices = view.vertices;
  Anchor<float>& anchor = vertices.anchor[vertex];
  const World& own = view.worlds[world];
  if (!is_detecting(clock_of_vertex(view, vertex), pass) || own.colliders.count == 0 || !is_held(anchor)) return;
  Advance advance = advanced(view, own, vertex);
  if (own.clusters.count > 0) advance = advanced_in_zone(view, own, vertex, advance);
  const Offset<float>& trial = vertices.trial[vertex];
  const float margin = margin_of(view, vertex);
  const float left = norm(xyz(trial) - advance.offset);
  const float gain = anchor.progress == kCarried ? kHuge : norm(xyz(trial - anchor)) - left;
  const bool goes_on = left > 0.1F * margin && gain > 0.05F * margin && !is_in_last_rounds(view, world, pass);
  anchor = {advance.offset, goes_on ? kUnderway : kStopped};
  note_shover(view, world, vertex);
  const bool driven_in = !goes_on && trial.freedom == 0 && is_conflict(view, {view.contact, vertex}, xyz(trial));
  if (advance.conflict || driven_in) note_no_room(view, world, vertex);
  if (goes_on) {
    raise(view.clocks[world].gaining);
  } else {
    vertices.held_back[vertex] = max(vertices.held_back[vertex], left);
  }
}

SATEEN_FN void end_round(const View& view, Pass pass, int world) {
  Clock& clock = view.clocks[world];
  if (!is_detecting(clock, pass)) return;
  clock.held = clock.gaining | clock.impacted | clock.rewound;
  clock.gaining = 0;
  clock.impacted = 0;
  ++clock.rounds;
  if (clock.held != 0 && view.status->whole != 0) raise(view.status->in_rounds);
}

}  // namespace sateen
