// Counts crossings from a frame's positions alone. It needs no list of the step, so it also serves for cloth that was
// just placed.
#pragma once

#include "kernels/collision/collider/pairs.h"
#include "kernels/collision/self/clusters.h"
#include "kernels/data/avatar_access.h"
#include "kernels/math/atomics.h"

namespace sateen {

// A depth below this share of a point's distance from the origin is float32's rounding.
inline constexpr float kRounding = 2.5e-7F;
// m: cloth crosses a body within 2 cm of where that passes through itself, as measured at the armpits of a walk.
inline constexpr float kPinchReach = 0.03F;
// m: a gap between two parts of a body that a few folds fill.
inline constexpr float kNoRoom = 0.005F;
// A dent that closes at this share of its full speed has been let go.
inline constexpr float kLeastReturn = 0.3F;

SATEEN_FN void note_depth(Crossed& crossed, float depth, float rounding) {
  if (!(depth > rounding)) return;
  ++crossed.count;
  crossed.depth = max(crossed.depth, depth);
}

SATEEN_FN void add_to(Crossed& shared, const Crossed& own) {
  if (own.count == 0) return;
  add_to(shared.count, own.count);
  raise_to(shared.depth, own.depth);
}

// How far the shorter end of an edge is through a triangle, or 0. One that meets a side is through both triangles.
SATEEN_FN float depth_through(const Simplex& edge, const Simplex& triangle) {
  const Vec3f normal = normal_of(triangle);
  const float first = dot(normal, edge.a - triangle.a);
  const float second = dot(normal, edge.b - triangle.a);
  if (!(first * second < 0)) return 0;
  const Vec3f met = (edge.a - triangle.a) + (first / (first - second)) * (edge.b - edge.a);
  const Vec3f weights = projected_weights(met, {{}, triangle.b - triangle.a, triangle.c - triangle.a, 3});
  return min(weights.x, min(weights.y, weights.z)) > -1e-5F ? min(abs(first), abs(second)) : 0;
}

SATEEN_FN void note_edges(Crossed& crossed, const Face& face, const Simplex& own, const Simplex& other,
                          float rounding) {
  for (int corner = 0; corner < 3; ++corner) {
    if (owns(face, kFirstEdge + corner)) note_depth(crossed, depth_through(edge_of(own, corner), other), rounding);
  }
}

// Calls visit(face) for each face in a leaf of a collider's tree that is within a box.
template <class Visit>
SATEEN_FN void for_faces_in(const View& view, Range nodes, const Box& box, float reach, const Visit& visit) {
  for (int index = nodes.first; index < nodes.first + nodes.count;) {
    const TreeNode& node = view.colliders.nodes[index];
    const bool near = within(node.box, box, reach);
    for (int i = 0; near && i < node.faces.count; ++i) visit(view.colliders.faces[node.faces.first + i]);
    index = near ? index + 1 : node.skip;
  }
}

// `triangle` is the cloth's face in the collider's frame.
SATEEN_FN Crossed crossed_collider(const View& view, const ColliderRecord& record, const Face& face,
                                   const Simplex& triangle, float rounding) {
  Crossed crossed;
  if (!within(record.box, box_around(triangle), 0)) return crossed;
  for_faces_in(view, record.nodes, box_around(triangle), 0, [&](const Face& facet) {
    const Simplex other = collider_triangle(view, facet);
    note_edges(crossed, face, triangle, other, rounding);
    note_edges(crossed, facet, other, triangle, rounding);
  });
  const bool by_corners = record.nodes.count > 0 || record.convex.kind == ConvexKind::kPlane;
  for (int feature = 0; feature < (by_corners ? kFirstEdge : kInside + 1); ++feature) {
    if (!owns(face, feature)) continue;
    const Simplex own = feature_of(triangle, feature);
    if (record.nodes.count == 0) {
      note_depth(crossed, -closest(own, record.convex).distance, rounding);
    } else if (const Exit exit = exit_from(view, record, own.a); exit.depth < kHuge) {
      note_depth(crossed, exit.depth, rounding);
    }
  }
  return crossed;
}

// A body is where its animation has it, without its dents.
SATEEN_FN Vec3f shown_point(const View& view, int vertex) {
  const Vec3f point = xyz(view.vertices.position[vertex]);
  return is_of_avatar(view, vertex) ? point - view.avatars.flesh[vertex].dent : point;
}

SATEEN_FN Simplex shown_triangle(const View& view, const Face& face) {
  return {shown_point(view, face.corners[0]), shown_point(view, face.corners[1]), shown_point(view, face.corners[2]),
          3};
}

SATEEN_FN Vec3f seen_from(const Pose& pose, const Vec3f& point) {
  return vec_cast<float>(rotated(inverse(pose.rotation), vec_cast<double>(point) - pose.position));
}

SATEEN_FN void cross_colliders(const View& view, Pass /*pass*/, int index) {
  const Face& face = view.contact.faces[index];
  if (view.inspection.worlds[face.world].wanted == 0 || is_of_avatar(view, face.corners[0])) return;
  const Range colliders = view.worlds[face.world].colliders;
  const Simplex shown = shown_triangle(view, face);
  for (int collider = colliders.first; collider < colliders.first + colliders.count; ++collider) {
    ColliderInspection& inspection = view.inspection.colliders[collider];
    const Pose& pose = inspection.pose;
    const Simplex own{seen_from(pose, shown.a), seen_from(pose, shown.b), seen_from(pose, shown.c), 3};
    const float rounding = kRounding * (norm(shown.a) + norm(own.a));
    add_to(inspection.crossed, crossed_collider(view, view.colliders.records[collider], face, own, rounding));
  }
}

// Each substep sets a cluster's `start` anew, so between frames it is free.
SATEEN_FN void bound_clusters(const View& view, Pass /*pass*/, int index) {
  const Cluster& cluster = view.self.clusters[index];
  if (view.inspection.worlds[cluster.world].wanted == 0) return;
  Bounds bounds = empty_bounds();
  for (int k = 0; k < cluster.point_count; ++k) bounds = merged(bounds, pack(shown_point(view, cluster.points[k])));
  view.self.states[index].start = bounds;
}

// The edges of `face` that pass through another, and share no vertex with it.
SATEEN_FN void note_unshared_edges(Crossed& crossed, const Face& face, const Simplex& own, const Face& other,
                                   const Simplex& theirs) {
  for (int corner = 0; corner < 3; ++corner) {
    const Vec3<int> ends = corners_of(face, kFirstEdge + corner);
    bool counts = owns(face, kFirstEdge + corner);
    for (const int vertex : other.corners) counts &= vertex != ends.x && vertex != ends.y;
    if (counts) note_depth(crossed, depth_through(edge_of(own, corner), theirs), kRounding * norm(own.a));
  }
}

// Calls visit(face, triangle, other face, its triangle) for each two faces of two clusters whose boxes are this near.
template <class Visit>
SATEEN_FN void for_face_pairs(const View& view, int first, int second, float reach, const Visit& visit) {
  const Cluster& own = view.self.clusters[first];
  const Cluster& other = view.self.clusters[second];
  const Bounds& bounds = view.self.states[first].start;
  for (int j = 0; j < other.face_count; ++j) {
    const Face& target = view.contact.faces[other.faces[j]];
    const Simplex theirs = shown_triangle(view, target);
    const Box box = box_around(theirs);
    if (!within(box, {xyz(bounds.low), xyz(bounds.high)}, reach)) continue;
    for (int i = 0; i < (first == second ? j : own.face_count); ++i) {
      const Face& face = view.contact.faces[own.faces[i]];
      const Simplex triangle = shown_triangle(view, face);
      if (within(box, box_around(triangle), reach)) visit(face, triangle, target, theirs);
    }
  }
}

SATEEN_FN Crossed crossed_faces(const Face& face, const Simplex& own, const Face& other, const Simplex& theirs) {
  Crossed crossed;
  note_unshared_edges(crossed, face, own, other, theirs);
  note_unshared_edges(crossed, other, theirs, face, own);
  return crossed;
}

SATEEN_FN int first_avatar_cluster(const World& world) { return world.clusters.first + world.searching_clusters; }

// Whether a cluster of a body is dented, and passes through a body or all but touches one.
SATEEN_FN bool is_closed_in(const View& view, const World& world, int index) {
  const Cluster& cluster = view.self.clusters[index];
  bool dented = false;
  for (int k = 0; k < cluster.point_count; ++k) dented |= !(view.avatars.flesh[cluster.points[k]].dent == Vec3f{});
  bool closed = false;
  const auto look = [&](const Face& face, const Simplex& own, const Face& other, const Simplex& theirs) {
    closed = closed || crossed_faces(face, own, other, theirs).count > 0 ||
             (dot(normal_of(own), normal_of(theirs)) < 0 && point_to_triangle(own.a, theirs).distance < kNoRoom);
  };
  if (!dented) return false;
  for_clusters_in(view, world, grown(view.self.states[index].start, kNoRoom), first_avatar_cluster(world),
                  [&](int other) {
                    if (!closed) for_face_pairs(view, index, other, kNoRoom, look);
                  });
  return closed;
}

// Marks the clusters near which cloth may have no room as stirred. Each substep sets that mark anew.
SATEEN_FN void find_pinches(const View& view, Pass /*pass*/, int index) {
  const Cluster& cluster = view.self.clusters[index];
  const World& world = view.worlds[cluster.world];
  const WorldInspection& inspection = view.inspection.worlds[cluster.world];
  if (inspection.wanted == 0) return;
  bool pinches = false;
  if (index >= first_avatar_cluster(world)) {
    pinches = is_closed_in(view, world, index);
  } else if (inspection.wears_pins != 0) {
    for (int k = 0; k < cluster.point_count; ++k) pinches |= view.vertices.trial[cluster.points[k]].freedom == 0;
  }
  view.self.states[index].stirred = static_cast<int>(pinches);
}

SATEEN_FN bool is_near_collider(const View& view, const World& world, const Vec3f& point) {
  bool near = false;
  for (int collider = world.colliders.first; collider < world.colliders.first + world.colliders.count; ++collider) {
    const ColliderRecord& record = view.colliders.records[collider];
    const Vec3f own = seen_from(view.inspection.colliders[collider].pose, point);
    near |= record.nodes.count == 0 && point_to_convex(own, record.convex).distance < kPinchReach;
    for_faces_in(view, record.nodes, box_around(own), kPinchReach, [&](const Face& facet) {
      near |= point_to_triangle(own, collider_triangle(view, facet)).distance < kPinchReach;
    });
  }
  return near;
}

// Whether cloth that crosses this face of a body has no room there, or is getting it back.
SATEEN_FN bool is_in_pinch(const View& view, const Face& face, const Simplex& triangle) {
  Vec3f dent{};
  Vec3f rate{};
  for (const int vertex : face.corners) {
    dent += view.avatars.flesh[vertex].dent;
    rate += view.avatars.flesh[vertex].rate;
  }
  const World& world = view.worlds[face.world];
  bool pinched = -dot(rate, dent) > kLeastReturn * view.tuning.flesh_return * norm(dent);
  const Box box = box_around(triangle);
  for_clusters_in(view, world, grown({pack(box.low), pack(box.high)}, kPinchReach), world.clusters.first,
                  [&](int cluster) { pinched |= view.self.states[cluster].stirred != 0; });
  for (int corner = 0; corner < 3 && !pinched; ++corner)
    pinched = is_near_collider(view, world, feature_of(triangle, corner).a);
  return pinched;
}

SATEEN_FN void cross_clusters(const View& view, Pass /*pass*/, int index) {
  const World& world = view.worlds[view.self.clusters[index].world];
  WorldInspection& inspection = view.inspection.worlds[view.self.clusters[index].world];
  if (inspection.wanted == 0 || index >= first_avatar_cluster(world)) return;
  const auto count = [&](const Face& face, const Simplex& own, const Face& other, const Simplex& theirs) {
    const Crossed crossed = crossed_faces(face, own, other, theirs);
    if (crossed.count == 0) return;
    if (is_of_avatar(view, other.corners[0])) {
      const bool pinched = view.self.states[index].stirred != 0 || is_in_pinch(view, other, theirs);
      add_to(pinched ? inspection.pinches : inspection.avatars, crossed);
    } else {
      add_to(inspection.cloth, crossed);
    }
  };
  for_clusters_in(view, world, view.self.states[index].start, index,
                  [&](int other) { for_face_pairs(view, index, other, 0, count); });
}

}  // namespace sateen
