// The strain and the stress in cloth, from its positions alone and by the solver's own laws.
#pragma once

#include "host/model/surface.h"

namespace sateen {

// Per vertex. Strains and tensions are means over its triangles, by area.
struct ClothLoads {
  std::vector<float> warp_strain;
  std::vector<float> weft_strain;
  std::vector<float> tension;  // N/m, in the direction where it is largest
  std::vector<Vec3d> force;    // N: of the membrane, the links and the weight. At rest, contact balances it
  std::vector<double> area;    // m^2, as it lies
};

ClothLoads measure_loads(const Surface& cloth, std::span<const Vec3d> points, const Vec3d& gravity);

}  // namespace sateen
