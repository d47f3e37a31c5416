// The certificate of colliders that give way. Where one would leave a vertex no room, it is pushed back from what backs
// that vertex, as a rigid contact would do, and the world's anchors start their way again.
#pragma once

#include "kernels/collision/collider/certify.h"
#include "kernels/rigid/kicks.h"

namespace sateen {

// The offset that a jammed vertex is to have room for, and the collider that it follows there, if any.
struct Jam {
  Vec3f offset;
  int backing;  // as in RigidView::rigids, or -1
};

SATEEN_FN int rigid_behind(const View& view, const World& world, const Pair& pair) {
  return world.rigids.first + collider_of(view, world, view.contact.candidates[pair.candidate].key.collider).rigid;
}

// A vertex that is pinned or locked has no choice. Any other goes with the collider for which the rest lack least room.
SATEEN_FN Jam jam_of(const View& view, const World& world, const Planes& planes) {
  const Offset<float>& trial = view.vertices.trial[planes.vertex];
  Jam jam{xyz(trial), -1};
  if (trial.freedom == 0 || (world.clusters.count > 0 && view.self.zones[planes.vertex].rank >= kZoneOfCollider))
    return jam;
  float least = kHuge;
  for (int i = planes.begin(), last = -1; i < planes.end(); ++i) {
    const int collider = view.contact.candidates[planes.pair(i).candidate].key.collider;
    if (collider == last) continue;
    last = collider;
    const Vec3f refuge = xyz(vicinity_of(view, world, collider, planes.vertex).base);
    const float depth = worst_breach(planes, refuge).depth;
    if (depth >= least) continue;
    least = depth;
    jam = {refuge, rigid_behind(view, world, planes.pair(i))};
  }
  return jam;
}

struct Parting {
  const View& view;
  const World& world;
  double h;
  double* amounts;  // along the world's modes

  [[nodiscard]] SATEEN_FN Screw wrench_on(int index, int vertex, const Vec3d& force) const {
    return acting_at(force, arm_to(view, vertex, {}, view.rigid.strides[index].centre));
  }
  [[nodiscard]] SATEEN_FN double gone(int index, const Screw& wrench) const {
    return dot(wrench, motion_by_modes(view, view.rigid.rigids[index], amounts));
  }
  SATEEN_FN void push(int index, const Screw& wrench) const {
    add_to_modes(view, view.rigid.rigids[index], wrench, amounts);
    view.rigid.strides[index].wrench += (1 / (h * h)) * wrench;
  }

  // Makes up for what the pushes so far leave of a breach. Returns false if neither collider can give way.
  [[nodiscard]] SATEEN_FN bool open(int vertex, int index, int backing, const Vec3d& normal, double depth) const {
    const int other = backing < 0 ? index : backing;
    const Screw own = wrench_on(index, vertex, -normal);
    const Screw back = backing < 0 ? Screw{} : wrench_on(other, vertex, normal);
    const double mobility = mobility_between(view, view.rigid.rigids[index], own, view.rigid.rigids[other], back);
    if (mobility < kLeastMobility) return false;
    const double size = max(depth - gone(index, own) - gone(other, back), 0.0) / mobility;
    push(index, size * own);
    push(other, size * back);
    return true;
  }

  static constexpr double kLeastMobility = 1e-7;  // 1/kg
};

SATEEN_FN bool open_jam(const Parting& parting, int vertex) {
  const View& view = parting.view;
  const Planes planes{view.contact, vertex};
  const Jam jam = jam_of(view, parting.world, planes);
  const bool is_pinned = view.vertices.trial[vertex].freedom == 0;
  bool opened = false;
  for (int i = planes.begin(); i < planes.end(); ++i) {
    const float depth = -planes.slack(i, jam.offset);
    const int index = rigid_behind(view, parting.world, planes.pair(i));
    if (depth <= 0 || index == jam.backing) continue;
    const int holder = holder_of(view, vertex);
    int backing = holder < 0 ? jam.backing : parting.world.rigids.first + holder;
    if (backing < 0 && !is_pinned) {
      backing = backing_of(view, parting.world, index, [&](int of) { return view.rigid.strides[of].wrench.linear; });
    }
    opened |= parting.open(vertex, index, backing, vec_cast<double>(xyz(planes.pair(i).normal)),
                           depth + 0.002F * margin_of(view, vertex));
  }
  return opened;
}

// After advance_anchors(), which marks the jammed vertices as blocked. Those that nothing can help are conflicts.
SATEEN_FN void open_jams(const View& view, Pass /*pass*/, int index) {
  constexpr int kSweeps = 4;
  Clock& clock = view.clocks[index];
  clock.rewound = 0;
  if (clock.jammed == 0) return;
  clock.jammed = 0;
  const World& world = view.worlds[index];
  const Parting parting{view, world, clock.step, view.rigid.sides + world.modes.first};
  for (int mode = 0; mode < world.modes.count; ++mode) parting.amounts[mode] = 0;
  for (int sweep = 1; sweep <= kSweeps; ++sweep) {
    for (int vertex = world.vertices.first; vertex < world.vertices.first + world.vertices.count; ++vertex) {
      if (view.contact.blocked[vertex] == 0) continue;
      const bool opened = open_jam(parting, vertex);
      clock.rewound |= static_cast<int>(opened);
      if (sweep == kSweeps && clock.rewound == 0) view.vertices.conflict[vertex] = 1;
      if (sweep == kSweeps) view.contact.blocked[vertex] = 0;
    }
  }
  if (clock.rewound == 0) return;
  ++clock.rewinds;
  for (int k = 0; k < world.modes.count; ++k) view.rigid.modes[world.modes.first + k].yield += parting.amounts[k];
  for (int i = world.rigids.first; i < world.rigids.first + world.rigids.count; ++i) {
    const Rigid& rigid = view.rigid.rigids[i];
    if (rigid.modes.count == 0) continue;
    const Screw nudge = motion_by_modes(view, rigid, parting.amounts);
    view.rigid.strides[i].yield += nudge;
    Frame& frame = view.frames[rigid.track];
    frame = frame_between(view.rigid.movers[i].pose, displaced(frame.end, rigid.centre, nudge));
  }
}

}  // namespace sateen
