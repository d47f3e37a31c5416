#include "host/geometry/untangle/sheets.h"

#include <algorithm>
#include <utility>

#include "host/geometry/mesh_repair.h"
#include "host/geometry/welds.h"

namespace sateen::untangling {
namespace {

void add_faces(Sheets& sheets, const std::vector<Triangle>& triangles, int first) {
  for (const auto& [a, b, c] : triangles) {
    if (a != b && b != c && c != a) sheets.triangles.push_back({first + a, first + b, first + c});
  }
}

// Welds it, because a file often splits a closed surface along creases and texture seams.
void add_obstacle(Sheets& sheets, const Mesh& mesh, int body) {
  std::vector<Triangle> triangles = mesh.triangles;
  const auto place_of = [&](int i) { return std::array{mesh.points[i].x, mesh.points[i].y, mesh.points[i].z}; };
  const std::vector<int> sources = weld_corners(triangles, place_of);
  add_faces(sheets, triangles, sheets.size());
  for (const int source : sources) sheets.points.push_back(mesh.points[source]);
  sheets.body.resize(sheets.size(), body);
}

void connect(Sheets& sheets) {
  const int faces = static_cast<int>(sheets.triangles.size());
  std::vector<Edge> pairs;
  for (int face = 0; face < faces; ++face) {
    for (const int corner : sheets.triangles[face]) pairs.push_back({corner, face});
  }
  sheets.vertex_faces = group_items(sheets.size(), pairs);

  pairs.clear();
  std::vector<int> edge_to(sheets.size(), -1);
  for (int vertex = 0; vertex < sheets.size(); ++vertex) {
    const int first = static_cast<int>(sheets.edges.size());
    for (const int face : sheets.vertex_faces[vertex]) {
      for (const int other : sheets.triangles[face]) {
        if (other <= vertex) continue;
        if (edge_to[other] < first) {
          edge_to[other] = static_cast<int>(sheets.edges.size());
          sheets.edges.push_back({vertex, other});
        }
        pairs.push_back({edge_to[other], face});
      }
    }
  }
  sheets.edge_faces = group_items(static_cast<int>(sheets.edges.size()), pairs);
  for (Edge& pair : pairs) std::swap(pair[0], pair[1]);
  sheets.face_edges = group_items(faces, pairs);

  pairs.clear();
  for (int edge = 0; edge < std::ssize(sheets.edges); ++edge) {
    for (const int end : sheets.edges[edge]) pairs.push_back({end, edge});
  }
  sheets.vertex_edges = group_items(sheets.size(), pairs);
}

// The faces that edges join to a first one.
std::vector<int> piece_of(const Sheets& sheets, int first, Flags& seen) {
  std::vector<int> faces{first};
  seen[first] = 1;
  for (std::size_t at = 0; at < faces.size(); ++at) {
    for (const int edge : sheets.face_edges[faces[at]]) {
      for (const int next : sheets.edge_faces[edge]) {
        if (std::exchange(seen[next], 1) == 0) faces.push_back(next);
      }
    }
  }
  return faces;
}

bool is_closed(const Sheets& sheets, std::span<const int> faces) {
  return std::ranges::all_of(faces, [&](int face) {
    return std::ranges::all_of(sheets.face_edges[face], [&](int edge) { return sheets.edge_faces[edge].size() == 2; });
  });
}

void find_pieces(Sheets& sheets) {
  Flags seen(sheets.triangles.size());
  sheets.piece.assign(sheets.size(), -1);
  sheets.area.resize(sheets.size());
  for (int first = 0; first < std::ssize(seen); ++first) {
    if (seen[first] != 0) continue;
    const std::vector<int>& faces = sheets.pieces.emplace_back(piece_of(sheets, first, seen));
    const bool solid = first >= sheets.cloth_faces && is_closed(sheets, faces);
    if (solid && sheets.volume_of(faces) < 0) sheets.turn_over(faces);
    for (const int face : faces) {
      const double share = norm(sheets.area_normal(face)) / 6;
      for (const int corner : sheets.triangles[face]) {
        sheets.piece[corner] = static_cast<int>(sheets.pieces.size()) - 1;
        sheets.area[corner] += share;
        if (solid) sheets.rank[corner] = kSolid;
      }
    }
  }
}

double median_of(std::vector<double> lengths) {
  std::erase(lengths, 0);
  if (lengths.empty()) return 0;
  const auto middle = lengths.begin() + std::ssize(lengths) / 2;
  std::nth_element(lengths.begin(), middle, lengths.end());
  return *middle;
}

}  // namespace

Vec3d Sheets::normal_of(std::span<const int> faces) const {
  Vec3d sum{};
  for (const int face : faces) sum += normalized(area_normal(face));
  return normalized(sum);
}

double Sheets::volume_of(std::span<const int> faces) const {
  Vec3d middle{};
  for (const int face : faces) middle += (1.0 / static_cast<double>(faces.size())) * points[triangles[face][0]];
  double volume = 0;
  for (const int face : faces) volume += dot(points[triangles[face][0]] - middle, area_normal(face)) / 6;
  return volume;
}

double Sheets::outwardness(std::span<const int> faces, const Vec3d& up) const {
  Vec3d sum{};
  double total = 0;
  for (const int face : faces) {
    sum += area_normal(face);
    total += norm(area_normal(face));
  }
  // Upright sheets have no upper side, so a slant decides, the same way for all.
  const Vec3d slant{1e-3, 2e-3, 4e-3};
  return norm(sum) > total / 2 ? dot(sum, normalized(up) + slant) : volume_of(faces);
}

void Sheets::turn_over(std::span<const int> faces) {
  for (const int face : faces) std::swap(triangles[face][1], triangles[face][2]);
}

void Sheets::widen(Flags& vertices, int rings) const {
  std::vector<int> front;
  for (int vertex = 0; vertex < cloth_points; ++vertex) {
    if (vertices[vertex] != 0) front.push_back(vertex);
  }
  for (std::size_t at = 0; rings > 0; --rings) {
    for (const std::size_t end = front.size(); at < end; ++at) {
      for (const int edge : vertex_edges[front[at]]) {
        const int next = across(edge, front[at]);
        if (vertices[next] == 0) front.push_back(next);
        vertices[next] = 1;
      }
    }
  }
}

Sheets make_sheets(const Mesh& cloth, const UntangleOptions& options) {
  Sheets sheets;
  sheets.points = sheets.input = cloth.points;
  sheets.cloth_points = sheets.size();
  add_faces(sheets, cloth.triangles, 0);
  sheets.cloth_faces = static_cast<int>(sheets.triangles.size());
  sheets.body.resize(sheets.size());
  for (int i = 0; i < std::ssize(options.obstacles); ++i) add_obstacle(sheets, options.obstacles[i], i + 1);

  sheets.rank = options.layers;
  sheets.rank.resize(sheets.cloth_points);
  sheets.rank.resize(sheets.size(), kShell);
  sheets.fixed.resize(sheets.cloth_points);
  sheets.fixed.resize(sheets.size(), 1);
  for (const int vertex : options.fixed) sheets.fixed[vertex] = 1;

  unify_winding(sheets);
  connect(sheets);
  find_pieces(sheets);
  for (int edge = 0; edge < std::ssize(sheets.edges) && sheets.edges[edge][0] < sheets.cloth_points; ++edge) {
    sheets.lengths.push_back(sheets.length_of(edge));
  }
  sheets.edge_length = median_of(sheets.lengths);
  sheets.cloth_tree = BoxTree(sheets, 0, sheets.cloth_faces);
  sheets.obstacle_tree = BoxTree(sheets, sheets.cloth_faces, static_cast<int>(sheets.triangles.size()));
  return sheets;
}

}  // namespace sateen::untangling
