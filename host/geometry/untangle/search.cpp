#include "host/geometry/untangle/search.h"

#include <limits>

namespace sateen::untangling {
namespace {

// A vertex this far beside a face, in its weights, is nearer to a neighbour of it.
constexpr double kBeside = -0.5;

bool has(const Triangle& triangle, int vertex) {
  return triangle[0] == vertex || triangle[1] == vertex || triangle[2] == vertex;
}

// Each pair of faces within reach of each other comes once.
template <class Visit>
void for_each_face_pair(const Sheets& sheets, const Flags& around, double reach, const Visit& visit) {
  const auto listed = [&](int face) {
    const auto& [a, b, c] = sheets.triangles[face];
    return around[a] != 0 || around[b] != 0 || around[c] != 0;
  };
  for (int face = 0; face < sheets.cloth_faces; ++face) {
    if (!listed(face)) continue;
    const Boxd own = box_of(sheets, face);
    const Boxd box = grown(own, reach + std::numeric_limits<float>::epsilon() * (norm(own.low) + norm(own.high)));
    const auto meets = [&](const Boxd& other) { return meet(box, other); };
    sheets.cloth_tree.search(meets, [&](int other) {
      if (other > face || !listed(other)) visit(face, other);
    });
    sheets.obstacle_tree.search(meets, [&](int other) { visit(face, other); });
  }
}

// An edge or vertex belongs to its first face, so that it is tested once.
bool owns_edge(const Sheets& sheets, int face, int edge) { return sheets.edge_faces[edge].front() == face; }

std::optional<Piercing> pierce_either(const Sheets& sheets, const std::vector<Vec3f>& rounded, const Edge& edge,
                                      int face) {
  if (auto at = pierce(sheets.points[edge[0]], sheets.points[edge[1]], corners_of(sheets, face))) return at;
  const auto point = [&](int vertex) { return vec_cast<double>(rounded[vertex]); };
  const auto& [a, b, c] = sheets.triangles[face];
  return pierce(point(edge[0]), point(edge[1]), {point(a), point(b), point(c)});
}

void add_if_near(const Sheets& sheets, NearPair pair, const std::array<std::span<const int>, 2>& faces, double reach,
                 std::vector<NearPair>& pairs) {
  Vec3d apart{};
  for (int k = 0; k < 4; ++k) apart += pair.weights[k] * sheets.points[pair.vertices[k]];
  if (dot(apart, apart) >= reach * reach) return;
  pair.distance = norm(apart);
  if (pair.distance < 1e-9 * reach) return;
  pair.normal = (1 / pair.distance) * apart;
  const int order = sheets.order(pair.vertices[0], pair.vertices[3]);
  if (order != 0 && order * dot(pair.normal, sheets.normal_of(faces[order > 0 ? 1 : 0])) < 0) return;
  pairs.push_back(pair);
}

void add_vertex_pairs(const Sheets& sheets, int owner, int face, double reach, std::vector<NearPair>& pairs) {
  const Triangle& triangle = sheets.triangles[face];
  for (const int vertex : sheets.triangles[owner]) {
    if (sheets.vertex_faces[vertex].front() != owner || has(triangle, vertex)) continue;
    const Corners corners = corners_of(sheets, face);
    if (std::ranges::min(projected_weights(sheets.points[vertex], corners)) < kBeside) continue;
    const Weights at = nearest_weights(sheets.points[vertex], corners);
    add_if_near(sheets, {{vertex, triangle[0], triangle[1], triangle[2]}, {1, -at[0], -at[1], -at[2]}, 1, {}, 0},
                {sheets.vertex_faces[vertex], {&face, 1}}, reach, pairs);
  }
}

void add_edge_pairs(const Sheets& sheets, int face, int other, double reach, std::vector<NearPair>& pairs) {
  for (const int first : sheets.face_edges[face]) {
    if (!owns_edge(sheets, face, first)) continue;
    const auto [a, b] = sheets.edges[first];
    for (const int second : sheets.face_edges[other]) {
      const auto [c, d] = sheets.edges[second];
      if (a == c || a == d || b == c || b == d || !owns_edge(sheets, other, second)) continue;
      const auto at = passing(sheets.points[a], sheets.points[b], sheets.points[c], sheets.points[d]);
      if (!at) continue;
      const auto [s, t] = *at;
      add_if_near(sheets, {{a, b, c, d}, {1 - s, s, t - 1, -t}, 2, {}, 0},
                  {sheets.edge_faces[first], sheets.edge_faces[second]}, reach, pairs);
    }
  }
}

}  // namespace

std::vector<Crossing> find_crossings(const Sheets& sheets, const Flags& around) {
  std::vector<Vec3f> rounded(sheets.points.size());
  std::ranges::transform(sheets.points, rounded.begin(), [](const Vec3d& point) { return vec_cast<float>(point); });
  std::vector<Crossing> crossings;
  const auto add = [&](int owner, int face) {
    for (const int edge : sheets.face_edges[owner]) {
      const Edge& ends = sheets.edges[edge];
      if (has(sheets.triangles[face], ends[0]) || has(sheets.triangles[face], ends[1])) continue;
      if (!owns_edge(sheets, owner, edge)) continue;
      if (const auto at = pierce_either(sheets, rounded, ends, face)) crossings.push_back({edge, face, *at});
    }
  };
  for_each_face_pair(sheets, around, 0, [&](int face, int other) {
    add(face, other);
    add(other, face);
  });
  return crossings;
}

int count_edges(const Sheets& sheets, const std::vector<Crossing>& crossings) {
  std::vector<Edge> keys;
  keys.reserve(crossings.size());
  for (const Crossing& each : crossings) keys.push_back({each.edge, sheets.body[sheets.triangles[each.face][0]]});
  std::ranges::sort(keys);
  return static_cast<int>(keys.size() - std::ranges::unique(keys).size());
}

std::vector<NearPair> find_near_pairs(const Sheets& sheets, const Flags& around, double reach) {
  std::vector<NearPair> pairs;
  for_each_face_pair(sheets, around, reach, [&](int face, int other) {
    add_vertex_pairs(sheets, face, other, reach, pairs);
    add_vertex_pairs(sheets, other, face, reach, pairs);
    add_edge_pairs(sheets, face, other, reach, pairs);
  });
  return pairs;
}

std::array<int, 5> vertices_of(const Sheets& sheets, const Crossing& crossing) {
  const auto& [a, b, c] = sheets.triangles[crossing.face];
  return {sheets.edges[crossing.edge][0], sheets.edges[crossing.edge][1], a, b, c};
}

}  // namespace sateen::untangling
