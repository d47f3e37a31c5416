// Fields, and the forces that a program sets. Like wind, they move the inertial targets.
#pragma once

#include "kernels/data/vertex_records.h"

namespace sateen {

enum class FieldKind : std::uint8_t { kUniform, kRadial, kVortex };

struct FieldRecord {
  double start = 0;  // s
  double end = 0;
  Vec3f centre{};
  Vec3f axis{};        // unit: a uniform field's direction, or what a vortex turns about
  float strength = 0;  // m/s^2
  float fade = 0;      // 1/m: one over the distance at which it has fallen to nothing
  FieldKind kind = FieldKind::kUniform;
};

template <class Store>
struct PushArrays {
  SATEEN_MODEL(FieldRecord, fields);
  SATEEN_INPUT(Float4, forces, kVertex);  // N
};

#define SATEEN_KERNELS_OF_Push(WIDE, NARROW) \
  NARROW(push_vertices, kPush, view.pushes.fields || view.pushes.forces ? view.vertices.count : 0)

SATEEN_FN Vec3f acceleration_in(const FieldRecord& field, const Vec3f& point) {
  Vec3f out = point - field.centre;
  Vec3f direction = field.axis;
  if (field.kind == FieldKind::kRadial) direction = normalized(out);
  if (field.kind == FieldKind::kVortex) {
    out = cross(field.axis, out);
    direction = normalized(out);
  }
  return (field.strength * max(1 - field.fade * norm(out), 0.F)) * direction;
}

SATEEN_FN void push_vertices(const auto& view, Pass /*pass*/, int vertex) {
  const int world = world_of_vertex(view, vertex);
  const Clock& clock = view.clocks[world];
  const Position<float>& position = view.vertices.position[vertex];
  if (!is_opening(clock) || position.mass == 0) return;
  Vec3f force = view.pushes.forces == nullptr ? Vec3f{} : xyz(view.pushes.forces[vertex]);
  const Range fields = view.worlds[world].fields;
  for (int i = fields.first; i < fields.first + fields.count; ++i) {
    const FieldRecord& field = view.pushes.fields[i];
    if (holds_until(clock, field.start) || !holds_until(clock, field.end)) continue;
    force += position.mass * acceleration_in(field, xyz(position));
  }
  // Adding a zero could change a zero's sign, and with it the bits of a world that is only packed beside a pushed one.
  if (force == Vec3f{}) return;
  Target<float>& target = view.vertices.target[vertex];
  target += pack((1 / target.inertia) * force);
}

}  // namespace sateen
