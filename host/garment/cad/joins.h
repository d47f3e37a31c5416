// The seams and the buttons of a sewing file, as paths on its blanks.
#pragma once

#include "host/garment/cad/cutting_table.h"

namespace sateen::cad {

inline constexpr double kPlainSeam = 0.04;  // m of fabric, that bend like it; an estimate for two allowances of 1 cm

struct JoinSide {
  std::string name;         // as the file has it
  std::vector<Path> parts;  // one for each reference; none if it is wherever the first side lies
  bool is_flipped = false;
  Path path{};  // the parts, once they are in order
};

struct Join {
  Field entry;  // for messages
  std::vector<JoinSide> sides;
  Finish finish{};
  bool is_gathered = false;
  double closed = 1;  // the share of a zip, from its lower end
};

struct Button {
  std::vector<Run> points;  // on the upper layer, on the lower, and on any between
  double diameter = 0;
  bool is_closed = true;
};

// With those of the darts.
std::vector<Join> read_joins(const Field& list, CuttingTable& table);
std::vector<Button> read_buttons(const Field& list, CuttingTable& table);
// Of a text such as "front:2 + back:4", on each side of the body.
Path read_runs(const Field& field, CuttingTable& table);

}  // namespace sateen::cad
