#include "host/geometry/untangle/relax.h"

#include <algorithm>

namespace sateen::untangling {
namespace {

constexpr int kSweeps = 16;
// Compliances of an edge of median length. The first spreads a move over about two rings.
constexpr double kSmoothness = 0.5;
constexpr double kStretch = 0.02;

struct Spring {
  int a, b;
  double free_a, free_b;
  Vec3d span;     // from b to a, before the move
  Vec3d given;    // the difference of the moves that were given
  double length;  // m, to be kept
  double softness;
  Vec3d shear{};
  double tension = 0;
};

std::vector<Spring> springs_of(const Sheets& sheets, const Flags& free, const std::vector<Vec3d>& moves) {
  std::vector<Spring> springs;
  for (int a = 0; a < sheets.cloth_points; ++a) {
    if (free[a] == 0) continue;
    for (const int edge : sheets.vertex_edges[a]) {
      const int b = sheets.across(edge, a);
      if (free[b] != 0 && b < a) continue;
      const Vec3d span = sheets.points[a] - sheets.points[b];
      const Vec3d given = moves[a] - moves[b];
      const double length = sheets.lengths[edge];
      springs.push_back({a, b, 1, static_cast<double>(free[b]), span, given,
                         given == Vec3d{} ? length : norm(span + given), length / sheets.edge_length});
    }
  }
  return springs;
}

void project(Spring& spring, std::vector<Vec3d>& moves) {
  const double mobility = spring.free_a + spring.free_b;
  const double smoothness = kSmoothness * spring.softness;
  const double stretch = kStretch * spring.softness;
  const Vec3d apart = moves[spring.a] - moves[spring.b];
  const Vec3d shear = (-1 / (mobility + smoothness)) * (apart - spring.given + smoothness * spring.shear);
  spring.shear += shear;
  const Vec3d span = spring.span + apart + mobility * shear;
  const double length = norm(span);
  const double tension = (spring.length - length - stretch * spring.tension) / (mobility + stretch);
  spring.tension += tension;
  const Vec3d impulse = shear + (tension / std::max(length, 1e-30)) * span;
  moves[spring.a] += spring.free_a * impulse;
  moves[spring.b] -= spring.free_b * impulse;
}

void project(Row& row, const Flags& free, std::vector<Vec3d>& moves) {
  Vec3d sum{};
  for (int k = 0; k < 5; ++k) sum += row.weights[k] * moves[row.vertices[k]];
  const double lack = row.least - dot(sum, row.direction);
  if (lack <= 0 && row.force == 0) return;
  double mobility = row.compliance;
  for (int k = 0; k < 5; ++k) mobility += free[row.vertices[k]] * row.weights[k] * row.weights[k];
  const double change = std::max((lack - row.compliance * row.force) / mobility, -row.force);
  row.force += change;
  for (int k = 0; k < 5; ++k)
    moves[row.vertices[k]] += (free[row.vertices[k]] * row.weights[k] * change) * row.direction;
}

}  // namespace

void relax(const Sheets& sheets, const Flags& free, double pull, std::vector<Row>& rows, std::vector<Vec3d>& moves) {
  std::vector<Spring> springs = springs_of(sheets, free, moves);
  for (int vertex = 0; vertex < sheets.cloth_points && pull > 0; ++vertex) {
    const Vec3d back = 0.5 * (sheets.input[vertex] - sheets.points[vertex]);
    if (free[vertex] != 0) moves[vertex] += std::min(norm(back), pull) * normalized(back);
  }
  for (Row& row : rows) project(row, free, moves);
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (Spring& spring : springs) project(spring, moves);
    for (Row& row : rows) project(row, free, moves);
    std::ranges::reverse(springs);
  }
}

}  // namespace sateen::untangling
