// Cloth and obstacles as one mesh, with each piece wound one way.
#pragma once

#include <cstdint>
#include <span>

#include "host/geometry/box_tree.h"
#include "host/geometry/topology.h"
#include "host/geometry/untangle/untangle.h"

namespace sateen::untangling {

using Flags = std::vector<std::uint8_t>;  // per vertex

// Ranks below the cloth's layers.
inline constexpr int kSolid = -1;  // a closed obstacle, wound outwards
inline constexpr int kShell = -2;  // an open one, which has no inside

// The cloth's points and triangles come first.
struct Sheets : Mesh {
  int cloth_points = 0;
  int cloth_faces = 0;
  std::vector<Vec3d> input;  // the cloth's points as they came
  std::vector<Edge> edges;
  std::vector<double> lengths;  // m: what each edge of the cloth keeps
  Lists edge_faces, face_edges, vertex_faces, vertex_edges;
  std::vector<std::vector<int>> pieces;  // faces joined by edges
  BoxTree cloth_tree, obstacle_tree;
  double edge_length = 0;  // m: the cloth's median

  // Per vertex.
  std::vector<int> piece;
  std::vector<int> body;  // 0 for cloth, then the obstacles
  std::vector<int> rank;  // the layer, kSolid or kShell
  std::vector<double> area;
  Flags fixed;

  [[nodiscard]] int size() const { return static_cast<int>(points.size()); }
  [[nodiscard]] int across(int edge, int vertex) const { return edges[edge][0] + edges[edge][1] - vertex; }
  [[nodiscard]] double input_length(int edge) const { return norm(input[edges[edge][0]] - input[edges[edge][1]]); }
  [[nodiscard]] double length_of(int edge) const { return norm(points[edges[edge][0]] - points[edges[edge][1]]); }
  // Twice the face's area long.
  [[nodiscard]] Vec3d area_normal(int face) const {
    const auto& [a, b, c] = triangles[face];
    return cross(points[b] - points[a], points[c] - points[a]);
  }
  [[nodiscard]] Vec3d normal_of(std::span<const int> faces) const;
  // 1 if the first vertex belongs outside the second's sheet, -1 if inside, and 0 if either will do.
  [[nodiscard]] int order(int first, int second) const {
    if (rank[first] == rank[second] || rank[first] == kShell || rank[second] == kShell) return 0;
    return rank[first] > rank[second] ? 1 : -1;
  }
  // Positive if a piece's normals point away from its middle.
  [[nodiscard]] double volume_of(std::span<const int> faces) const;
  // Likewise, or upwards if it is flat.
  [[nodiscard]] double outwardness(std::span<const int> faces, const Vec3d& up) const;
  void turn_over(std::span<const int> faces);
  // Adds rings of neighbours to a set of cloth vertices.
  void widen(Flags& vertices, int rings) const;
};

Sheets make_sheets(const Mesh& cloth, const UntangleOptions& options);

}  // namespace sateen::untangling
