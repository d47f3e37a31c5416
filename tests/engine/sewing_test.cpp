// The rows that a drape sews with.
#include "tests/engine/executors.h"

namespace sateen::test {
namespace {

// Two squares of 3 x 3 vertices, 10 cm apart along x, with stitches across the gap.
Cloth two_panels() {
  Mesh mesh = grid_mesh({3, 3, 0.02});
  const Mesh other = mesh;
  for (const Vec3d& point : other.points) mesh.points.push_back(point + Vec3d{0.14, 0, 0});
  for (const auto& [a, b, c] : other.triangles) mesh.triangles.push_back({a + 9, b + 9, c + 9});
  Cloth cloth = cloth_of(std::move(mesh), {.drag = 20});
  cloth.stitches = {{{6, 9}, {7, 10}, {8, 11}}, 0.2, 0.002};
  return cloth;
}

double gap_in(const Run& run) { return run.mean_of({9, 10, 11}).x - run.mean_of({6, 7, 8}).x; }

SATEEN_SUITE(Stitches);

TEST_P(Stitches, CloseSteadily) {
  SceneDescription scene = scene_of({two_panels()});
  scene.gravity = {};
  Run run(scene, setup);
  EXPECT_NEAR(gap_in(run.step(6)), 0.05, 5e-4);
  EXPECT_NEAR(gap_in(run.step(12)), 0.002, 0.001);
}

TEST_P(Stitches, DoNotTearWhatIsHeldApart) {
  Cloth cloth = two_panels();
  cloth.pins = {{{0, 1, 2, 15, 16, 17}, {}}};
  Run run(scene_of({cloth}), setup);
  // Closing the gap would take a strain of 125%.
  EXPECT_GT(gap_in(run.step(18)), 0.01);
  EXPECT_LT(run.greatest_strain(), 1.25);
}

SATEEN_SUITE(Holds);

TEST_P(Holds, BringClothToTheirLevelAndLetGo) {
  Cloth cloth = square(3, 0.02, 0, {.drag = 30});
  cloth.holds = {{all_vertices(cloth), {0, 1, 0}, 0.02, 0.1, 0.2}};
  Run run(scene_of({cloth}), setup);
  EXPECT_NEAR(run.step(11).centre().y, 0.02, 5e-4);
  EXPECT_LT(run.step(10).centre().y, 0);
}

SATEEN_SUITE(SolverDrag);

TEST_P(SolverDrag, AddsToTheFabrics) {
  Cloth cloth = square(3, 0.02, 0, {.drag = 1});
  cloth.velocity = {1, 0, 0};
  SceneDescription scene = scene_of({cloth});
  scene.gravity = {};
  scene.solver.drag = 2;
  EXPECT_NEAR(Run(scene, setup).step(6).report().top_speed, std::exp(-0.3), 5e-4);
}

}  // namespace
}  // namespace sateen::test
