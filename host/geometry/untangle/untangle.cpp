#include "host/geometry/untangle/untangle.h"

#include <fmt/format.h>

#include <numeric>

#include "host/geometry/untangle/coincidence.h"
#include "host/geometry/untangle/pushes.h"
#include "sateen/error.h"

namespace sateen {
namespace untangling {
namespace {

constexpr int kMostRounds = 600;
constexpr int kPatience = 120;  // rounds without a new low; sliding off a hand takes some 60
constexpr int kReturningRounds = 6;
constexpr int kSettlingRounds = 8;
constexpr double kMostDamage = 0.5;  // change of length, in median edges, of a state that is not clear
constexpr int kRings = 3;            // around what has to move, that move with it
// Cloth that cannot come free is drawn into a knot, where the pairs grow without bound.
constexpr int kMostRows = 100'000;
constexpr int kMostRowsEach = 100;
constexpr double kContactCompliance = 0.002;

class Untangler {
 public:
  Untangler(const Mesh& cloth, const UntangleOptions& options)
      : options_(options),
        sheets_(make_sheets(cloth, options)),
        awake_(sheets_.size(), 1),
        restless_(sheets_.size()),
        parted_(sheets_.size()),
        ages_(sheets_.size()) {
    if (!options.layers.empty()) face_outwards(sheets_, options.up);
    search();
  }

  Untangling run(std::vector<Vec3d>& points) {
    Untangling result;
    result.crossings_before = result.crossings_after = count_edges(sheets_, crossings_);
    int fewest = faults();
    result.pieces_lifted = part_coincident(sheets_, options_.gap, options_.up);
    if (result.pieces_lifted > 0) {
      search();
      ++fewest;
    }
    std::vector<Vec3d> best = points;
    for (int stalled = 0; fewest > 0; ++stalled) {
      if (faults() < fewest && (faults() == 0 || is_acceptable(result.crossings_before))) {
        fewest = faults();
        if (fewest == 0) result.rounds += settle();
        result.crossings_after = count_edges(sheets_, crossings_);
        best = sheets_.points;
        stalled = 0;
      }
      if (fewest == 0 || stalled == kPatience || result.rounds == kMostRounds || is_bunched_) break;
      move(0);
      search();
      ++result.rounds;
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
      result.most_moved = std::max(result.most_moved, norm(best[i] - points[i]));
      points[i] = best[i];
    }
    return result;
  }

 private:
  [[nodiscard]] int faults() const { return count_edges(sheets_, crossings_) + static_cast<int>(burials_.size()); }

  // Whether a state that still has faults is better than the input.
  [[nodiscard]] bool is_acceptable(int crossings_before) const {
    for (int edge = 0; edge < std::ssize(sheets_.lengths); ++edge) {
      const double change = sheets_.length_of(edge) - sheets_.input_length(edge);
      if (std::abs(change) > kMostDamage * sheets_.edge_length) return false;
    }
    return count_edges(sheets_, crossings_) <= crossings_before;
  }

  void search() {
    crossings_ = find_crossings(sheets_, awake_);
    burials_ = find_sunken(sheets_, awake_, crossings_, options_.expel_enclosed);
    // A band that is too tight has to grow, or it would leave the body sideways.
    for (const Burial& burial : burials_) {
      for (const int edge : sheets_.vertex_edges[burial.vertex]) {
        sheets_.lengths[edge] =
            std::max(sheets_.lengths[edge], std::midpoint(sheets_.lengths[edge], sheets_.length_of(edge)));
      }
    }
    std::ranges::copy(find_covered(sheets_, awake_), std::back_inserter(burials_));
  }

  void wake() {
    Flags faulty(sheets_.size());
    for (const Crossing& crossing : crossings_) {
      for (const int vertex : vertices_of(sheets_, crossing)) faulty[vertex] = 1;
    }
    for (const Burial& burial : burials_) {
      faulty[burial.vertex] = 1;
      for (const int vertex : sheets_.triangles[burial.face]) faulty[vertex] = 1;
    }
    for (int vertex = 0; vertex < sheets_.size(); ++vertex) {
      ages_[vertex] += faulty[vertex];
      parted_[vertex] |= faulty[vertex];
      awake_[vertex] = faulty[vertex] | restless_[vertex];
    }
    sheets_.widen(awake_, kRings);
  }

  // m: how far apart a pair should be.
  [[nodiscard]] double gap_of(const NearPair& pair) const {
    double gap = options_.gap;
    Vec3d input{};
    bool parted = false;
    for (int k = 0; k < 4; ++k) {
      const int vertex = pair.vertices[k];
      const bool cloth = vertex < sheets_.cloth_points;
      input += pair.weights[k] * (cloth ? sheets_.input : sheets_.points)[vertex];
      parted = parted || (cloth && parted_[vertex] != 0);
    }
    if (!parted) gap = std::min(gap, norm(input));
    if (sheets_.piece[pair.vertices[0]] != sheets_.piece[pair.vertices[3]]) return gap;
    // Neighbours in one sheet are near by right.
    const auto second = std::span(pair.vertices).subspan(pair.split);
    for (const int vertex : std::span(pair.vertices).first(pair.split)) {
      gap = std::min(gap, 0.5 * std::sqrt(sheets_.area[vertex]));
      for (const int edge : sheets_.vertex_edges[vertex]) {
        if (std::ranges::find(second, sheets_.across(edge, vertex)) == second.end()) continue;
        gap = std::min({gap, options_.gap / 2, sheets_.lengths[edge] / 20});
      }
    }
    return gap;
  }

