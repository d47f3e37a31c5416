#include "host/garment/pattern/garment.h"

#include <cstdlib>
#include <map>
#include <numbers>
#include <set>

#include "host/garment/pattern/mannequin.h"
#include "host/geometry/crossings.h"
#include "host/geometry/mesh_facts.h"
#include "tests/scene/file/support.h"

namespace sateen {
namespace {

using std::numbers::pi;
using ::testing::HasSubstr;

Panel polygon(const std::vector<Flat>& corners) {
  Panel panel;
  panel.name = "piece";
  for (std::size_t i = 0; i < corners.size(); ++i) {
    panel.edges.push_back({Curve::bezier({corners[i], corners[(i + 1) % corners.size()]}), ""});
  }
  return panel;
}

// Edges 0 to 3 are the bottom, the right, the top and the left.
Panel rectangle(double width, double height) { return polygon({{0, 0}, {width, 0}, {width, height}, {0, height}}); }

Stitch stitch(StitchSide a, StitchSide b, bool same_direction = false) { return {{a, b}, same_direction}; }

Pattern pattern_of(const std::vector<Panel>& panels, const std::vector<Stitch>& stitches = {}) {
  return {"p.json", panels, stitches};
}

Pattern pattern_in(const std::filesystem::path& file) {
  std::vector<std::string> warnings;
  return load_pattern(file, warnings);
}

Pattern dress() { return pattern_in(SATEEN_SOURCE_DIR "/scenes/garments/dress.json"); }

Flat side_of(const std::vector<Uv>& uvs, const Triangle& triangle, int k) {
  return flat_of(uvs[triangle[(k + 1) % 3]]) - flat_of(uvs[triangle[k]]);
}

double area_of(const std::vector<Uv>& uvs, const Triangle& t) {
  return cross(side_of(uvs, t, 0), side_of(uvs, t, 1)) / 2;
}

double smallest_angle(const std::vector<Uv>& uvs, const std::vector<Triangle>& triangles) {
  double least = pi;
  for (const Triangle& t : triangles) {
    for (int k = 0; k < 3; ++k) {
      const double along = -dot(side_of(uvs, t, k), side_of(uvs, t, (k + 1) % 3));
      least = std::min(least, std::atan2(2 * std::abs(area_of(uvs, t)), along));
    }
  }
  return least * 180 / pi;
}

struct Size {
  double area = 0;
  double open_length = 0;
};

// Also expects a proper mesh, in which each edge has one rest length.
Size checked_size(const Garment& garment) {
  const Mesh& mesh = garment.mesh;
  std::map<std::pair<int, int>, std::vector<std::array<double, 2>>> lengths;  // flat and eased
  std::set<std::set<int>> distinct;
  Size size;
  int faults = 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const Triangle& corners = mesh.triangles[t];
    const std::set<int> vertices(corners.begin(), corners.end());
    const double area = area_of(mesh.uvs, mesh.uv_triangles[t]);
    faults += static_cast<int>(vertices.size() < 3 || !distinct.insert(vertices).second ||
                               !(area * area_of(garment.eased_uvs, garment.eased_triangles[t]) > 0));
    size.area += std::abs(area);
    for (int k = 0; k < 3; ++k) {
      lengths[std::minmax(corners[k], corners[(k + 1) % 3])].push_back(
          {norm(side_of(mesh.uvs, mesh.uv_triangles[t], k)),
           norm(side_of(garment.eased_uvs, garment.eased_triangles[t], k))});
    }
  }
  for (const auto& [edge, uses] : lengths) {
    faults += static_cast<int>(uses.size() > 2 || std::abs(uses.front()[1] - uses.back()[1]) > 1e-9);
    if (uses.size() == 1) size.open_length += uses[0][0];
  }
  EXPECT_EQ(faults, 0);
  EXPECT_TRUE(std::ranges::is_sorted(garment.panel) && garment.panel.size() == mesh.triangles.size());
  return size;
}

Garment sewn(const Pattern& pattern, double spacing) {
  Garment garment = cut(pattern, spacing);
  sew(garment);
  return garment;
}

// Before and after refining.
void expect_size(const Pattern& pattern, double spacing, Size expected, double tolerance) {
  Garment garment = sewn(pattern, spacing);
  for (const bool refined : {false, true}) {
    if (refined) refine(garment);
    const Size size = checked_size(garment);
    EXPECT_NEAR(size.area, expected.area, tolerance * expected.area);
    EXPECT_NEAR(size.open_length, expected.open_length, tolerance * expected.open_length);
  }
}

int euler_number(const Mesh& mesh) {
  return static_cast<int>(mesh.points.size() + mesh.triangles.size()) - facts_of(mesh).edges;
}

TEST(Cut, FillsAPanelWithNearlyEquilateralTrianglesWoundAsItsLoop) {
  for (const double turn : {1.0, -1.0}) {
    const Mesh mesh = cut(pattern_of({rectangle(turn * 0.5, 0.4)}), 0.02).mesh;
    EXPECT_GT(smallest_angle(mesh.uvs, mesh.triangles), 30);
    const double equilaterals = 0.2 / (std::numbers::sqrt3 / 4 * 0.02 * 0.02);
    EXPECT_NEAR(mesh.triangles.size(), equilaterals, 0.05 * equilaterals);
    EXPECT_TRUE(
        std::ranges::all_of(mesh.triangles, [&](const Triangle& t) { return turn * area_of(mesh.uvs, t) > 0; }));
  }
}

TEST(Cut, CollapsesATinyStitchOnBothSides) {
  const Panel panel = polygon({{0, 0}, {0.2, 0}, {0.2, 0.1}, {0.2, 0.1002}, {0.2, 0.2}, {0, 0.2}});
  const Pattern pattern =
      pattern_of({panel, panel}, {stitch({0, 1}, {1, 3}), stitch({0, 2}, {1, 2}), stitch({0, 3}, {1, 1})});
  const Garment garment = cut(pattern, 0.02);
  EXPECT_EQ(garment.seams[1].pairs.size(), 1);
  EXPECT_GT(facts_of(garment.mesh).shortest_edge, 0.01);
  expect_size(pattern, 0.02, {0.08, 1.2}, 1e-9);
}

TEST(Cut, KeepsTheSeamOfANarrowStrap) {
  const Panel strap = polygon({{0, 0}, {0.3, 0}, {0.152, 0.3}, {0.148, 0.3}});
  EXPECT_EQ(cut(pattern_of({strap, strap}, {stitch({0, 2}, {1, 2})}), 0.02).seams[0].pairs.size(), 2);
}

TEST(Cut, MeshesASlitWithNoWidth) {
  const Panel panel = polygon({{0, 0}, {0.1, 0}, {0.13, 0.1}, {0.1, 0}, {0.2, 0}, {0.2, 0.2}, {0, 0.2}});
  expect_size(pattern_of({panel}), 0.02, {0.04, 0.8 + 2 * std::hypot(0.03, 0.1)}, 1e-9);
}

TEST(Cut, RefusesWhatItCannotMesh) {
  const auto error = [](const Panel& panel, double spacing) {
    return error_of([&] { cut(pattern_of({panel}), spacing); });
  };
  EXPECT_THAT(error(polygon({{0, 0}, {0.31, 0.2}, {0.3, 0}, {0, 0.11}}), 0.02),
              HasSubstr("p.json: pattern.panels.piece.edges.0"));
  EXPECT_THAT(error(polygon({{0, 0}, {0.1, 0}, {0.2, 0}}), 0.02), HasSubstr("has no area"));
  EXPECT_THAT(error(polygon({{0, 0}, {0, 0}, {0, 0}}), 0.02), HasSubstr("has no length"));
  EXPECT_THAT(error(rectangle(50, 50), 0.02), HasSubstr("units_in_meter"));
  EXPECT_THAT(error(rectangle(1, 1), 0), HasSubstr("positive length"));
}

TEST(Sew, MakesATubeOrWithRightWrongAMoebiusStrip) {
  for (const bool same_direction : {false, true}) {
    Garment garment = cut(pattern_of({rectangle(0.3, 0.1)}, {stitch({0, 1}, {0, 3}, same_direction)}), 0.02);
    const int corner = garment.seams[0].pairs[0][0];
    const int welded = sew(garment)[corner];
    EXPECT_LT(norm(garment.mesh.points[welded] - Vec3d{0.15, same_direction ? 0.05 : 0, 0}), 1e-12);
    EXPECT_EQ(euler_number(garment.mesh), 0);
    EXPECT_EQ(facts_of(garment.mesh).flipped_edges, same_direction ? 5 : 0);
  }
}

TEST(Sew, GivesAProperMeshAtAnySpacing) {
  const Panel wedge = polygon({{0, 0}, {0.06, 0}, {0.03, 0.08}});
  const std::vector<Stitch> all_round{stitch({0, 0}, {1, 0}), stitch({0, 1}, {1, 2}), stitch({0, 2}, {1, 1})};
  for (const double spacing : {0.01, 0.03, 0.05, 0.2}) {
    SCOPED_TRACE(spacing);
    expect_size(pattern_of({wedge}, {stitch({0, 1}, {0, 2})}), spacing, {0.0024, 0.06}, 1e-9);  // a cone
    expect_size(pattern_of({wedge, wedge}, all_round), spacing, {0.0048, 0}, 1e-9);             // a pillow
    expect_size(pattern_of({rectangle(0.03, 0.2)}, {stitch({0, 1}, {0, 3})}), spacing, {0.006, 0.06}, 1e-9);  // a cord
  }
}

TEST(Sew, ALabelOnOneSideMarksTheSeam) {
  Pattern pattern = pattern_of({rectangle(0.1, 0.1), rectangle(0.1, 0.1)}, {stitch({0, 0}, {1, 2})});
  pattern.panels[0].edges[0].label = "lower_interface";
  Garment garment = cut(pattern, 0.02);
  EXPECT_EQ(garment.labels.size(), 2);
  sew(garment);
  refine(garment);
  ASSERT_EQ(garment.labels.size(), 1);
  std::vector<std::array<int, 2>> pairs;
  for (const int vertex : garment.labels[0].vertices) pairs.push_back({vertex, vertex});
  EXPECT_EQ(pairs.size(), 11);
  EXPECT_EQ(garment.seams[0].pairs, pairs);
}

// Returns the rest length of the gather's side of the seam, which lies along y = 0.
double check_gather(const Garment& garment) {
  double length = 0;
  for (std::size_t t = 0; t < garment.panel.size(); ++t) {
    const Triangle& flat = garment.mesh.uv_triangles[t];
    const auto on_seam = [&](int k) { return garment.mesh.uvs[flat[k % 3]][1] == 0; };
    if (garment.panel[t] == 0 || garment.mesh.uvs[flat[0]][1] > 0.08) {
      EXPECT_EQ(garment.eased_triangles[t], flat);
      continue;
    }
    for (int k = 0; k < 3; ++k) {
      if (!on_seam(k) || !on_seam(k + 1) || on_seam(k + 2)) continue;
      const auto eased = [&](int side) { return side_of(garment.eased_uvs, garment.eased_triangles[t], side % 3); };
      length += norm(eased(k));
      const double x = garment.mesh.uvs[flat[k]][0];
      if (x < 0.05 || x > 0.75) continue;  // the hems at the ends keep their length instead
      EXPECT_NEAR(eased(k).y, 0, 1e-9);
      EXPECT_NEAR(eased(k + 1).y, side_of(garment.mesh.uvs, flat, (k + 1) % 3).y, 1e-9);
    }
  }
  return length;
}

TEST(Ease, AGatherTakesItsBandsLengthAndKeepsItsHeightAndGrain) {
  const Pattern pattern = pattern_of({rectangle(0.2, 0.06), rectangle(0.8, 0.2)}, {stitch({0, 2}, {1, 0})});
  expect_size(pattern, 0.02, {0.172, 1.52}, 1e-9);
  Garment garment = sewn(pattern, 0.02);
  EXPECT_NEAR(check_gather(garment), 0.2, 1e-9);
  refine(garment);
  EXPECT_NEAR(check_gather(garment), 0.2, 1e-9);
  EXPECT_GT(smallest_angle(garment.eased_uvs, garment.eased_triangles), 10);
}

TEST(Refine, PutsFlatVerticesOnTheCurveAndPointsOnTheOldEdges) {
  Panel disc;
  disc.edges = {{Curve::arc({0.1, 0}, {-0.1, 0}, pi), "rim"}, {Curve::arc({-0.1, 0}, {0.1, 0}, pi), "rim"}};
  expect_size(pattern_of({disc}), 0.02, {pi * 0.01, pi * 0.2}, 0.01);
  const Garment coarse = cut(pattern_of({disc}), 0.02);
  Garment fine = coarse;
  refine(fine);
  EXPECT_TRUE(std::equal(coarse.mesh.points.begin(), coarse.mesh.points.end(), fine.mesh.points.begin()));
  EXPECT_NEAR(facts_of(fine.mesh).area, facts_of(coarse.mesh).area, 1e-12);
  for (const int vertex : fine.labels[1].vertices) EXPECT_NEAR(norm(flat_of(fine.mesh.uvs[vertex])), 0.1, 1e-12);
}

TEST(Refine, CommutesWithSewing) {
  Garment first = sewn(dress(), 0.04);
  refine(first);
  Garment second = cut(dress(), 0.04);
  refine(second);
  sew(second);
  EXPECT_EQ(first.mesh.triangles, second.mesh.triangles);
  EXPECT_EQ(first.eased_uvs, second.eased_uvs);
}

TEST(Mannequin, IsOneClosedSurfaceThatDoesNotCrossItself) {
  const Mesh body = mannequin();
  const MeshFacts facts = facts_of(body);
  EXPECT_EQ(facts.pieces, 1);
  EXPECT_EQ(facts.open_edges + facts.branching_edges + facts.flipped_edges + facts.flat_triangles, 0);
  EXPECT_EQ(euler_number(body), 2);
  EXPECT_EQ(count_crossings(body), 0);
  EXPECT_NEAR(facts.size.y, 1.72, 0.005);
  double volume = 0;
  for (const auto& [a, b, c] : body.triangles) volume += dot(body.points[a], cross(body.points[b], body.points[c])) / 6;
  EXPECT_GT(volume, 0) << "the triangles face inwards";
}

TEST(Dress, StartsClearOfTheMannequinAndHasFourOpenings) {
  Garment garment = cut(dress(), 0.02);
  EXPECT_EQ(count_crossings(garment.mesh, mannequin()), 0);
  sew(garment);
  EXPECT_EQ(euler_number(garment.mesh), 2 - 4);
  EXPECT_EQ(facts_of(garment.mesh).flipped_edges, 0);
}

Size size_of(const Pattern& pattern) {
  Size size;
  for (const Panel& panel : pattern.panels) {
    const PanelOutline outline(panel);
    size.area += outline.area();
    size.open_length += outline.perimeter();
  }
  for (const Stitch& each : pattern.stitches) {
    for (const auto& [panel, edge] : each.sides) size.open_length -= pattern.panels[panel].edges[edge].curve.length();
  }
  return size;
}

TEST(RealPatterns, KeepTheirAreaAndHemsInAProperMesh) {
  const char* data = std::getenv("SATEEN_DATA");
  if (data == nullptr) GTEST_SKIP() << "SATEEN_DATA is not set";
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(std::filesystem::path(data) / "patterns")) {
    if (entry.path().extension() != ".json") continue;
    SCOPED_TRACE(entry.path());
    const Pattern pattern = pattern_in(entry.path());
    expect_size(pattern, 0.02, size_of(pattern), 0.01);
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace sateen
