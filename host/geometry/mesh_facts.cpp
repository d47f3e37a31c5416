#include "host/geometry/mesh_facts.h"

#include <algorithm>
#include <numeric>

#include "host/geometry/box_tree.h"
#include "host/geometry/edges.h"

namespace sateen {
namespace {

void add_edge_facts(MeshFacts& facts, const Mesh& mesh) {
  std::vector<double> lengths;
  for (const check::EdgeUse& use : check::edges_of(mesh)) {
    lengths.push_back(norm(mesh.points[use.edge[1]] - mesh.points[use.edge[0]]));
    if (use.triangles == 1) ++facts.open_edges;
    if (use.triangles > 2) ++facts.branching_edges;
    if (use.triangles == 2 && use.forward != 1) ++facts.flipped_edges;
  }
  if (lengths.empty()) return;
  std::ranges::sort(lengths);
  facts.edges = static_cast<int>(lengths.size());
  facts.shortest_edge = lengths.front();
  facts.median_edge = lengths[lengths.size() / 2];
  facts.longest_edge = lengths.back();
}

void add_area_facts(MeshFacts& facts, const Mesh& mesh) {
  for (const auto& [a, b, c] : mesh.triangles) {
    const double area = norm(cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a])) / 2;
    facts.area += area;
    if (area == 0) ++facts.flat_triangles;
  }
}

int root_of(std::vector<int>& parents, int vertex) {
  while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
  return vertex;
}

void add_piece_facts(MeshFacts& facts, const Mesh& mesh) {
  std::vector<int> parents(mesh.points.size());
  std::iota(parents.begin(), parents.end(), 0);
  std::vector<bool> used(mesh.points.size());
  for (const Triangle& triangle : mesh.triangles) {
    const int root = root_of(parents, triangle[0]);
    for (const int vertex : triangle) {
      used[vertex] = true;
      parents[root_of(parents, vertex)] = root;
    }
  }
  for (int vertex = 0; vertex < std::ssize(parents); ++vertex) {
    if (!used[vertex]) ++facts.unused_vertices;
    if (used[vertex] && parents[vertex] == vertex) ++facts.pieces;
  }
}

int count_coincident(const std::vector<Vec3d>& points) {
  std::vector<std::array<double, 3>> places;
  places.reserve(points.size());
  for (const Vec3d& point : points) places.push_back({point.x, point.y, point.z});
  std::ranges::sort(places);
  return static_cast<int>(std::ranges::unique(places).size());
}

}  // namespace

MeshFacts facts_of(const Mesh& mesh) {
  MeshFacts facts;
  if (mesh.points.empty()) return facts;
  const Boxd box = box_around(mesh.points);
  facts.size = box.high - box.low;
  facts.coincident_vertices = count_coincident(mesh.points);
  add_edge_facts(facts, mesh);
  add_area_facts(facts, mesh);
  add_piece_facts(facts, mesh);
  return facts;
}

}  // namespace sateen
