#include "host/garment/cad/sewing_file.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "host/base/text_file.h"
#include "host/formats/json_text.h"
#include "host/garment/cad/assembly.h"
#include "host/garment/cad/grade_rules.h"
#include "host/garment/cad/layout.h"
#include "host/garment/cad/plies.h"
#include "host/garment/cad/review.h"
#include "host/garment/cad/seams.h"
#include "host/scene/file/mesh_library.h"

namespace sateen {
namespace {

constexpr double kUsualElastic = 20;  // N for a strain of 1; an estimate for a knitted band of 25 mm

std::filesystem::path dxf_of(const Field& top, const std::filesystem::path& file) {
  return locate(file.parent_path(), top["dxf"].text());
}

cad::Style style_of(const Field& top, const std::filesystem::path& file, const std::optional<std::string>& size,
                    std::vector<std::string>& warnings) {
  cad::StyleOptions options{.size = size, .allowance = top["allowance"].number_or(0, kZeroOrMore)};
  if (top["units"]) options.unit = top["units"].choice(cad::kUnitNames);
  if (!size && top["size"])
    options.size = top["size"].is_text() ? top["size"].text() : fmt::format("{}", top["size"].number(kZeroOrMore));
  return cad::read_style(dxf_of(top, file), options, warnings);
}

std::vector<cad::Treatment> read_treatments(const Field& top, cad::CuttingTable& table) {
  std::vector<cad::Treatment> treatments;
  for (const Field& fold : top["folds"].elements()) {
    fold.allow_keys({"along", "angle"});
    const double angle = std::clamp(fold["angle"].number({-180, 180}), -kFoldedFlat, kFoldedFlat);
    treatments.push_back({cad::read_runs(fold["along"], table), {.angle = angle}});
  }
  for (const Field& elastic : top["elastics"].elements()) {
    elastic.allow_keys({"along", "length", "stiffness"});
    const Finish finish{.elastic_length = elastic["length"].number({0.2, 1}),
                        .elastic_stiffness = elastic["stiffness"].number_or(kUsualElastic, {0.1, 1e4})};
    treatments.push_back({cad::read_runs(elastic["along"], table), finish});
  }
  for (const std::string_view label : top["labels"].keys()) {
    treatments.push_back({cad::read_runs(top["labels"][label], table), {}, std::string(label)});
  }
  return treatments;
}

}  // namespace

SewingFile read_sewing_file(const Field& top, const std::filesystem::path& file, const std::optional<std::string>& size,
                            std::vector<std::string>& warnings) {
  top.allow_keys(
      {"version", "dxf", "units", "size", "allowance", "pieces", "seams", "folds", "elastics", "buttons", "labels"});
  if (top["version"] && top["version"].integer(1, 1000000) > kSewingFileVersion)
    top["version"].fail("it is from a later release; update Sateen");
  SewingFile result{style_of(top, file, size, warnings), {}, {}};
  cad::CuttingTable table(result.style, top["pieces"]);
  std::vector<cad::Join> joins = cad::read_joins(top["seams"], table);
  std::vector<cad::Button> buttons = cad::read_buttons(top["buttons"], table);
  const std::vector<cad::Treatment> treatments = read_treatments(top, table);
  cad::order_sides(table.blanks(), joins);
  cad::lay_out(table.blanks(), joins, buttons, top["pieces"]);
  cad::pierce_plies(table.blanks(), treatments, buttons);
  cad::check_sides(table.blanks(), joins);
  cad::align_sides(table.blanks(), joins, table.unit());
  cad::warn_of_pieces(table, joins, buttons, top["pieces"], warnings);
  result.open_edges = cad::open_edges(table, joins);
  result.pattern = cad::assemble(table.blanks(), joins, buttons, treatments);
  result.pattern.file = file;
  return result;
}

std::map<std::string, std::string> pattern_copies(const std::filesystem::path& file, const std::string& name) {
  const std::string text = read_text(file);
  const std::string place = file.string();
  nlohmann::json document = parse_json(text, place);
  if (!document.contains("dxf")) return {{".json", text}};
  const std::filesystem::path dxf = dxf_of(Field(document, place), file);
  document["dxf"] = name + ".dxf";
  std::map<std::string, std::string> copies{
      {".json", document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n'},
      {".dxf", read_bytes(dxf)}};
  if (const std::optional<cad::GradeRules> rules = cad::grade_rules_beside(dxf))
    copies[".rul"] = read_bytes(rules->file);
  return copies;
}

}  // namespace sateen
