// Finds panels that are not worn as the pattern places them.
#pragma once

#include "host/garment/drape/body_distance.h"
#include "host/garment/drape/figure.h"

namespace sateen {

// A remark on each, such as "sleeve is inside out". The panels are the groups of `worn`, and `placed` are its points
// where the pattern has them. Small panels are left out, as collars and cuffs are meant to turn over.
std::vector<std::string> misworn_panels(const Mesh& worn, std::span<const Vec3d> placed, const Figure& figure,
                                        const BodyDistance& body);

}  // namespace sateen
