// Each panel of a cloth behaves as its own fabric.
#include "tests/engine/executors.h"

namespace sateen::test {
namespace {

// A grid whose triangles beyond x = `border` are a panel of another fabric.
Cloth two_panels(const Grid& grid, double border, const Fabric& near, const Fabric& far) {
  Mesh mesh = grid_mesh(grid);
  mesh.group_names = {"near", "far"};
  for (const auto& [a, b, c] : mesh.triangles) {
    mesh.triangle_groups.push_back(mesh.points[a].x + mesh.points[b].x + mesh.points[c].x > 3 * border ? 1 : 0);
  }
  Cloth cloth = cloth_of(mesh, near);
  cloth.panels["far"] = {"far", far};
  return cloth;
}

bool at_root(const Vec3d& point) { return point.x <= 0; }

SATEEN_SUITE(Panels);

TEST_P(Panels, StretchByTheWeightBelowThem) {
  Cloth cloth = two_panels({21, 3, 0.05}, 0.5, {.density = 0.1, .stretch = {800, 800}, .drag = 20},
                           {.density = 0.4, .stretch = {200, 200}, .drag = 20});
  pin_where(cloth, at_root);
  SceneDescription scene = scene_of({cloth});
  scene.gravity = {kGravity, 0, 0};
  Run run(scene, setup);
  const double upper = (0.1 / 2 + 0.4) * kGravity * 0.25 / 800;
  const double lower = 0.4 / 2 * kGravity * 0.25 / 200;
  EXPECT_NEAR(run.step(45).mean_of({30, 31, 32}).x - 0.5, upper, 0.002 * upper);
  EXPECT_NEAR(run.mean_of({60, 61, 62}).x - 1, upper + lower, 0.005 * lower);
}

TEST_P(Panels, BendByTheirOwnStiffness) {
  // The moment falls as (L - x)^2, so the inner half gives 15/16 of a uniform beam's drop, rho g L^4 / 8 B.
  constexpr double kLength = 0.2;
  Cloth cloth = two_panels({21, 4, kLength / 20, 0, 2}, kLength / 2, {.bending = {0.04, 0.04}, .drag = 40},
                           {.bending = {0.004, 0.004}, .drag = 40});
  pin_where(cloth, at_root);
  const auto end = vertices_where(cloth, [](const Vec3d& point) { return point.x > kLength - 1e-9; });
  const double drop = 0.2 * kGravity * 0.0016 / 8 * (15 / 0.04 + 1 / 0.004) / 16;
  EXPECT_NEAR(-Run(scene_of({cloth}), setup).step(45).mean_of(end).y, drop, 0.06 * drop);
}

TEST_P(Panels, RestOnAColliderByTheirOwnThickness) {
  Cloth cloth = two_panels({13, 3, 0.02}, 0.12, {.thickness = 0.001, .drag = 10}, {.thickness = 0.006, .drag = 10});
  cloth.placement.translate = {0, 0.005, 0};
  const std::vector<Vec3d> points = Run(scene_of({cloth}, {floor()}), setup).step(20).points();
  EXPECT_NEAR(points[3 * 2 + 1].y, 0.0005, 5e-6);
  EXPECT_NEAR(points[3 * 7 + 1].y, 0.003, 5e-6);
}

TEST_P(Panels, RestOnAnotherClothByTheirOwnThickness) {
  Cloth top = two_panels({13, 3, 0.02}, 0.12, {.thickness = 0.001, .drag = 10}, {.thickness = 0.006, .drag = 10});
  top.placement.translate = {0.005, 0.005, 0.007};
  Cloth under = cloth_of(grid_mesh({8, 3, 0.04}));
  under.pins.push_back({all_vertices(under)});
  const std::vector<Vec3d> points = Run(scene_of({top, under}), setup).step(20).points();
  EXPECT_NEAR(points[3 * 2 + 1].y, 0.001, 5e-6);
  EXPECT_NEAR(points[3 * 10 + 1].y, 0.0035, 5e-6);
}

}  // namespace
}  // namespace sateen::test
