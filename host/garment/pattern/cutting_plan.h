// Where the vertices go on the panels' outlines and lines.
#pragma once

#include <vector>

#include "host/garment/pattern/outline.h"
#include "host/garment/pattern/pattern.h"

namespace sateen {

struct PlannedEdge {
  int panel = 0;
  std::vector<int> partners;  // the edges that it is stitched to, directly or through another
  double from = 0;            // places on the outline, stretched over collapsed neighbours; or along a line
  double to = 0;
  int segments = 1;           // 0 for a collapsed edge, or a point
  std::vector<int> vertices;  // segments + 1 of them, counted through all the panels' rims and pins

  [[nodiscard]] double place(double step) const { return from + (to - from) * step / segments; }
};

struct CuttingPlan {
  std::vector<PanelOutline> outlines;
  std::vector<PlannedEdge> edges;                      // panel by panel, and then their lines
  std::vector<int> first_edge;                         // of each panel, and one more
  std::vector<int> first_line;                         // likewise
  std::vector<std::vector<Flat>> rims;                 // of each panel: a polygon that does not cross itself
  std::vector<std::vector<Flat>> pins;                 // of each panel: the vertices of its lines that are inside it
  std::vector<int> first_vertex;                       // of each rim, which its pins follow, and one more
  std::vector<std::vector<std::array<int, 2>>> pairs;  // of each stitch: the vertices that it joins

  [[nodiscard]] int edge_of(const StitchSide& side) const {
    const int line = side.edge - outlines[side.panel].edges();
    return line < 0 ? first_edge[side.panel] + side.edge : first_line[side.panel] + line;
  }
};

// Sewing joins no two of the rims' segments but those that are stitched to each other.
CuttingPlan plan_cutting(const Pattern& pattern, double spacing);

}  // namespace sateen
