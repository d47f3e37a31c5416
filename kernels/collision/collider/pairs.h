// Picks the candidates that may touch, and gives each a plane that separates it at the anchor.
#pragma once

#include "kernels/collision/collider/candidates.h"
#include "kernels/data/clock.h"
#include "kernels/data/rigid_access.h"

namespace sateen {

// The most that a face's corners have moved since the last substep, and may move from the start of this one.
struct Travel {
  float past = 0;
  float ahead = 0;
};

SATEEN_FN Travel travel_of(const View& view, const Face& face, int collider) {
  float past = 0;
  float moved = 0;
  float allowance = 0;
  for (const int vertex : face.corners) {
    const Vicinity& vicinity = vicinity_of(view, view.worlds[face.world], collider, vertex);
    past = max(past, vicinity.start.radius);
    moved = max(moved, vicinity.base.radius);
    allowance = max(allowance, vicinity.from.radius);
  }
  return {past, moved + allowance};
}

SATEEN_FN void write_pair(const View& view, int pair, int face, int candidate) {
  view.contact.pairs[pair].face = face;
  view.contact.pairs[pair].candidate = candidate;
}

inline constexpr int kChosenBits = 32;

// Notes the first of a face's pairs as bits, and takes the last substep's motion off each distance if it `ages`.
struct PairCounter {
  bool ages;
  int count = 0;
  unsigned bits = 0;

  SATEEN_FN void add(int place, bool is_pair) {
    count += static_cast<int>(is_pair);
    bits |= static_cast<unsigned>(is_pair && place < kChosenBits) << (place & (kChosenBits - 1));
  }
};

struct PairWriter {
  const View& view;
  int face;
  int next;
  bool ages = false;

  SATEEN_FN void add(int place, bool is_pair) {
    if (is_pair) write_pair(view, next++, face, view.contact.first_candidate[face] + place);
  }
};

// A candidate is a pair if its distance may have run out.
template <class Sink>
SATEEN_FN void find_pairs(const View& view, int index, int first_place, Sink& sink) {
  const ContactView& contact = view.contact;
  const Face& face = contact.faces[index];
  const Range run = run_of(contact.first_candidate, index, 1);
  const float margin = margin_of(view, face);
  // With room for rounding.
  const float reach = (reach_of_pair(view.worlds[face.world], kInside) + 0.06F) * margin;
  const float for_points = 1.06F * margin - reach;
  int collider = -1;
  Travel travel;
  for (int place = first_place; place < run.count; ++place) {
    Candidate& candidate = contact.candidates[run.first + place];
    if (candidate.key.collider != collider) {
      collider = candidate.key.collider;
      travel = travel_of(view, face, collider);
    }
    if (sink.ages) candidate.distance -= travel.past;
    sink.add(place,
             !(candidate.distance >
               (reach + travel.ahead) + static_cast<float>(candidate.key.cloth_feature < kFirstEdge) * for_points));
  }
}

SATEEN_FN bool is_held(const View& view, const Face& face) {
  const Anchor<float>* anchor = view.vertices.anchor;
  return is_held(anchor[face.corners[0]]) || is_held(anchor[face.corners[1]]) || is_held(anchor[face.corners[2]]);
}

SATEEN_FN void count_pairs(const View& view, Pass pass, int index) {
  const ContactView& contact = view.contact;
  const Face& face = contact.faces[index];
  const bool searches = contact.first_candidate[index] != contact.first_candidate[index + 1] &&
                        !is_face_asleep(view, index) && is_detecting(view.clocks[face.world], pass) &&
                        (pass.detection == Detection::kBeforeDescent || is_held(view, face));
  PairCounter counter{pass.detection == Detection::kBeforeDescent};
  if (searches) find_pairs(view, index, 0, counter);
  view.counts[index] = counter.count;
  contact.chosen[index] = counter.bits;
}

SATEEN_FN void fill_pairs(const View& view, Pass /*pass*/, int index) {
  const Range run = run_of(view.contact.first_pair, index, *view.contact.pair_count);
  if (run.count == 0) return;
  PairWriter writer{view, index, run.first};
  for (unsigned bits = view.contact.chosen[index]; bits != 0; bits &= bits - 1) writer.add(lowest_bit(bits), true);
  if (writer.next < run.first + run.count) find_pairs(view, index, kChosenBits, writer);
}

// The collider's side of a pair: a feature of a mesh, or a smooth shape.
struct Obstacle {
  const ColliderRecord& record;
  Simplex feature;

