#include "host/scene/tetrahedra.h"

#include <algorithm>
#include <cmath>

namespace sateen {
namespace {

using Cell = std::array<int, 3>;

// Six about the cell's diagonal, one for each order of the axes. Neighbours mirror each other, so that the box has no
// slant of its own.
void add_cell(SolidMesh& mesh, const Cell& cell, const Cell& counts) {
  const auto index = [&](const Cell& at) { return (at[0] * counts[1] + at[1]) * counts[2] + at[2]; };
  Cell order{0, 1, 2};
  for (bool more = true; more; more = std::ranges::next_permutation(order).found) {
    Cell at{cell[0] + cell[0] % 2, cell[1] + cell[1] % 2, cell[2] + cell[2] % 2};
    Tetrahedron corners{index(at)};
    for (int step = 0; step < 3; ++step) {
      at[order[step]] += 1 - 2 * (cell[order[step]] % 2);
      corners[step + 1] = index(at);
    }
    mesh.tetrahedra.push_back(corners);
  }
}

}  // namespace

SolidMesh solid_box(const Vec3d& size, double spacing) {
  const auto count = [&](double side) { return 1 + std::max(1, static_cast<int>(std::lround(side / spacing))); };
  const Cell counts{count(size.x), count(size.y), count(size.z)};
  const auto share = [&](int step, int axis) { return static_cast<double>(step) / (counts[axis] - 1) - 0.5; };
  SolidMesh mesh;
  for (int index = 0; index < counts[0] * counts[1] * counts[2]; ++index) {
    const Cell at{index / (counts[1] * counts[2]), index / counts[2] % counts[1], index % counts[2]};
    mesh.points.push_back({size.x * share(at[0], 0), size.y * share(at[1], 1), size.z * share(at[2], 2)});
    if (at[0] + 1 < counts[0] && at[1] + 1 < counts[1] && at[2] + 1 < counts[2]) add_cell(mesh, at, counts);
  }
  return mesh;
}

double signed_volume(const std::vector<Vec3d>& points, const Tetrahedron& corners) {
  const Vec3d& origin = points[corners[0]];
  return dot(cross(points[corners[1]] - origin, points[corners[2]] - origin), points[corners[3]] - origin);
}

std::vector<Triangle> boundary_of(const SolidMesh& mesh) {
  std::vector<std::pair<Triangle, Triangle>> faces;  // sorted corners, and wound ones
  for (Tetrahedron corners : mesh.tetrahedra) {
    if (signed_volume(mesh.points, corners) < 0) std::swap(corners[0], corners[1]);
    const auto [a, b, c, d] = corners;
    for (const Triangle& wound : {Triangle{a, c, b}, Triangle{a, b, d}, Triangle{b, c, d}, Triangle{a, d, c}}) {
      std::ranges::sort(faces.emplace_back(wound, wound).first);
    }
  }
  std::ranges::sort(faces);
  std::vector<Triangle> boundary;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const bool shared = (i > 0 && faces[i - 1].first == faces[i].first) ||
                        (i + 1 < faces.size() && faces[i + 1].first == faces[i].first);
    if (!shared) boundary.push_back(faces[i].second);
  }
  return boundary;
}

}  // namespace sateen
