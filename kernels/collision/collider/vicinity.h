// Where each vertex is, and how far it may go, as seen from each collider. Measured in the collider's own frame, cloth
// that rides along with it is at rest however fast they both move.
#pragma once

#include "kernels/data/rigid_access.h"
#include "kernels/data/sleep_access.h"

namespace sateen {

// An anchor's progress.
inline constexpr float kArrived = 0;   // at its trial
inline constexpr float kCarried = 1;   // still at its start, in the frame of every collider
inline constexpr float kUnderway = 2;  // part of the way
inline constexpr float kStopped = 3;   // as near to its trial as it gets

SATEEN_FN bool is_held(const Anchor<float>& anchor) {
  return anchor.progress == kCarried || anchor.progress == kUnderway;
}

SATEEN_FN Vicinity& vicinity_of(const View& view, const World& world, int collider, int vertex) {
  return view.contact
      .vicinities[world.first_vicinity + collider * world.vertices.count + vertex - world.vertices.first];
}
SATEEN_FN const Frame& frame_of(const View& view, const World& world, int collider) {
  return view.frames[collider_of(view, world, collider).track];
}
// The colliders of a world that are awake. The others have no vicinities and no candidates.
struct Awake {
  const int* first;
  int count;

  [[nodiscard]] SATEEN_FN const int* begin() const { return first; }
  [[nodiscard]] SATEEN_FN const int* end() const { return first + count; }
};
SATEEN_FN Awake awake_in(const View& view, const World& world) {
  return {view.colliders.awake + world.colliders.first, view.clocks[&world - view.worlds].awake};
}

SATEEN_FN float margin_of(const View& view, int vertex) { return view.vertices.as_point[vertex].half_thickness; }
// The widest of its corners', which differ between panels.
SATEEN_FN float margin_of(const View& view, const Face& face) {
  return max(margin_of(view, face.corners[0]), max(margin_of(view, face.corners[1]), margin_of(view, face.corners[2])));
}

// Shares of a margin. A pair of edges or with a face is listed out to the first beyond its allowance, of which the
// second may be used and still leave the wall. A vertex's own pairs carry most loads, and reach a whole margin.
inline constexpr float kPairReach = 0.65F;
inline constexpr float kSpareReach = 0.4F;

SATEEN_FN float reach_of_pair(const World& world, int cloth_feature) {
  return cloth_feature < kFirstEdge || world.modes.count > 0 ? 1 : kPairReach;
}

// Directions between the world and a collider, when the substep ends.
SATEEN_FN Vec3f to_local(const Frame& frame, const Vec3f& a) {
  return transposed_times(frame.rotation, a) + transposed_times(frame.turn, a);
}
SATEEN_FN Vec3f to_world(const Frame& frame, const Vec3f& a) { return frame.rotation * a + frame.turn * a; }

// The offset at which a vertex would end if the collider carried it.
template <class Real>
SATEEN_FN Vec3<Real> carried_offset(const Frame& frame, const Vec3<Real>& start, const Vec3<Real>& residue) {
  return residue + (mat_cast<Real>(frame.turn) * start + vec_cast<Real>(frame.shift));
}

template <class Real>
SATEEN_FN Real candidate_budget(const View& view, int first, Real allowance) {
  return max(view.tuning.lookahead, 3.F) * allowance +
         view.tuning.candidate_skin * Lane<Real>::load(view.vertices.span + first);
}

// A bit for each vertex whose candidates must be found anew, and for each that would join those.
struct Staleness {
  unsigned must;
  unsigned may;
};

// Candidates are found anew when a vertex may leave their reach, or has slowed until they are far too many.
template <class Real>
SATEEN_FN Staleness check_budget(const View& view, int first, const Ball<Real>& reference, const Ball<Real>& from,
                                 bool may_shrink) {
  const Real budget = reference.radius;
  const Real strayed = norm(from.xyz - reference.xyz);
  // Each has its own share, as in one face the corner that strayed most need not be the one allowed most.
  const unsigned holds = bits_of(strayed < 0.65F * budget) & bits_of(from.radius < 0.35F * budget);
  const unsigned loose = may_shrink ? bits_of(budget > 2.F * candidate_budget(view, first, from.radius)) : 0;
  // While others are being refreshed, one that is half way saves the next refresh by joining them.
  return {~holds | loose, bits_of(strayed > 0.35F * budget)};
}

SATEEN_FN void mark_stale(const View& view, int first, unsigned lanes, Staleness staleness) {
  for (unsigned bits = lanes & (staleness.must | staleness.may); bits != 0; bits &= bits - 1) {
    view.contact.stale[first + lowest_bit(bits)] = 1;
  }
  if ((lanes & staleness.must) == 0) return;
  raise(view.clocks[world_of_vertex(view, first)].stale);
  raise(view.status->stale);
}

// Sleeping faces keep no candidates.
template <class Real>
SATEEN_FN void note_waking(const View& view, const Clock& clock, int first, unsigned cloth) {
  const unsigned woken =
      cloth & ~Lane<Real>::equal(view.sleep.slept + first, 0) & ~sleepers_among<Real>(view, clock, first);
  for (unsigned bits = woken; bits != 0; bits &= bits - 1) view.sleep.slept[first + lowest_bit(bits)] = 0;
  mark_stale(view, first, woken, {woken, 0});
}

// Before the descent: a vertex is allowed its predicted motion and a little more.
template <class Real>
SATEEN_FN void survey_motion(const View& view, Pass /*pass*/, int first) {
  constexpr int kRecords = sizeof(Vicinity) / sizeof(Float4);
  const int index = world_of_vertex(view, first);
  const VertexView& vertices = view.vertices;
  const unsigned cloth = bits_of(Lane<Real>::convert(vertices.piece + first) > -1.F);
  const Clock& clock = clock_of_vertex(view, first);
  if (!is_opening(clock) || cloth == 0) return;
  const World& world = view.worlds[index];
  const float h = clock.h;
  const Real slack = 0.5F * Lane<Real>::load(vertices.as_point + first).half_thickness + h * h * norm(world.gravity);
  const Vec3<Real> position = Lane<Real>::load(vertices.position + first).xyz;
  const Vec3<Real> residue = Lane<Real>::load(vertices.residue + first).xyz;
  const Vec3<Real> trial = Lane<Real>::load(vertices.trial + first).xyz;
  if (clock.woken != 0 && clock.substep == 0) mark_stale(view, first, cloth, {cloth, 0});
  if (clock.substep == 0 || clock.substep == clock.asleep_until) note_waking<Real>(view, clock, first, cloth);
  for (const int collider : awake_in(view, world)) {
    const Frame& frame = frame_of(view, world, collider);
    Vicinity& vicinity = vicinity_of(view, world, collider, first);
    const Vec3<Real> apart =
        (position - vec_cast<Real>(frame.origin)) + (residue - vec_cast<Real>(frame.origin_residue));
    const Vec3<Real> start = transposed_times(mat_cast<Real>(frame.rotation), apart);
    const Vec3<Real> base = carried_offset(frame, start, residue);
    const Ball<Real> from{start, 1.25F * norm(trial - base) + slack};
    Lane<Real>::store(&vicinity.start, {start, norm(start - Lane<Real>::load(&vicinity.start, kRecords).xyz)},
                      kRecords);
    Lane<Real>::store(&vicinity.from, from, kRecords);
    Lane<Real>::store(&vicinity.base, {base, 0.F}, kRecords);
    mark_stale(view, first, cloth,
               check_budget(view, first, Lane<Real>::load(&vicinity.reference, kRecords), from, true));
  }
}

// How far from its trial a collider might push a vertex that has not moved yet.
SATEEN_FN float shove_of(const View& view, const World& world, int vertex) {
  float shove = 0;
  for (const int collider : awake_in(view, world)) {
    const Vicinity& vicinity = vicinity_of(view, world, collider, vertex);
    const float displacement = norm(xyz(view.vertices.trial[vertex] - vicinity.base));
    const float near = displacement + 2 * (view.vertices.span[vertex] + margin_of(view, vertex));
    if (within(collider_of(view, world, collider).box, box_around(xyz(vicinity.start)), near)) {
      shove = max(shove, displacement);
    }
  }
  return shove;
}

// Before a round of the certificate: a held vertex is allowed all that is left of its way.
SATEEN_FN void survey_anchors(const View& view, Pass pass, int vertex) {
  const int index = world_of_vertex(view, vertex);
  const VertexView& vertices = view.vertices;
  if (!is_detecting(clock_of_vertex(view, vertex), pass) || vertices.piece[vertex] < 0) return;
  const World& world = view.worlds[index];
  Anchor<float>& anchor = vertices.anchor[vertex];
  if (view.clocks[index].rewound != 0) {
    anchor.progress = kCarried;
    if (world.clusters.count > 0) view.self.zones[vertex] = {};
  }
  const float shove = anchor.progress == kCarried && view.clocks[index].crowded ? shove_of(view, world, vertex) : 0;
  for (const int collider : awake_in(view, world)) {
    const Frame& frame = frame_of(view, world, collider);
    Vicinity& vicinity = vicinity_of(view, world, collider, vertex);
    const Vec3f carried = carried_offset(frame, xyz(vicinity.start), xyz(vertices.residue[vertex]));
    const Vec3f base = anchor.progress == kCarried ? carried : xyz(anchor);
    const float allowance = is_held(anchor) ? norm(xyz(vertices.trial[vertex]) - base) + shove : 0;
    vicinity.from = {xyz(vicinity.start) + to_local(frame, base - carried), allowance};
    vicinity.base = {base, norm(base - carried)};
    mark_stale(
        view, vertex, 1,
        check_budget(view, vertex, Lane<float>::load(&vicinity.reference), Lane<float>::load(&vicinity.from), false));
  }
}

}  // namespace sateen
