#include "host/garment/cad/joins.h"

#include <fmt/core.h>

namespace sateen::cad {
namespace {

constexpr std::size_t kMostLayers = 8;
constexpr std::size_t kMostEntries = 2000;
constexpr double kZipStiffness = 8;         // plain seams; an estimate
constexpr double kUsualButton = 0.0114;     // m: 18 lignes, as on a shirt
constexpr Limits kButtonSize{0.005, 0.05};  // m

std::vector<Field> entries_of(const Field& list) {
  std::vector<Field> entries = list.elements();
  if (entries.size() > kMostEntries) list.fail(fmt::format("list at most {}", kMostEntries));
  return entries;
}

Join bare_join(const Field& entry) {
  Join join{entry, {}, {.stiffening = kPlainSeam}};
  if (entry.is_list()) return join;
  entry.allow_keys({"join", "angle", "stiffness", "gather", "zip"});
  if (entry["angle"]) join.finish.angle = std::clamp(entry["angle"].number({-180, 180}), -kFoldedFlat, kFoldedFlat);
  join.finish.stiffening *= entry["stiffness"].number_or(entry["zip"] ? kZipStiffness : 1, {0, 1000});
  join.is_gathered = entry["gather"] && entry["gather"].boolean();
  join.closed = entry["zip"].number_or(1, {0, 1});
  return join;
}

void add_joins(const Field& entry, CuttingTable& table, std::vector<Join>& joins) {
  const Join bare = bare_join(entry);
  const Field list = entry.is_list() ? entry : entry["join"];
  const std::vector<Field> sides = list.elements();
  if (sides.size() < 2 || sides.size() > kMostLayers)
    list.fail(fmt::format(R"(list 2 to {} sides, as in ["front:2", "back:4"])", kMostLayers));
  std::vector<std::vector<Reference>> references;
  std::vector<Reference> all;
  for (const Field& side : sides) {
    const std::string text = side.text();
    references.push_back(table.references(side, text.substr(text.starts_with('~') ? 1 : 0)));
    std::ranges::copy(references.back(), std::back_inserter(all));
  }
  for (const Hand hand : table.hands_of(all, entry)) {
    Join& join = joins.emplace_back(bare);
    for (std::size_t k = 0; k < sides.size(); ++k) {
      JoinSide& side = join.sides.emplace_back(sides[k].text(), std::vector<Path>(), sides[k].text().starts_with('~'));
      if (k > 0 && references[k].size() == 1 && references[k][0].part.empty()) {
        side.path = {{table.half_of(references[k][0], hand).blank, 0, 0, 0}};
        continue;
      }
      for (const Reference& reference : references[k]) side.parts.push_back(table.path_of(reference, hand, sides[k]));
    }
  }
}

void add_darts(const Field& list, CuttingTable& table, std::vector<Join>& joins) {
  for (auto& [name, piece] : table.pieces()) {
    for (Half& half : piece.halves) {
      for (const Dart& dart : piece.draft.darts()) {
        Join& join = joins.emplace_back(list, std::vector<JoinSide>(),
                                        Finish{.stiffening = dart.is_slit ? 0 : kPlainSeam}, true);
        for (const std::string& leg : dart.legs)
          join.sides.push_back({"a dart of " + name, {table.path_of(half, leg)}});
      }
    }
  }
}

Run add_point(CuttingTable& table, const Reference& reference, Hand hand, const Field& field) {
  const Half& half = table.half_of(reference, hand);
  Blank& blank = table.blanks()[half.blank];
  const Flat point = half.placed(table.pieces().at(reference.piece).draft.point(field));
  if (!blank.holds(point))
    field.fail(fmt::format("it is not well inside {}; check it against the drawing", blank.name));
  return {half.blank, blank.add_point(point), 0, 0};
}

}  // namespace

std::vector<Join> read_joins(const Field& list, CuttingTable& table) {
  std::vector<Join> joins;
  add_darts(list, table, joins);
  for (const Field& entry : entries_of(list)) add_joins(entry, table, joins);
  return joins;
}

std::vector<Button> read_buttons(const Field& list, CuttingTable& table) {
  std::vector<Button> buttons;
  for (const Field& entry : entries_of(list)) {
    entry.allow_keys({"on", "to", "at", "to_at", "closed", "diameter"});
    const std::array pieces{table.references(entry["on"], entry["on"].text()).front(),
                            table.references(entry["to"], entry["to"].text()).front()};
    const std::vector<Field> upper = entries_of(entry["at"]);
    const std::vector<Field> lower = entry["to_at"] ? entry["to_at"].elements() : upper;
    if (upper.empty()) entry["at"].fail("list the buttons' places, as in [[20, 400], [20, 300]]");
    if (lower.size() != upper.size()) entry["to_at"].fail(R"(list one place for each of "at")");
    const double unit = table.unit();
    const double diameter =
        unit * entry["diameter"].number_or(kUsualButton / unit, {kButtonSize.low / unit, kButtonSize.high / unit});
    for (const Hand hand : table.hands_of(pieces, entry)) {
      if (!entry["to_at"] && &table.half_of(pieces[0], hand) == &table.half_of(pieces[1], hand)) {
        entry.fail(R"(it buttons a piece to itself; write ".left" and ".right" after the names, or give "to_at")");
      }
      for (std::size_t k = 0; k < upper.size(); ++k) {
        buttons.push_back({{add_point(table, pieces[0], hand, upper[k]), add_point(table, pieces[1], hand, lower[k])},
                           diameter,
                           !entry["closed"] || entry["closed"].boolean()});
      }
    }
  }
  return buttons;
}

Path read_runs(const Field& field, CuttingTable& table) {
  const std::vector<Reference> references = table.references(field, field.text());
  Path runs;
  for (const Reference& reference : references) {
    for (const Hand hand : table.hands_of({&reference, 1}, field))
      std::ranges::copy(table.path_of(reference, hand, field), std::back_inserter(runs));
  }
  return runs;
}

}  // namespace sateen::cad
