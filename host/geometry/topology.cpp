#include "host/geometry/topology.h"

#include <algorithm>
#include <numeric>

namespace sateen {
namespace {

Edge ends_of(const std::vector<Triangle>& triangles, int side) {
  const Triangle& triangle = triangles[side / 3];
  const auto [low, high] = std::minmax(triangle[(side + 1) % 3], triangle[(side + 2) % 3]);
  return {low, high};
}

void claim_corners(Face& face, std::vector<bool>& claimed) {
  for (int k = 0; k < 3; ++k) {
    if (!claimed[face.corners[k]]) face.owned |= 1 << k;
    claimed[face.corners[k]] = true;
  }
}

}  // namespace

Lists group_items(int key_count, const std::vector<Edge>& pairs) {
  Lists lists{std::vector<int>(key_count + 1), std::vector<int>(pairs.size())};
  for (const auto& [key, item] : pairs) ++lists.first[key + 1];
  std::partial_sum(lists.first.begin(), lists.first.end(), lists.first.begin());
  std::vector<int> next = lists.first;
  for (const auto& [key, item] : pairs) lists.items[next[key]++] = item;
  return lists;
}

Lists neighbours_of(int vertex_count, const std::vector<Triangle>& triangles, const std::vector<Edge>& extra) {
  std::vector<Edge> pairs;
  const auto connect = [&](const Edge& edge) { pairs.insert(pairs.end(), {edge, {edge[1], edge[0]}}); };
  for (int side = 0; side < 3 * std::ssize(triangles); ++side) connect(ends_of(triangles, side));
  std::ranges::for_each(extra, connect);

  Lists repeated = group_items(vertex_count, pairs);
  Lists lists;
  for (int vertex = 0; vertex < vertex_count; ++vertex) {
    const auto begin = repeated.items.begin() + repeated.first[vertex];
    const auto end = repeated.items.begin() + repeated.first[vertex + 1];
    std::sort(begin, end);
    std::unique_copy(begin, end, std::back_inserter(lists.items));
    lists.first.push_back(static_cast<int>(lists.items.size()));
  }
  return lists;
}

std::vector<int> twin_sides(const std::vector<Triangle>& triangles) {
  std::vector<std::pair<Edge, int>> sides;
  sides.reserve(3 * triangles.size());
  for (int side = 0; side < 3 * std::ssize(triangles); ++side) sides.emplace_back(ends_of(triangles, side), side);
  std::ranges::sort(sides);
  std::vector<int> twins(sides.size(), -1);
  for (std::size_t i = 0; i + 1 < sides.size(); ++i) {
    const int side = sides[i].second;
    const int other = sides[i + 1].second;
    // A doubled triangle is no hinge.
    const bool doubled = triangles[side / 3][side % 3] == triangles[other / 3][other % 3];
    if (sides[i].first != sides[i + 1].first || twins[side] >= 0 || doubled) continue;
    twins[side] = other;
    twins[other] = side;
  }
  return twins;
}

std::vector<Face> faces_of(int vertex_count, const std::vector<Triangle>& triangles, const std::vector<Edge>& links,
                           const std::vector<int>& points) {
  const std::vector<int> twins = twin_sides(triangles);
  std::vector<bool> claimed(vertex_count);
  std::vector<Face> faces(triangles.size());
  for (int side = 0; side < std::ssize(twins); ++side) {
    Face& face = faces[side / 3];
    const int twin = twins[side];
    face.corners[side % 3] = triangles[side / 3][side % 3];
    face.wings[side % 3] = twin < 0 ? -1 : triangles[twin / 3][twin % 3];
    face.owned |= 1 << kInside | (twin < 0 || side < twin ? 1 << (kFirstEdge + side % 3) : 0);
  }
  for (const auto& [a, b] : links) faces.push_back({{a, b, a}, {-1, -1, -1}, 1 << (kFirstEdge + 2)});
  for (const int point : points) claimed[point] = true;
  for (Face& face : faces) claim_corners(face, claimed);
  // Of three equal corners, the search for the nearest point names the second.
  for (const int point : points) faces.push_back({{point, point, point}, {-1, -1, -1}, 1 << 1});
  return faces;
}

Lists pieces_of(const Lists& neighbours, const std::vector<int>& lone) {
  Lists pieces;
  std::vector<bool> reached(neighbours.size());
  for (int seed = 0; seed < neighbours.size(); ++seed) {
    if (reached[seed] || (neighbours[seed].empty() && !std::ranges::binary_search(lone, seed))) continue;
    reached[seed] = true;
    pieces.items.push_back(seed);
    for (std::size_t next = pieces.first.back(); next < pieces.items.size(); ++next) {
      for (const int other : neighbours[pieces.items[next]]) {
        if (!reached[other]) pieces.items.push_back(other);
        reached[other] = true;
      }
    }
    std::sort(pieces.items.begin() + pieces.first.back(), pieces.items.end());
    pieces.first.push_back(static_cast<int>(pieces.items.size()));
  }
  return pieces;
}

}  // namespace sateen
