// A table of grade rules, which a .rul file holds beside a DXF file of the sample size.
#pragma once

#include <filesystem>

#include "host/garment/cad/marks.h"

namespace sateen::cad {

struct GradeRules {
  std::filesystem::path file;
  std::vector<std::string> sizes;
  std::string sample;
  std::map<int, std::vector<Flat>> moves;  // by rule: from the sample to each size, in the DXF file's units
};

// None if the DXF file has no .rul file of its name.
std::optional<GradeRules> grade_rules_beside(const std::filesystem::path& dxf);

// Moves each grade point by its rule, and what lies between in proportion. `unit` is in metres.
Marks graded(Marks marks, const GradeRules& rules, std::size_t size, double unit);

}  // namespace sateen::cad
