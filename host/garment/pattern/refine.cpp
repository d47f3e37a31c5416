#include <utility>

#include "host/garment/pattern/ease.h"
#include "host/garment/pattern/edge_index.h"
#include "host/garment/pattern/garment.h"

namespace sateen {
namespace {

// The share of its shape that a triangle must keep when one of its corners goes onto a curve.
constexpr double kShapeKept = 0.7;

// A new vertex on each edge, numbered after the old ones.
class Halving {
 public:
  Halving(const std::vector<Triangle>& triangles, std::size_t vertices)
      : index_(triangles, vertices), first_(static_cast<int>(vertices)) {}

  [[nodiscard]] const std::vector<std::array<int, 2>>& edges() const { return index_.edges(); }

  void split(std::vector<Triangle>& triangles) const {
    for (const auto& [a, b, c] : std::exchange(triangles, {})) {
      const int ab = middle(a, b);
      const int bc = middle(b, c);
      const int ca = middle(c, a);
      triangles.insert(triangles.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
    }
  }

  // A chain of vertices, or of pairs of them.
  template <class Link>
  void split_chain(std::vector<Link>& chain) const {
    for (const Link& link : std::exchange(chain, {})) {
      if (!chain.empty()) chain.push_back(middle(chain.back(), link));
      chain.push_back(link);
    }
  }

 private:
  [[nodiscard]] int middle(int a, int b) const { return first_ + index_.between(a, b); }
  [[nodiscard]] std::array<int, 2> middle(std::array<int, 2> a, std::array<int, 2> b) const {
    return {middle(a[0], b[0]), middle(a[1], b[1])};
  }

  EdgeIndex index_;
  int first_;
};

void split_placed_mesh(Garment& garment) {
  std::vector<Vec3d>& points = garment.mesh.points;
  const Halving halving(garment.mesh.triangles, points.size());
  for (const auto& [a, b] : halving.edges()) points.push_back(0.5 * (points[a] + points[b]));
  halving.split(garment.mesh.triangles);
  for (Seam& seam : garment.seams) halving.split_chain(seam.pairs);
  for (LabelledEdge& edge : garment.labels) halving.split_chain(edge.vertices);
  for (FinishedEdge& edge : garment.finishes) halving.split_chain(edge.vertices);
  for (const int panel : std::exchange(garment.panel, {})) garment.panel.insert(garment.panel.end(), 4, panel);
}

void split_flat_mesh(Garment& garment) {
  std::vector<Uv>& uvs = garment.mesh.uvs;
  const Halving halving(garment.mesh.uv_triangles, uvs.size());
  for (const auto& [a, b] : halving.edges()) uvs.push_back(uv_of(0.5 * (flat_of(uvs[a]) + flat_of(uvs[b]))));
  halving.split(garment.mesh.uv_triangles);
  for (Seam& seam : garment.flat_seams) halving.split_chain(seam.pairs);
  for (Border& border : garment.borders) halving.split_chain(border.uvs);
}

// Moves a UV as far towards a target as its triangles allow.
void move_uv(Mesh& mesh, int uv, Flat target, const std::vector<int>& triangles) {
  const Flat start = flat_of(mesh.uvs[uv]);
  const auto shape = [&](int triangle, Flat moved) {
    const auto corner = [&](int k) {
      const int vertex = mesh.uv_triangles[triangle][k];
      return vertex == uv ? moved : flat_of(mesh.uvs[vertex]);
    };
    return shape_of(corner(0), corner(1), corner(2));
  };
  for (const double share : {1.0, 0.5}) {
    const Flat moved = between(start, target, share);
    if (std::ranges::all_of(triangles, [&](int t) { return shape(t, moved) / shape(t, start) > kShapeKept; })) {
      mesh.uvs[uv] = uv_of(moved);
      return;
    }
  }
}

void follow_curves(Garment& garment) {
  Mesh& mesh = garment.mesh;
  std::vector<std::vector<int>> triangles_at(mesh.uvs.size());
  for (int t = 0; std::cmp_less(t, mesh.uv_triangles.size()); ++t) {
    for (const int uv : mesh.uv_triangles[t]) triangles_at[uv].push_back(t);
  }
  for (const Border& border : garment.borders) {
    const int segments = static_cast<int>(border.uvs.size()) - 1;
    for (int i = 1; i < segments; i += 2) {
      const Flat target = garment.outlines[border.panel].at(border.from + (border.to - border.from) * i / segments);
      move_uv(mesh, border.uvs[i], target, triangles_at[border.uvs[i]]);
    }
  }
}

}  // namespace

void refine(Garment& garment) {
  split_placed_mesh(garment);
  split_flat_mesh(garment);
  follow_curves(garment);
  ease(garment);
}

}  // namespace sateen
