#include "host/garment/drape/folding.h"

#include <algorithm>
#include <map>

#include "host/garment/drape/arrange.h"
#include "host/geometry/topology.h"
#include "host/geometry/welds.h"
#include "kernels/geometry/track.h"
#include "kernels/math/rotation.h"

namespace sateen {
namespace {

constexpr double kStraightFold = 0.002;  // m, from its chord

// Between two leaves: the parts into which folds divide a panel. Each is known by its lowest triangle.
struct Spine {
  double angle = 0;
  std::vector<Edge> edges;  // as the first leaf's triangles run along them
};
using Spines = std::map<std::array<int, 2>, Spine>;

struct Leaves {
  std::vector<int> of_triangle;
  Spines spines;  // both ways round
};

Leaves leaves_of(const Garment& garment) {
  std::map<Edge, double> angles;
  for (const FinishedEdge& edge : garment.finishes) {
    for (std::size_t i = 1; i < edge.vertices.size() && edge.finish.angle; ++i) {
      angles[{edge.vertices[i - 1], edge.vertices[i]}] = angles[{edge.vertices[i], edge.vertices[i - 1]}] =
          *edge.finish.angle;
    }
  }
  const std::vector<Triangle>& triangles = garment.mesh.triangles;
  const std::vector<int> twins = twin_sides(triangles);
  const auto ends_of = [&](int side) {
    return Edge{triangles[side / 3][(side + 1) % 3], triangles[side / 3][(side + 2) % 3]};
  };
  Welds joined(triangles.size());
  for (int side = 0; side < std::ssize(twins); ++side) {
    if (twins[side] >= 0 && !angles.contains(ends_of(side))) joined.join(side / 3, twins[side] / 3);
  }
  Leaves leaves;
  for (int t = 0; t < std::ssize(triangles); ++t) leaves.of_triangle.push_back(joined.find(t));
  for (int side = 0; side < std::ssize(twins); ++side) {
    if (twins[side] < 0 || joined.find(side / 3) == joined.find(twins[side] / 3)) continue;
    Spine& spine = leaves.spines[{joined.find(side / 3), joined.find(twins[side] / 3)}];
    spine.angle = angles.at(ends_of(side));
    spine.edges.push_back(ends_of(side));
  }
  return leaves;
}

// Takes a flat point to its folded place. None if the spine is curved.
std::optional<Pose> turned_at(const Spine& spine, const Pose& parent, const std::vector<Vec3d>& flat) {
  const Vec3d start = flat[spine.edges[0][0]];
  Vec3d along{};
  for (const auto& [a, b] : spine.edges) along += flat[b] - flat[a];
  along = normalized(along);
  if (std::ranges::any_of(spine.edges,
                          [&](const Edge& edge) { return norm(cross(flat[edge[1]] - start, along)) > kStraightFold; }))
    return std::nullopt;
  // The parent lies to the left.
  const Quaternion rotation = parent.rotation * from_rotation_vector(-spine.angle * along);
  return Pose{rotation, transformed(parent, start) - rotated(rotation, start)};
}

// By leaf; none unless the panel's leaves hang from `root` as a tree with straight spines.
std::map<int, Pose> turns_from(int root, const Spines& spines, const std::vector<Vec3d>& flat) {
  std::map<int, Pose> turns{{root, {}}};
  std::vector<std::array<int, 2>> reached{{root, root}};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const auto [parent, leaf] = reached[next];
    for (auto spine = spines.lower_bound({leaf, 0}); spine != spines.end() && spine->first[0] == leaf; ++spine) {
      if (spine->first[1] == parent) continue;
      const std::optional<Pose> turn = turned_at(spine->second, turns.at(leaf), flat);
      if (!turn || !turns.emplace(spine->first[1], *turn).second) return {};
      reached.push_back(spine->first);
    }
  }
  return turns;
}

}  // namespace

std::vector<Vec3d> folded_charts(const Garment& garment, const Pattern& pattern) {
  const std::vector<int> panels = panel_of_vertices(garment);
  std::vector<Vec3d> flat(panels.size());
  for (std::size_t vertex = 0; vertex < flat.size(); ++vertex)
    flat[vertex] = pattern.panels[panels[vertex]].placed(flat_of(garment.mesh.uvs[vertex]));
  std::vector<int> stitches(flat.size());
  for (const Seam& seam : garment.seams) {
    for (const auto& [a, b] : seam.pairs) stitches[a] = stitches[b] = 1;
  }
  // The leaf that is sewn most stays where it is.
  const Leaves leaves = leaves_of(garment);
  std::vector<std::map<int, int>> stitches_of_leaves(pattern.panels.size());
  for (std::size_t t = 0; t < garment.panel.size(); ++t) {
    for (const int corner : garment.mesh.triangles[t])
      stitches_of_leaves[garment.panel[t]][leaves.of_triangle[t]] += stitches[corner];
  }
  std::map<int, Pose> turns;
  for (const std::map<int, int>& counts : stitches_of_leaves) {
    turns.merge(turns_from(std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first,
                           leaves.spines, flat));
  }
  std::vector<Vec3d> folded = flat;
  for (std::size_t t = 0; t < garment.panel.size(); ++t) {
    const auto turn = turns.find(leaves.of_triangle[t]);
    if (turn == turns.end()) continue;
    for (const int corner : garment.mesh.triangles[t]) folded[corner] = transformed(turn->second, flat[corner]);
  }
  return folded;
}

}  // namespace sateen
