// Takes the crossings out of cloth, so that certified contact can take over. See docs/untangling.md.
#pragma once

#include <vector>

#include "host/geometry/mesh.h"

namespace sateen {

struct UntangleOptions {
  std::vector<Mesh> obstacles;  // in the world. Cloth that crosses a closed one ends outside it
  double gap = 0.001;           // m, left between layers that are parted, and from obstacles
  std::vector<int> fixed;       // vertices that stay
  std::vector<int> layers;      // none, or one per vertex: 0 is innermost
  bool expel_enclosed = true;   // whether a piece wholly inside a closed obstacle is brought out too
  Vec3d up{0, 1, 0};            // the outside of flat layers that no obstacle is near
};

// Crossings are edges through a triangle of the cloth, plus edges of cloth or obstacle through the other.
struct Untangling {
  int rounds = 0;
  int crossings_before = 0;
  int crossings_after = 0;
  double most_moved = 0;  // m
  int pieces_lifted = 0;  // off others that they lay in
  SATEEN_FIELDS(rounds, crossings_before, crossings_after, most_moved, pieces_lifted)
};

// Moves points as little as it can until nothing crosses, also in float32. If that fails, it keeps the state with the
// fewest crossings, which may be the input. Cloth that is clear keeps its bits.
Untangling untangle(Mesh& cloth, const UntangleOptions& options);

}  // namespace sateen
