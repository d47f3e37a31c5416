#pragma once

#include <array>

#include "host/results/render/scenery.h"

namespace sateen::render {

// A triangle with all that shading needs.
struct Facet {
  std::array<Vec3d, 3> corners{};
  std::array<Vec3d, 3> smooth_normals{};  // on the side of `normal`
  Vec3d normal{};
  int surface = 0;
  int triangle = 0;  // of its mesh
};

// The triangles of all surfaces that have an area.
std::vector<Facet> facets_of(const std::vector<Surface>& surfaces);

}  // namespace sateen::render
