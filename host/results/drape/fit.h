// How far a garment is stretched from the shape that it was cut in.
#pragma once

#include "host/scene/description.h"

namespace sateen {

inline constexpr double kOverstretch = 0.3;  // strain

// A triangle's strain is its stretch in the direction where that is largest, less one.
struct Fit {
  std::vector<float> strains;  // of each vertex: the mean of its triangles', by area
  double overstretched = 0;    // the share of the area with a strain over kOverstretch
};

// Compares the points of the cloth's mesh with its rest shape.
Fit measure_fit(const Cloth& cloth);

double longest_edge(const std::vector<Vec3d>& points, const std::vector<Triangle>& triangles);

}  // namespace sateen
