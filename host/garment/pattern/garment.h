// From a sewing pattern to a mesh: cutting, sewing and refining (docs/patterns.md). Lengths are in metres.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "host/garment/pattern/outline.h"
#include "host/garment/pattern/pattern.h"
#include "host/geometry/mesh.h"

namespace sateen {

struct Seam {
  int stitch = 0;
  // The vertices to join, in order along the seam. They are equal once sewn, and at a dart's tip. A stitch too short
  // for the mesh has one pair.
  std::vector<std::array<int, 2>> pairs;
};

// A label on one side of a stitch applies to both: there are two of these until they are sewn.
struct LabelledEdge {
  std::string label;
  std::vector<int> vertices;
};

struct FinishedEdge {
  Finish finish;
  int panel = 0;
  double length = 0;  // as cut
  std::vector<int> vertices;
};

// A panel's edge in the flat mesh.
struct Border {
  int panel = 0;
  double from = 0;  // places on the panel's outline
  double to = 0;
  std::vector<int> uvs;  // equally spaced between them
};

struct Garment {
  // Points in the world, and UVs that are the true flat positions. Triangles are wound as their panel's loop is.
  Mesh mesh;
  // The rest shape to simulate: the flat shape, but narrowed along the long side of each gather.
  std::vector<Uv> eased_uvs;
  std::vector<Triangle> eased_triangles;
  std::vector<int> panel;  // of each triangle; triangles are sorted by it
  std::vector<std::string> panel_names;
  std::vector<std::string> panel_labels;
  std::vector<Seam> seams;  // one for each stitch, in order
  std::vector<LabelledEdge> labels;
  std::vector<FinishedEdge> finishes;

  // What refine() needs. Sewing changes none of it.
  std::vector<PanelOutline> outlines;  // of each panel
  std::vector<Border> borders;
  std::vector<Seam> flat_seams;  // the seams, as indices of UVs
  double ease_depth = 0;         // how far from its seam a gather regains its full width
};

// Meshes the panels with edges of about `spacing`, flat and apart as the pattern places them. Each panel's vertices
// are contiguous.
Garment cut(const Pattern& pattern, double spacing);

// Welds the seams, each new point at the mean of its old ones. Returns each old vertex's new index.
std::vector<int> sew(Garment& garment);

// Splits triangle t into 4t to 4t + 3, sewn or not. Old vertices keep their indices, and new ones are the midpoints of
// edges. In the flat shape, those on a border go onto its curve.
void refine(Garment& garment);

}  // namespace sateen
