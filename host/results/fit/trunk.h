// The levels of a body's trunk, as rings that lie on its skin and so follow any pose.
#pragma once

#include <map>
#include <string>

#include "host/results/fit/section.h"
#include "host/scene/description.h"

namespace sateen {

inline constexpr double kRingSpacing = 0.01;  // m
inline constexpr std::array<const char*, 3> kLandmarkNames{"bust", "waist", "hip"};

struct TrunkRing {
  double level = 0;  // m: its y in the rest pose
  std::vector<EdgePoint> points;
};

struct Trunk {
  std::vector<TrunkRing> rings;    // from the crotch up to the armpits
  std::array<int, 3> landmarks{};  // rings, as in kLandmarkNames
};

// It has no rings if the mesh is no standing figure. `measurements` place the waist, as for a drape.
Trunk find_trunk(const Mesh& rest_pose, const std::map<std::string, double>& measurements);

struct PosedRing {
  SectionPlane plane;
  double girth = 0;   // m, by a tape that bridges hollows
  double radius = 0;  // m, of its farthest point
};

PosedRing posed_ring(const TrunkRing& ring, std::span<const Vec3d> body);

}  // namespace sateen
