#pragma once

#include "kernels/math/float4.h"

namespace sateen {

template <class Real>
struct alignas(kRecordAlignment<Real>) Ball {
  Vec3<Real> xyz;
  Real radius;
};

// An axis-aligned box.
template <class T>
struct BoxOf {
  Vec3<T> low, high;
  SATEEN_FIELDS(low, high)
};
using Box = BoxOf<float>;
using Boxd = BoxOf<double>;

template <class T = float>
SATEEN_FN BoxOf<T> empty_box() {
  return {{kHuge, kHuge, kHuge}, {-kHuge, -kHuge, -kHuge}};
}
template <class T>
SATEEN_FN BoxOf<T> box_around(const Vec3<T>& point) {
  return {point, point};
}
template <class T>
SATEEN_FN BoxOf<T> merged(const BoxOf<T>& a, const BoxOf<T>& b) {
  return {min(a.low, b.low), max(a.high, b.high)};
}
template <class T>
SATEEN_FN BoxOf<T> grown(const BoxOf<T>& a, T by) {
  return {a.low - Vec3<T>{by, by, by}, a.high + Vec3<T>{by, by, by}};
}

template <class T>
SATEEN_FN bool meet(const BoxOf<T>& a, const BoxOf<T>& b) {
  return a.low.x <= b.high.x && a.low.y <= b.high.y && a.low.z <= b.high.z && b.low.x <= a.high.x &&
         b.low.y <= a.high.y && b.low.z <= a.high.z;
}
template <class T>
SATEEN_FN T squared_distance(const BoxOf<T>& a, const BoxOf<T>& b) {
  const Vec3<T> gap = max(max(a.low - b.high, b.low - a.high), Vec3<T>{});
  return dot(gap, gap);
}
SATEEN_FN bool within(const Box& a, const Box& b, float distance) {
  return squared_distance(a, b) <= distance * distance;
}

}  // namespace sateen
