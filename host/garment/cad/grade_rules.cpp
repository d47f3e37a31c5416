#include "host/garment/cad/grade_rules.h"

#include <fmt/core.h>

#include <sstream>

#include "host/base/text_file.h"
#include "host/base/words.h"
#include "sateen/error.h"

namespace sateen::cad {
namespace {

constexpr double kInch = 0.0254;          // m
constexpr double kAtGradePoint = 0.0005;  // m

struct Move {
  Flat point, way;
};

void read_rule_line(const std::string& line, GradeRules& rules, std::vector<double>*& numbers,
                    std::map<int, std::vector<double>>& all) {
  const std::size_t colon = line.find(':');
  const std::string key = colon == std::string::npos ? "" : lower_case(line.substr(0, colon));
  std::istringstream words(line.substr(colon + 1));
  words.imbue(std::locale::classic());
  std::string word;
  if (key.ends_with("size list")) {
    while (words >> word) rules.sizes.push_back(word);
  } else if (key.ends_with("units") && words >> word) {
    rules.is_english = lower_case(word) == "english" || lower_case(word).starts_with("in");
  } else if (key.ends_with("sample size")) {
    words >> rules.sample;
  } else if (int rule = 0; key.ends_with("rule") && words >> word >> rule) {
    numbers = &all[rule];
  }
  for (double number = 0; numbers != nullptr && words >> number;) numbers->push_back(number);
}

GradeRules read_grade_rules(const std::filesystem::path& file) {
  std::string text = read_text(file);
  std::ranges::replace(text, ',', ' ');
  GradeRules rules{file, {}, {}, {}, {}};
  std::map<int, std::vector<double>> all;
  std::vector<double>* numbers = nullptr;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) read_rule_line(line, rules, numbers, all);
  if (std::ranges::count(rules.sizes, rules.sample) == 0) {
    throw Error(file.string() +
                " needs a SIZE LIST with its SAMPLE SIZE in it; export it again as an AAMA or ASTM rule table");
  }
  for (const auto& [rule, values] : all) {
    if (values.size() != 2 * rules.sizes.size()) {
      throw Error(fmt::format("{}: rule {} has {} numbers; give an x and a y for each of the {} sizes", file.string(),
                              rule, values.size(), rules.sizes.size()));
    }
    for (std::size_t i = 0; i < values.size(); i += 2) rules.moves[rule].push_back({values[i], values[i + 1]});
  }
  return rules;
}

// By inverse distance, which is exact at a grade point.
Flat way_near(Flat point, const std::vector<Move>& moves) {
  Flat sum;
  double weights = 0;
  for (const Move& move : moves) {
    const double weight = 1 / std::pow(norm(move.point - point) + 1e-9, 3);
    sum = sum + weight * move.way;
    weights += weight;
  }
  return 1 / weights * sum;
}

// Between two grade points, the way changes evenly along the loop. Returns the move of each vertex.
std::vector<Move> moves_of_loop(const Polyline& loop, const std::vector<Move>& given) {
  if (loop.empty()) return {};
  std::map<double, Flat> ways;
  const double length = length_of(loop);
  for (const Move& move : given) {
    const Nearest near = nearest_on(loop, move.point);
    if (near.distance > kAtGradePoint) continue;
    for (const double lap : {-length, 0.0, length}) ways[near.place + lap] = move.way;
  }
  std::vector<Move> moves;
  double place = 0;
  for (std::size_t i = 0; i < loop.size() && ways.size() > 3; ++i) {
    if (i > 0) place += norm(loop[i] - loop[i - 1]);
    const auto after = std::next(
        ways.begin(),
        std::clamp<std::ptrdiff_t>(std::distance(ways.begin(), ways.upper_bound(place)), 1, std::ssize(ways) - 1));
    const auto before = std::prev(after);
    moves.push_back(
        {loop[i], between(before->second, after->second, (place - before->first) / (after->first - before->first))});
  }
  return moves;
}

}  // namespace

std::optional<GradeRules> grade_rules_beside(const std::filesystem::path& dxf) {
  for (const char* const extension : {".rul", ".RUL"}) {
    const std::filesystem::path file = std::filesystem::path(dxf).replace_extension(extension);
    if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored)) return read_grade_rules(file);
  }
  return std::nullopt;
}

Marks graded(Marks marks, const GradeRules& rules, const std::array<std::string, 2>& sizes, double unit) {
  const auto row = [&](int k) { return std::ranges::find(rules.sizes, sizes[k]) - rules.sizes.begin(); };
  // A metric table shares the metric unit of its DXF file.
  if (const bool is_in_inches = unit == kInch; rules.is_english.value_or(is_in_inches) != is_in_inches)
    unit = is_in_inches ? 0.001 : kInch;
  std::vector<Move> given;
  for (const auto& [point, rule] : marks.grade_points) {
    const auto found = rules.moves.find(rule);
    if (found == rules.moves.end())
      throw Error(
          fmt::format("{} lacks rule {}, which its DXF file uses; export both together", rules.file.string(), rule));
    given.push_back({point, unit * (found->second[row(1)] - found->second[row(0)])});
  }
  if (given.empty()) return marks;
  std::vector<Move> moves = given;
  for (const Polyline* loop : {&marks.cutting_line, &marks.sewing_line}) {
    std::ranges::copy(moves_of_loop(*loop, given), std::back_inserter(moves));
  }
  const auto move = [&](Polyline& line) {
    for (Flat& point : line) point = point + way_near(point, moves);
  };
  for (Polyline* line : {&marks.cutting_line, &marks.sewing_line, &marks.mirror, &marks.notches, &marks.drill_holes})
    move(*line);
  std::ranges::for_each(marks.lines, move);
  std::ranges::for_each(marks.cutouts, move);
  return marks;
}

}  // namespace sateen::cad
