#include "host/formats/gmsh.h"

#include <cmath>

#include "tests/fuzz/fuzz.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  const TetMesh mesh = parse_gmsh(bytes, "input.msh");
  require(!mesh.tetrahedra.empty(), "a mesh has a tetrahedron");
  for (const Vec3d& point : mesh.positions) require(std::isfinite(norm(point)), "nodes are finite");
  for (const auto& corners : mesh.tetrahedra) {
    for (const int corner : corners) require(corner >= 0 && corner < std::ssize(mesh.positions), "corners are nodes");
  }
}
