#include "host/geometry/edges.h"

#include <algorithm>

namespace sateen::check {

std::vector<EdgeUse> edges_of(const Mesh& mesh) {
  std::vector<EdgeUse> sides;
  sides.reserve(3 * mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const int from = triangle[corner];
      const int to = triangle[(corner + 1) % 3];
      if (from != to) sides.push_back({{std::min(from, to), std::max(from, to)}, 1, from < to ? 1 : 0});
    }
  }
  std::ranges::sort(sides, {}, &EdgeUse::edge);

  std::vector<EdgeUse> edges;
  for (const EdgeUse& side : sides) {
    if (edges.empty() || edges.back().edge != side.edge) edges.push_back({side.edge});
    edges.back().triangles += 1;
    edges.back().forward += side.forward;
  }
  return edges;
}

}  // namespace sateen::check
