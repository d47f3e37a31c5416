// What to know about a mesh before simulating it. Lengths are in the mesh's own unit.
#pragma once

#include "host/geometry/mesh.h"

namespace sateen {

struct MeshFacts {
  int edges = 0;
  int pieces = 0;               // sets of triangles joined by vertices
  int open_edges = 0;           // with one triangle
  int branching_edges = 0;      // with more than two
  int flipped_edges = 0;        // between two triangles that are wound against each other
  int unused_vertices = 0;      // in no triangle
  int coincident_vertices = 0;  // at exactly the place of an earlier one
  int flat_triangles = 0;       // with no area
  Vec3d size{};                 // of the box around the vertices
  double area = 0;
  double shortest_edge = 0;
  double median_edge = 0;
  double longest_edge = 0;
};

MeshFacts facts_of(const Mesh& mesh);

}  // namespace sateen
