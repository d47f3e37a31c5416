#include "host/geometry/untangle/coincidence.h"

#include <map>

#include "host/geometry/untangle/geometry.h"

namespace sateen::untangling {
namespace {

constexpr double kTouching = 0.01;  // of the gap
constexpr double kParallel = 0.999;

int piece_of(const Sheets& sheets, int face) { return sheets.piece[sheets.triangles[face][0]]; }

bool is_free(const Sheets& sheets, int face) {
  return std::ranges::none_of(sheets.triangles[face], [&](int corner) { return sheets.fixed[corner] != 0; });
}

// For each {later, earlier} pair of pieces that coincide somewhere, whether they face the same way.
std::map<Edge, bool> find_coincident(const Sheets& sheets, double tolerance) {
  std::map<Edge, bool> pairs;
  for (int face = 0; face < sheets.cloth_faces; ++face) {
    const Vec3d middle = point_at(corners_of(sheets, face), {0.3, 0.3, 0.4});
    const Boxd box = grown(box_around(middle), tolerance);
    const auto meets = [&](const Boxd& other) { return meet(box, other); };
    sheets.cloth_tree.search(meets, [&](int other) {
      const Edge pieces{piece_of(sheets, face), piece_of(sheets, other)};
      if (pieces[0] == pieces[1] || !is_free(sheets, pieces[0] > pieces[1] ? face : other)) return;
      const double cosine = dot(normalized(sheets.area_normal(face)), normalized(sheets.area_normal(other)));
      const Corners corners = corners_of(sheets, other);
      if (std::abs(cosine) < kParallel ||
          norm(point_at(corners, nearest_weights(middle, corners)) - middle) > tolerance)
        return;
      if (std::ranges::any_of(corners_of(sheets, face), [&](const Vec3d& corner) {
            return std::abs(dot(corner - middle, normalized(sheets.area_normal(other)))) > tolerance;
          }))
        return;
      pairs[{std::max(pieces[0], pieces[1]), std::min(pieces[0], pieces[1])}] = cosine > 0;
    });
  }
  return pairs;
}

// By how many gaps each piece is to move along its normals.
std::vector<int> lifts_of(const Sheets& sheets, const std::map<Edge, bool>& pairs, const Vec3d& up) {
  std::vector<int> lifts(sheets.pieces.size());
  for (const auto& [pieces, alike] : pairs) {
    const auto [later, earlier] = pieces;
    const int below = lifts[earlier];
    const bool forwards = below == 0 ? sheets.outwardness(sheets.pieces[earlier], up) >= 0 : below > 0;
    if (std::abs(below) >= std::abs(lifts[later])) lifts[later] = (forwards == alike ? 1 : -1) * (std::abs(below) + 1);
  }
  return lifts;
}

}  // namespace

int part_coincident(Sheets& sheets, double gap, const Vec3d& up) {
  const auto count =
      std::ranges::count_if(sheets.pieces, [&](const auto& faces) { return faces[0] < sheets.cloth_faces; });
  Flags lifted(sheets.pieces.size());
  // A piece may be lifted into another.
  for (int pass = 1; pass < count; ++pass) {
    const std::map<Edge, bool> pairs = find_coincident(sheets, kTouching * gap);
    if (pairs.empty()) break;
    const std::vector<int> lifts = lifts_of(sheets, pairs, up);
    for (int vertex = 0; vertex < sheets.cloth_points; ++vertex) {
      const int piece = sheets.piece[vertex];
      if (piece < 0 || lifts[piece] == 0 || sheets.fixed[vertex] != 0) continue;
      sheets.input[vertex] += (lifts[piece] * gap) * sheets.normal_of(sheets.vertex_faces[vertex]);
      lifted[piece] = 1;
    }
    std::ranges::copy(sheets.input, sheets.points.begin());
    sheets.cloth_tree.refit(sheets);
  }
  return static_cast<int>(std::ranges::count(lifted, 1));
}

}  // namespace sateen::untangling
