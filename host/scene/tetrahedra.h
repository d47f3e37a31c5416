// Meshes of soft solids.
#pragma once

#include "host/scene/matter.h"

namespace sateen {

struct SolidMesh {
  std::vector<Vec3d> points;
  std::vector<Tetrahedron> tetrahedra;
};

// Centred on the origin. Vertex (i ny + j) nz + k is i steps along x, j along y and k along z.
SolidMesh solid_box(const Vec3d& size, double spacing);

// Six times the volume, positive if the last corner lies in front of the other three.
double signed_volume(const std::vector<Vec3d>& points, const Tetrahedron& corners);

// The faces that only one tetrahedron has, wound outwards.
std::vector<Triangle> boundary_of(const SolidMesh& mesh);

}  // namespace sateen
