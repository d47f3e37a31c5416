// The pieces of a DXF file in the AAMA or ASTM D6673 convention (docs/sewing.md).
#pragma once

#include <filesystem>

#include "host/garment/cad/piece.h"

namespace sateen::cad {

inline constexpr auto kUnitNames = std::to_array<std::string_view>({"mm", "cm", "in", "m"});
inline constexpr auto kUnitLengths = std::to_array({0.001, 0.01, 0.0254, 1.0});  // m

struct StyleOptions {
  std::optional<std::size_t> unit{};  // among kUnitNames; by default the file's
  std::optional<std::string> size{};  // by default the sample size
  double allowance = 0;               // in those units, of the pieces that have no sewing line
};

// The trade's word for all the pieces of one garment.
struct Style {
  std::vector<Piece> pieces;                  // no two have one name
  std::map<std::string, std::string> faults;  // by the names of the pieces that are left out
  std::size_t unit = 0;
  std::vector<std::string> sizes;  // none if it is not graded
  std::string size;
};

Style read_style(const std::filesystem::path& file, const StyleOptions& options, std::vector<std::string>& warnings);

}  // namespace sateen::cad
