// A sewing file says how the pieces of a DXF file become a garment (docs/sewing.md).
#pragma once

#include "host/formats/field.h"
#include "host/garment/cad/style.h"
#include "host/garment/pattern/pattern.h"

namespace sateen {

inline constexpr int kSewingFileVersion = 1;

struct SewingFile {
  cad::Style style;
  Pattern pattern;
  std::vector<std::string> open_edges;  // that are in no seam, as in "front:0"
};

// `size` wins over the file's own.
SewingFile read_sewing_file(const Field& top, const std::filesystem::path& file, const std::optional<std::string>& size,
                            std::vector<std::string>& warnings);

// The contents of the files that a pattern is read from, as they would be if all were called `name`; by extension.
std::map<std::string, std::string> pattern_copies(const std::filesystem::path& file, const std::string& name);

}  // namespace sateen
