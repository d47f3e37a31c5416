// Makes a mesh from another program fit to be cloth. docs/inputs.md gives the rules.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "host/geometry/mesh.h"

namespace sateen {

struct Repair {
  std::vector<int> weld_map;         // each old vertex's new index; empty if none was welded
  std::vector<std::string> remarks;  // one for each kind of change; empty if the mesh is as it was
};

// Welds split seams, drops doubled triangles and gives each piece one winding. Vertices keep their order. `poses` are
// other positions of the same vertices; a seam that is open in one of them stays open.
Repair repair_mesh(Mesh& mesh, std::span<const Mesh* const> poses = {});

// The first of each set of points that a weld map joins.
std::vector<Vec3d> welded_points(const std::vector<Vec3d>& points, const std::vector<int>& weld_map);

// The triangles that are wound against most of their piece; none of a piece with only one side.
std::vector<bool> backward_triangles(const Mesh& mesh);
// Turns those over, and returns how many they were.
int unify_winding(Mesh& mesh);

}  // namespace sateen
