// Nothing passes through a collider.
#include <cmath>

#include "tests/engine/executors.h"

namespace sateen::test {
namespace {

// A collider whose top is at the origin.
struct Obstacle {
  std::string name;
  Collider collider;
};

Collider lying(Shape shape, double radius) {
  Collider collider = solid(shape, radius, 4 * radius, {0, -radius, 0});
  collider.placement.rotate = {90, 0, 0};
  return collider;
}

Mesh frustum(double half) {
  Mesh mesh;
  for (const double x : {-half, half}) {
    for (const double z : {-half, half}) mesh.points.insert(mesh.points.end(), {{x, 0, z}, {2 * x, -half / 50, 2 * z}});
  }
  return mesh;
}

// The flat ones are thin, so that a step could pass them whole.
std::vector<Obstacle> obstacles(double half) {
  return {{"sphere", solid(Shape::kSphere, half, 0, {0, -half, 0})},
          {"capsule", lying(Shape::kCapsule, half)},
          {"cylinder", lying(Shape::kCylinder, half)},
          {"box", box({2 * half, half / 50, 2 * half}, {0, -half / 100, 0})},
          {"hull", mesh_collider(frustum(half), {}, Shape::kHull)},
          {"mesh", mesh_collider(grid_mesh({9, 9, half / 4, 0.3}), {-half, 0, -half})},
          {"plane", floor()}};
}

// Whether a point is on the upper side of an obstacle that is far wider than the cloth, and has risen by `lift`.
bool is_above(const Collider& collider, double lift, Vec3d point) {
  point.y -= lift;
  if (collider.radius == 0) return point.y > 0;
  const double along = collider.shape == Shape::kSphere ? point.z : 0;
  return point.y > -collider.radius && std::hypot(point.x, point.y + collider.radius, along) > collider.radius;
}

struct Throw {
  double cloth_speed = 0;  // m/s, down
  double collider_speed = 0;
  int substeps = 0;
};

SceneDescription scene_for(Cloth cloth, Collider collider, const Throw& thrown) {
  cloth.placement.rotate = {7, 20, 3};
  cloth.velocity = {0, -thrown.cloth_speed, 0};
  if (thrown.collider_speed > 0) collider.motion.keys = {{1, {}, {0, thrown.collider_speed, 0}}};
  SceneDescription scene = scene_of({std::move(cloth)}, {std::move(collider)});
  scene.solver.substeps = thrown.substeps;
  return scene;
}

void expect_wide_obstacles_to_hold(const Throw& thrown, const Setup& setup) {
  for (const auto& [name, collider] : obstacles(2)) {
    SCOPED_TRACE(name + ", substeps " + std::to_string(thrown.substeps));
    Run run(scene_for(square(4, 0.1, 0.2), collider, thrown), setup);
    for (int frame = 1; frame <= 3; ++frame) {
      int below = 0;
      for (const Vec3d& point : run.step().points()) {
        below += static_cast<int>(!is_above(collider, thrown.collider_speed * frame / 60, point));
      }
      EXPECT_EQ(below + run.crossings_with(0), 0) << "frame " << frame;
    }
  }
}

// Whether the cloth lies over a point: a ray that rises from it meets an odd number of triangles.
bool covers(const Mesh& cloth, const Vec3d& point) {
  int met = 0;
  for (const Triangle& triangle : cloth.triangles) {
    const Vec3d a = cloth.points[triangle[0]] - point;
    const Vec3d b = cloth.points[triangle[1]] - point;
    const Vec3d c = cloth.points[triangle[2]] - point;
    const Vec3d areas{cross(b, c).y, cross(c, a).y, cross(a, b).y};
    const bool inside = areas.x * areas.y > 0 && areas.y * areas.z > 0;
    met += static_cast<int>(inside && dot(areas, {a.y, b.y, c.y}) * areas.x > 0);
  }
  return met % 2 == 1;
}

// Frames are short, so that the cloth is seen before it has slipped off.
void expect_small_obstacles_to_catch(const Throw& thrown, const Setup& setup) {
  for (const auto& [name, collider] : obstacles(0.02)) {
    if (collider.shape == Shape::kPlane) continue;
    SCOPED_TRACE(name + ", substeps " + std::to_string(thrown.substeps));
    SceneDescription scene = scene_for(square(6, 0.15, 0.05), collider, thrown);
    scene.time.fps = 600;
    Run run(scene, setup);
    for (int frame = 1; frame <= 3; ++frame) {
      EXPECT_EQ(run.step().crossings_with(0), 0) << "frame " << frame;
      EXPECT_TRUE(covers(run.mesh(), {1e-4, thrown.collider_speed * frame / 600 - 1e-4, 2e-4})) << "frame " << frame;
    }
  }
}

SATEEN_SUITE(ThrownCloth);

TEST_P(ThrownCloth, PassesNoShape) {
  for (const int substeps : {0, 1, 2}) expect_wide_obstacles_to_hold({30, 0, substeps}, setup);
}

TEST_P(ThrownCloth, PassesNoShapeAt100MetresASecond) {
  for (const int substeps : {0, 1, 2}) expect_wide_obstacles_to_hold({100, 0, substeps}, setup);
}

TEST_P(ThrownCloth, CatchesOnShapesSmallerThanItsTriangles) {
  for (const int substeps : {0, 1, 2}) expect_small_obstacles_to_catch({30, 0, substeps}, setup);
}

SATEEN_SUITE(ThrownCollider);

TEST_P(ThrownCollider, PassesNoCloth) {
  for (const int substeps : {0, 1, 2}) expect_wide_obstacles_to_hold({0, 30, substeps}, setup);
}

TEST_P(ThrownCollider, PassesNoClothAt100MetresASecond) {
  for (const int substeps : {0, 1, 2}) expect_wide_obstacles_to_hold({0, 100, substeps}, setup);
}

TEST_P(ThrownCollider, CatchesInTrianglesLargerThanItself) {
  for (const int substeps : {0, 1, 2}) expect_small_obstacles_to_catch({0, 30, substeps}, setup);
}

// One triangle on leashes, which keep it from sliding off, falls on a tip at the origin.
void expect_to_rest_on_tip(const Collider& collider, const Setup& setup) {
  Cloth cloth = cloth_of({{{-0.2, 0.01, -0.1}, {0, 0.01, 0.2}, {0.2, 0.01, -0.1}}, {{0, 1, 2}}}, {.drag = 5});
  cloth.leashes = {{all_vertices(cloth), {}, 0.03}};
  Run run(scene_of({cloth}, {collider}), setup);
  for (int frame = 0; frame < 20; ++frame) {
    ASSERT_EQ(run.step().crossings_with(0), 0) << frame;
    ASSERT_TRUE(covers(run.mesh(), {})) << frame;
  }
  EXPECT_NEAR(run.centre().y, 5e-4, 1e-5);
}

SATEEN_SUITE(CoarseTriangle);

TEST_P(CoarseTriangle, RestsOnTheCornerOfABox) {
  // The turn stands the box on its long diagonal.
  Collider cube = box({0.1, 0.1, 0.1}, {0, -std::sqrt(0.0075), 0});
  cube.placement.rotate = 54.7356103 * normalized(Vec3d{-1, 0, 1});
  expect_to_rest_on_tip(cube, setup);
}

TEST_P(CoarseTriangle, RestsOnTheEndOfAThinCapsule) {
  expect_to_rest_on_tip(solid(Shape::kCapsule, 0.001, 0.1, {0, -0.051, 0}), setup);
}

SATEEN_SUITE(OpenMesh);

TEST_P(OpenMesh, KeepsClothOnTheSideItCameFrom) {
  for (const double side : {1.0, -1.0}) {
    Cloth cloth = square(4, 0.1, 0.05 * side);
    cloth.velocity = {0, -3 * side, 0};
    SceneDescription scene = scene_of({cloth}, {mesh_collider(grid_mesh({9, 9, 0.125, 0.3}), {-0.5, 0, -0.5})});
    scene.gravity = side * scene.gravity;
    Run run(scene, setup);
    for (int frame = 0; frame < 30; ++frame) ASSERT_GT(std::min(side * run.step().lowest(), side * run.highest()), 0);
    EXPECT_NEAR(run.centre().y, 5e-4 * side, 2e-5);
  }
}

SATEEN_SUITE(SelfContactOn);

TEST_P(SelfContactOn, PushesNoClothThroughACollider) {
  Cloth heavy = square(5, 0.05, 0.1, {.density = 20, .drag = 20});
  heavy.velocity = {0, -5, 0};
  for (const Collider& surface : {floor(), mesh_collider(grid_mesh({5, 5, 1, 0.3}), {-2, 0, -2})}) {
    for (const SelfContact kind : {SelfContact::kParticles, SelfContact::kCertified}) {
      SceneDescription scene = scene_of({square(5, 0.05, 5e-4), heavy}, {surface});
      scene.solver.self_contact = kind;
      Run run(scene, setup);
      int pairs = 0;
      for (int frame = 0; frame < 20; ++frame) {
        ASSERT_GT(run.step().lowest(), 0) << surface.name;
        pairs += run.report().particle_pairs + run.report().self_contacts;
      }
      EXPECT_GT(pairs, 0);
    }
  }
}

}  // namespace
}  // namespace sateen::test
