// The flat shapes and texts of a DXF file, in its own units.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/geometry/mesh.h"

namespace sateen {

struct DxfShape {
  std::string layer;
  // One for a point or a text. Arcs are cut into chords, and a closed shape repeats its first point. None for a spline
  // or an ellipse, which the apparel standards do not allow.
  std::vector<Uv> points;
  std::string text{};
};

struct DxfBlock {
  std::string name;
  std::vector<DxfShape> shapes;  // at the scale of its first insertion
};

struct DxfFile {
  std::vector<DxfBlock> blocks;
  std::vector<DxfShape> loose;  // in no block
  int unit_code = 0;            // $INSUNITS
};

// Text or binary. Throws Error, with the line.
DxfFile read_dxf(const std::filesystem::path& file);

}  // namespace sateen
