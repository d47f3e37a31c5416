// Tearing and plasticity.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "host/geometry/crossings.h"
#include "host/model/surface.h"
#include "tests/engine/matter/lab.h"

namespace sateen::test {
namespace {

// 0.2 m square, with a slit from one side, and pulled along x by `way` within a third of a second.
std::shared_ptr<const SceneDescription> notched_sheet(int side, double way) {
  const double spacing = 0.2 / (side - 1);
  Mesh mesh = grid_mesh({side, side, spacing});
  std::erase_if(mesh.triangles, [&](const Triangle& triangle) {
    const Vec3d centre = (1.0 / 3) * (mesh.points[triangle[0]] + mesh.points[triangle[1]] + mesh.points[triangle[2]]);
    return centre.x > 0.1 && centre.x < 0.1 + spacing && centre.z < 0.05;
  });
  Cloth cloth = cloth_of(std::move(mesh), {.shear = 500, .damping = 0.002, .tear_strain = 0.1});
  pin_where(cloth, [](const Vec3d& point) { return point.x < 1e-6; });
  pin_where(cloth, [](const Vec3d& point) { return point.x > 0.2 - 1e-6; }, slide({way, 0, 0}, 0, 1.0 / 3));
  return std::make_shared<const SceneDescription>(scene_of({cloth}));
}

Mesh mesh_of(const Engine& engine) {
  Mesh mesh{{}, engine.triangles(0), {}, {}};
  const std::vector<float>& values = *engine.positions();
  for (std::size_t at = 0; at < 3UL * engine.offsets()[1]; at += 3)
    mesh.points.push_back({values[at], values[at + 1], values[at + 2]});
  return mesh;
}

SATEEN_SUITE(NotchedSheet);

TEST_P(NotchedSheet, HoldsBelowItsTearStrain) {
  Engine engine({notched_sheet(sized(21, 9), 0.004)}, setup.options);
  for (int frame = 0; frame < 24; ++frame) engine.step();
  EXPECT_EQ(engine.revision(), 0);
}

// The mean strain never reaches the tear strain, so only the notch can start a tear.
TEST_P(NotchedSheet, TearsFromTheNotchAndKeepsItsMass) {
  const int side = sized(21, 9);
  const auto scene = notched_sheet(side, 0.018);
  Engine engine({scene}, setup.options);
  for (int frame = 0; frame < sized(50, 35); ++frame) {
    engine.step();
    ASSERT_EQ(count_crossings(mesh_of(engine)), 0) << frame;
  }
  ASSERT_TRUE(engine.scene(0)->changes);
  const Vec3d first = scene->cloths[0].source.mesh->points[engine.scene(0)->changes->added[0].parent];
  EXPECT_LT(norm(first - Vec3d{0.1, 0, 0.05}), 1.5 * 0.2 / (side - 1));
  std::vector<std::string> warnings;
  const Surface whole = make_surface(*scene, warnings);
  const Surface torn = make_surface(*engine.scene(0), warnings);
  EXPECT_NEAR(std::accumulate(torn.mass.begin(), torn.mass.end(), 0.0),
              std::accumulate(whole.mass.begin(), whole.mass.end(), 0.0), 1e-15);
  EXPECT_GT(torn.size(), whole.size() + side / 2);
  EXPECT_LT(torn.size(), whole.size() + 2 * side);
  EXPECT_EQ(engine.report(0).conflict_frames, 0);
  EXPECT_EQ(engine.report(0).status, WorldStatus::kOk);
}

TEST_P(NotchedSheet, TearsToTheSameBitsInABatchAndAfterAReset) {
  const auto scene = notched_sheet(9, 0.04);
  Engine alone({scene}, setup.options);
  Engine batch({notched_sheet(7, 0.06), scene}, setup.options);
  for (int frame = 0; frame < 12; ++frame) alone.step();
  ASSERT_GT(alone.revision(), 0);
  alone.reset();
  for (int frame = 0; frame < 14; ++frame) {
    alone.step();
    batch.step();
  }
  EXPECT_EQ(*alone.positions(),
            std::vector(batch.positions()->begin() + 3L * batch.offsets()[1], batch.positions()->end()));
}

SATEEN_SUITE(Plasticity);

TEST_P(Plasticity, KeepsTheStretchPastTheYieldStrain) {
  for (const double strain : {0.04, 0.15}) {
    Cloth cloth = square(3, 0.05, 0, {.drag = 50, .yield_strain = 0.05});
    for (const double x : {-0.05, 0.0, 0.05}) {
      pin_where(
          cloth, [&](const Vec3d& point) { return std::abs(point.x - x) < 1e-6; }, slide({strain * x, 0, 0}, 0, 0.1));
      cloth.pins.back().release = 0.15;
    }
    cloth.fabric.damping = 0.001;
    SceneDescription scene = scene_of({cloth});
    scene.gravity = {};
    const std::vector<Vec3d> points = Run(scene, setup).step(20).points();
    EXPECT_NEAR(norm(points[7] - points[1]) / 0.1 - 1, std::max(strain - 0.05, 0.0), 5e-5);
  }
}

// Two stiff halves, turned about the row of vertices between them and let go. That hinge is one cell wide.
double crease_after(double degrees, const Setup& setup) {
  Cloth cloth = square(7, 0.01, 0, {.bending = {1e-4, 1e-4}, .damping = 0.01, .drag = 30, .yield_curvature = 50});
  pin_where(cloth, [](const Vec3d& point) { return point.x < 1e-6; });
  pin_where(cloth, [](const Vec3d& point) { return point.x > 1e-6; }, {{{0.1, {0, 0, degrees}, {}}}, {}});
  cloth.pins.back().release = 0.15;
  SceneDescription scene = scene_of({cloth});
  scene.gravity = {};
  const Vec3d tip =
      Run(scene, setup).step(36).mean_of(vertices_where(cloth, [](const Vec3d& point) { return point.x > 0.029; }));
  return std::atan2(tip.y, tip.x);
}

TEST_P(Plasticity, KeepsAFoldPastTheYieldCurvatureAndSpringsBackBelowIt) {
  const double elastic = 50 * 0.01;
  EXPECT_NEAR(crease_after(25, setup), 0, 5e-4);
  EXPECT_NEAR(crease_after(120, setup), 2 * std::numbers::pi / 3 - elastic, 0.001);
}

SATEEN_LARGE_SUITE(PressedFold);

TEST_P(PressedFold, StaysCreasedOnlyIfItYields) {
  const auto opening = [&](const std::string& curvature) {
    Engine engine({std::make_shared<const SceneDescription>(load_scene(
                      SATEEN_SOURCE_DIR "/scenes/crease.json", {"fabrics.paper.yield_curvature=" + curvature}))},
                  setup.options);
    for (int frame = 0; frame < engine.scene(0)->time.frames; ++frame) engine.step();
    const Mesh mesh = mesh_of(engine);
    EXPECT_EQ(count_crossings(mesh), 0);
    return norm(mesh.points.back() - mesh.points[4]) / 0.12;
  };
  EXPECT_LT(opening("100"), 0.7);
  EXPECT_GT(opening("2000"), 0.99);
}

}  // namespace
}  // namespace sateen::test