  // Keeps near layers on their sides, unless a contour between them is meant to pass.
  void add_contacts(Pushes& pushes, double step) const {
    for (const NearPair& pair : find_near_pairs(sheets_, awake_, options_.gap + 1.5 * step)) {
      std::array<std::uint64_t, 2> passes{};
      for (int k = 0; k < 4; ++k) passes[k < pair.split ? 0 : 1] |= pushes.passes[pair.vertices[k]];
      if ((passes[0] & passes[1]) != 0) continue;
      const auto& [a, b, c, d] = pair.vertices;
      const auto& [wa, wb, wc, wd] = pair.weights;
      pushes.rows.push_back({{a, b, c, d, d},
                             {wa, wb, wc, wd, 0},
                             pair.normal,
                             std::min(gap_of(pair) - pair.distance, step / 2),
                             kContactCompliance});
    }
  }

  // `pull`, in m, draws the cloth back towards the input.
  void move(double pull) {
    wake();
    Pushes pushes = plan_pushes(sheets_, trace_contours(sheets_, crossings_), burials_, ages_, options_.gap);
    const double step = std::min(std::max({pushes.largest, options_.gap, pull}), longest_step(sheets_));
    add_contacts(pushes, step);
    is_bunched_ = std::ssize(pushes.rows) > kMostRows + std::int64_t{kMostRowsEach} * sheets_.cloth_points;
    Flags free(sheets_.size());
    for (int vertex = 0; vertex < sheets_.cloth_points; ++vertex)
      free[vertex] = awake_[vertex] & ~sheets_.fixed[vertex];
    relax(sheets_, free, pull, pushes.rows, pushes.moves);

    const double still = options_.gap / 4;
    for (int vertex = 0; vertex < sheets_.cloth_points; ++vertex) {
      const double length = norm(pushes.moves[vertex]);
      if (length > 0) sheets_.points[vertex] += std::min(1.0, step / length) * pushes.moves[vertex];
      restless_[vertex] = length > still ? 1 : 0;
    }
    for (const Row& row : pushes.rows) {
      if (row.force < 4 * still && row.least < still) continue;
      for (const int vertex : row.vertices) restless_[vertex] = 1;
    }
    sheets_.cloth_tree.refit(sheets_);
  }

  // Takes back the moves that crossed, which ends because nothing crossed before them.
  void take_back(const std::vector<Vec3d>& before) {
    for (Flags around = awake_;;) {
      const std::vector<Crossing> crossings = find_crossings(sheets_, around);
      if (crossings.empty()) return;
      std::ranges::fill(around, 0);
      for (const Crossing& crossing : crossings) {
        for (const int vertex : vertices_of(sheets_, crossing)) {
          sheets_.points[vertex] = before[vertex];
          around[vertex] = 1;
        }
      }
      sheets_.cloth_tree.refit(sheets_);
    }
  }

  // Returns clear cloth as far as it can go towards the input, then opens its gaps and eases its strain.
  // Returns the number of rounds.
  int settle() {
    for (int edge = 0; edge < std::ssize(sheets_.lengths); ++edge) sheets_.lengths[edge] = sheets_.input_length(edge);
    for (int vertex = 0; vertex < sheets_.size(); ++vertex) restless_[vertex] |= parted_[vertex];
    const auto cloth = std::span(restless_).first(sheets_.cloth_points);
    int rounds = 0;
    for (; rounds < kReturningRounds + kSettlingRounds && std::ranges::count(cloth, 1) > 0; ++rounds) {
      const std::vector<Vec3d> before = sheets_.points;
      move(rounds < kReturningRounds ? longest_step(sheets_) / 2 : 0);
      take_back(before);
    }
    return rounds;
  }

  const UntangleOptions& options_;
  Sheets sheets_;
  std::vector<Crossing> crossings_;
  std::vector<Burial> burials_;
  Flags awake_;     // moves in this round
  Flags restless_;  // moved or was pressed in the last
  Flags parted_;    // has been at fault, and is owed the whole gap
  std::vector<int> ages_;
  bool is_bunched_ = false;
};

void validate(const Mesh& mesh, const char* name) {
  for (const Vec3d& point : mesh.points) {
    if (!std::isfinite(dot(point, point)))
      throw Error(fmt::format("cannot untangle: {} has a point that is not finite", name));
  }
}

void validate(const Mesh& cloth, const UntangleOptions& options) {
  validate(cloth, "the cloth");
  for (const Mesh& obstacle : options.obstacles) validate(obstacle, "an obstacle");
  if (!std::isfinite(options.gap) || options.gap <= 0) {
    throw Error(fmt::format("cannot untangle with a gap of {} m; give a length above 0", options.gap));
  }
  for (const int vertex : options.fixed) {
    if (vertex >= 0 && vertex < std::ssize(cloth.points)) continue;
    throw Error(
        fmt::format("cannot untangle: fixed vertex {} is not among the cloth's {}", vertex, cloth.points.size()));
  }
  if (options.layers.empty()) return;
  if (options.layers.size() != cloth.points.size() || std::ranges::min(options.layers) < 0) {
    throw Error(fmt::format(
        "cannot untangle with {} layer numbers from {} up; give none, or one of 0 or more for each of the {} vertices",
        options.layers.size(), std::ranges::min(options.layers), cloth.points.size()));
  }
}

}  // namespace
}  // namespace untangling

Untangling untangle(Mesh& cloth, const UntangleOptions& options) {
  untangling::validate(cloth, options);
  return untangling::Untangler(cloth, options).run(cloth.points);
}

}  // namespace sateen
