#include "host/geometry/mesh_repair.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/geometry/welds.h"

namespace sateen {
namespace {

// Of a typical edge. It is more than exporters' rounding, and less than any gap that is meant.
constexpr double kSamePlace = 1e-6;
// Of the angle between two triangles on one edge, 1 degree. Any closer, they are layers and not two sides of a seam.
constexpr double kLayersCosine = 0.99985;

// Side k of a triangle runs from its corner k to the next.
struct Side {
  std::array<int, 2> ends;  // the lower first
  int triangle;
  int k;

  auto operator<=>(const Side&) const = default;
};

Side side_between(int from, int to, int triangle, int k) {
  return {{std::min(from, to), std::max(from, to)}, triangle, k};
}

std::vector<Side> sides_of(const Mesh& mesh) {
  std::vector<Side> sides;
  for (int index = 0; index < std::ssize(mesh.triangles); ++index) {
    const Triangle& corners = mesh.triangles[index];
    for (int k = 0; k < 3; ++k) sides.push_back(side_between(corners[k], corners[(k + 1) % 3], index, k));
  }
  return sides;
}

// Visits the sides that have the same ends, together.
template <class Visit>
void for_each_edge(std::vector<Side> sides, const Visit& visit) {
  std::ranges::sort(sides);
  for (auto first = sides.begin(); first != sides.end();) {
    const auto last = std::find_if(first, sides.end(), [&](const Side& side) { return side.ends != first->ends; });
    visit(std::span<const Side>(first, last));
    first = last;
  }
}

int corner_of(const Mesh& mesh, const Side& side, int step) {
  return mesh.triangles[side.triangle][(side.k + step) % 3];
}

double typical_edge(const std::vector<Triangle>& triangles, const std::vector<Vec3d>& points) {
  std::vector<double> lengths(triangles.size());
  std::ranges::transform(triangles, lengths.begin(),
                         [&](const Triangle& t) { return norm(points[t[1]] - points[t[0]]); });
  const auto middle = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, middle);
  return *middle;
}

// Vertices keep a place in common only if they also coincide among these points.
void split_places(std::vector<int>& places, const std::vector<Triangle>& triangles, const std::vector<Vec3d>& points) {
  const double cell = std::max(kSamePlace * typical_edge(triangles, points), 1e-30);
  std::vector<std::pair<std::array<double, 4>, int>> keys;
  for (int vertex = 0; vertex < std::ssize(points); ++vertex) {
    const Vec3d at = (1 / cell) * points[vertex];
    keys.push_back(
        {{static_cast<double>(places[vertex]), std::round(at.x), std::round(at.y), std::round(at.z)}, vertex});
  }
  std::ranges::sort(keys);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const bool repeats = i > 0 && keys[i].first == keys[i - 1].first;
    places[keys[i].second] = repeats ? places[keys[i - 1].second] : keys[i].second;
  }
}

// From the side towards the third corner, square to the side.
Vec3d inward(const Mesh& mesh, const Side& side) {
  const Vec3d& start = mesh.points[corner_of(mesh, side, 0)];
  const Vec3d along = mesh.points[corner_of(mesh, side, 1)] - start;
  return cross(cross(along, mesh.points[corner_of(mesh, side, 2)] - start), along);
}

bool are_layers(const Mesh& mesh, std::span<const Side> sides) {
  const Vec3d first = inward(mesh, sides[0]);
  return std::ranges::all_of(sides.subspan(1), [&](const Side& side) {
    const Vec3d other = inward(mesh, side);
    return dot(first, other) > kLayersCosine * norm(first) * norm(other);
  });
}

// Sides that a triangle has to itself, by the places of their ends.
std::vector<Side> open_sides(const Mesh& mesh, const std::vector<int>& places) {
  std::vector<Side> open;
  for_each_edge(sides_of(mesh), [&](std::span<const Side> sides) {
    const auto is_copy = [&](const Side& side) { return corner_of(mesh, side, 2) == corner_of(mesh, sides[0], 2); };
    if (!std::ranges::all_of(sides, is_copy)) return;
    open.push_back(side_between(places[sides[0].ends[0]], places[sides[0].ends[1]], sides[0].triangle, sides[0].k));
  });
  return open;
}

Welds find_welds(const Mesh& mesh, std::span<const Mesh* const> poses) {
  std::vector<int> places(mesh.points.size());
  split_places(places, mesh.triangles, mesh.points);
  for (const Mesh* pose : poses) split_places(places, mesh.triangles, pose->points);
  Welds welds(places.size());
  const std::vector<Side> open = open_sides(mesh, places);
  std::vector<int> open_count(mesh.triangles.size());
  for (const Side& side : open) ++open_count[side.triangle];
  // A lone triangle that lies on another is no layer, but a doubled face.
  const auto is_lone = [&](const Side& side) { return open_count[side.triangle] == 3; };
  for_each_edge(open, [&](std::span<const Side> sides) {
    const bool has_length = sides[0].ends[0] != sides[0].ends[1];
    if (has_length && !std::ranges::all_of(sides, is_lone) && are_layers(mesh, sides)) return;
    const int from = corner_of(mesh, sides[0], 0);
    const int to = corner_of(mesh, sides[0], 1);
    for (const Side& side : sides) {
      for (const int end : {corner_of(mesh, side, 0), corner_of(mesh, side, 1)}) {
        welds.join(end, places[end] == places[from] ? from : to);
      }
    }
  });
  return welds;
}

