// A fabric's numbers give the same answers on any mesh.
#include <cmath>
#include <numbers>

#include "tests/engine/executors.h"
#include "tests/support/laws.h"

namespace sateen::test {
namespace {

bool at_root(const Vec3d& point) { return point.x <= 0; }

// A strip of 1 m by 0.1 m, hung along x. Vertex 3 i + j is i twentieths down it.
SceneDescription hung_strip(const Fabric& fabric, const Vec3d& grain) {
  Cloth cloth = cloth_of(grid_mesh({21, 3, 0.05}), fabric);
  cloth.grain = grain;
  pin_where(cloth, at_root);
  SceneDescription scene = scene_of({cloth});
  scene.gravity = {kGravity, 0, 0};
  return scene;
}

SATEEN_SUITE(HangingSheet);

TEST_P(HangingSheet, StretchesByItsWeight) { EXPECT_NEAR(hang_ratio(33, 0, 1000, setup), 1, 0.001); }

TEST_P(HangingSheet, StretchesByItsWeightOnAnIrregularMesh) { EXPECT_NEAR(hang_ratio(25, 0.3, 200, setup), 1, 0.002); }

TEST_P(HangingSheet, StretchesByTheWeftWhenHungAcrossTheGrain) {
  Run run(hung_strip({.stretch = {2000, 300}, .drag = 20}, {0, 0, 1}), setup);
  const double growth = 0.2 * kGravity / (2 * 300);
  EXPECT_NEAR(run.step(45).mean_of({60, 61, 62}).x - 1, growth, 0.005 * growth);
}

TEST_P(HangingSheet, NarrowsByPoissonsRatio) {
  Run run(hung_strip({.stretch = {100, 100}, .shear = 100 / 2.6, .poisson = 0.3, .drag = 20}, {1, 0, 0}), setup);
  const std::vector<Vec3d> points = run.step(45).points();
  const double narrowing = 0.3 * 0.2 * kGravity * 0.5 / 100;
  EXPECT_NEAR(1 - norm(points[32] - points[30]) / 0.1, narrowing, 0.03 * narrowing);
}

SATEEN_SUITE(Flapping);

TEST_P(Flapping, FollowsARope) { EXPECT_LT(flap_error({.side = 33}, setup), 2.5); }

TEST_P(Flapping, FollowsARopeOnAnIrregularMesh) { EXPECT_LT(flap_error({.side = 33, .jitter = 0.3}, setup), 2.5); }

TEST_P(Flapping, FollowsARopeOfAnotherLength) { EXPECT_LT(flap_error({.side = 33, .frames = 15}, setup), 2.5); }

TEST_P(Flapping, FollowsARopeOnAFinerMesh) { EXPECT_LT(flap_error({.side = sized(65, 49)}, setup), 2.5); }

SATEEN_SUITE(Cantilever);

TEST_P(Cantilever, DroopsAsTheElasticaOnACoarseMesh) {
  // At rho g L^3 / B = 10 the planar elastica's drop over its reach is 1.0668.
  constexpr double kLength = 0.4;
  const double bending = 0.2 * kGravity * std::pow(kLength, 3) / 10;
  Cloth cloth = cloth_of(grid_mesh({21, 4, kLength / 20, 0, 2}), {.bending = {bending, bending}, .drag = 15});
  pin_where(cloth, at_root);
  const auto end = vertices_where(cloth, [](const Vec3d& point) { return point.x > kLength - 1e-9; });
  const Vec3d tip = Run(scene_of({cloth}), setup).step(60).mean_of(end);
  EXPECT_NEAR(-tip.y / tip.x / 1.0668, 1, 0.01);
}

// A strip of width w with a stiffener of rigidity R bends as one of stiffness B + R / w.
TEST_P(Cantilever, CountsAStiffenerAsABeam) {
  constexpr double kLength = 0.4;
  constexpr double kWidth = 2 * kLength / 20;
  const double bending = 0.2 * kGravity * std::pow(kLength, 3) / 10;
  Cloth cloth = cloth_of(grid_mesh({21, 3, kLength / 20, 0, 2}), {.bending = {bending / 2, bending / 2}, .drag = 15});
  pin_where(cloth, at_root);
  const auto middle = vertices_where(cloth, [](const Vec3d& point) { return std::abs(point.z - kWidth / 2) < 1e-9; });
  Stiffener& seam = cloth.stiffeners.emplace_back(Stiffener{{}, bending / 2 * kWidth});
  for (std::size_t i = 1; i < middle.size(); ++i) seam.edges.push_back({middle[i - 1], middle[i]});
  const Vec3d tip = Run(scene_of({cloth}), setup).step(60).points()[middle.back()];
  EXPECT_NEAR(-tip.y / tip.x / 1.0668, 1, 0.03);
}

SATEEN_SUITE(Construction);

TEST_P(Construction, FoldsToItsAngleTowardsTheFront) {
  for (const double angle : {60.0, -150.0}) {
    Cloth cloth = cloth_of(grid_mesh({5, 3, 0.01}), {.drag = 40});
    pin_where(cloth, [](const Vec3d& point) { return point.x < 0.021; });
    cloth.folds = {{{{6, 7}, {7, 8}}, angle, 0.005}};
    SceneDescription scene = scene_of({cloth});
    scene.gravity = {};
    const std::vector<Vec3d> points = Run(scene, setup).step(40).points();
    EXPECT_NEAR(std::atan2(points[13].y, points[13].x - 0.02) * 180 / std::numbers::pi, angle, 0.5);
  }
}

TEST_P(Construction, DrawsALinkToTheLengthThatItIsGiven) {
  Cloth cloth = strands(1, 1, 0.1, 0, {1, 0, 0});
  cloth.links = {{{{0, 1}}, 10, 0.1, 0.06}};
  cloth.fabric.drag = 40;
  SceneDescription scene = scene_of({cloth});
  scene.gravity = {};
  const std::vector<Vec3d> points = Run(scene, setup).step(30).points();
  EXPECT_NEAR(norm(points[1] - points[0]), 0.06, 1e-4);
}

SATEEN_LARGE_SUITE(FineCantilever);

void expect_elastica(const Settled& result) {
  EXPECT_NEAR(result.value, 1, 0.025);
  EXPECT_LT(result.speed, 1e-3);
}

TEST_P(FineCantilever, DroopsAsTheElasticaWhenStiff) { expect_elastica(cantilever_ratio(1, 0, setup)); }

TEST_P(FineCantilever, DroopsAsTheElasticaWhenLimp) { expect_elastica(cantilever_ratio(100, 0, setup)); }

TEST_P(FineCantilever, DroopsAsTheElasticaOnAnIrregularMesh) { expect_elastica(cantilever_ratio(10, 0.2, setup)); }

TEST_P(FineCantilever, DroopsAsTheElasticaOnAVeryIrregularMesh) { expect_elastica(cantilever_ratio(10, 0.3, setup)); }

// The farthest that a vertex strays in weightless cloth whose every third triangle is wound the other way.
double drift_of(Mesh mesh, const Setup& setup) {
  for (std::size_t i = 0; i < mesh.triangles.size(); i += 3) std::swap(mesh.triangles[i][0], mesh.triangles[i][1]);
  SceneDescription scene = scene_of({cloth_of(mesh, {.bending = {1e-3, 1e-4}})});
  scene.gravity = {};
  const std::vector<Vec3d> points = Run(scene, setup).step(15).points();
  double drift = 0;
  for (std::size_t i = 0; i < points.size(); ++i) drift = std::max(drift, norm(points[i] - mesh.points[i]));
  return drift;
}

// Strain is rounded to 1e-7, which leaves a vertex 1e-7 K / (rho edge) = 0.01 m/s^2 in a random direction. That is
// 0.4 mm in a quarter of a second, and less once neighbours have averaged it.
constexpr double kRoundingDrift = 1e-4;

SATEEN_SUITE(UnloadedCloth);

TEST_P(UnloadedCloth, KeepsACurvedRestShape) {
  Mesh dome = grid_mesh({9, 9, 0.04, 0.3});
  for (Vec3d& point : dome.points) point.y = 0.1 * std::sin(10 * point.x) * std::cos(8 * point.z);
  EXPECT_LT(drift_of(dome, setup), kRoundingDrift);
}

TEST_P(UnloadedCloth, KeepsCreasesThatBringVerticesClose) {
  Mesh pleats = grid_mesh({9, 9, 0.04});
  for (int i = 0; i < 81; ++i) {
    const int fold = i / 9;
    pleats.points[i] = {0.002 * fold, 0.04 * (fold % 2), pleats.points[i].z};
  }
  EXPECT_LT(drift_of(pleats, setup), kRoundingDrift);
}

SATEEN_SUITE(StrainLimit);

TEST_P(StrainLimit, HoldsASheetThatItsWeightWouldStretchTenTimesAsFar) {
  const Settled strain = limited_strain(17, setup);
  EXPECT_NEAR(strain.value, 0.05, 0.002);
  EXPECT_LT(strain.speed, 1e-2);
}

TEST_P(StrainLimit, LeavesSmallerStrainsAlone) {
  Run run(hung_strip({.stretch = {100, 100}, .drag = 20, .strain_limit = 0.05}, {1, 0, 0}), setup);
  const double growth = 0.2 * kGravity / (2 * 100);
  EXPECT_NEAR(run.step(45).mean_of({60, 61, 62}).x - 1, growth, 0.005 * growth);
}

}  // namespace
}  // namespace sateen::test
