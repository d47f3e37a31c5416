// The wide list of pairs between cloth and colliders. Only faces with a stale vertex search again. The list is a
// superset in a fixed order, so when and how widely it was built never changes a result.
#pragma once

#include "kernels/collision/collider/vicinity.h"
#include "kernels/geometry/face.h"

namespace sateen {

SATEEN_FN Simplex collider_triangle(const View& view, const Face& face) {
  const Float4* points = view.colliders.points;
  return {xyz(points[face.corners[0]]), xyz(points[face.corners[1]]), xyz(points[face.corners[2]]), 3};
}

SATEEN_FN bool is_stale(const View& view, int vertex) {
  return view.contact.stale[vertex] != 0 && view.clocks[world_of_vertex(view, vertex)].stale != 0;
}

// The centre and radius of the ball that a vertex's candidates will hold for.
SATEEN_FN Ball<float> next_reference(const View& view, const Vicinity& vicinity, int vertex) {
  if (!is_stale(view, vertex)) return vicinity.reference;
  return {vicinity.from.xyz, candidate_budget(view, vertex, vicinity.from.radius)};
}

// One cloth face's search of one collider. It counts all that it finds, and writes as many as there is room for.
struct Search {
  const Face& face;
  Simplex triangle;
  float reach;
  int collider;
  Candidate* out;
  int room;
  int found;

  SATEEN_FN void add(int collider_face, int cloth_feature, int collider_feature) {
    if (found < room) {
      out[found] = {{collider_face, static_cast<std::uint16_t>(collider), static_cast<std::uint8_t>(cloth_feature),
                     static_cast<std::uint8_t>(collider_feature)},
                    -kHuge};
    }
    ++found;
  }
};

// A plane that clears the vertices clears the face.
SATEEN_FN void search_convex(const Convex& shape, Search& search) {
  const int features = shape.kind == ConvexKind::kPlane ? kFirstEdge : kInside + 1;
  for (int feature = 0; feature < features; ++feature) {
    if (!owns(search.face, feature)) continue;
    if (closest(feature_of(search.triangle, feature), shape).distance < search.reach) search.add(0, feature, 0);
  }
}

SATEEN_FN bool apart_along(const Vec3f& normal, const Simplex& a, const Simplex& b, float reach) {
  return lowest_along(a, normal) - highest_along(b, normal) > reach ||
         lowest_along(b, normal) - highest_along(a, normal) > reach;
}

// A vertex meets the inside of a triangle, and an edge an edge.
SATEEN_FN void search_face(const View& view, int index, const Vec3f& cloth_normal, Search& search) {
  const Face& face = view.colliders.faces[index];
  const Simplex triangle = collider_triangle(view, face);
  if (!within(box_around(triangle), box_around(search.triangle), search.reach) ||
      apart_along(cloth_normal, search.triangle, triangle, search.reach)) {
    return;
  }
  for (int own = 0; own <= kInside; ++own) {
    if (!owns(search.face, own)) continue;
    const Box box = box_around(feature_of(search.triangle, own));
    const int first = 3 * (3 - size_of(own));
    for (int other = first; other < min(first + 3, kInside + 1); ++other) {
      if (owns(face, other) && within(box, box_around(feature_of(triangle, other)), search.reach)) {
        search.add(index, own, other);
      }
    }
  }
}

SATEEN_FN void search_mesh(const View& view, Range nodes, Search& search) {
  const Box box = box_around(search.triangle);
  const Vec3f normal = normal_of(search.triangle);
  for (int index = nodes.first; index < nodes.first + nodes.count;) {
    const TreeNode& node = view.colliders.nodes[index];
    if (!within(node.box, box, search.reach)) {
      index = node.skip;
      continue;
    }
    for (int i = 0; i < node.faces.count; ++i) search_face(view, node.faces.first + i, normal, search);
    ++index;
  }
}

SATEEN_FN int search_colliders(const View& view, const Face& face, Candidate* out, int room) {
  const World& world = view.worlds[face.world];
  int found = 0;
  for (const int collider : awake_in(view, world)) {
    Ball<float> balls[3];
    SATEEN_UNROLL
    for (int k = 0; k < 3; ++k) {
      balls[k] = next_reference(view, vicinity_of(view, world, collider, face.corners[k]), face.corners[k]);
    }
    // The last term is room for rounding.
    const float reach = max(balls[0].radius, max(balls[1].radius, balls[2].radius)) + 1.25F * margin_of(view, face);
    Search search{face, {xyz(balls[0]), xyz(balls[1]), xyz(balls[2]), 3}, reach, collider, out, room, found};
    const ColliderRecord& record = collider_of(view, world, collider);
    // A world that has blown up would pair everything with everything.
    if (!(reach < 1e4F) || !within(record.box, box_around(search.triangle), reach)) continue;
    if (record.nodes.count > 0) {
      search_mesh(view, record.nodes, search);
    } else {
      search_convex(record.convex, search);
    }
    found = search.found;
  }
  return found;
}

SATEEN_FN bool is_stale(const View& view, const Face& face) {
  return is_stale(view, face.corners[0]) || is_stale(view, face.corners[1]) || is_stale(view, face.corners[2]);
}

// Where a face keeps its new candidates until the list has room for them. Most fit, and are searched for only once.
SATEEN_FN Range draft_of(const ContactView& contact, int face) {
  const int* first = contact.first_candidate + face;
  return {draft_size(first[0], face), draft_size(first[1] - first[0], 1)};
}

SATEEN_FN void count_candidates(const View& view, Pass /*pass*/, int index) {
  const ContactView& contact = view.contact;
  const Face& face = contact.faces[index];
  const Range draft = draft_of(contact, index);
  if (is_stale(view, face)) {
    view.counts[index] = search_colliders(view, face, contact.draft_candidates + draft.first, draft.count);
    return;
  }
  const Range kept = run_of(contact.first_candidate, index, 1);
  for (int i = 0; i < kept.count; ++i) contact.draft_candidates[draft.first + i] = contact.candidates[kept.first + i];
  view.counts[index] = kept.count;
}

SATEEN_FN void fill_candidates(const View& view, Pass /*pass*/, int index) {
  const ContactView& contact = view.contact;
  const Range run = run_of(contact.next_first_candidate, index, 1);
  const Range draft = draft_of(contact, index);
  if (run.count > draft.count) {
    search_colliders(view, contact.faces[index], contact.candidates + run.first, run.count);
    return;
  }
  for (int i = 0; i < run.count; ++i) contact.candidates[run.first + i] = contact.draft_candidates[draft.first + i];
}

SATEEN_FN void accept_candidates(const View& view, Pass /*pass*/, int vertex) {
  if (!is_stale(view, vertex)) return;
  const World& world = view.worlds[world_of_vertex(view, vertex)];
  for (const int collider : awake_in(view, world)) {
    Vicinity& vicinity = vicinity_of(view, world, collider, vertex);
    vicinity.reference = next_reference(view, vicinity, vertex);
  }
  view.contact.stale[vertex] = 0;
}

SATEEN_FN void end_refresh(const View& view, Pass /*pass*/, int world) { view.clocks[world].stale = 0; }

}  // namespace sateen
