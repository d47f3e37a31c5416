// Finds crossings in double precision. It judges the solver, so it shares none of the solver's geometry.
//
// A crossing is an edge that passes through a triangle. An edge counts once, however many triangles it passes. One
// that only touches does not count.
#pragma once

#include "host/geometry/edges.h"

namespace sateen {

// Edges through a triangle of the same mesh with which they share no vertex.
int count_crossings(const Mesh& mesh);

// Edges of either mesh through a triangle of the other.
int count_crossings(const Mesh& mesh, const Mesh& other);

// Edges that reach into the solid half-space behind a plane, given by a point and its unit normal. Cloth is often
// placed exactly in a plane, so a depth within float32's rounding does not count.
int count_behind_plane(const Mesh& mesh, const Vec3d& point, const Vec3d& normal);

// The edges of `mesh` that these count.
std::vector<check::Edge> crossing_edges(const Mesh& mesh);
std::vector<check::Edge> crossing_edges(const Mesh& mesh, const Mesh& other);
std::vector<check::Edge> edges_behind_plane(const Mesh& mesh, const Vec3d& point, const Vec3d& normal);

}  // namespace sateen
