// Contact rows between a free body and other colliders. They have no margin, and are as stiff as the descent allows.
#pragma once

#include "kernels/collision/collider/pairs.h"
#include "kernels/geometry/face.h"
#include "kernels/geometry/manifold.h"
#include "kernels/terms/contact/kernels.h"

namespace sateen {

inline constexpr float kSupportDepth = 2e-5F;  // m: a support doubles its load within this
inline constexpr double kSupportReach = 5e-4;  // m, beyond the predicted motion
inline constexpr double kSupportSpread = 0.4;  // of a body's radius: nearer points on one mesh count as one

SATEEN_FN Vec3f support_motion(const ManifoldPoint& point, const Stride& own, const Stride& other) {
  return vec_cast<float>(motion_at(own.displacement + own.yield, point.arm) -
                         motion_at(other.displacement + other.yield, point.other_arm));
}

SATEEN_FN ContactRow<float> row_of(const ContactState& contact) {
  return {xyz(contact.normal),     contact.normal.friction,      contact.origin.penetration,
          xyz(contact.multiplier), contact.multiplier.pressure,  contact.law.stiffness,
          contact.law.penalty,     contact.law.friction_penalty, contact.law.depth};
}

SATEEN_FN Block<float> support_block(const ManifoldPoint& point, const Stride& own, const Stride& other) {
  return contact_row(row_of(point.state), support_motion(point, own, other)).block;
}

// A collider at the substep's start.
struct Placed {
  const Rigid& rigid;
  const ColliderRecord& record;
  const Stride& stride;
  Solid solid;
  Vec3d centre;
  int index;  // within its world

