// Opens and closes a substep for colliders that are steered or free, and for the vertices that they hold.
#pragma once

#include "kernels/collision/collider/vicinity.h"
#include "kernels/rigid/kicks.h"

namespace sateen {

// Layers this many margins deep under a collider still carry it firmly.
inline constexpr float kPressedMargins = 32;

SATEEN_FN Vec3d angular_momentum(const Rigid& body, const Quaternion& rotation, const Vec3d& spin) {
  const Vec3d own = transposed_times(body.axes, rotated(inverse(rotation), spin));
  return rotated(rotation, body.axes * Vec3d{own.x * body.moments.x, own.y * body.moments.y, own.z * body.moments.z});
}

SATEEN_FN Vec3d spin_with(const Rigid& body, const Quaternion& rotation, const Vec3d& momentum) {
  const Vec3d own = transposed_times(body.axes, rotated(inverse(rotation), momentum));
  return rotated(rotation, body.axes * Vec3d{own.x / body.moments.x, own.y / body.moments.y, own.z / body.moments.z});
}

// The spin half way through the substep, which keeps the energy of a tumbling body.
SATEEN_FN Vec3d middle_spin(const Rigid& body, const Mover& mover, double h) {
  const Vec3d momentum = angular_momentum(body, mover.pose.rotation, mover.velocity.angular);
  Vec3d spin = mover.velocity.angular;
  for (int k = 0; k < 2; ++k)
    spin = spin_with(body, displaced(mover.pose, {}, {{}, 0.5 * h * spin}).rotation, momentum);
  return spin;
}

SATEEN_FN void set_body_modes(const Rigid& body, const Quaternion& rotation, Screw* columns) {
  const double shift = 1 / sqrt(body.mass);
  columns[0] = {{shift, 0, 0}, {}};
  columns[1] = {{0, shift, 0}, {}};
  columns[2] = {{0, 0, shift}, {}};
  columns[3] = {{}, (1 / sqrt(body.moments.x)) * rotated(rotation, body.axes.x)};
  columns[4] = {{}, (1 / sqrt(body.moments.y)) * rotated(rotation, body.axes.y)};
  columns[5] = {{}, (1 / sqrt(body.moments.z)) * rotated(rotation, body.axes.z)};
}

SATEEN_FN bool is_fixed(const View& view, const Rigid& rigid, const Mover& mover) {
  return mover.drive == Drive::kKeyed && view.tracks[rigid.track].keys.count == 0;
}

// The predicted way includes the acceleration, so the modes' inertia aims at no yield.
SATEEN_FN void pose_movers(const View& view, Pass /*pass*/, int index) {
  const Rigid& rigid = view.rigid.rigids[index];
  const Clock& clock = view.clocks[rigid.world];
  if (!is_opening(clock)) return;
  const Mover& mover = view.rigid.movers[index];
  if (clock.substep > 0 && is_fixed(view, rigid, mover)) return;
  Frame& frame = view.frames[rigid.track];
  Screw displacement = clock.step * (mover.velocity + clock.step * mover.acceleration);
  if (mover.drive == Drive::kFree) {
    displacement.angular = clock.step * middle_spin(rigid, mover, clock.step);
    set_body_modes(rigid, mover.pose.rotation, view.rigid.columns + rigid.first_column);
  }
  if (mover.drive == Drive::kKeyed) {
    displacement = {frame.end.position - mover.pose.position, turn_of(mover.pose, frame.end)};
  } else {
    frame = frame_between(mover.pose, displaced(mover.pose, rigid.centre, displacement));
  }
  const double mobility = mobility_at(view, rigid, {});
  const float mass = mobility > 0 ? static_cast<float>(min(3 / mobility, 1e6)) : 0;
  view.rigid.strides[index] = {displacement, {}, {}, {}, transformed(frame.end, rigid.centre), {}, mass};
}

// To the other stages, a vertex that a collider holds is a pin.
SATEEN_FN void hold_grips(const View& view, Pass /*pass*/, int vertex) {
  const int world = world_of_vertex(view, vertex);
  const int holder = holder_of(view, vertex);
  if (holder < 0 || !is_opening(view.clocks[world])) return;
  const int track = view.rigid.rigids[view.worlds[world].rigids.first + holder].track;
  view.vertices.trial[vertex] = {offset_to(view, track, vec_cast<double>(xyz(view.rigid.grips[vertex])), vertex), 0};
}

SATEEN_FN void feel_movers(const View& view, Pass /*pass*/, int vertex) {
  const int index = world_of_vertex(view, vertex);
  const World& world = view.worlds[index];
  if (!is_opening(view.clocks[index])) return;
  view.rigid.pressing[vertex] = 0;
  if (world.modes.count == 0 || view.vertices.piece[vertex] < 0) return;
  const float near = view.vertices.span[vertex] + kPressedMargins * margin_of(view, vertex);
  float mass = 0;
  for (const int collider : awake_in(view, world)) {
    const float own = stride_of(view, world, collider).mass;
    if (own <= mass) continue;
    const Vicinity& vicinity = vicinity_of(view, world, collider, vertex);
    const ColliderRecord& record = collider_of(view, world, collider);
    if (!within(record.box, box_around(xyz(vicinity.start)), near + vicinity.from.radius)) continue;
    // A rigid sphere that bounces does so by its own rows.
    if (!is_sphere(view, vertex) || max(record.restitution, view.vertices.restitution[vertex]) == 0) mass = own;
  }
  view.rigid.pressing[vertex] = mass;
}

// Shared between the two nearest marks, which keeps its sum and its mean time.
SATEEN_FN void record_impulse(const View& view, const Clock& clock, int index, const Screw& impulse) {
  const int parts = view.rigid.impulse_parts;
  const double place = static_cast<double>(clock.substep) * parts / clock.substeps;
  const int mark = static_cast<int>(place);
  Screw* impulses = view.rigid.impulses + static_cast<std::int64_t>(index) * (parts + 1);
  impulses[mark] += (mark + 1 - place) * impulse;
  impulses[mark + 1] += (place - mark) * impulse;
}

SATEEN_FN void commit_mover(const View& view, const Clock& clock, int index, const double* kicks) {
  const Rigid& rigid = view.rigid.rigids[index];
  const Stride& stride = view.rigid.strides[index];
  Mover& mover = view.rigid.movers[index];
  if (is_fixed(view, rigid, mover) && stride.wrench.linear == Vec3d{} && stride.wrench.angular == Vec3d{}) return;
  const Pose& end = view.frames[rigid.track].end;
  const Screw gain = (1 / clock.step) * stride.yield + motion_by_modes(view, rigid, kicks);
  Screw velocity = velocity_after(view, index, clock.step, kicks);
  if (mover.drive == Drive::kFree) {
    const Vec3d momentum = angular_momentum(rigid, mover.pose.rotation, mover.velocity.angular + gain.angular);
    velocity.angular = spin_with(rigid, end.rotation, momentum);
  }
  const Screw wrench =
      acting_at(stride.wrench.linear, rotated(end.rotation, rigid.centre)) + Screw{{}, stride.wrench.angular};
  mover.pose = end;
  mover.velocity = velocity;
  mover.impulse += clock.step * wrench;
  if (view.rigid.impulse_parts > 0) record_impulse(view, clock, index, clock.step * (wrench - mover.expected));
}

// A damper acts implicitly. What it adds within a substep is part of the mode's mass, and this is the rest.
SATEEN_FN void damp_mode(ModeState& mode, double h, double& kick) {
  const double rate = mode.rate + mode.yield / h + kick;
  kick -= mode.loss * rate;
  mode.rate = (1 - mode.loss) * rate;
  mode.yield = 0;
}

SATEEN_FN void commit_movers(const View& view, Pass /*pass*/, int index) {
  Clock& clock = view.clocks[index];
  if (!is_closing(clock)) return;
  const World& world = view.worlds[index];
  double* kicks = view.rigid.sides + world.modes.first;
  for (int mode = 0; mode < world.modes.count; ++mode) kicks[mode] = 0;
  if (clock.shoved != 0) take_shoves(view, world, clock.step, kicks);
  clock.shoved = 0;
  if (world.modes.count > 0) take_loads(view, world, clock.step, kicks);
  for (int mode = 0; mode < world.modes.count; ++mode) {
    damp_mode(view.rigid.modes[world.modes.first + mode], clock.step, kicks[mode]);
  }
  for (int i = 0; i < world.rigids.count; ++i) commit_mover(view, clock, world.rigids.first + i, kicks);
}

}  // namespace sateen
