#include "host/garment/cad/piece.h"

#include <fmt/core.h>

#include <set>

#include "sateen/error.h"

namespace sateen::cad {
namespace {

// Radians. The curves of real files turn by up to 20 degrees at a point.
constexpr double kCornerTurn = 0.44;
constexpr double kMarkedTurn = 0.14;        // at a turn point
constexpr double kSamePlace = 0.05;         // of its box
constexpr double kOnMark = 0.001;           // m
constexpr double kNotchFromCorner = 0.003;  // m; one that is nearer is the corner

bool is_on_mirror(Flat point, const Polyline& mirror) {
  const Flat along = mirror.back() - mirror.front();
  return std::abs(cross(along, point - mirror.front())) < kOnMark * norm(along);
}

Polyline sewn_loop(const Marks& marks, double allowance, const std::string& place) {
  if (!marks.sewing_line.empty()) return marks.sewing_line;
  const Polyline& cut = marks.cutting_line;
  if (allowance == 0) return cut;
  std::vector<double> distances;
  for (std::size_t i = 1; i < cut.size(); ++i) {
    const bool is_fold =
        !marks.mirror.empty() && is_on_mirror(cut[i - 1], marks.mirror) && is_on_mirror(cut[i], marks.mirror);
    distances.push_back(is_fold ? 0 : allowance);
  }
  Polyline loop = inset(cut, distances);
  if (loop.empty() || signed_area(loop) <= 0)
    throw Error(place + " is narrower than its seam allowances; give a smaller allowance");
  return loop;
}

std::vector<std::size_t> corners_of(const Polyline& loop, const Marks& marks) {
  std::vector<std::size_t> corners;
  for (std::size_t i = 0; i + 1 < loop.size(); ++i) {
    const auto is_here = [&](Flat point) { return norm(point - loop[i]) < kOnMark; };
    const Flat before = loop[i] - loop[i == 0 ? loop.size() - 2 : i - 1];
    const Flat after = loop[i + 1] - loop[i];
    const double turn = std::abs(std::atan2(cross(before, after), dot(before, after)));
    const bool is_marked = std::ranges::any_of(marks.turn_points, is_here);
    const bool ends_fold = !marks.mirror.empty() && is_on_mirror(loop[i], marks.mirror);
    const bool is_smooth = !is_marked && !ends_fold && std::ranges::any_of(marks.curve_points, is_here);
    if (!is_smooth && turn > (is_marked || ends_fold ? kMarkedTurn : kCornerTurn)) corners.push_back(i);
  }
  // A round piece has two edges.
  if (corners.empty()) corners.push_back(0);
  if (corners.size() == 1) corners.push_back((corners[0] + loop.size() / 2) % (loop.size() - 1));
  return corners;
}

// Of another size, from the one that lies as the sample's first does. With as many points, they are the same points.
std::vector<std::size_t> corners_like(const Polyline& loop, const Marks& marks, const Polyline& sample,
                                      std::vector<std::size_t> corners) {
  const auto in_box = [](const Polyline& line, std::size_t point) {
    const auto [low, high] = bounds_of({&line, 1});
    return Flat{(line[point].x - low.x) / (high.x - low.x), (line[point].y - low.y) / (high.y - low.y)};
  };
  const Flat first = in_box(sample, corners[0]);
  const auto distance = [&](std::size_t point) { return norm(in_box(loop, point) - first); };
  std::vector<std::size_t> own = corners_of(loop, marks);
  std::ranges::rotate(own, std::ranges::min_element(own, {}, distance));
  if (loop.size() != sample.size()) return own;
  if (distance(corners[0]) < distance(own[0]) + kSamePlace) return corners;
  const std::size_t shift = own[0] + loop.size() - 1 - corners[0];
  for (std::size_t& corner : corners) corner = (corner + shift) % (loop.size() - 1);
  return corners;
}

std::vector<Polyline> edges_between(const Polyline& loop, const std::vector<std::size_t>& corners) {
  std::vector<Polyline> edges(corners.size());
  for (std::size_t k = 0; k < corners.size(); ++k) {
    const std::size_t end = corners[(k + 1) % corners.size()];
    for (std::size_t i = corners[k]; i != end; i = (i + 1) % (loop.size() - 1)) edges[k].push_back(loop[i]);
    edges[k].push_back(loop[end]);
  }
  return edges;
}

// For each edge, the shares of its length at which notches lie.
std::vector<std::set<double>> notch_shares(const std::vector<Polyline>& edges, const std::vector<Flat>& notches) {
  std::vector<std::set<double>> shares(edges.size());
  for (const Flat notch : notches) {
    const auto edge =
        std::ranges::min_element(edges, {}, [&](const Polyline& own) { return nearest_on(own, notch).distance; });
    const double length = length_of(*edge);
    const double share = nearest_on(*edge, notch).place / length;
    std::set<double>& known = shares[edge - edges.begin()];
    const auto is_there = [&](double other) { return std::abs(share - other) * length < kNotchFromCorner; };
    if (!is_there(0) && !is_there(1) && std::ranges::none_of(known, is_there)) known.insert(share);
  }
  return shares;
}

void add_edges(Piece& piece, const std::vector<Polyline>& edges, const std::vector<std::set<double>>& shares) {
  for (std::size_t k = 0; k < edges.size(); ++k) {
    const double length = length_of(edges[k]);
    double from = 0;
    for (const double share : shares[k]) {
      piece.edges.push_back(part_of(edges[k], from, share * length));
      piece.notches.push_back(piece.edges.back().back());
      from = share * length;
    }
    piece.edges.push_back(part_of(edges[k], from, length));
  }
}

// The sewing line may keep an allowance from the mirror line.
std::optional<int> fold_of(const std::vector<Polyline>& edges, const Polyline& mirror) {
  constexpr double kWidestGap = 0.02;  // m
  const Flat along = 1 / length_of(mirror) * (mirror.back() - mirror.front());
  std::optional<int> fold;
  for (int k = 0; k < std::ssize(edges); ++k) {
    const auto away = [&](Flat point) { return cross(along, point - mirror.front()); };
    const auto [least, most] = std::ranges::minmax(edges[k], {}, away);
    const bool lies_along = away(most) - away(least) < 2 * kOnMark && std::abs(away(most)) < kWidestGap;
    if (lies_along && (!fold || length_of(edges[k]) > length_of(edges[*fold]))) fold = k;
  }
  return fold;
}

void move_by(Piece& piece, Flat way) {
  const auto move = [&](Polyline& line) {
    for (Flat& point : line) point = point + way;
  };
  for (auto* lines : {&piece.edges, &piece.lines, &piece.cutouts}) std::ranges::for_each(*lines, move);
  for (auto* points : {&piece.notches, &piece.cutting_line, &piece.drill_holes}) move(*points);
}

}  // namespace

Piece piece_of(const Marks& marks, const Marks& sample, double allowance, const std::string& place) {
  const Polyline sample_loop = sewn_loop(sample, allowance, place);
  const std::vector<std::size_t> corners = corners_of(sample_loop, sample);
  const std::vector<Polyline> sample_edges = edges_between(sample_loop, corners);
  const Polyline loop = sewn_loop(marks, allowance, place);
  const std::vector<Polyline> edges = edges_between(loop, corners_like(loop, marks, sample_loop, corners));
  if (edges.size() != sample_edges.size()) {
    throw Error(fmt::format("{} has {} corners in this size and {} in the sample size; grade it with the same points",
                            place, edges.size(), sample_edges.size()));
  }
  // The other sizes of a nest often have no notches of their own.
  std::vector<std::set<double>> shares = notch_shares(sample_edges, sample.notches);
  const std::vector<std::set<double>> own = notch_shares(edges, marks.notches);
  for (std::size_t k = 0; k < edges.size(); ++k) {
    if (own[k].size() == shares[k].size()) shares[k] = own[k];
  }
  Piece piece;
  add_edges(piece, edges, shares);
  if (!marks.sewing_line.empty() || allowance > 0) piece.cutting_line = marks.cutting_line;
  piece.lines = marks.lines;
  piece.cutouts = marks.cutouts;
  piece.drill_holes = marks.drill_holes;
  if (const Polyline& grain = marks.grain.empty() ? sample.grain : marks.grain; !grain.empty()) {
    piece.grain = 1 / length_of(grain) * (grain.back() - grain.front());
  }
  if (const Polyline& mirror = marks.mirror.empty() ? sample.mirror : marks.mirror; !mirror.empty())
    piece.fold = fold_of(piece.edges, mirror);
  const auto [low, high] = bounds_of(edges);
  const auto [sample_low, sample_high] = bounds_of(sample_edges);
  piece.growth = {(high.x - low.x) / (sample_high.x - sample_low.x), (high.y - low.y) / (sample_high.y - sample_low.y)};
  move_by(piece, -1 * low);
  return piece;
}

Polyline loop_of(std::span<const Polyline> edges) {
  Polyline loop{edges.front().front()};
  for (const Polyline& edge : edges) loop.insert(loop.end(), edge.begin() + 1, edge.end());
  return loop;
}

}  // namespace sateen::cad
