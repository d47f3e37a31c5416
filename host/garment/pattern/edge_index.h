#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "host/geometry/mesh.h"

namespace sateen {

// Numbers the edges of some triangles, in the order in which they first appear.
class EdgeIndex {
 public:
  struct Spoke {
    int vertex;
    int edge;
  };

  EdgeIndex(const std::vector<Triangle>& triangles, std::size_t vertices) : spokes_(vertices) {
    for (const Triangle& triangle : triangles) {
      for (int k = 0; k < 3; ++k) add(triangle[k], triangle[(k + 1) % 3]);
    }
  }

  [[nodiscard]] const std::vector<std::array<int, 2>>& edges() const { return edges_; }
  [[nodiscard]] const std::vector<Spoke>& around(int vertex) const { return spokes_[vertex]; }

  // -1 if there is no such edge.
  [[nodiscard]] int between(int a, int b) const {
    const auto found = std::ranges::find(spokes_[a], b, &Spoke::vertex);
    return found == spokes_[a].end() ? -1 : found->edge;
  }

  // Side k leaves corner k.
  [[nodiscard]] std::array<int, 3> sides(const Triangle& t) const {
    return {between(t[0], t[1]), between(t[1], t[2]), between(t[2], t[0])};
  }

 private:
  void add(int a, int b) {
    if (between(a, b) >= 0) return;
    const int edge = static_cast<int>(edges_.size());
    spokes_[a].push_back({b, edge});
    spokes_[b].push_back({a, edge});
    edges_.push_back({a, b});
  }

  std::vector<std::array<int, 2>> edges_;
  std::vector<std::vector<Spoke>> spokes_;
};

}  // namespace sateen
