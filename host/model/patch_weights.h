// The patches of a world, level by level.
#pragma once

#include <vector>

#include "host/model/surface.h"

namespace sateen {

inline constexpr double kPatchGrowth = 4;  // of the radius from level to level, starting from the median edge

// The patches that move a vertex; -1 in unused places. The weights sum to 1, or are all 0 off the level.
struct Shares {
  std::array<int, 4> patches{-1, -1, -1, -1};
  std::array<float, 4> weights{};
};

struct PatchLevel {
  int patch_count = 0;
  std::vector<Shares> shares;  // per vertex
};

// Finest first. Each level's patches are cones four times as wide as the last.
std::vector<PatchLevel> patch_levels(const Surface& surface, const Lists& pieces);

}  // namespace sateen
