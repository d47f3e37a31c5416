// Fields, and the forces that a program sets. Like wind, they move the inertial targets.
#pragma once

#include "kernels/rows/field.h"
#include "kernels/stages/pose.h"

namespace sateen {

SATEEN_FN void push_vertices(const View& view, Pass /*pass*/, int vertex) {
  const int world = world_of_vertex(view, vertex);
  const Clock& clock = view.clocks[world];
  const Float4& position = view.vertices.position[vertex];
  if (!is_opening(clock) || position.w == 0) return;
  Vec3f force = view.pushes.forces == nullptr ? Vec3f{} : xyz(view.pushes.forces[vertex]);
  const Range fields = view.worlds[world].fields;
  for (int i = fields.first; i < fields.first + fields.count; ++i) {
    const FieldRecord& field = view.pushes.fields[i];
    if (holds_until(clock, field.start) || !holds_until(clock, field.end)) continue;
    force += position.w * acceleration_in(field, xyz(position));
  }
  // Adding a zero could change a zero's sign, and with it the bits of a world that is only packed beside a pushed one.
  if (force == Vec3f{}) return;
  Float4& target = view.vertices.target[vertex];
  target += pack((1 / target.w) * force);
}

}  // namespace sateen
