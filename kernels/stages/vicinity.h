// Where each vertex is, and how far it may go, as seen from each collider. Measured in the collider's own frame, cloth
// that rides along with it is at rest however fast they both move.
#pragma once

#include "kernels/stages/access.h"

namespace sateen {

// The w of an anchor.
inline constexpr float kArrived = 0;   // at its trial
inline constexpr float kCarried = 1;   // still at its start, in the frame of every collider
inline constexpr float kUnderway = 2;  // part of the way
inline constexpr float kStopped = 3;   // as near to its trial as it gets

SATEEN_FN bool is_held(const Float4& anchor) { return anchor.w == kCarried || anchor.w == kUnderway; }

SATEEN_FN Vicinity& vicinity_of(const View& view, const World& world, int collider, int vertex) {
  return view.contact
      .vicinities[world.first_vicinity + collider * world.vertices.count + vertex - world.vertices.first];
}
SATEEN_FN const ColliderRecord& collider_of(const View& view, const World& world, int collider) {
  return view.colliders.records[world.colliders.first + collider];
}
SATEEN_FN const Frame& frame_of(const View& view, const World& world, int collider) {
  return view.frames[collider_of(view, world, collider).track];
}
SATEEN_FN float margin_of(const View& view, int vertex) { return view.vertices.as_point[vertex].x; }
// The widest of its corners', which differ between panels.
SATEEN_FN float margin_of(const View& view, const Face& face) {
  return greater(margin_of(view, face.corners[0]),
                 greater(margin_of(view, face.corners[1]), margin_of(view, face.corners[2])));
}

// Directions between the world and a collider, when the substep ends.
SATEEN_FN Vec3f to_local(const Frame& frame, const Vec3f& a) {
  return transposed_times(frame.rotation, a) + transposed_times(frame.turn, a);
}
SATEEN_FN Vec3f to_world(const Frame& frame, const Vec3f& a) { return frame.rotation * a + frame.turn * a; }

// The offset at which a vertex would end if the collider carried it.
SATEEN_FN Vec3f carried_offset(const View& view, const Frame& frame, const Vec3f& start, int vertex) {
  return xyz(view.vertices.residue[vertex]) + (frame.turn * start + frame.shift);
}

SATEEN_FN float candidate_budget(const View& view, int vertex, float allowance) {
  return greater(view.tuning.lookahead, 3.F) * allowance + view.tuning.candidate_skin * view.vertices.span[vertex];
}

// Candidates are found anew when a vertex may leave their reach, or has slowed until they are far too many.
SATEEN_FN void check_budget(const View& view, int world, int vertex, const Vicinity& vicinity, bool may_shrink) {
  const float budget = vicinity.reference.w;
  const float strayed = norm(xyz(vicinity.from) - xyz(vicinity.reference));
  // Each has its own share, as in one face the corner that strayed most need not be the one allowed most.
  const bool holds = strayed < 0.65F * budget && vicinity.from.w < 0.35F * budget;
  const bool outrun = !holds;
  const bool loose = may_shrink && budget > 2 * candidate_budget(view, vertex, vicinity.from.w);
  // While others are being refreshed, one that is half way saves the next refresh by joining them.
  if (outrun || loose || strayed > 0.35F * budget) view.contact.stale[vertex] = 1;
  if (!outrun && !loose) return;
  raise(view.clocks[world].stale);
  raise(view.status->stale);
}

// Before the descent: a vertex is allowed its predicted motion and a little more.
SATEEN_FN void survey_motion(const View& view, Pass /*pass*/, int vertex) {
  const int index = world_of_vertex(view, vertex);
  const VertexView& vertices = view.vertices;
  if (!is_opening(view.clocks[index]) || vertices.piece[vertex] < 0) return;
  const World& world = view.worlds[index];
  const float h = view.clocks[index].h;
  const float slack = 0.5F * margin_of(view, vertex) + h * h * norm(world.gravity);
  for (int collider = 0; collider < world.colliders.count; ++collider) {
    const Frame& frame = frame_of(view, world, collider);
    Vicinity& vicinity = vicinity_of(view, world, collider, vertex);
    const Vec3f apart =
        (xyz(vertices.position[vertex]) - frame.origin) + (xyz(vertices.residue[vertex]) - frame.origin_residue);
    const Vec3f start = transposed_times(frame.rotation, apart);
    const Vec3f base = carried_offset(view, frame, start, vertex);
    const float allowance = 1.25F * norm(xyz(vertices.trial[vertex]) - base) + slack;
    vicinity.start = pack(start, norm(start - xyz(vicinity.start)));
    vicinity.from = pack(start, allowance);
    vicinity.base = pack(base, 0);
    check_budget(view, index, vertex, vicinity, true);
  }
}

// How far from its trial a collider might push a vertex that has not moved yet.
SATEEN_FN float shove_of(const View& view, const World& world, int vertex) {
  float shove = 0;
  for (int collider = 0; collider < world.colliders.count; ++collider) {
    const Vicinity& vicinity = vicinity_of(view, world, collider, vertex);
    const float way = norm(xyz(view.vertices.trial[vertex] - vicinity.base));
    const float near = way + 2 * (view.vertices.span[vertex] + margin_of(view, vertex));
    if (within(collider_of(view, world, collider).box, box_around(xyz(vicinity.start)), near)) {
      shove = greater(shove, way);
    }
  }
  return shove;
}

// Before a round of the certificate: a held vertex is allowed all that is left of its way.
SATEEN_FN void survey_anchors(const View& view, Pass pass, int vertex) {
  const int index = world_of_vertex(view, vertex);
  const VertexView& vertices = view.vertices;
  if (!is_detecting(view.clocks[index], pass) || vertices.piece[vertex] < 0) return;
  const World& world = view.worlds[index];
  const Float4& anchor = vertices.anchor[vertex];
  const float shove = anchor.w == kCarried && view.clocks[index].crowded ? shove_of(view, world, vertex) : 0;
  for (int collider = 0; collider < world.colliders.count; ++collider) {
    const Frame& frame = frame_of(view, world, collider);
    Vicinity& vicinity = vicinity_of(view, world, collider, vertex);
    const Vec3f carried = carried_offset(view, frame, xyz(vicinity.start), vertex);
    const Vec3f base = anchor.w == kCarried ? carried : xyz(anchor);
    const float allowance = is_held(anchor) ? norm(xyz(vertices.trial[vertex]) - base) + shove : 0;
    vicinity.from = pack(xyz(vicinity.start) + to_local(frame, base - carried), allowance);
    vicinity.base = pack(base, norm(base - carried));
    check_budget(view, index, vertex, vicinity, false);
  }
}

}  // namespace sateen
