// Connectivity, from indices alone.
#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "host/geometry/mesh.h"
#include "kernels/data/records.h"

namespace sateen {

using Edge = std::array<int, 2>;

// Items by key, in the order given.
struct Lists {
  std::vector<int> first{0};
  std::vector<int> items;

  [[nodiscard]] int size() const { return static_cast<int>(first.size()) - 1; }
  [[nodiscard]] std::span<const int> operator[](int key) const {
    return {items.data() + first[key], items.data() + first[key + 1]};
  }
};

// From (key, item) pairs.
Lists group_items(int key_count, const std::vector<Edge>& pairs);

// Each vertex's neighbours along the triangles' edges and the extra ones: sorted, each once.
Lists neighbours_of(int vertex_count, const std::vector<Triangle>& triangles, const std::vector<Edge>& extra = {});

// For side 3 t + k, which lies opposite corner k of triangle t: the other side on the same edge, or -1. Where more
// than two triangles share an edge, they pair off in order.
std::vector<int> twin_sides(const std::vector<Triangle>& triangles);

// A face per triangle, link and point. A point owns its vertex; otherwise the first face to use a vertex or an edge
// does.
std::vector<Face> faces_of(int vertex_count, const std::vector<Triangle>& triangles,
                           const std::vector<Edge>& links = {}, const std::vector<int>& points = {});

// The vertices of each connected piece. A vertex with no neighbour is in none, unless it is in `lone`, which rises.
Lists pieces_of(const Lists& neighbours, const std::vector<int>& lone = {});

}  // namespace sateen
