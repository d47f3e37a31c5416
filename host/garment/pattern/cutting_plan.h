// Where the vertices go on the panels' outlines.
#pragma once

#include <vector>

#include "host/garment/pattern/outline.h"
#include "host/garment/pattern/pattern.h"

namespace sateen {

struct PlannedEdge {
  int panel = 0;
  int partner = -1;  // the edge that it is stitched to
  double from = 0;   // places on the outline, stretched over collapsed neighbours
  double to = 0;
  int segments = 1;           // 0 for a collapsed edge
  std::vector<int> vertices;  // segments + 1 of them, counted through all the panels' rims

  [[nodiscard]] double place(double step) const { return from + (to - from) * step / segments; }
};

struct CuttingPlan {
  std::vector<PanelOutline> outlines;
  std::vector<PlannedEdge> edges;                      // panel by panel
  std::vector<int> first_edge;                         // of each panel, and one more
  std::vector<std::vector<Flat>> rims;                 // of each panel: a polygon that does not cross itself
  std::vector<int> first_vertex;                       // of each rim, and one more
  std::vector<std::vector<std::array<int, 2>>> pairs;  // of each stitch: the rim vertices that it joins

  [[nodiscard]] int edge_of(const StitchSide& side) const { return first_edge[side.panel] + side.edge; }
};

// Sewing joins no two of the rims' segments but those that are stitched to each other.
CuttingPlan plan_cutting(const Pattern& pattern, double spacing);

}  // namespace sateen
