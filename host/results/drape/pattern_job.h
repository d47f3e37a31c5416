// From a DXF file to what its sewing file is written from: the work of `sateen pattern`.
#pragma once

#include "host/results/export/export.h"

namespace sateen {

// Each is named for its option.
struct PatternRequest {
  std::string file;  // a DXF file, or a sewing file to check
  std::string out;
  std::optional<std::string> units;
  std::optional<std::string> size;
  std::optional<double> allowance;
  bool overwrite = false;
};

Exported write_pattern_files(const PatternRequest& request);

}  // namespace sateen
