#pragma once

#include "kernels/math/vec3.h"

namespace sateen {

// A 3x3 matrix, by columns.
template <class T>
struct Mat3 {
  Vec3<T> x, y, z;
};

template <class T>
SATEEN_FN Vec3<T> operator*(const Mat3<T>& m, const Vec3<T>& a) {
  return a.x * m.x + a.y * m.y + a.z * m.z;
}
template <class T>
SATEEN_FN Vec3<T> transposed_times(const Mat3<T>& m, const Vec3<T>& a) {
  return {dot(m.x, a), dot(m.y, a), dot(m.z, a)};
}
template <class To, class From>
SATEEN_FN Mat3<To> mat_cast(const Mat3<From>& m) {
  return {vec_cast<To>(m.x), vec_cast<To>(m.y), vec_cast<To>(m.z)};
}

struct Quaternion {
  double w = 1;
  Vec3d axis{};  // x, y, z
  SATEEN_FIELDS(w, axis)
};

SATEEN_FN Quaternion operator*(const Quaternion& a, const Quaternion& b) {
  return {a.w * b.w - dot(a.axis, b.axis), a.w * b.axis + b.w * a.axis + cross(a.axis, b.axis)};
}

SATEEN_FN Quaternion inverse(const Quaternion& q) { return {q.w, -q.axis}; }

SATEEN_FN Quaternion normalized(const Quaternion& q) {
  const double scale = 1 / sqrt(q.w * q.w + dot(q.axis, q.axis));
  return {scale * q.w, scale * q.axis};
}

inline constexpr double kDegreesPerRadian = 180 / 3.14159265358979323846;

// Sine and cosine come from their series, as library versions differ between host and device in the last bit.
SATEEN_FN Quaternion from_rotation_vector(const Vec3d& degrees) {
  const double angle = norm(degrees);
  const double half = (angle - 720 * ::floor(angle / 720 + 0.5)) * (3.14159265358979323846 / 360);
  double sine = 1;
  double cosine = 1;
  for (int k = 30; k > 0; k -= 2) {
    sine = 1 - sine * half * half / (k * (k + 1));
    cosine = 1 - cosine * half * half / (k * (k - 1));
  }
  return {cosine, (sine * half) * normalized(degrees)};
}

SATEEN_FN Vec3d rotated(const Quaternion& q, const Vec3d& a) {
  return a + 2.0 * cross(q.axis, cross(q.axis, a) + q.w * a);
}

SATEEN_FN Mat3<double> to_matrix(const Quaternion& q) {
  return {rotated(q, {1, 0, 0}), rotated(q, {0, 1, 0}), rotated(q, {0, 0, 1})};
}

}  // namespace sateen
