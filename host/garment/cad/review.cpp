#include "host/garment/cad/review.h"

#include <fmt/core.h>

namespace sateen::cad {
namespace {

constexpr double kMostAcross = 0.65;  // of a piece's width
constexpr double kLargePiece = 0.2;   // m

// How far out from the body's middle a path lies: 0 at its blank's inner edge, and 1 at its outer.
double outwardness(const Blanks& blanks, const Path& path) {
  const Blank& blank = blanks[path.front().blank];
  const auto [low, high] = blank.bounds();
  const double first = low.x + blank.offset.x;
  const double last = high.x + blank.offset.x;
  const double inner = blank.hand == Hand::kNeither ? 0 : std::min(std::abs(first), std::abs(last));
  return (std::abs(point_at(blanks, path, 0.5).x) - inner) / (std::max(std::abs(first), std::abs(last)) - inner);
}

std::set<std::pair<int, int>> sewn_tracks(const std::vector<Join>& joins) {
  std::set<std::pair<int, int>> tracks;
  for (const Join& join : joins) {
    for (const JoinSide& side : join.sides) {
      for (const Run& run : side.path) tracks.emplace(run.blank, run.track);
    }
  }
  return tracks;
}

// To another blank.
std::set<int> joined_blanks(const std::vector<Join>& joins, const std::vector<Button>& buttons) {
  std::set<int> joined;
  const auto add = [&](const Path& runs) {
    std::set<int> own;
    for (const Run& run : runs) own.insert(run.blank);
    if (own.size() > 1) joined.merge(own);
  };
  for (const Join& join : joins) {
    Path runs;
    for (const JoinSide& side : join.sides) std::ranges::copy(side.path, std::back_inserter(runs));
    add(runs);
  }
  for (const Button& button : buttons) add(button.points);
  return joined;
}

}  // namespace

void check_sides(const Blanks& blanks, const std::vector<Join>& joins) {
  for (const Join& join : joins) {
    const JoinSide& first = join.sides[0];
    const JoinSide& second = join.sides[1];
    if (first.parts.size() != 1 || second.parts.size() != 1) continue;
    const std::set regions{blanks[first.path[0].blank].chart.region, blanks[second.path[0].blank].chart.region};
    if (regions != std::set{Region::kFront, Region::kBack}) continue;
    // The two charts face each other, so x changes its sign. Buttons draw fronts that are the wrong way round across.
    const bool is_across =
        point_at(blanks, first.path, 0.5).x * point_at(blanks, second.path, 0.5).x > kLargePiece * kLargePiece / 4;
    if (!is_across && std::abs(outwardness(blanks, first.path) - outwardness(blanks, second.path)) < kMostAcross)
      continue;
    join.entry.fail(fmt::format(
        R"("{}" and "{}" start at different places across the body; check their numbers, and the "side" and "turn" of their pieces)",
        first.name, second.name));
  }
}

void warn_of_pieces(CuttingTable& table, const std::vector<Join>& joins, const std::vector<Button>& buttons,
                    const Field& pieces, std::vector<std::string>& warnings) {
  const std::set<int> joined = joined_blanks(joins, buttons);
  for (const auto& [name, piece] : table.pieces()) {
    const Blank& blank = table.blanks()[piece.halves.front().blank];
    const auto is_loose = [&](const Half& half) { return !joined.contains(half.blank); };
    if (table.blanks().size() > 1 && std::ranges::any_of(piece.halves, is_loose))
      warnings.push_back(pieces[name].note("it is sewn to no other piece"));
    const Flat size = bounds_of(piece.draft.piece().edges)[1];
    if (!pieces[name]["turn"] && std::abs(blank.grain.x) > 0.9 && size.x > size.y && size.y > kLargePiece) {
      warnings.push_back(pieces[name].note(
          R"(its grain runs across, so it may lie on its side; give its "turn", 0 if it is upright)"));
    }
  }
}

std::vector<std::string> open_edges(CuttingTable& table, const std::vector<Join>& joins) {
  const std::set<std::pair<int, int>> sewn = sewn_tracks(joins);
  std::vector<std::string> names;
  for (auto& [name, piece] : table.pieces()) {
    for (int edge = 0; edge < piece.draft.numbers(); ++edge) {
      const Path path = table.path_of(piece.halves.front(), std::to_string(edge));
      const auto is_sewn = [&](const Run& run) { return sewn.contains({run.blank, run.track}); };
      if (!path.empty() && std::ranges::none_of(path, is_sewn)) names.push_back(fmt::format("{}:{}", name, edge));
    }
  }
  return names;
}

}  // namespace sateen::cad
