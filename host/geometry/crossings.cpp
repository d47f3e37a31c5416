#include "host/geometry/crossings.h"

#include <algorithm>
#include <cmath>

#include "host/geometry/box_tree.h"
#include "host/geometry/edges.h"

namespace sateen {
namespace {

using check::Edge;
using Ends = std::array<Vec3d, 2>;
using Corners = std::array<Vec3d, 3>;

// Heights below these shares of a point's distance from the origin are rounding.
constexpr double kDoubleNoise = 1e-13;
constexpr double kFloatNoise = std::numeric_limits<float>::epsilon();

Ends ends_of(const Mesh& mesh, const Edge& edge) { return {mesh.points[edge[0]], mesh.points[edge[1]]}; }

Corners corners_of(const Mesh& mesh, const Triangle& triangle) {
  return {mesh.points[triangle[0]], mesh.points[triangle[1]], mesh.points[triangle[2]]};
}

bool straddles(const Ends& ends, const Corners& corners) {
  const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  const double noise = kDoubleNoise * norm(normal) * std::max(norm(ends[0]), norm(ends[1]));
  const double first = dot(ends[0] - corners[0], normal);
  const double second = dot(ends[1] - corners[0], normal);
  return std::min(first, second) < -noise && std::max(first, second) > noise;
}

// A line meets a triangle if it passes all three sides on the same hand. Two triangles get exactly opposite values
// for the side they share, so no line slips between them.
bool line_meets(const Ends& ends, const Corners& corners) {
  bool left = false;
  bool right = false;
  for (int side = 0; side < 3; ++side) {
    const double turn = dot(cross(corners[side] - ends[0], corners[(side + 1) % 3] - ends[0]), ends[1] - ends[0]);
    left = left || turn > 0;
    right = right || turn < 0;
  }
  return !left || !right;
}

bool share_a_vertex(const Edge& edge, const Triangle& triangle) {
  return std::ranges::find_first_of(edge, triangle) != edge.end();
}

template <class Test>
std::vector<Edge> edges_where(const Mesh& mesh, const Test& test) {
  std::vector<Edge> edges;
  for (const check::EdgeUse& use : check::edges_of(mesh)) {
    if (test(use.edge)) edges.push_back(use.edge);
  }
  return edges;
}

std::vector<Edge> edges_through(const Mesh& mesh, const Mesh& target, bool same_mesh) {
  const BoxTree tree(target);
  return edges_where(mesh, [&](const Edge& edge) {
    const Ends ends = ends_of(mesh, edge);
    const Boxd box = box_around(ends);
    bool crosses = false;
    const auto wanted = [&](const Boxd& node) { return !crosses && meet(node, box); };
    tree.search(wanted, [&](int index) {
      const Triangle& triangle = target.triangles[index];
      if (same_mesh && share_a_vertex(edge, triangle)) return;
      const Corners corners = corners_of(target, triangle);
      crosses = straddles(ends, corners) && line_meets(ends, corners);
    });
    return crosses;
  });
}

}  // namespace

std::vector<Edge> crossing_edges(const Mesh& mesh) { return edges_through(mesh, mesh, true); }

std::vector<Edge> crossing_edges(const Mesh& mesh, const Mesh& other) {
  // A scene may have hundreds of far colliders, and none is worth a tree of the cloth.
  if (!meet(box_around(mesh.points), box_around(other.points))) return {};
  return edges_through(mesh, other, false);
}

std::vector<Edge> edges_behind_plane(const Mesh& mesh, const Vec3d& point, const Vec3d& normal) {
  const auto behind = [&](const Vec3d& end) { return dot(end - point, normal) < -kFloatNoise * norm(end); };
  return edges_where(mesh, [&](const Edge& edge) { return std::ranges::any_of(ends_of(mesh, edge), behind); });
}

int count_crossings(const Mesh& mesh) { return static_cast<int>(crossing_edges(mesh).size()); }

int count_crossings(const Mesh& mesh, const Mesh& other) {
  return static_cast<int>(crossing_edges(mesh, other).size() + crossing_edges(other, mesh).size());
}

int count_behind_plane(const Mesh& mesh, const Vec3d& point, const Vec3d& normal) {
  return static_cast<int>(edges_behind_plane(mesh, point, normal).size());
}

}  // namespace sateen
