#include "host/results/drape/pattern_job.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/json_text.h"
#include "host/garment/cad/drawing.h"
#include "host/garment/cad/sewing_file.h"
#include "host/garment/pattern/garment.h"
#include "sateen/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

constexpr double kTrialSpacing = 0.02;  // m, as a drape first cuts it by default

cad::StyleOptions style_options(const PatternRequest& request) {
  cad::StyleOptions options{.size = request.size, .allowance = request.allowance.value_or(0)};
  if (options.allowance < 0 || !std::isfinite(options.allowance))
    throw Error("--allowance: give a width in the file's units, from 0 up");
  if (!request.units) return options;
  require_among(cad::kUnitNames, *request.units, "unit", "--units");
  options.unit = std::ranges::find(cad::kUnitNames, *request.units) - cad::kUnitNames.begin();
  return options;
}

// Anything but a drawing of its own stays.
void write_drawing(const fs::path& file, const cad::Style& style, bool overwrite) {
  const std::string drawing = cad::draw_pieces(style);
  if (!overwrite && fs::exists(file) && !read_bytes(file).starts_with(drawing.substr(0, drawing.find('\n') + 1))) {
    throw Error(file.string() + " exists; add --overwrite to replace it");
  }
  write_text(file, drawing);
}

Exported check_sewing_file(const PatternRequest& request, const fs::path& drawing) {
  if (request.units || request.allowance)
    throw Error(R"(a sewing file has its own "units" and "allowance"; change them there)");
  Exported done;
  const nlohmann::json document = parse_json(read_text(request.file), request.file);
  const Field top(document, request.file);
  if (!top["dxf"]) throw Error(request.file + R"( is no sewing file, as it has no "dxf"; name one, or a DXF file)");
  const SewingFile sewing = read_sewing_file(top, request.file, request.size, done.warnings);
  cut(sewing.pattern, kTrialSpacing);
  write_drawing(drawing, sewing.style, request.overwrite);
  done.summary =
      fmt::format("{} is cut as {} panels, whose pieces are drawn in {}. The edges in no seam are {}", request.file,
                  sewing.pattern.panels.size(), drawing.string(), fmt::join(sewing.open_edges, ", "));
  return done;
}

}  // namespace

Exported write_pattern_files(const PatternRequest& request) {
  const fs::path file = request.file;
  const fs::path drawing = fs::path(request.out) / (file.stem().string() + ".svg");
  if (lower_case(file.extension().string()) == ".json") return check_sewing_file(request, drawing);
  const fs::path skeleton = fs::path(drawing).replace_extension(".json");
  Exported done;
  const cad::StyleOptions options = style_options(request);
  const cad::Style style = cad::read_style(file, options, done.warnings);
  const std::string text =
      cad::sewing_skeleton(style, fs::proximate(file, request.out).generic_string(), options.allowance);
  if (!request.overwrite && fs::exists(skeleton) && read_bytes(skeleton) != text) {
    throw Error(skeleton.string() +
                " exists, and may hold your seams; add --overwrite to replace it, or name another folder");
  }
  write_drawing(drawing, style, request.overwrite);
  write_text(skeleton, text);
  const std::string sizes =
      style.sizes.empty() ? "" : fmt::format(" in size {} of {}", style.size, fmt::join(style.sizes, ", "));
  done.summary = fmt::format("drew {} pieces{} in {}; give them places and seams in {}", style.pieces.size(), sizes,
                             drawing.string(), skeleton.string());
  return done;
}

}  // namespace sateen
