// Force fields. They give accelerations, which mean the same on any mesh.
#pragma once

#include "kernels/matter_records.h"

namespace sateen {

SATEEN_FN Vec3f acceleration_in(const FieldRecord& field, const Vec3f& point) {
  Vec3f out = point - field.centre;
  Vec3f direction = field.axis;
  if (field.kind == FieldKind::kRadial) direction = normalized(out);
  if (field.kind == FieldKind::kVortex) {
    out = cross(field.axis, out);
    direction = normalized(out);
  }
  return (field.strength * greater(1 - field.fade * norm(out), 0.F)) * direction;
}

}  // namespace sateen
