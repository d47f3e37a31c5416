// Which joints of a skeleton are a person's limbs and trunk.
#pragma once

#include <array>
#include <string_view>

#include "host/geometry/skeleton.h"

namespace sateen {

struct LimbJoints {
  int root = 0;    // shoulder or hip
  int middle = 0;  // elbow or knee
  int end = 0;     // wrist or ankle
};

// Of each pair, the left comes first.
struct Humanoid {
  std::array<LimbJoints, 2> arms;
  std::array<LimbJoints, 2> legs;
  int pelvis = 0;  // where the legs meet
  int chest = 0;   // where the arms meet
  int head = -1;   // if it has one
};

// From the names of its wrists and ankles. Throws an Error that starts with `file`, and names a joint that is missing.
Humanoid humanoid_by_names(const Skeleton& skeleton, std::string_view file);

// Whatever its joints are called. It stands along y and faces +z, with its arms out.
Humanoid humanoid_of_body(const SkinnedMesh& body, std::string_view file);

}  // namespace sateen