  [[nodiscard]] SATEEN_FN Vec3f local(const Vec3d& direction) const {
    return vec_cast<float>(rotated(inverse(solid.pose.rotation), direction));
  }
};

SATEEN_FN Placed placed(const View& view, const World& world, int index) {
  const Rigid& rigid = view.rigid.rigids[world.rigids.first + index];
  const ColliderRecord& record = view.colliders.records[rigid.record];
  const Pose& pose = view.rigid.movers[world.rigids.first + index].pose;
  return {rigid,
          record,
          view.rigid.strides[world.rigids.first + index],
          {record.convex, view.colliders.points + rigid.hull.first, rigid.hull.count, pose},
          transformed(pose, rigid.centre),
          index};
}

// The squared distance between two supports of one body, with a turn of the normal as a distance too.
SATEEN_FN double unlikeness(const ManifoldPoint& a, const ManifoldPoint& b, double radius) {
  const Vec3d turn = vec_cast<double>(xyz(a.state.normal - b.state.normal));
  return a.other != b.other ? kHuge : dot(a.arm - b.arm, a.arm - b.arm) + 16 * radius * radius * dot(turn, turn);
}

// The deeper one, and of two that are level the one farther out.
SATEEN_FN double merit_of(const ManifoldPoint& point) {
  return point.state.origin.penetration + 1e-3 * norm(point.arm);
}

// One that is like another, or finds the manifold full, competes for a place.
SATEEN_FN void add_support(ContactManifold& manifold, const ManifoldPoint& point, double radius, double spread) {
  int rival = -1;
  int weakest = 0;
  for (int i = 0; i < manifold.count && rival < 0; ++i) {
    if (unlikeness(manifold.points[i], point, radius) < spread * spread) rival = i;
    if (merit_of(manifold.points[i]) < merit_of(manifold.points[weakest])) weakest = i;
  }
  if (rival < 0 && manifold.count < kMostManifoldPoints) {
    manifold.points[manifold.count++] = point;
    return;
  }
  ManifoldPoint& place = manifold.points[rival < 0 ? weakest : rival];
  if (merit_of(point) > merit_of(place)) place = point;
}

SATEEN_FN void add_manifold(ContactManifold& manifold, const Manifold& found, const Placed& body, const Placed& other,
                            double spread) {
  const ContactNormal<float> normal{vec_cast<float>(found.normal), sqrt(body.record.friction * other.record.friction)};
  for (int k = 0; k < found.count; ++k) {
    const Vec3d& point = found.points[k];
    const ContactState state{normal, {{}, static_cast<float>(-found.gaps[k])}, {}, {}};
    add_support(manifold, {state, point - body.centre, point - other.centre, other.index, 0}, body.rigid.radius,
                spread);
  }
}

// An inner edge or corner of a flat or hollow mesh would trip a body that slides over it.
SATEEN_FN bool can_support(const View& view, const Face& face, const Vec3f& normal) {
  const Simplex triangle = collider_triangle(view, face);
  const float level =
      highest_along(triangle, normal) - 0.01F * max(norm(triangle.b - triangle.a), norm(triangle.c - triangle.a));
  const Vec3f heights{dot(normal, triangle.a) - level, dot(normal, triangle.b) - level,
                      dot(normal, triangle.c) - level};
  return stands_out(face, feature_holding(kInside, heights), view.colliders.neighbours,
                    ColliderPoints{view.colliders.points}, normal, 0.01F);
}

SATEEN_FN void add_face_supports(const View& view, ContactManifold& manifold, const Placed& body, const Placed& other,
                                 const Face& face, double reach) {
  const Float4* points = view.colliders.points;
  const Float4 corners[3] = {points[face.corners[0]], points[face.corners[1]], points[face.corners[2]]};
  const Manifold found =
      manifold_of(body.solid, {{}, corners, 3, other.solid.pose}, reach, view.rigid.workspaces[body.rigid.manifold]);
  if (found.count == 0 || !can_support(view, face, other.local(found.normal))) return;
  add_manifold(manifold, found, body, other, kSupportSpread * body.rigid.radius);
}

SATEEN_FN void add_supports(const View& view, ContactManifold& manifold, const Placed& body, const Placed& other) {
  const double radius = body.rigid.radius;
  const double turning = (norm(body.stride.displacement.angular) + norm(other.stride.displacement.angular)) * radius;
  const double reach = kSupportReach + 1.5 * (norm(body.stride.displacement.linear) + turning +
                                              norm(motion_at(other.stride.displacement, body.centre - other.centre)));
  const Box centre = box_around(other.local(body.centre - other.solid.pose.position));
  const auto near = static_cast<float>(radius + reach);
  if (!(reach < 1e4) || !within(other.record.box, centre, near)) return;
  const Range nodes = other.record.nodes;
  if (nodes.count == 0 || other.rigid.hull.count > 0) {
    add_manifold(manifold, manifold_of(body.solid, other.solid, reach, view.rigid.workspaces[body.rigid.manifold]),
                 body, other, 0);
    return;
  }
  for (int index = nodes.first; index < nodes.first + nodes.count;) {
    const TreeNode& node = view.colliders.nodes[index];
    const bool inside = within(node.box, centre, near);
    for (int i = 0; inside && i < node.faces.count; ++i) {
      add_face_supports(view, manifold, body, other, view.colliders.faces[node.faces.first + i], reach);
    }
    index = inside ? index + 1 : node.skip;
  }
}

// Each load passes to the support that is most like its own.
SATEEN_FN void hand_on_loads(ContactManifold& manifold, const ContactManifold& last, double radius) {
  for (int k = 0; k < last.count; ++k) {
    const ManifoldPoint& before = last.points[k];
    ManifoldPoint* heir = nullptr;
    double best = radius * radius;
    for (int i = 0; before.state.multiplier.pressure > 0 && i < manifold.count; ++i) {
      const double distance = unlikeness(manifold.points[i], before, radius);
      if (distance >= best) continue;
      heir = manifold.points + i;
      best = distance;
    }
    if (heir == nullptr) continue;
    heir->state.multiplier += before.state.multiplier;
    heir->rebound = before.rebound;
  }
}

SATEEN_FN void settle_support(const View& view, ManifoldPoint& point, const Placed& body, const Placed& other,
                              float h) {
  ContactState& contact = point.state;
  const Vec3d normal = vec_cast<double>(xyz(contact.normal));
  const double mobility = mobility_along(view, body.rigid, acting_at(normal, point.arm)) +
                          mobility_along(view, other.rigid, acting_at(normal, point.other_arm));
  const float penalty = view.tuning.support_penalty / (static_cast<float>(mobility) * h * h);
  const float penetration = contact.origin.penetration;
  contact.law = {1e6F * penalty, 0, 0, kSupportDepth};
  settle(contact, penalty, penalty, view.tuning, h, 0);
  const float closing = -dot(xyz(contact.normal), support_motion(point, body.stride, other.stride));
  point.rebound = rebound(contact, {max(body.record.restitution, other.record.restitution), point.rebound, penetration,
                                    closing, h, view.tuning.least_impact});
}

// Of two free bodies, the earlier one has their supports.
SATEEN_FN void find_manifolds(const View& view, Pass /*pass*/, int index) {
  const Rigid& rigid = view.rigid.rigids[index];
  const Clock& clock = view.clocks[rigid.world];
  if (rigid.manifold < 0 || !is_solving(clock)) return;
  const World& world = view.worlds[rigid.world];
  const Placed body = placed(view, world, index - world.rigids.first);
  ContactManifold& manifold = view.rigid.manifolds[rigid.manifold];
  ContactManifold& last = view.rigid.last_manifolds[rigid.manifold];
  for (int i = 0; i < manifold.count; ++i) last.points[i] = manifold.points[i];
  last.count = manifold.count;
  manifold.count = 0;
  for (int i = 0; i < world.rigids.count; ++i) {
    const Rigid& other = view.rigid.rigids[world.rigids.first + i];
    if (other.record >= 0 && (other.manifold < 0 || i > body.index))
      add_supports(view, manifold, body, placed(view, world, i));
  }
  hand_on_loads(manifold, last, rigid.radius);
  for (int i = 0; i < manifold.count; ++i) {
    settle_support(view, manifold.points[i], body, placed(view, world, manifold.points[i].other), clock.h);
  }
}

SATEEN_FN void update_manifold_duals(const View& view, Pass pass, int index) {
  const Rigid& rigid = view.rigid.rigids[index];
  if (rigid.manifold < 0 || !is_relaxing(view.clocks[rigid.world], pass)) return;
  ContactManifold& manifold = view.rigid.manifolds[rigid.manifold];
  const Stride* strides = view.rigid.strides;
  for (int i = 0; i < manifold.count; ++i) {
    ManifoldPoint& point = manifold.points[i];
    const Stride& other = strides[view.worlds[rigid.world].rigids.first + point.other];
    const ContactResponse<float> response = respond(row_of(point.state), support_motion(point, strides[index], other));
    point.state.multiplier = {response.friction, response.pressure};
  }
}

}  // namespace sateen
