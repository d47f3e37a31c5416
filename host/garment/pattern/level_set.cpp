// Surface nets: a vertex in each cell that the surface passes through, and a quad across each grid edge
// that it cuts. The vertices are then spread evenly over the surface.
#include "host/garment/pattern/level_set.h"

#include <cmath>
#include <map>
#include <utility>

#include "host/garment/pattern/edge_index.h"

namespace sateen {
namespace {

using Distance = std::function<double(const Vec3d&)>;
using Cell = std::array<int, 3>;

constexpr int kRelaxations = 6;

// A step of Newton's method.
Vec3d projected(const Distance& distance, const Vec3d& point) {
  constexpr double kStep = 1e-5;
  const auto slope = [&](const Vec3d& step) { return (distance(point + step) - distance(point - step)) / (2 * kStep); };
  const Vec3d gradient{slope({kStep, 0, 0}), slope({0, kStep, 0}), slope({0, 0, kStep})};
  return point - distance(point) / dot(gradient, gradient) * gradient;
}

class Net {
 public:
  Net(const Distance& distance, const Vec3d& low, double cell) : distance_(distance), low_(low), cell_(cell) {}

  // Adds a quad for each edge from this node, in the positive directions, that the surface cuts.
  void add_quads(const Cell& node) {
    const double here = distance_(position(node));
    if (std::abs(here) > 2 * cell_) return;
    for (int axis = 0; axis < 3; ++axis) {
      if ((distance_(position(shifted(node, axis, 1))) < 0) == (here < 0)) continue;
      const Cell back = shifted(node, (axis + 1) % 3, -1);
      const Cell down = shifted(node, (axis + 2) % 3, -1);
      std::array quad{vertex(node), vertex(back), vertex(shifted(back, (axis + 2) % 3, -1)), vertex(down)};
      if (here >= 0) std::swap(quad[1], quad[3]);
      add_quad(quad);
    }
  }

  Mesh take() { return std::move(mesh_); }

 private:
  static Cell shifted(Cell cell, int axis, int steps) {
    cell[axis] += steps;
    return cell;
  }

  [[nodiscard]] Vec3d position(const Cell& node) const {
    return low_ + cell_ * vec_cast<double>(Vec3<int>{node[0], node[1], node[2]});
  }

  int vertex(const Cell& cell) {
    const auto [found, is_new] = vertices_.try_emplace(cell, static_cast<int>(mesh_.points.size()));
    if (is_new) mesh_.points.push_back(projected(distance_, position(cell) + cell_ / 2 * Vec3d{1, 1, 1}));
    return found->second;
  }

  // Split along the shorter diagonal.
  void add_quad(const std::array<int, 4>& quad) {
    const auto diagonal = [&](int k) { return norm(mesh_.points[quad[k + 2]] - mesh_.points[quad[k]]); };
    const int k = diagonal(0) <= diagonal(1) ? 0 : 1;
    mesh_.triangles.push_back({quad[k], quad[k + 1], quad[k + 2]});
    mesh_.triangles.push_back({quad[k], quad[k + 2], quad[(k + 3) % 4]});
  }

  const Distance& distance_;
  Vec3d low_;
  double cell_;
  std::map<Cell, int> vertices_;
  Mesh mesh_;
};

void relax(Mesh& mesh, const Distance& distance) {
  const EdgeIndex index(mesh.triangles, mesh.points.size());
  for (int round = 0; round < kRelaxations; ++round) {
    const std::vector<Vec3d> before = mesh.points;
    for (int vertex = 0; std::cmp_less(vertex, before.size()); ++vertex) {
      Vec3d sum = before[vertex];
      for (const EdgeIndex::Spoke& spoke : index.around(vertex)) sum += before[spoke.vertex];
      mesh.points[vertex] = projected(distance, 1.0 / static_cast<double>(index.around(vertex).size() + 1) * sum);
    }
  }
}

}  // namespace

Mesh level_set(const Distance& distance, const Vec3d& low, const Vec3d& high, double cell) {
  Net net(distance, low, cell);
  const Vec3<int> cells = vec_cast<int>(1 / cell * (high - low));
  for (int y = 0; y <= cells.y; ++y) {
    for (int x = 0; x <= cells.x; ++x) {
      for (int z = 0; z <= cells.z; ++z) net.add_quads({x, y, z});
    }
  }
  Mesh mesh = net.take();
  relax(mesh, distance);
  return mesh;
}

}  // namespace sateen
