#pragma once

#include <array>
#include <vector>

#include "host/geometry/mesh.h"

namespace sateen::check {

// The lower vertex first.
using Edge = std::array<int, 2>;

struct EdgeUse {
  Edge edge{};
  int triangles = 0;
  int forward = 0;  // how many of them run from edge[0] to edge[1]
};

// Every edge once, sorted. A triangle that repeats a vertex adds no edge from that vertex to itself.
std::vector<EdgeUse> edges_of(const Mesh& mesh);

}  // namespace sateen::check