std::vector<int> weld_seams(Mesh& mesh, std::span<const Mesh* const> poses) {
  Welds welds = find_welds(mesh, poses);
  std::vector<int> weld_map(mesh.points.size());
  int kept = 0;
  for (int vertex = 0; vertex < std::ssize(weld_map); ++vertex) {
    const int first = welds.find(vertex);
    weld_map[vertex] = first == vertex ? kept++ : weld_map[first];
  }
  if (kept == std::ssize(weld_map)) return {};
  mesh.points = welded_points(mesh.points, weld_map);
  for (Triangle& triangle : mesh.triangles) {
    for (int& corner : triangle) corner = weld_map[corner];
  }
  return weld_map;
}

template <class Item>
void drop_marked(std::vector<Item>& items, const std::vector<bool>& marked) {
  std::size_t kept = 0;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (!marked[index]) items[kept++] = items[index];
  }
  items.resize(kept);
}

// Returns how many.
std::size_t drop_doubled_triangles(Mesh& mesh) {
  std::vector<std::pair<Triangle, std::size_t>> sorted;
  for (Triangle corners : mesh.triangles) {
    std::ranges::sort(corners);
    sorted.emplace_back(corners, sorted.size());
  }
  std::ranges::sort(sorted);
  std::vector<bool> doubled(sorted.size());
  for (std::size_t i = 1; i < sorted.size(); ++i) doubled[sorted[i].second] = sorted[i].first == sorted[i - 1].first;
  drop_marked(mesh.triangles, doubled);
  drop_marked(mesh.uv_triangles, doubled);
  drop_marked(mesh.triangle_groups, doubled);
  return sorted.size() - mesh.triangles.size();
}

// Item 2t stands for triangle t as it is, and 2t + 1 for it turned over. Items that agree in winding are joined.
Welds find_agreement(const Mesh& mesh) {
  Welds agreeing(2 * mesh.triangles.size());
  for_each_edge(sides_of(mesh), [&](std::span<const Side> sides) {
    if (sides.size() != 2 || sides[0].triangle == sides[1].triangle || sides[0].ends[0] == sides[0].ends[1]) return;
    const int clash = corner_of(mesh, sides[0], 0) == corner_of(mesh, sides[1], 0) ? 1 : 0;
    agreeing.join(2 * sides[0].triangle, 2 * sides[1].triangle + clash);
    agreeing.join(2 * sides[0].triangle + 1, 2 * sides[1].triangle + 1 - clash);
  });
  return agreeing;
}

}  // namespace

std::vector<bool> backward_triangles(const Mesh& mesh) {
  Welds agreeing = find_agreement(mesh);
  std::vector<int> votes(2 * mesh.triangles.size());
  for (int index = 0; index < std::ssize(mesh.triangles); ++index) ++votes[agreeing.find(2 * index)];
  std::vector<bool> backward(mesh.triangles.size());
  for (int index = 0; index < std::ssize(backward); ++index) {
    const int own = agreeing.find(2 * index);
    const int other = agreeing.find(2 * index + 1);
    backward[index] = std::pair(votes[own], other) < std::pair(votes[other], own);
  }
  return backward;
}

int unify_winding(Mesh& mesh) {
  const std::vector<bool> backward = backward_triangles(mesh);
  for (std::size_t index = 0; index < backward.size(); ++index) {
    if (!backward[index]) continue;
    std::swap(mesh.triangles[index][1], mesh.triangles[index][2]);
    if (!mesh.uv_triangles.empty()) std::swap(mesh.uv_triangles[index][1], mesh.uv_triangles[index][2]);
  }
  return static_cast<int>(std::count(backward.begin(), backward.end(), true));
}

std::vector<Vec3d> welded_points(const std::vector<Vec3d>& points, const std::vector<int>& weld_map) {
  if (weld_map.empty()) return points;
  std::vector<Vec3d> kept;
  for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
    if (weld_map[vertex] == std::ssize(kept)) kept.push_back(points[vertex]);
  }
  return kept;
}

Repair repair_mesh(Mesh& mesh, std::span<const Mesh* const> poses) {
  if (mesh.triangles.empty()) return {};
  Repair repair{weld_seams(mesh, poses), {}};
  if (!repair.weld_map.empty()) {
    repair.remarks.push_back(fmt::format("split seams are welded, which leaves {} of {} vertices", mesh.points.size(),
                                         repair.weld_map.size()));
  }
  if (const std::size_t doubled = drop_doubled_triangles(mesh); doubled > 0) {
    repair.remarks.push_back(fmt::format("{} triangles that repeat another are left out", doubled));
  }
  if (const int turned = unify_winding(mesh); turned > 0) {
    repair.remarks.push_back(fmt::format("{} triangles are turned over, to wind as their neighbours do", turned));
  }
  return repair;
}

}  // namespace sateen
