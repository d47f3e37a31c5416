#pragma once

#include "kernels/math/vec3.h"

namespace sateen {

// What float32 keeps of a vector. Where GCC 12 vectorises a cast to float and back, it leaves out both; volatile keeps
// them. On a GPU it would put them in local memory.
SATEEN_FN Vec3d as_stored(const Vec3d& a) {
#ifdef __CUDA_ARCH__
  return vec_cast<double>(vec_cast<float>(a));
#else
  const volatile auto x = static_cast<float>(a.x);
  const volatile auto y = static_cast<float>(a.y);
  const volatile auto z = static_cast<float>(a.z);
  return {x, y, z};
#endif
}

}  // namespace sateen
