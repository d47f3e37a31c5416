#pragma once

#include <limits>
#include <span>

#include "host/results/render/camera.h"
#include "host/results/render/facets.h"

namespace sateen::render {

// What a pixel's centre sees.
struct Hit {
  float depth = std::numeric_limits<float>::infinity();
  int facet = -1;
};

// The nearest facet at each pixel, from either side; row after row from the top.
std::vector<Hit> rasterize(std::span<const Facet> facets, const Camera& camera);

}  // namespace sateen::render
