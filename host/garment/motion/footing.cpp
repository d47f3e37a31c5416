#include "host/garment/motion/footing.h"

#include <algorithm>
#include <cmath>

namespace sateen {
namespace {

constexpr std::size_t kFloorSamples = 3000;  // vertices; they are then about 2.5 cm apart

double lowest_level(const SkinnedMesh& body, const Posture& posture) {
  double lowest = HUGE_VAL;
  const std::vector<Triangle>& triangles = body.mesh.triangles;
  for (std::size_t index = 0; index < triangles.size(); index += 1 + triangles.size() / kFloorSamples) {
    lowest = std::min(lowest, skinned_point(body, posture, triangles[index][0]).y);
  }
  return lowest;
}

std::vector<double> heights_over_floor(const SkinnedMesh& body, std::span<const Posture> postures) {
  const double floor = lowest_level(body, rest_posture(body.skeleton));
  std::vector<double> heights(postures.size());
  std::ranges::transform(postures, heights.begin(),
                         [&](const Posture& posture) { return lowest_level(body, posture) - floor; });
  return heights;
}

void lift(Posture& posture, double height) {
  for (Pose& pose : posture) pose.position.y += height;
}

}  // namespace

void stand_on_floor(const SkinnedMesh& body, std::span<Posture> postures) {
  std::vector<double> heights = heights_over_floor(body, postures);
  std::ranges::sort(heights);
  for (Posture& posture : postures) lift(posture, -heights[heights.size() / 4]);
}

void keep_above_floor(const SkinnedMesh& body, std::span<Posture> postures) {
  const std::vector<double> heights = heights_over_floor(body, postures);
  for (std::size_t key = 0; key < postures.size(); ++key) lift(postures[key], std::max(-heights[key], 0.0));
}

}  // namespace sateen
