#include "host/garment/cad/style.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "host/base/words.h"
#include "host/garment/cad/grade_rules.h"
#include "sateen/error.h"

namespace sateen::cad {
namespace {

enum Unit : std::uint8_t { kMillimetres, kCentimetres, kInches, kMetres };

constexpr std::size_t kMostBlocks = 5000;
constexpr double kLargestPiece = 10;       // m
constexpr double kLeastMillimetres = 160;  // across the widest piece; in centimetres, cloth is seldom so wide

// One piece, in each size that the file draws.
struct Nest {
  std::string name;
  std::map<std::string, const DxfBlock*> blocks;
};

std::string caption(const Captions& captions, std::initializer_list<const char*> keys) {
  for (const char* const key : keys) {
    if (captions.contains(key)) return captions.at(key);
  }
  return "";
}

// It goes into JSON, which must be UTF-8, whatever code page the file has.
std::string as_utf8(const std::string& text) {
  return nlohmann::json::parse(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::string size_of(const DxfBlock& block) {
  return as_utf8(caption(captions_of(block.shapes), {"size", "size name"}));
}

// The most that a piece measures along its shorter side, and along its longer.
std::array<double, 2> largest_of(const DxfFile& dxf) {
  std::array<double, 2> largest{};
  for (const DxfBlock& block : dxf.blocks) {
    if (!is_piece(block)) continue;
    std::vector<Polyline> lines;
    for (const DxfShape& shape : block.shapes) {
      if (shape.points.size() > 1)
        std::ranges::transform(shape.points, std::back_inserter(lines.emplace_back()), flat_of);
    }
    const auto [low, high] = bounds_of(lines);
    const auto [shorter, longer] = std::minmax({high.x - low.x, high.y - low.y});
    if (!lines.empty()) largest = {std::max(largest[0], shorter), std::max(largest[1], longer)};
  }
  return largest;
}

// The standards' METRIC is millimetres, but some systems mean centimetres.
std::size_t unit_of(const DxfFile& dxf, const std::string& name, std::vector<std::string>& warnings) {
  const std::map<int, Unit> codes{{1, kInches}, {4, kMillimetres}, {5, kCentimetres}, {6, kMetres}};
  const std::string said = lower_case(caption(captions_of(dxf.loose), {"units"}));
  const double widest = largest_of(dxf)[0];
  if (said.starts_with("english") || said.starts_with("in")) return kInches;
  if (said.empty() && codes.contains(dxf.unit_code)) {
    const Unit unit = codes.at(dxf.unit_code);
    if (const double size = widest * kUnitLengths[unit]; size >= kLeastMillimetres / 1000 && size < kLargestPiece)
      return unit;
  }
  if (widest < kLeastMillimetres) {
    throw Error(fmt::format(
        R"({}: its widest piece is {:.4g} across, which leaves its unit in doubt; give --units, or "units" in the sewing file, as mm, cm or in)",
        name, widest));
  }
  if (said.empty()) warnings.push_back(name + " names no unit, and is taken as millimetres");
  return kMillimetres;
}

std::vector<Nest> nests_of(const DxfFile& dxf, std::vector<std::string>& sizes) {
  std::vector<Nest> nests;
  for (const DxfBlock& block : dxf.blocks) {
    if (!is_piece(block)) continue;
    const std::string named = caption(captions_of(block.shapes), {"piece name"});
    const std::string name = as_utf8(named.empty() ? block.name : named);
    const std::string size = size_of(block);
    if (!size.empty() && std::ranges::count(sizes, size) == 0) sizes.push_back(size);
    auto nest = std::ranges::find_if(
        nests, [&](const Nest& known) { return known.name == name && !known.blocks.contains(size); });
    if (nest == nests.end()) nest = nests.insert(nest, {name, {}});
    nest->blocks[size] = &block;
  }
  return nests;
}

std::string free_name(const std::string& wanted, const std::vector<Piece>& pieces) {
  std::string name = wanted.empty() ? "piece" : wanted;
  for (int count = 2; std::ranges::count(pieces, name, &Piece::name) > 0; ++count)
    name = fmt::format("{}_{}", wanted, count);
  return name;
}

// As in "2", or "1,1" for a right and a left.
bool asks_for_two(const DxfBlock& block) {
  const std::string quantity = caption(captions_of(block.shapes), {"quantity"});
  return quantity == "2" || quantity == "1,1";
}

std::string chosen_size(const Style& style, const StyleOptions& options, const std::string& sample,
                        const std::string& name, std::vector<std::string>& warnings) {
  if (!options.size) return sample;
  if (style.sizes.empty()) {
    warnings.push_back(name + " is not graded, so it is cut in its one size");
    return sample;
  }
  require_among(std::vector<std::string_view>(style.sizes.begin(), style.sizes.end()), *options.size, "size", name);
  return *options.size;
}

bool has_grade_points(const DxfFile& dxf) {
  return std::ranges::any_of(dxf.blocks, [](const DxfBlock& block) {
    return std::ranges::any_of(block.shapes, [](const DxfShape& shape) { return shape.text.starts_with('#'); });
  });
}

struct Grading {
  std::string sample;
  std::string size;
  std::optional<GradeRules> rules;
  double unit;       // m
  double allowance;  // m
};

Piece piece_in_size(const Nest& nest, const Grading& grading, const std::string& place) {
  const DxfBlock& base =
      *(nest.blocks.contains(grading.sample) ? nest.blocks.at(grading.sample) : nest.blocks.begin()->second);
  const Marks marks = marks_of(base, grading.unit, place);
  Marks sized = marks;
  if (grading.size != grading.sample) {
    if (grading.rules) {
      sized = graded(marks, *grading.rules, {grading.sample, grading.size}, grading.unit);
    } else if (nest.blocks.contains(grading.size)) {
      sized = marks_of(*nest.blocks.at(grading.size), grading.unit, place);
    } else if (nest.blocks.size() > 1) {
      throw Error(fmt::format("{} is not drawn in size {}; export all its sizes", place, excerpt(grading.size)));
    }
  }
  Piece piece = piece_of(sized, marks, grading.allowance, place);
  piece.is_pair = asks_for_two(base);
  return piece;
}

}  // namespace

Style read_style(const std::filesystem::path& file, const StyleOptions& options, std::vector<std::string>& warnings) {
  const std::string name = file.string();
  const DxfFile dxf = read_dxf(file);
  if (dxf.blocks.size() > kMostBlocks)
    throw Error(fmt::format("{} has over {} blocks; export fewer pieces or sizes", name, kMostBlocks));
  Style style;
  const std::vector<Nest> nests = nests_of(dxf, style.sizes);
  if (nests.empty())
    throw Error(
        name +
        " has no block with an outline on layer 1; export it as DXF-AAMA or DXF-ASTM, and not as a plain drawing");
  style.unit = options.unit ? *options.unit : unit_of(dxf, name, warnings);
  const double unit = kUnitLengths[style.unit];
  if (const double widest = unit * largest_of(dxf)[1]; widest > kLargestPiece) {
    throw Error(fmt::format("{}: in {}, its largest piece is {:.4g} m across; give its true units", name,
                            kUnitNames[style.unit], widest));
  }
  std::string sample = as_utf8(caption(captions_of(dxf.loose), {"sample size"}));
  if (!style.sizes.empty() && std::ranges::count(style.sizes, sample) == 0)
    sample = style.sizes[style.sizes.size() / 2];
  const std::optional<GradeRules> rules = style.sizes.size() > 1 ? std::nullopt : grade_rules_beside(file);
  if (rules) {
    if (style.sizes.empty() || std::ranges::count(rules->sizes, sample) == 0) sample = rules->sample;
    style.sizes = rules->sizes;
  }
  style.size = chosen_size(style, options, sample, name, warnings);
  const Grading grading{sample, style.size, rules, unit, unit * options.allowance};
  if (rules && style.size != sample && !has_grade_points(dxf)) {
    throw Error(fmt::format(R"({} has no grade point, such as "# 1", for {} to move; export it with them)", name,
                            rules->file.string()));
  }

  // A marker may hold scraps that no garment uses.
  std::vector<std::string> faults;
  for (const Nest& nest : nests) {
    try {
      Piece piece = piece_in_size(nest, grading, fmt::format("{}: piece {}", name, excerpt(nest.name)));
      piece.name = free_name(nest.name, style.pieces);
      style.pieces.push_back(std::move(piece));
    } catch (const Error& error) {
      faults.emplace_back(error.what());
      style.faults.try_emplace(nest.name, error.what());
    }
  }
  if (style.pieces.empty()) throw Error(faults.front());
  for (const std::string& fault : faults) warnings.push_back(fault + ". It is left out");
  return style;
}

}  // namespace sateen::cad
