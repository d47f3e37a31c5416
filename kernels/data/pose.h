// Moves colliders, pins and targets to where they are when the substep ends.
#pragma once

#include "kernels/data/access.h"
#include "kernels/math/rounding.h"

namespace sateen {

// Tracks wait through a blend, which comes before time 0.
SATEEN_FN Pose pose_on(const View& view, const Track& track, double time) {
  return moved(track.placed, track.pivot, key_at(view.keys + track.keys.first, track.keys.count, time > 0 ? time : 0));
}

SATEEN_FN Frame frame_between(const Pose& start, const Pose& end) {
  const Mat3<double> from = to_matrix(start.rotation);
  const Mat3<double> to = to_matrix(end.rotation);
  const Vec3f origin = vec_cast<float>(start.position);
  return {end,
          mat_cast<float>(from),
          mat_cast<float>(Mat3<double>{to.x - from.x, to.y - from.y, to.z - from.z}),
          origin,
          vec_cast<float>(start.position - as_stored(start.position)),
          vec_cast<float>(end.position - start.position)};
}

SATEEN_FN void pose_tracks(const View& view, Pass /*pass*/, int index) {
  const Track& track = view.tracks[index];
  const Clock& clock = view.clocks[track.world];
  if (!is_opening(clock) || (track.keys.count == 0 && clock.substep > 0)) return;
  view.frames[index] = frame_between(pose_on(view, track, time_at(clock, clock.substep)),
                                     pose_on(view, track, time_at(clock, clock.substep + 1)));
}

// Where a guide ends the substep, as an offset of a vertex of its world.
SATEEN_FN Vec3f offset_to_guide(const View& view, int guide, int vertex) {
  const int index = world_of_vertex(view, vertex);
  const World& world = view.worlds[index];
  const int passed = (view.clocks[index].substep + 1) * world.knot_spans;
  const int substeps = view.clocks[index].substeps;
  const int span = (passed - 1) / substeps;
  const Float4* knots = view.avatars.knots + world.guides.first + span * world.guides.count + guide;
  const Vec3f to = xyz(knots[world.guides.count]);
  const float left = static_cast<float>((span + 1) * substeps - passed) / static_cast<float>(substeps);
  return (to - xyz(view.vertices.position[vertex])) + left * (xyz(knots[0]) - to);
}

// Likewise for a point on a track.
SATEEN_FN Vec3f offset_to(const View& view, int track, const Vec3d& placed, int vertex) {
  if (track < 0) return offset_to_guide(view, track_of_guide(track), vertex);
  const Vec3d position = vec_cast<double>(xyz(view.vertices.position[vertex]));
  return vec_cast<float>(transformed(view.frames[track].end, placed) - position);
}

SATEEN_FN void hold_pins(const View& view, Pass /*pass*/, int index) {
  const PinRecord& pin = view.pins[index];
  const Clock& clock = view.clocks[world_of_vertex(view, pin.vertex)];
  if (!is_opening(clock) || !holds_until(clock, pin.release)) return;
  view.vertices.trial[pin.vertex] = {offset_to(view, pin.track, pin.placed, pin.vertex), 0};
}

}  // namespace sateen