  [[nodiscard]] SATEEN_FN bool is_mesh() const { return record.nodes.count > 0; }
  [[nodiscard]] SATEEN_FN bool is_plane() const { return !is_mesh() && record.convex.kind == ConvexKind::kPlane; }
  [[nodiscard]] SATEEN_FN Closest closest_to(const Simplex& cloth) const {
    return is_mesh() ? closest(cloth, feature) : closest(cloth, record.convex);
  }
  [[nodiscard]] SATEEN_FN float height(const Vec3f& normal) const {
    return is_mesh() ? highest_along(feature, normal) : highest_along(record.convex, normal);
  }
  [[nodiscard]] SATEEN_FN float clearance(const Simplex& cloth, const Vec3f& normal) const {
    return lowest_along(cloth, normal) - height(normal);
  }
};

// A cloth vertex's anchor, in a collider's frame.
struct AnchorPoints {
  const View& view;
  const World& world;
  int collider;
  SATEEN_FN Vec3f operator()(int vertex) const { return xyz(vicinity_of(view, world, collider, vertex).from); }
};

struct ColliderPoints {
  const Float4* points;
  SATEEN_FN Vec3f operator()(int point) const { return xyz(points[point]); }
};

// A pair in its collider's frame. The cloth's side goes from its anchor to its trial.
struct Sweep {
  const World& world;
  const Face& face;
  PairKey key;
  Obstacle obstacle;
  Simplex from, to;
};

SATEEN_FN Vec3f local_trial(const View& view, const Frame& frame, const Vicinity& vicinity, int vertex) {
  return xyz(vicinity.from) + to_local(frame, xyz(view.vertices.trial[vertex] - vicinity.base));
}

// Cloth that starts exactly on a mesh takes the side that the mesh's winding calls the outside.
SATEEN_FN Vec3f normal_at_touch(const View& view, const Sweep& sweep) {
  const Simplex& own = sweep.from;
  const Simplex& other = sweep.obstacle.feature;
  if (own.size == 1) return normal_of(other);
  const Vec3<int> corners = corners_of(view.colliders.faces[sweep.key.face], sweep.key.collider_feature);
  const Vec3f outside = xyz(view.colliders.normals[corners.x] + view.colliders.normals[corners.y]);
  return facing(own.size == 2 ? normalized(cross(own.b - own.a, other.b - other.a)) : normal_of(own), outside);
}

// Looks for the plane that the trial clears best, among those that the anchor clears by `least`.
struct PlaneChoice {
  const Sweep& sweep;
  float least;
  Vec3f normal;
  float clearance;

