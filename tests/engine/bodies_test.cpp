// Colliders that deform, and targets mounted on them.
#include <algorithm>
#include <cstdlib>
#include <numbers>

#include "host/formats/gltf_character.h"
#include "host/geometry/crossings.h"
#include "host/scene/deformation.h"
#include "host/scene/shapes.h"
#include "tests/engine/executors.h"

namespace sateen::test {
namespace {

constexpr double kPi = std::numbers::pi;

using Map = std::function<Vec3d(const Vec3d& point, double time)>;

class Formula final : public Animation {
 public:
  Formula(std::vector<Vec3d> points, Map map, double duration)
      : points_(std::move(points)), map_(std::move(map)), duration_(duration) {}

  [[nodiscard]] std::vector<Vec3d> points_at(double time) const override {
    std::vector<Vec3d> points = points_;
    for (Vec3d& point : points) point = map_(point, time);
    return points;
  }
  [[nodiscard]] double duration() const override { return duration_; }
  [[nodiscard]] double rate() const override { return 120; }
  [[nodiscard]] std::string as_file() const override { return {}; }

 private:
  std::vector<Vec3d> points_;
  Map map_;
  double duration_;
};

Collider body(const Mesh& mesh, const Map& map, double duration, double blend = 0) {
  Collider collider = mesh_collider(mesh);
  collider.deformation = {.animation = std::make_shared<Formula>(mesh.points, map, duration), .blend = blend};
  return collider;
}

Map steadily(const Vec3d& velocity) {
  return [velocity](const Vec3d& point, double time) { return point + time * velocity; };
}

Mesh slab(const Vec3d& size, const Vec3d& at) { return surface_at(box(size, at), 0); }

// Around y, from the top down; a whole turn closes it.
Mesh cone(std::array<double, 2> heights, std::array<double, 2> radii, double degrees, int columns, int rows) {
  const int cells = degrees == 360 ? columns : columns - 1;
  Mesh mesh;
  for (int row = 0; row < rows; ++row) {
    const double down = row / (rows - 1.0);
    const double radius = std::lerp(radii[0], radii[1], down);
    for (int column = 0; column < columns; ++column) {
      const double angle = (column - cells / 2.0) / cells * degrees * kPi / 180;
      mesh.points.push_back(
          {radius * std::sin(angle), std::lerp(heights[0], heights[1], down), -radius * std::cos(angle)});
      if (row == 0 || column == cells) continue;
      const int here = row * columns + column;
      const int next = row * columns + (column + 1) % columns;
      mesh.triangles.push_back({here - columns, next - columns, next});
      mesh.triangles.push_back({here - columns, next, here});
    }
  }
  return mesh;
}

int crossings(const Run& run, const Collider& collider) {
  return count_crossings(run.mesh(), surface_at(collider, run.report().frames / 60.0));
}

SceneDescription weightless(SceneDescription scene) {
  scene.gravity = {};
  return scene;
}

SATEEN_SUITE(Body);

TEST_P(Body, CarriesTheWeightOfClothAtHalfItsThickness) {
  Run run(scene_of({square(5, 0.02, 0.0006)}, {body(slab({0.3, 0.1, 0.3}, {0, -0.05, 0}), steadily({}), 0)}), setup);
  run.step(sized(30, 15));
  EXPECT_NEAR(run.centre().y, 0.0005, 2e-5);
  const double weight = 0.2 * 0.08 * 0.08 * kGravity;
  EXPECT_NEAR(run.report().contact_force.y, weight, 0.001 * weight);
  EXPECT_GT(run.report().contacts, 0);
  EXPECT_EQ(run.report().self_contacts, 0);
  EXPECT_EQ(run.points().size(), 25U);
}

// The body's vertices own these rows.
TEST_P(Body, CarriesTheWeightOfClothOnItsCorners) {
  const Collider table = body(slab({0.05, 0.1, 0.05}, {0, -0.05, 0}), steadily({}), 0);
  Run run(scene_of({square(2, 0.1, 0.0006, {.bending = {1e-2, 1e-2}})}, {table}), setup);
  const double weight = 0.2 * 0.1 * 0.1 * kGravity;
  EXPECT_NEAR(run.step(15).report().contact_force.y, weight, 0.001 * weight);
}

// Friction takes cloth up to the speed v of what it lies on, over a slip of v^2 / (2 mu g).
TEST_P(Body, ThatOnlyTranslatesDragsClothAsARigidColliderDoes) {
  const Mesh top = slab({0.6, 0.1, 0.3}, {0, -0.05, 0});
  Collider rigid = mesh_collider(top);
  rigid.motion = slide({0.5, 0, 0}, 0, 1);
  const auto slip = [&](const Collider& collider, SelfContact self_contact) {
    SceneDescription scene = scene_of({square(4, 0.02, 0.0005)}, {collider});
    scene.solver.self_contact = self_contact;
    return 0.5 * 12 / 60 - Run(scene, setup).step(12).centre().x;
  };
  const double theory = 0.5 * 0.5 / (2 * 0.4 * kGravity);
  const double of_rigid = slip(rigid, SelfContact::kCertified);
  for (const SelfContact self_contact : {SelfContact::kCertified, SelfContact::kParticles, SelfContact::kOff}) {
    const double found = slip(body(top, steadily({0.5, 0, 0}), 1), self_contact);
    EXPECT_NEAR(found, of_rigid, 0.02 * theory);
    EXPECT_NEAR(found, theory, 0.05 * theory);
  }
}

TEST_P(Body, ThatSwellsStretchesASleeveToItsGirth) {
  const Mesh ball = collider_surface(solid(Shape::kSphere, 0.09, 0, {}));
  const Collider balloon = body(ball, [](const Vec3d& point, double time) { return (1 + 2 * time) * point; }, 1.0 / 6);
  const Cloth sleeve = cloth_of(cone({0.02, -0.02}, {0.1, 0.1}, 360, 32, 3), {.drag = 10});
  Run run(weightless(scene_of({sleeve}, {balloon})), setup);
  for (int frame = 0; frame < 14; ++frame) ASSERT_EQ(crossings(run.step(), balloon), 0) << frame;
  const std::vector<Vec3d> points = run.points();
  for (int vertex = 32; vertex < 64; ++vertex) EXPECT_NEAR(norm(points[vertex]), 0.1205, 0.0012);
  EXPECT_EQ(run.report().conflict_frames, 0);
}

TEST_P(Body, DoesNotTunnelAtSpeed) {
  const Mesh bat = slab({0.2, 0.002, 0.2}, {0, -0.1, 0});
  for (const int substeps : {1, 0}) {
    setup.substeps = substeps;
    const Collider fast = body(bat, steadily({0, sized(50.0, 10.0), 0}), 1);
    Run run(weightless(scene_of({square(4, 0.03, 0)}, {fast})), setup);
    for (int frame = 1; frame <= 2; ++frame) {
      EXPECT_GT(run.step().lowest(), std::ranges::max(deformed_points(fast, frame / 60.0), {}, &Vec3d::y).y);
    }
  }
}

// One body in two parts. The upper sinks 2 cm into the lower, moves 3 cm sideways, and lifts off again.
Collider press() {
  Mesh mesh = grid_mesh({9, 9, 0.03});
  for (Vec3d& point : mesh.points) point -= {0.12, 0, 0.12};
  const int first = static_cast<int>(mesh.points.size());
  const Mesh stamp = slab({0.04, 0.04, 0.04}, {0.003, 0.03, 0.002});
  mesh.points.insert(mesh.points.end(), stamp.points.begin(), stamp.points.end());
  for (const auto& [a, b, c] : stamp.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
  const Map stroke = [](const Vec3d& point, double time) {
    return point.y > 0 ? point + Vec3d{0.1 * time, -0.03 * std::sin(kPi * time / 0.3), 0} : point;
  };
  return body(mesh, stroke, 0.3);
}

SceneDescription pinch() {
  return scene_of({square(8, 0.02, 0.0006, {.drag = 5}), square(6, 0.02, 0.0017, {.drag = 5})}, {press()});
}

TEST_P(Body, ThatCrossesItselfKeepsLayersApartAndLetsThemGo) {
  Run run(pinch(), setup);
  for (int frame = 0; frame < 36; ++frame) ASSERT_EQ(count_crossings(run.step().mesh()), 0) << frame;
  ASSERT_FALSE(run.report().conflicts.empty());
  for (const Conflict& conflict : run.report().conflicts) EXPECT_FALSE(conflict.with_cloth);
  EXPECT_EQ(run.report().status, WorldStatus::kOk);
  EXPECT_EQ(crossings(run, press()), 0);
  EXPECT_GT(run.lowest(), 0);
  EXPECT_LT(run.highest(), 0.01);
  EXPECT_LT(run.greatest_strain(), 0.01);
}

TEST_P(Body, GivesWayToClothOnAFloor) {
  const Map tread = [](const Vec3d& point, double time) {
    return point + Vec3d{0, -0.02 * std::sin(kPi * time / 0.2), 0};
  };
  const Collider foot = body(slab({0.04, 0.04, 0.04}, {0.003, 0.03, 0.002}), tread, 0.2);
  Run run(scene_of({square(6, 0.02, 0.0006, {.drag = 5})}, {floor(), foot}), setup);
  for (int frame = 0; frame < 18; ++frame) ASSERT_GT(run.step().lowest(), 0) << frame;
  EXPECT_GT(run.report().conflict_frames, 0);
  EXPECT_EQ(run.report().status, WorldStatus::kOk);
  EXPECT_EQ(crossings(run, foot), 0);
}

TEST_P(Body, ThatIsDrivenThroughPinnedClothFailsTheRun) {
  Cloth cloth = square(6, 0.02, 0);
  pin_where(cloth, [](const Vec3d& /*point*/) { return true; });
  Run run(scene_of({cloth}, {body(slab({0.04, 0.04, 0.04}, {0.003, 0.03, 0.002}), steadily({0, -0.3, 0}), 0.1)}),
          setup);
  EXPECT_EQ(run.step(1).report().status, WorldStatus::kOk);
  EXPECT_EQ(run.step(4).report().status, WorldStatus::kCrossedCollider);
  EXPECT_GT(run.report().findings.crossings, 0);
}

// The clip stands 3 m away, faces another way, and has the top of the slab 2 cm farther from its bottom.
SceneDescription blended(double blend) {
  const Map elsewhere = [](const Vec3d& point, double /*time*/) {
    return Vec3d{point.z + 3, 1.2 * point.y + 1, -point.x};
  };
  Cloth cloth = square(4, 0.02, 0.0505, {.drag = 20});
  cloth.placement.translate.x += 0.05;
  return scene_of({cloth}, {body(slab({0.3, 0.1, 0.2}, {}), elsewhere, 0, blend)});
}

TEST_P(Body, BlendsToItsFirstPoseBeforeFrameZero) {
  const Run run(blended(0.25), setup);
  EXPECT_EQ(run.report().frames, 0);
  EXPECT_NEAR(run.centre().x, 3, 5e-5);
  EXPECT_NEAR(run.centre().y, 1.0605, 1e-5);
  EXPECT_NEAR(run.centre().z, -0.05, 5e-5);
}

TEST_P(Body, IsUntangledFromInThePoseThatTheBlendStartsIn) {
  SceneDescription scene = blended(0.1);
  scene.cloths[0].placement.rotate = {0, 0, 4};
  const Run run(scene, setup);
  EXPECT_GT(run.report().untangling.crossings_before, 0);
  EXPECT_EQ(crossings(run, scene.colliders[0]), 0);
  EXPECT_GT(run.lowest(), 1.06);
}

// A quarter turn about z in 0.2 s.
Vec3d turning(const Vec3d& point, double time) { return rotated(from_rotation_vector({0, 0, 450 * time}), point); }

Collider wheel() { return body(collider_surface(solid(Shape::kSphere, 0.1, 0, {})), turning, 0.2); }

TEST_P(Body, CarriesPinsInTheFrameOfItsSurface) {
  for (const std::optional<Vec3d>& anchor : {std::optional<Vec3d>(), std::optional(Vec3d{0, -1, 0})}) {
    Cloth cloth = square(3, 0.02, 0.15);
    cloth.pins = {{.vertices = all_vertices(cloth), .motion = {}, .mount = Mount{0, anchor}}};
    Run run(scene_of({cloth}, {wheel()}), setup);
    const std::vector<Vec3d> start = run.points();
    const std::vector<Vec3d> end = run.step(8).points();
    for (std::size_t i = 0; i < end.size(); ++i) EXPECT_LT(norm(end[i] - turning(start[i], 8 / 60.0)), 1e-6);
  }
}

TEST_P(Body, HoldsEachVertexOnALeashOfItsOwnLength) {
  Cloth strips = strands(2, 1, 0.02, 0.05, {0, 1, 0});
  strips.fabric.drag = 10;
  strips.placement.translate = {0, 0.2, 0};
  strips.leashes = {{.vertices = {1, 3}, .motion = {}, .distances = {0.01, 0.04}, .mount = Mount{}}};
  setup.substeps = 6;
  Run run(scene_of({strips}, {wheel()}), setup);
  const std::vector<Vec3d> start = run.points();
  const std::vector<Vec3d> end = run.step(90).points();
  EXPECT_LT(norm(end[1] - turning(start[1], 0.2) - Vec3d{0, -0.01, 0}), 1e-3);
  EXPECT_LT(norm(end[3] - turning(start[3], 0.2) - Vec3d{0, -0.04, 0}), 1e-3);
}

TEST_P(Body, HoldsStripsOffItselfWithBackstops) {
  Cloth strip = strands(1, 1, 0.02, 0, {1, 0, 0});
  strip.fabric.drag = 10;
  strip.placement.translate = {0, 0.1, 0};
  strip.backstops = {{.vertices = {0, 1}, .motion = {}, .radius = 10, .distances = {0.02, 0.025}, .mount = Mount{}}};
  setup.substeps = 6;
  Run run(scene_of({strip}, {body(slab({1, 0.1, 1}, {0, -0.05, 0}), steadily({0, 0.3, 0}), 0.1)}), setup);
  const std::vector<Vec3d> end = run.step(30).points();
  EXPECT_NEAR(end[0].y, 0.11, 1e-5);
  EXPECT_NEAR(end[1].y, 0.105, 1e-5);
}

std::vector<float> bits_after(const std::vector<SceneDescription>& scenes, int world, const EngineOptions& options) {
  std::vector<std::shared_ptr<const SceneDescription>> shared;
  shared.reserve(scenes.size());
  for (const SceneDescription& scene : scenes) shared.push_back(std::make_shared<SceneDescription>(scene));
  Engine engine(shared, options);
  // What came before a reset leaves no trace.
  if (scenes.size() > 1) {
    for (int frame = 0; frame < 4; ++frame) engine.step();
    engine.reset();
  }
  for (int frame = 0; frame < 6; ++frame) engine.step();
  const auto first = engine.positions()->begin();
  return {first + 3 * engine.offsets()[world], first + 3 * engine.offsets()[world + 1]};
}

TEST(BodyBits, AreTheSameOnAnyThreadsBuffersBatchAndExecutor) {
  SceneDescription scene = pinch();
  scene.colliders[0].deformation->blend = 0.03;
  scene.cloths[0].leashes = {{.vertices = {0, 7}, .motion = {}, .distance = 0.001, .mount = Mount{}}};
  const std::vector<float> expected = bits_after({scene}, 0, on_cpu());
  EXPECT_EQ(bits_after({scene}, 0, {.device = "cpu", .threads = 3}), expected);
  EXPECT_EQ(bits_after({scene}, 0, {.device = "cpu", .threads = 1, .pair_capacity = 1}), expected);
  const std::vector batch{blended(0.1), scene, scene_of({square(4, 0.02, 0.001)}, {floor()})};
  EXPECT_EQ(bits_after(batch, 1, {.device = "cpu", .threads = 1, .pack_worlds = true}), expected);
  EXPECT_EQ(bits_after({scene}, 0, on_checked_runtime()), expected);
}

SATEEN_LARGE_SUITE(Character);

Cloth hung_from_its_top(Mesh mesh, const Vec3d& anchor) {
  Cloth cloth = cloth_of(std::move(mesh), {.bending = {5e-6, 5e-6}, .drag = 1});
  const double top = cloth.source.mesh->points[0].y;
  pin_where(cloth, [&](const Vec3d& point) { return point.y == top; });
  cloth.pins[0].mount = {0, anchor};
  return cloth;
}

// profiling/walk.py runs ten cycles. Cloth that is caught on the body stays through it.
TEST_P(Character, WalksACycleInACapeAndASkirt) {
  const char* folder = std::getenv("SATEEN_DATA");
  if (folder == nullptr) GTEST_SKIP() << "set SATEEN_DATA to the folder of real meshes";
  const GltfCharacter character(std::filesystem::path(folder) / "rigged/CesiumMan.glb");
  std::vector<std::string> warnings;
  Collider man = mesh_collider(character.bind_pose());
  man.deformation = {.animation = character.clip(0, warnings), .loop = true, .blend = 0.5};
  Run run(scene_of({hung_from_its_top(cone({1.15, 0.35}, {0.14, 0.45}, 110, 15, 20), {0, 1.08, -0.1}),
                    hung_from_its_top(cone({0.8, 0.36}, {0.15, 0.28}, 360, 36, 12), {0, 0.8, -0.1})},
                   {man}),
          setup);
  int last_clear = 0;
  for (int frame = 1; frame <= 120; ++frame) {
    ASSERT_EQ(count_crossings(run.step().mesh()), 0) << frame;
    if (crossings(run, man) == 0 && run.greatest_strain() < 0.1) last_clear = frame;
  }
  EXPECT_GT(last_clear, 90);
  EXPECT_EQ(run.report().status, WorldStatus::kOk);
}

}  // namespace
}  // namespace sateen::test
