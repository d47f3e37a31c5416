// A table of grade rules, which a .rul file holds beside a DXF file of the sample size.
#pragma once

#include <filesystem>

#include "host/garment/cad/marks.h"

namespace sateen::cad {

struct GradeRules {
  std::filesystem::path file;
  std::vector<std::string> sizes;
  std::string sample;
  std::optional<bool> is_english{};        // if it says
  std::map<int, std::vector<Flat>> moves;  // by rule: from the sample to each size
};

// None if the DXF file has no .rul file of its name.
std::optional<GradeRules> grade_rules_beside(const std::filesystem::path& dxf);

// Moves each grade point by its rule, and what lies between in proportion. `sizes` are the one that is drawn and the
// one that is wanted, and `unit` is the DXF file's, in metres.
Marks graded(Marks marks, const GradeRules& rules, const std::array<std::string, 2>& sizes, double unit);

}  // namespace sateen::cad