  SATEEN_FN void consider(const Vec3f& other) {
    if (dot(other, other) < 0.5F) return;
    const float height = sweep.obstacle.height(other);
    const float at_trial = lowest_along(sweep.to, other) - height;
    if (at_trial <= clearance || lowest_along(sweep.from, other) - height < least) return;
    normal = other;
    clearance = at_trial;
  }
};

// The closest points' plane would stop cloth that only slides past an edge of a smooth surface; a face's would not.
SATEEN_FN void consider_faces(const View& view, PlaneChoice& choice) {
  const Sweep& sweep = choice.sweep;
  const Vec3f side = choice.normal;
  if (sweep.obstacle.is_mesh()) {
    choice.consider(facing(normal_of(collider_triangle(view, view.colliders.faces[sweep.key.face])), side));
  }
  const AnchorPoints points{view, sweep.world, sweep.key.collider};
  const int* corners = sweep.face.corners;
  choice.consider(facing(normal_of({points(corners[0]), points(corners[1]), points(corners[2]), 3}), side));
}

// The plane of the certificate: it slides to let the trial through where it can.
SATEEN_FN Vec3f dividing_normal(const View& view, const Sweep& sweep, const Closest& near, float wall) {
  PlaneChoice choice{sweep, min(wall, near.distance), near.normal, sweep.obstacle.clearance(sweep.to, near.normal)};
  if (choice.clearance > 2 * wall || sweep.obstacle.is_plane()) return near.normal;
  consider_faces(view, choice);
  if (choice.clearance > 2 * wall) return choice.normal;
  const Vec3f at_trial = sweep.obstacle.closest_to(sweep.to).normal;
  choice.consider(at_trial);
  choice.consider(normalized(at_trial + near.normal));
  return choice.normal;
}

// A pair has a row where the distance between the two surfaces is locally least. Several pairs can reach one such
// place, and the one whose faces own it takes it.
SATEEN_FN bool has_row(const View& view, const Sweep& sweep, const Closest& near) {
  const int own = feature_holding(sweep.key.cloth_feature, near.first);
  const AnchorPoints cloth{view, sweep.world, sweep.key.collider};
  const bool sphere = sweep.from.size == 1 && is_ball(view, sweep.face.corners[own]);
  // A ball would glance off the inner edges of a flat surface.
  const float cone = sphere ? 0.01F : view.tuning.cone;
  if (!sweep.obstacle.is_mesh()) {
    return own == sweep.key.cloth_feature &&
           (sphere || sweep.obstacle.is_plane() || near.distance <= 0 ||
            stands_out(sweep.face, own, view.vertices.neighbours, cloth, -near.normal, cone));
  }
  const Face& face = view.colliders.faces[sweep.key.face];
  const int other = feature_holding(sweep.key.collider_feature, near.second);
  if (sweep.from.size == 2 && (own < kFirstEdge || other < kFirstEdge)) return false;
  if (sweep.from.size == 3 && own < kFirstEdge) return false;
  return owns(sweep.face, own) && owns(face, other) &&
         stands_out(face, other, view.colliders.neighbours, ColliderPoints{view.colliders.points}, near.normal, cone) &&
         (sphere || near.distance < 0 ||
          stands_out(sweep.face, own, view.vertices.neighbours, cloth, -near.normal, cone));
}

// The row's normal is the closest points', unless a face's plane is about as near and lets the cloth slide by.
SATEEN_FN RowNormal row_normal(const View& view, const Sweep& sweep, const Closest& near, float margin) {
  const Simplex& from = sweep.from;
  const Vec3f start = point_at(from, near.first);
  const Vec3f end = point_at(sweep.to, near.first);
  const float ahead = near.distance + dot(near.normal, end - start);
  // Below this gain the normal stays, so that resting rows do not flicker.
  const float gain = 0.002F * margin;
  if (!sweep.obstacle.is_mesh() || ahead > min(margin, near.distance) - gain) {
    return {near.normal, near.distance};
  }
  const Sweep point{sweep.world, sweep.face, sweep.key, sweep.obstacle, {start, start, start, 1}, {end, end, end, 1}};
  PlaneChoice choice{point, min(margin, near.distance) - 0.1F * margin, near.normal, ahead + gain};
  consider_faces(view, choice);
  return {choice.normal, sweep.obstacle.clearance(point.from, choice.normal)};
}

// Each vertex may come up to the wall, or no nearer if it is already past that.
SATEEN_FN void set_plane(Pair& pair, const Vec3f& normal, const Vec3f& room, const Vec3f& anchors) {
  pair.normal = pack(normal);
  pair.bounds = pack(anchors - max(room, Vec3f{}));
  pair.deficits = pack(max(-room, Vec3f{}));
}

// The face through which a point inside a box or a hull is nearest to the outside. Its normal is zero for one outside.
struct Exit {
  Vec3f normal{};
  float depth = kHuge;
};

SATEEN_FN Exit exit_from(const View& view, const ColliderRecord& record, const Vec3f& point) {
  Exit exit;
  if (!within(record.box, box_around(point), 0)) return exit;
  for (int i = 0; i < record.solid_faces.count; ++i) {
    const Simplex triangle = collider_triangle(view, view.colliders.faces[record.solid_faces.first + i]);
    const Vec3f normal = normal_of(triangle);
    const float depth = dot(normal, triangle.a - point);
    if (depth <= 0) return {};
    if (depth < exit.depth) exit = {normal, depth};
  }
  return exit;
}

// A face beside the point mostly shows at once that it is outside.
SATEEN_FN Exit exit_from(const View& view, const ColliderRecord& record, const Simplex& beside, const Vec3f& point) {
  const Vec3f outwards = cross(beside.b - beside.a, beside.c - beside.a);
  return dot(outwards, point - beside.a) >= 0 ? Exit{} : exit_from(view, record, point);
}

SATEEN_FN bool may_be_entered(const View& view, const Face& face, const ColliderRecord& record) {
  return record.solid_faces.count > 0 && view.clocks[face.world].crowded;
}

SATEEN_FN bool is_outside(const View& view, const ColliderRecord& record, int face, const Simplex& cloth) {
  const Simplex beside = collider_triangle(view, view.colliders.faces[face]);
  SATEEN_NO_UNROLL
  for (int k = 0; k < cloth.size; ++k) {
    if (exit_from(view, record, beside, select(k == 0, cloth.a, select(k == 1, cloth.b, cloth.c))).depth < kHuge)
      return false;
  }
  return true;
}

// Where there is no room, cloth is pressed into a box or a hull, and its planes would then keep it in. So a vertex
// inside counts as behind its way out, and has no other pair there. Returns whether the pair stays.
SATEEN_FN bool look_from_outside(const View& view, const ColliderRecord& record, int face, const Simplex& cloth,
                                 Closest& near) {
  if (cloth.size > 1) return is_outside(view, record, face, cloth);
  const Simplex triangle = collider_triangle(view, view.colliders.faces[face]);
  const Exit exit = exit_from(view, record, triangle, cloth.a);
  if (exit.depth == kHuge) return true;
  near.distance = -near.distance;
  return dot(normal_of(triangle), exit.normal) > 0.999F && -near.distance < 1.01F * exit.depth;
}

// A pair's parts, looked up.
struct PairSite {
  const World& world;
  const Face& face;
  PairKey key;
  Vec3<int> corners;
  const Vicinity &a, &b, &c;
  Obstacle obstacle;

