#include "host/geometry/untangle/pushes.h"

#include "host/geometry/untangle/colouring.h"

namespace sateen::untangling {
namespace {

constexpr double kCompliance = 0.03;
constexpr int kRoundsPerTactic = 6;

enum class Tactic : std::uint8_t { kColour, kShorten, kSmooth };

double sign_of(const Knot& knot) { return knot.sheet == 0 ? 1 : -1; }

// The normals of sheet 0 and sheet 1.
std::array<Vec3d, 2> normals_at(const Sheets& sheets, const Knot& knot) {
  std::array<Vec3d, 2> normals{};
  normals[knot.sheet] = sheets.normal_of(sheets.edge_faces[knot.crossing.edge]);
  normals[1 - knot.sheet] = normalized(sheets.area_normal(knot.crossing.face));
  return normals;
}

// The squared sine of the angle between the sheets.
double steepness(const std::array<Vec3d, 2>& normals) {
  return 1 - dot(normals[0], normals[1]) * dot(normals[0], normals[1]);
}

// 1 if sheet 0 belongs outside sheet 1, -1 if inside, and 0 if either will do.
int order_of(const Sheets& sheets, const Contour& contour) {
  const std::array<int, 5> vertices = vertices_of(sheets, contour.knots[0].crossing);
  return sheets.order(vertices[0], vertices[2]);
}

// A contour that travels over one of its sheets is making progress, and stays young.
int age_of(const Sheets& sheets, const Contour& contour, const std::vector<int>& ages) {
  double sum = 0;
  for (const Knot& knot : contour.knots) {
    const auto [a, b, c, d, e] = vertices_of(sheets, knot.crossing);
    sum += std::min((ages[a] + ages[b]) / 2.0, (ages[c] + ages[d] + ages[e]) / 3.0);
  }
  return static_cast<int>(sum / static_cast<double>(contour.knots.size()));
}

// The outer sheet goes out. Where the inner one stands steeply through it, like a finger, that is no way off, and it
// also slides to the nearer end.
Leaning ordered_leaning(const Sheets& sheets, const Contour& contour, int order) {
  const int outer = order > 0 ? 0 : 1;
  double steep = 0;
  for (const Knot& knot : contour.knots) steep += steepness(normals_at(sheets, knot));
  steep /= static_cast<double>(contour.knots.size());
  Leaning leaning{};
  if (steep > 0.3) leaning[1 - outer] = std::clamp(8 * colour_sides(sheets, {&contour, 1})[0][1 - outer], -1.0, 1.0);
  leaning[outer] = 1;
  return leaning;
}

// For sheet 0, at each knot. Their lengths say how sure they are.
std::vector<Vec3d> coloured_directions(const Sheets& sheets, const Contour& contour, const Leaning& leaning) {
  const int order = order_of(sheets, contour);
  std::vector<Vec3d> directions;
  std::vector<double> steeps;
  Vec3d mean{};
  for (const Knot& knot : contour.knots) {
    const std::array<Vec3d, 2> normals = normals_at(sheets, knot);
    const double steep = steeps.emplace_back(steepness(normals));
    directions.push_back((order < 0 ? steep : 1) * leaning[0] * normals[1] -
                         (order > 0 ? steep : 1) * leaning[1] * normals[0]);
    mean += (1.0 / static_cast<double>(contour.knots.size())) * directions.back();
  }
  // Where sheets meet steeply, each one's normal lies in the other, and pushes that differ would only strain it.
  for (std::size_t i = 0; i < directions.size(); ++i) {
    directions[i] += 0.9 * steeps[i] * (mean - directions[i]);
  }
  return directions;
}

Tactic tactic_for(const Contour& contour, const std::vector<Vec3d>& directions, int order, int age) {
  const int stage = age / kRoundsPerTactic;
  if (order != 0) return stage % 4 == 3 ? Tactic::kShorten : Tactic::kColour;
  double sureness = 0;
  for (const Vec3d& direction : directions) sureness += norm(direction) / static_cast<double>(directions.size());
  const bool sure = sureness > 0.5 && !contour.pinched;
  if (stage % 3 == 2) return Tactic::kSmooth;
  return sure == (stage % 3 == 0) ? Tactic::kColour : Tactic::kShorten;
}

// Moves a knot's edge in a direction: until its last end is through the face, but by `least` or more.
Row push_row(const Sheets& sheets, const Crossing& crossing, const Vec3d& direction, double least) {
  const std::array<int, 5> vertices = vertices_of(sheets, crossing);
  const Vec3d normal = normalized(sheets.area_normal(crossing.face));
  const double rise = dot(sheets.points[vertices[1]] - sheets.points[vertices[0]], normal);
  const auto [along, at] = crossing.at;
  const double depth = std::abs(rise) * (rise * dot(direction, normal) > 0 ? along : 1 - along);
  return {vertices,
          {1 - along, along, -at[0], -at[1], -at[2]},
          direction,
          std::min(depth + least, longest_step(sheets)),
          kCompliance};
}

void smooth(const Sheets& sheets, int vertex, Pushes& pushes) {
  if (sheets.fixed[vertex] != 0) return;
  const std::span<const int> edges = sheets.vertex_edges[vertex];
  Vec3d move{};
  for (const int edge : edges) move += sheets.points[sheets.across(edge, vertex)] - sheets.points[vertex];
  const double length = std::min(0.5 * norm(move) / static_cast<double>(edges.size()), longest_step(sheets));
  pushes.moves[vertex] = length * normalized(move);
  pushes.largest = std::max(pushes.largest, length);
}

void let_pass(const Sheets& sheets, int vertex, std::uint64_t bit, int rings, Pushes& pushes) {
  pushes.passes[vertex] |= bit;
  if (rings == 0) return;
  for (const int edge : sheets.vertex_edges[vertex])
    let_pass(sheets, sheets.across(edge, vertex), bit, rings - 1, pushes);
}

void add_contour(const Sheets& sheets, const Contour& contour, const Leaning& leaning, int age, double gap,
                 Pushes& pushes) {
  const int order = order_of(sheets, contour);
  std::vector<Vec3d> directions =
      coloured_directions(sheets, contour, order == 0 ? leaning : ordered_leaning(sheets, contour, order));
  const Tactic tactic = tactic_for(contour, directions, order, age);
  if (tactic == Tactic::kShorten) std::ranges::fill(directions, shortening(sheets, contour));
  for (std::size_t i = 0; i < directions.size(); ++i) {
    const Knot& knot = contour.knots[i];
    if (tactic == Tactic::kSmooth) {
      for (const int vertex : vertices_of(sheets, knot.crossing)) smooth(sheets, vertex, pushes);
    } else {
      pushes.rows.push_back(
          push_row(sheets, knot.crossing, sign_of(knot) * normalized(directions[i]), gap * (1 + age / 4.0)));
    }
  }
}

}  // namespace

double longest_step(const Sheets& sheets) { return sheets.edge_length / 4; }

Pushes plan_pushes(const Sheets& sheets, const std::vector<Contour>& contours, const std::vector<Burial>& burials,
                   const std::vector<int>& ages, double gap) {
  Pushes pushes{{}, std::vector<Vec3d>(sheets.size()), std::vector<std::uint64_t>(sheets.size())};
  std::vector<Contour> unordered;
  for (const Contour& contour : contours) {
    if (order_of(sheets, contour) == 0) unordered.push_back(contour);
  }
  const std::vector<Leaning> leanings = colour_sides(sheets, unordered);
  auto leaning = leanings.begin();
  for (std::size_t index = 0; index < contours.size(); ++index) {
    const Contour& contour = contours[index];
    const int age = age_of(sheets, contour, ages);
    add_contour(sheets, contour, order_of(sheets, contour) == 0 ? *leaning++ : Leaning{}, age, gap, pushes);
    for (const Knot& knot : contour.knots) {
      for (const int vertex : vertices_of(sheets, knot.crossing)) {
        let_pass(sheets, vertex, std::uint64_t{1} << (index % 64), age > kRoundsPerTactic ? 1 : 0, pushes);
      }
    }
  }
  for (const Burial& burial : burials) {
    const auto& [a, b, c] = sheets.triangles[burial.face];
    const Weights& at = burial.weights;
    pushes.rows.push_back({{burial.vertex, a, b, c, c},
                           {1, -at[0], -at[1], -at[2], 0},
                           burial.direction,
                           std::min(burial.depth + gap, longest_step(sheets)),
                           kCompliance});
  }
  for (const Row& row : pushes.rows) pushes.largest = std::max(pushes.largest, row.least);
  return pushes;
}

}  // namespace sateen::untangling
