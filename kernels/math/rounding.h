#pragma once

#include "kernels/math/vec3.h"

namespace sateen {

// What float32 keeps of a vector. Where GCC 12 vectorises a cast to float and back, it leaves out both; volatile keeps
// them.
SATEEN_FN Vec3d as_stored(const Vec3d& a) {
  const volatile auto x = static_cast<float>(a.x);
  const volatile auto y = static_cast<float>(a.y);
  const volatile auto z = static_cast<float>(a.z);
  return {x, y, z};
}

}  // namespace sateen