  [[nodiscard]] SATEEN_FN int size() const { return size_of(key.cloth_feature); }
  [[nodiscard]] SATEEN_FN Simplex from() const { return {xyz(a.from), xyz(b.from), xyz(c.from), size()}; }
  [[nodiscard]] SATEEN_FN Sweep sweep(const View& view) const {
    const Frame& frame = view.frames[obstacle.record.track];
    return {world,
            face,
            key,
            obstacle,
            from(),
            {local_trial(view, frame, a, corners.x), local_trial(view, frame, b, corners.y),
             local_trial(view, frame, c, corners.z), size()}};
  }
};

SATEEN_FN PairSite site_of(const View& view, const Pair& pair) {
  const PairKey key = view.contact.candidates[pair.candidate].key;
  const Face& face = view.contact.faces[pair.face];
  const World& world = view.worlds[face.world];
  const Vec3<int> corners = corners_of(face, key.cloth_feature);
  Obstacle obstacle{collider_of(view, world, key.collider), {}};
  if (obstacle.is_mesh()) {
    obstacle.feature = feature_of(collider_triangle(view, view.colliders.faces[key.face]), key.collider_feature);
  }
  return {world,
          face,
          key,
          corners,
          vicinity_of(view, world, key.collider, corners.x),
          vicinity_of(view, world, key.collider, corners.y),
          vicinity_of(view, world, key.collider, corners.z),
          obstacle};
}

// Close to a pin, a row could only lever the free corners away.
inline constexpr float kLeastMobility = 0.25F;

SATEEN_FN void offer_row(const View& view, const PairSite& site, const Closest& near, Pair& pair) {
  const Vec3<int>& corners = site.corners;
  const float mobility = dot(near.first, Vec3f{waking_freedom(view, corners.x), waking_freedom(view, corners.y),
                                               waking_freedom(view, corners.z)});
  const Sweep sweep = site.sweep(view);
  if (mobility < kLeastMobility || !has_row(view, sweep, near)) return;
  pair.row_normal = row_normal(view, sweep, near, surface_of(view, corners.x, site.size() == 1).half_thickness);
  pair.row_weights = {near.first, 1};
}

// For any pair, where screen.h settles the plain ones. Returns whether it has a plane, and may have a row.
SATEEN_FN bool separate_pair(const View& view, Pass pass, const PairSite& site, int index, Closest& near) {
  const ContactView& contact = view.contact;
  Pair& pair = contact.pairs[index];
  const auto& [world, face, key, corners, a, b, c, obstacle] = site;
  const ColliderRecord& record = obstacle.record;
  const int size = site.size();
  const Simplex from = site.from();
  near = obstacle.closest_to(from);
  const bool stays = !may_be_entered(view, face, record) || look_from_outside(view, record, key.face, from, near);
  if (pass.detection == Detection::kBeforeDescent) contact.candidates[pair.candidate].distance = near.distance;
  const float margin = surface_of(view, corners.x, size == 1).half_thickness;
  contact.pair_vertices[index] = {{-1, -1, -1, -1}};
  pair.row_weights = {};
  const float allowance = max(a.from.radius, max(b.from.radius, c.from.radius));
  if (!stays || !(near.distance < reach_of_pair(world, key.cloth_feature) * margin + allowance)) return false;

  const Frame& frame = view.frames[record.track];
  const Sweep sweep = site.sweep(view);
  const bool in_touch = obstacle.is_mesh() && near.distance < 1e-3F * margin;
  if (in_touch) near.normal = normal_at_touch(view, sweep);
  // No plane divides an edge from a smooth shape that it starts in; its vertices' rows bring it out.
  if (dot(near.normal, near.normal) < 0.5F || (size > 1 && near.distance < -margin)) return false;

  const float wall = wall_share(view, corners.x) * margin;
  // In touch, a plane that faces the other way would divide the pair as well.
  const Vec3f local = in_touch ? near.normal : dividing_normal(view, sweep, near, wall);
  const Vec3f normal = to_world(frame, local);
  const float level = obstacle.height(local) + wall;
  set_plane(pair, normal, {dot(local, from.a) - level, dot(local, from.b) - level, dot(local, from.c) - level},
            {dot(normal, xyz(a.base)), dot(normal, xyz(b.base)), dot(normal, xyz(c.base))});
  contact.pair_vertices[index] = {{corners.x, size > 1 ? corners.y : -1, size > 2 ? corners.z : -1, -1}};
  return true;
}

}  // namespace sateen
