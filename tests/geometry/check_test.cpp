#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "host/formats/obj.h"
#include "host/geometry/crossings.h"
#include "host/geometry/mesh_facts.h"

namespace sateen {
namespace {

Mesh mesh_of(std::vector<Vec3d> points, std::vector<Triangle> triangles) {
  return {std::move(points), std::move(triangles), {}, {}};
}

Mesh level_triangle() { return mesh_of({{0, 0, 0}, {4, 0, 0}, {0, 0, 4}}, {{0, 1, 2}}); }

// Upright over the level triangle, with its tip at the given height.
Mesh spike(double tip) { return mesh_of({{1, tip, 1}, {0.5, 1, 1}, {1.5, 1, 1}}, {{0, 1, 2}}); }

Mesh joined(Mesh mesh, const Mesh& other) {
  const int first = static_cast<int>(mesh.points.size());
  mesh.points.insert(mesh.points.end(), other.points.begin(), other.points.end());
  for (const auto& [a, b, c] : other.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
  return mesh;
}

// n by n squares, each cut in two.
Mesh grid(int n, const Vec3d& origin, const Vec3d& along, const Vec3d& across) {
  Mesh mesh;
  for (int i = 0; i <= n; ++i) {
    for (int j = 0; j <= n; ++j) {
      mesh.points.push_back(origin + i * along + j * across);
      const int at = i * (n + 1) + j;
      if (i == n || j == n) continue;
      mesh.triangles.push_back({at, at + n + 1, at + n + 2});
      mesh.triangles.push_back({at, at + n + 2, at + 1});
    }
  }
  return mesh;
}

TEST(Crossings, ATipThroughATriangleIsTwoEdges) {
  EXPECT_EQ(count_crossings(level_triangle(), spike(-0.5)), 2);
  EXPECT_EQ(count_crossings(spike(-0.5), level_triangle()), 2);
  EXPECT_EQ(count_crossings(joined(level_triangle(), spike(-0.5))), 2);
}

TEST(Crossings, TouchingAndRoundingDoNotCount) {
  EXPECT_EQ(count_crossings(level_triangle(), spike(0.1)), 0);
  EXPECT_EQ(count_crossings(level_triangle(), spike(0)), 0);
  EXPECT_EQ(count_crossings(level_triangle(), spike(-1e-15)), 0);
  EXPECT_EQ(count_crossings(level_triangle(), spike(-1e-9)), 2);
}

TEST(Crossings, DoNotDependOnTheUnit) {
  for (const double scale : {1e-6, 1e6}) {
    Mesh mesh = joined(level_triangle(), spike(-0.01));
    for (Vec3d& point : mesh.points) point = scale * point;
    EXPECT_EQ(count_crossings(mesh), 2) << scale;
  }
}

TEST(Crossings, AnEdgeCountsOnceThroughManyLayers) {
  const Mesh layers = joined(grid(1, {0, 0, 0}, {9, 0, 0}, {0, 0, 9}), grid(1, {0, 0.2, 0}, {9, 0, 0}, {0, 0, 9}));
  const Mesh needle = mesh_of({{5, -1, 1}, {5, 1, 1}, {6, 1, 1}}, {{0, 1, 2}});
  EXPECT_EQ(count_crossings(layers, needle), 2);
}

// Along the line where two grids meet, each has n + 1 straight edges and n diagonals, less those that the other is
// too short to reach: one edge at the end, as they are shifted by a quarter of a square.
TEST(Crossings, TwoLargeGridsCrossAlongOneLine) {
  const int n = 200;
  const Mesh level = grid(n, {0, 0, 0}, {1, 0, 0}, {0, 0, 1});
  const Mesh upright = grid(n, {0.25, -100.5, 100.5}, {1, 0, 0}, {0, 1, 0});
  EXPECT_EQ(count_crossings(level), 0);
  EXPECT_EQ(count_crossings(level, upright), 4 * n);
}

TEST(Crossings, AnEmptyMeshHasNone) {
  EXPECT_EQ(count_crossings(Mesh{}), 0);
  EXPECT_EQ(count_crossings(level_triangle(), Mesh{}), 0);
}

TEST(Crossings, APlaneIsSolidBehind) {
  EXPECT_EQ(count_behind_plane(spike(-1e-9), {7, 0, 7}, {0, 1, 0}), 0);
  EXPECT_EQ(count_behind_plane(spike(-0.1), {7, 0, 7}, {0, 1, 0}), 2);
  EXPECT_EQ(count_behind_plane(spike(0), {7, 2, 7}, {0, 1, 0}), 3);
}

TEST(MeshFacts, DescribeAGrid) {
  const MeshFacts facts = facts_of(grid(2, {1, 1, 1}, {3, 0, 0}, {0, 0, 4}));
  EXPECT_EQ(facts.edges, 16);
  EXPECT_EQ(facts.open_edges, 8);
  EXPECT_EQ(facts.pieces, 1);
  EXPECT_EQ(facts.flipped_edges, 0);
  EXPECT_EQ(facts.area, 48);
  EXPECT_EQ(facts.size.z, 8);
  EXPECT_EQ(facts.shortest_edge, 3);
  EXPECT_EQ(facts.median_edge, 4);
  EXPECT_EQ(facts.longest_edge, 5);
}

TEST(MeshFacts, NameTheFaults) {
  Mesh mesh = mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {2, 0, 0}, {1, 0, 0}}, {{0, 1, 2}, {0, 1, 3}});
  EXPECT_EQ(facts_of(mesh).flipped_edges, 1);
  mesh.triangles.push_back({0, 1, 4});
  const MeshFacts facts = facts_of(mesh);
  EXPECT_EQ(facts.branching_edges, 1);
  EXPECT_EQ(facts.flat_triangles, 1);
  EXPECT_EQ(facts.unused_vertices, 1);
  EXPECT_EQ(facts.coincident_vertices, 1);
}

// The expected counts were measured with a checker from outside the project.
TEST(RealMeshes, GiveTheKnownCounts) {
  const char* data = std::getenv("SATEEN_DATA");
  if (data == nullptr) GTEST_SKIP() << "SATEEN_DATA does not name the folder of real meshes";
  struct Known {
    const char* file;
    int crossings, pieces, open_edges;
  };
  for (const Known& known :
       {Known{"bodies/garmentcode/mean_all.obj", 106, 1, 0}, Known{"bodies/garmentcode/mean_female.obj", 111, 1, 0},
        Known{"garments/diffcloth/tshirt1900.obj", 0, 1, 120},
        Known{"garments/diffcloth/tshirt1900-folding-triFolded.obj", 98, 1, 120},
        Known{"garments/diffcloth/dress-v7k-f14k.obj", 310, 1, 968},
        Known{"garments/diffcloth/skirt3448.obj", 0, 1, 170}, Known{"garments/cipc/dress_knife_stage.obj", 0, 14, 1828},
        Known{"garments/hospitalgown_reduced.obj", 0, 1, 261},
        Known{"robots/franka_hand/assets/finger_0.obj", 0, 350, 1062}}) {
    std::vector<std::string> warnings;
    const Mesh mesh = read_mesh(std::filesystem::path(data) / known.file, warnings);
    const MeshFacts facts = facts_of(mesh);
    EXPECT_EQ(count_crossings(mesh), known.crossings) << known.file;
    EXPECT_EQ(facts.pieces, known.pieces) << known.file;
    EXPECT_EQ(facts.open_edges, known.open_edges) << known.file;
  }
}

}  // namespace
}  // namespace sateen
