// What a block of an AAMA or ASTM D6673 file holds, sorted by its layers.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "host/formats/dxf.h"
#include "host/garment/cad/polyline.h"

namespace sateen::cad {

// Of texts such as "Piece Name: Front", with the keys in lower case.
using Captions = std::map<std::string, std::string>;
Captions captions_of(const std::vector<DxfShape>& shapes);

struct GradePoint {
  Flat point;
  int rule = 0;
};

// In metres.
struct Marks {
  Polyline cutting_line;  // a counter-clockwise loop
  Polyline sewing_line;   // likewise, or empty
  std::vector<Polyline> lines;
  std::vector<Polyline> cutouts;
  Polyline grain;
  Polyline mirror;
  std::vector<Flat> turn_points;
  std::vector<Flat> curve_points;
  std::vector<Flat> notches;
  std::vector<Flat> drill_holes;
  std::vector<GradePoint> grade_points;
};

// Whether it has anything on the boundary's layer but text.
bool is_piece(const DxfBlock& block);
// `unit` is in metres, and `place` starts a message.
Marks marks_of(const DxfBlock& block, double unit, const std::string& place);

}  // namespace sateen::cad
