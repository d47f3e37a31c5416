// How hard cloth presses on a body, by the balance of forces.
#pragma once

#include "host/results/fit/loads.h"

namespace sateen {

// Pa, per vertex: on the body beneath it, from all layers there together. It is 0 where the cloth does not touch.
std::vector<float> measure_pressure(const Surface& cloth, std::span<const Vec3d> points, const ClothLoads& loads,
                                    const Mesh& body);

}  // namespace sateen
