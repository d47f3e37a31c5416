// Keyframed rigid motion. Host and device share it, so written poses are the simulated ones.
#pragma once

#include "kernels/math/rotation.h"

namespace sateen {

struct MotionKey {
  double time = 0;
  Vec3d rotate{};  // rotation vector, degrees
  Vec3d translate{};
};

struct Pose {
  Quaternion rotation;
  Vec3d position{};
  SATEEN_FIELDS(rotation, position)
};

SATEEN_FN Vec3d transformed(const Pose& pose, const Vec3d& point) {
  return rotated(pose.rotation, point) + pose.position;
}

// Linear between keys, held after the last, and from no motion at time 0 up to a later first key.
SATEEN_FN MotionKey key_at(const MotionKey* keys, int count, double time) {
  int next = 0;
  for (int end = count; next < end;) {
    const int middle = (next + end) / 2;
    if (keys[middle].time <= time) {
      next = middle + 1;
    } else {
      end = middle;
    }
  }
  const MotionKey from = next > 0 ? keys[next - 1] : MotionKey{};
  if (next == count) return from;
  const MotionKey& to = keys[next];
  const double share = (time - from.time) / (to.time - from.time);
  return {time, from.rotate + share * (to.rotate - from.rotate),
          from.translate + share * (to.translate - from.translate)};
}

SATEEN_FN Pose moved(const Pose& placed, const Vec3d& pivot, const MotionKey& key) {
  const Quaternion turn = from_rotation_vector(key.rotate);
  return {turn * placed.rotation, rotated(turn, placed.position - pivot) + pivot + key.translate};
}

}  // namespace sateen
