// Spheres and tubes as triangles, for particles and strands.
#pragma once

#include "host/results/render/scenery.h"

namespace sateen::render {

// Each adds to the mesh, wound outwards, with `sides` facets around.
void add_sphere(Mesh& mesh, const Sphere& sphere, int sides);
// Open at both ends, which are the spheres' great circles.
void add_tube(Mesh& mesh, const Sphere& from, const Sphere& to, int sides);

}  // namespace sateen::render
