// The order in which a world's vertices and triangles are stored.
#pragma once

#include <vector>

#include "host/model/surface.h"

namespace sateen {

// Vertices follow a space-filling curve, for the cache, in runs of whole blocks of one colour. Within a run, those of
// like valence share a block, so that few lanes idle. Checkpoints hold their arrays in this order.
struct Layout {
  std::vector<int> slot;                  // of each vertex of the surface
  std::vector<int> vertex;                // in each slot; -1 for padding
  std::vector<std::vector<int>> colours;  // the blocks of each
  std::vector<int> triangles;             // the surface's, along the same curve
};

Layout make_layout(const Surface& surface);

inline int padded(int count) { return (count + kBlock - 1) / kBlock * kBlock; }

}  // namespace sateen
