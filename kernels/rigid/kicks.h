// Changes of the colliders' velocities after the descent. `kicks` holds them for a world's modes.
#pragma once

#include "kernels/data/rigid_access.h"

namespace sateen {

// A load that gains this share of itself in one substep is a blow.
inline constexpr double kSteepRise = 0.25;
// Once a blow has taken this share of the closing speed, it is between two colliders and not just with cloth.
inline constexpr double kTellingBlow = 0.2;
// An estimate: it gives a billiard ball on the default fabric a rolling resistance of about 0.012.
inline constexpr double kRollingLever = 0.125;
// A collider backs the cloth if it takes this share of a force.
inline constexpr double kLeastBacking = 0.25;

// The momentum that the certificate gave to vertices comes from the colliders whose planes moved them. It is a kick
// after the fact, so a collider that is lighter than that cloth takes only as much as would bring it along.
SATEEN_FN void take_shoves(const View& view, const World& world, double h, double* kicks) {
  for (int collider = 0; collider < world.rigids.count; ++collider) {
    const Rigid& rigid = view.rigid.rigids[world.rigids.first + collider];
    Stride& stride = view.rigid.strides[world.rigids.first + collider];
    Screw impulse{};
    double lightness = 1;
    for (int vertex = world.vertices.first; vertex < world.vertices.first + world.vertices.count; ++vertex) {
      if (view.rigid.shovers[vertex] != collider + 1) continue;
      view.rigid.shovers[vertex] = 0;
      const Anchor<float>& anchor = view.vertices.anchor[vertex];
      const double mass = view.vertices.position[vertex].mass;
      const Vec3d arm = arm_to(view, vertex, xyz(anchor), stride.centre);
      impulse += acting_at((mass / h) * vec_cast<double>(xyz(view.vertices.trial[vertex] - anchor)), arm);
      lightness += mass * mobility_at(view, rigid, arm);
    }
    stride.wrench += (1 / (h * lightness)) * impulse;
    add_to_modes(view, rigid, (1 / lightness) * impulse, kicks);
  }
}

SATEEN_FN Screw velocity_after(const View& view, int index, double h, const double* kicks) {
  const Stride& stride = view.rigid.strides[index];
  return (1 / h) * (stride.displacement + stride.yield) + motion_by_modes(view, view.rigid.rigids[index], kicks);
}

SATEEN_FN void note_blow(const View& view, int index) {
  const Reaction& total = view.rigid.totals[index];
  Mover& mover = view.rigid.movers[index];
  const Screw load = total.touched != 0 ? total.load : Screw{};
  view.rigid.strides[index].blow = load - mover.load;
  mover.load = load;
}

SATEEN_FN bool has_impact(const View& view, int index) {
  const Vec3d& load = view.rigid.movers[index].load.linear;
  return dot(view.rigid.strides[index].blow.linear, load) > kSteepRise * dot(load, load);
}

// The collider that takes most of a force on the other side of the cloth, or -1. `force_on(collider)` gives each one's.
template <class Force>
SATEEN_FN int backing_of(const View& view, const World& world, int index, const Force& force_on) {
  const Vec3d force = force_on(index);
  int backing = -1;
  double most = kLeastBacking * dot(force, force);
  for (int other = world.rigids.first; other < world.rigids.first + world.rigids.count; ++other) {
    const double taken = -dot(force_on(other), force);
    if (taken <= most || view.rigid.totals[other].touched == 0) continue;
    backing = other;
    most = taken;
  }
  return backing;
}

SATEEN_FN void kick(const View& view, int index, const Screw& impulse, double h, double* kicks) {
  add_to_modes(view, view.rigid.rigids[index], impulse, kicks);
  view.rigid.strides[index].wrench += (1 / h) * impulse;
}

// Newton's law between two colliders with cloth between them. The rows there only stop them, since how far so stiff a
// chain overshoots depends on the substep. The kick is equal and opposite, and leaves the cloth as it is.
SATEEN_FN void rebound_through_cloth(const View& view, const World& world, int index, double h, double* kicks) {
  const int other = backing_of(view, world, index, [&](int of) { return view.rigid.strides[of].blow.linear; });
  if (other < 0) return;
  const RigidView& all = view.rigid;
  const double restitution = max(all.totals[index].restitution, all.totals[other].restitution);
  const Screw push = (1 / norm(all.strides[index].blow.linear)) * all.strides[index].blow;
  const Screw back =
      -1.0 * (push + Screw{{}, cross(all.strides[index].centre - all.strides[other].centre, push.linear)});
  const Screw others_before =
      all.rigids[other].modes.count > 0 ? all.movers[other].unstruck : velocity_after(view, other, h, kicks);
  const double closed = -dot(push, all.movers[index].unstruck) - dot(back, others_before);
  const double opening =
      dot(push, velocity_after(view, index, h, kicks)) + dot(back, velocity_after(view, other, h, kicks));
  const double lacking = restitution * closed - opening;
  if (restitution == 0 || closed < view.tuning.least_impact || opening < (kTellingBlow - 1) * closed || lacking <= 0)
    return;
  const double mobility = mobility_between(view, all.rigids[index], push, all.rigids[other], back);
  if (mobility == 0) return;
  kick(view, index, (lacking / mobility) * push, h, kicks);
  kick(view, other, (lacking / mobility) * back, h, kicks);
}

// A round collider on cloth that is backed lies in a dent, which a mesh is mostly too coarse to show. Its radius is
// that of a ball's on a bed of springs, and it resists rolling with a share of that for a lever.
SATEEN_FN void resist_rolling(const View& view, const World& world, int index, double h, double* kicks) {
  constexpr double kPi = 3.14159265358979323846;
  const RigidView& all = view.rigid;
  const double load = norm(all.movers[index].load.linear);
  if (load == 0 || all.rigids[index].record < 0) return;
  const double radius = view.colliders.records[all.rigids[index].record].convex.radius;
  const int other = backing_of(view, world, index, [&](int of) { return all.movers[of].load.linear; });
  if (radius == 0 || other < 0) return;
  const double dent = sqrt(2 * sqrt(load * all.totals[index].softness * radius / kPi));
  const Vec3d spin = velocity_after(view, index, h, kicks).angular - velocity_after(view, other, h, kicks).angular;
  const Screw brake{{}, -normalized(spin)};
  const double mobility = mobility_between(view, all.rigids[index], brake, all.rigids[other], -1.0 * brake);
  if (mobility == 0) return;
  const double impulse = min(kRollingLever * min(dent, radius) * load * h, norm(spin) / mobility);
  kick(view, index, impulse * brake, h, kicks);
  kick(view, other, -impulse * brake, h, kicks);
}

SATEEN_FN void take_loads(const View& view, const World& world, double h, double* kicks) {
  const int end = world.rigids.first + world.rigids.count;
  for (int index = world.rigids.first; index < end; ++index) note_blow(view, index);
  for (int index = world.rigids.first; index < end; ++index) {
    if (view.rigid.strides[index].mass == 0) continue;
    if (has_impact(view, index)) rebound_through_cloth(view, world, index, h, kicks);
    resist_rolling(view, world, index, h, kicks);
  }
  for (int index = world.rigids.first; index < end; ++index) {
    if (!has_impact(view, index)) view.rigid.movers[index].unstruck = velocity_after(view, index, h, kicks);
  }
}

}  // namespace sateen
