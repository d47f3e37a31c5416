// The landmarks of a standing body.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "host/scene/description.h"

namespace sateen {

// The points x with normal . x >= level.
struct HalfSpace {
  Vec3d normal{};
  double level = 0;
};

struct Arm {
  HalfSpace beneath;     // between it and the trunk
  HalfSpace lower_side;  // of a line along its middle
  HalfSpace upper_side;
  HalfSpace above_wrist;
  Vec3d shoulder;  // on the line along its middle
  Vec3d along;     // unit, from there to the wrist
};

struct Leg {
  HalfSpace inner_side;  // of a line along its middle
  HalfSpace outer_side;
};

// Levels are heights in the world, in metres.
struct Figure {
  Vec3d feet{};  // under its middle
  double height = 0;
  double ankle = 0;
  double crotch = 0;
  double waist = 0;
  double armpit = 0;
  double shoulder = 0;
  double neck = 0;                         // its base, at the side
  std::array<std::optional<Arm>, 2> arms;  // at -x and +x, if they stand away from the trunk
  std::array<Leg, 2> legs;
  bool has_feet = false;  // a tailor's form has none, and stands high over the floor
};

// For each that measure_figure() would use, and that is missing.
void warn_of_estimates(const std::map<std::string, double>& measurements, std::vector<std::string>& warnings);

// Throws if the mesh is not the size of a person, or does not stand along y.
Figure measure_figure(const MeshSource& body, const std::map<std::string, double>& measurements);

}  // namespace sateen
