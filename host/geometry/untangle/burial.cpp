#include "host/geometry/untangle/burial.h"

namespace sateen::untangling {
namespace {

constexpr double kDeepestCover = 0.1;  // m; a layer farther off belongs to another part of the body

// Cloth that stands across a limb would only be stretched by going to the nearest surface.
constexpr double kLyingUnder = 0.7;

// The way to the nearest obstacle, of which there is one.
Burial nearest_obstacle(const Sheets& sheets, int vertex) {
  const Vec3d& point = sheets.points[vertex];
  Burial best{vertex, -1, {}, {}, HUGE_VAL};
  const auto consider = [&](int face) {
    const Corners corners = corners_of(sheets, face);
    const Weights weights = nearest_weights(point, corners);
    const Vec3d way = point_at(corners, weights) - point;
    if (norm(way) < best.depth) best = {vertex, face, weights, normalized(way), norm(way)};
  };
  consider(sheets.obstacle_tree.face_near(point));
  sheets.obstacle_tree.search([&](const Boxd& box) { return distance_to(box, point) < best.depth; }, consider);
  return best;
}

bool has_obstacles(const Sheets& sheets) { return std::ssize(sheets.triangles) > sheets.cloth_faces; }
int rank_of(const Sheets& sheets, int face) { return sheets.rank[sheets.triangles[face][0]]; }

// Away from the nearest obstacle, or out of it.
Vec3d outwards(const Sheets& sheets, int vertex) {
  if (!has_obstacles(sheets)) return sheets.normal_of(sheets.vertex_faces[vertex]);
  const Burial nearest = nearest_obstacle(sheets, vertex);
  const bool inside =
      rank_of(sheets, nearest.face) == kSolid && dot(nearest.direction, sheets.area_normal(nearest.face)) > 0;
  return inside ? nearest.direction : -nearest.direction;
}

// Positive if a piece's normals point outwards.
double outwardness(const Sheets& sheets, std::span<const int> faces, const Vec3d& up) {
  constexpr std::size_t kSamples = 200;
  if (!has_obstacles(sheets)) return sheets.outwardness(faces, up);
  double vote = 0;
  for (std::size_t i = 0; i < faces.size(); i += faces.size() / kSamples + 1) {
    vote += dot(outwards(sheets, sheets.triangles[faces[i]][0]), sheets.area_normal(faces[i]));
  }
  return vote;
}

template <class Visit>
void for_each_pierced(const Sheets& sheets, const BoxTree& tree, const Vec3d& from, const Vec3d& to,
                      const Visit& visit) {
  const Boxd span{min(from, to), max(from, to)};
  tree.search([&](const Boxd& box) { return meet(span, box); },
              [&](int face) {
                if (const auto at = pierce(from, to, corners_of(sheets, face))) visit(face, *at);
              });
}

// The solids' winding number: how many more of their faces a ray leaves by than enters by.
int winding_at(const Sheets& sheets, const Vec3d& point) {
  // Off the axis by enough to miss the edges of regular meshes, and little enough to keep its box thin.
  const Vec3d ray{1e4, 0.0137, 0.0291};
  int winding = 0;
  for_each_pierced(sheets, sheets.obstacle_tree, point, point + ray, [&](int face, const Piercing&) {
    if (rank_of(sheets, face) == kSolid) winding += dot(ray, sheets.area_normal(face)) > 0 ? 1 : -1;
  });
  return winding;
}

std::optional<Burial> cover_of(const Sheets& sheets, int vertex) {
  const Vec3d& point = sheets.points[vertex];
  const Vec3d direction = outwards(sheets, vertex);
  Burial first{vertex, -1, {}, direction, HUGE_VAL};
  for (const BoxTree* tree : {&sheets.cloth_tree, &sheets.obstacle_tree}) {
    for_each_pierced(sheets, *tree, point, point + kDeepestCover * direction, [&](int face, const Piercing& at) {
      if (rank_of(sheets, face) >= sheets.rank[vertex] || at.along * kDeepestCover >= first.depth) return;
      // A vertex inside a solid looks out through its surface.
      if (rank_of(sheets, face) == kSolid && dot(direction, sheets.area_normal(face)) > 0) return;
      first = {vertex, face, at.weights, direction, at.along * kDeepestCover};
    });
  }
  if (first.face < 0 || first.face >= sheets.cloth_faces) return std::nullopt;
  if (dot(direction, sheets.area_normal(first.face)) <= 0) return std::nullopt;
  return first;
}

}  // namespace

void face_outwards(Sheets& sheets, const Vec3d& up) {
  for (const std::vector<int>& faces : sheets.pieces) {
    if (faces.front() < sheets.cloth_faces && outwardness(sheets, faces, up) < 0) sheets.turn_over(faces);
  }
}

std::vector<Burial> find_sunken(const Sheets& sheets, const Flags& among, const std::vector<Crossing>& crossings,
                                bool enclosed) {
  Flags crossed(sheets.pieces.size());
  for (const Crossing& crossing : crossings) {
    const std::array<int, 5> vertices = vertices_of(sheets, crossing);
    if (sheets.rank[std::max(vertices[0], vertices[2])] == kSolid) {
      crossed[sheets.piece[std::min(vertices[0], vertices[2])]] = 1;
    }
  }
  Flags inside(sheets.pieces.size());
  for (std::size_t piece = 0; enclosed && piece < inside.size() && sheets.pieces[piece][0] < sheets.cloth_faces;
       ++piece) {
    const Vec3d point = point_at(corners_of(sheets, sheets.pieces[piece][0]), {0.3, 0.3, 0.4});
    inside[piece] = crossed[piece] == 0 && winding_at(sheets, point) > 0 ? 1 : 0;
  }
  std::vector<Burial> burials;
  for (int vertex = 0; vertex < sheets.cloth_points; ++vertex) {
    const int piece = sheets.piece[vertex];
    if (piece < 0 || sheets.fixed[vertex] != 0) continue;
    const bool whole = inside[piece] != 0;
    if (!whole && (among[vertex] == 0 || crossed[piece] == 0 || winding_at(sheets, sheets.points[vertex]) <= 0))
      continue;
    const Burial nearest = nearest_obstacle(sheets, vertex);
    const double slope = std::abs(dot(nearest.direction, sheets.normal_of(sheets.vertex_faces[vertex])));
    if (dot(nearest.direction, sheets.area_normal(nearest.face)) > 0 && (whole || slope > kLyingUnder))
      burials.push_back(nearest);
  }
  return burials;
}

std::vector<Burial> find_covered(const Sheets& sheets, const Flags& among) {
  std::vector<Burial> burials;
  for (int vertex = 0; vertex < sheets.cloth_points; ++vertex) {
    if (among[vertex] == 0 || sheets.rank[vertex] == 0 || sheets.piece[vertex] < 0) continue;
    if (const auto cover = cover_of(sheets, vertex)) burials.push_back(*cover);
  }
  return burials;
}

}  // namespace sateen::untangling
