#pragma once

#include <type_traits>

#include "kernels/math/fields.h"
#include "kernels/math/scalar.h"

namespace sateen {

template <class T>
struct Vec3 {
  T x, y, z;
};
using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

template <class T>
SATEEN_FN Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class T>
SATEEN_FN Vec3<T> operator-(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class T>
SATEEN_FN Vec3<T> operator-(const Vec3<T>& a) {
  return {-a.x, -a.y, -a.z};
}
template <class T>
SATEEN_FN Vec3<T> operator*(const std::type_identity_t<T>& s, const Vec3<T>& a) {
  return {s * a.x, s * a.y, s * a.z};
}
template <class T>
SATEEN_FN void operator+=(Vec3<T>& a, const Vec3<T>& b) {
  a = a + b;
}
template <class T>
SATEEN_FN void operator-=(Vec3<T>& a, const Vec3<T>& b) {
  a = a - b;
}
template <Number T>
SATEEN_FN bool operator==(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}
template <class T>
SATEEN_FN T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
SATEEN_FN Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class T>
SATEEN_FN T norm(const Vec3<T>& a) {
  return sqrt(dot(a, a));
}
// The zero vector stays zero.
template <class T>
SATEEN_FN Vec3<T> normalized(const Vec3<T>& a) {
  return (T(1) / max(norm(a), T(kTiny))) * a;
}
template <class T>
SATEEN_FN Vec3<T> min(const Vec3<T>& a, const Vec3<T>& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
template <class T>
SATEEN_FN Vec3<T> max(const Vec3<T>& a, const Vec3<T>& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
template <class Mask, class T>
SATEEN_FN Vec3<T> select(const Mask& mask, const Vec3<T>& a, const Vec3<T>& b) {
  return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}
template <class To, class From>
SATEEN_FN Vec3<To> vec_cast(const Vec3<From>& a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

}  // namespace sateen
