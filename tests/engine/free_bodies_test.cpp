// Colliders with a mass, against the laws of rigid bodies and of `compression`.
#include <cmath>
#include <numbers>

#include "tests/engine/worlds.h"

namespace sateen::test {
namespace {

constexpr int kSide = 11;
constexpr double kSpacing = 0.03;
constexpr double kClothMass = 0.2 * 0.3 * 0.3;
constexpr double kThickness = 0.001;
constexpr double kRadius = 0.05;
constexpr double kDegree = std::numbers::pi / 180;

// Each law must hold at two lengths of frame.
constexpr std::array<double, 2> kRates = {60, 240};

SceneDescription at_rate(SceneDescription scene, double fps) {
  scene.time.fps = fps;
  return scene;
}

void run_for(Engine& engine, double seconds) {
  step(engine, static_cast<int>(std::lround(seconds * engine.scene(0)->time.fps)));
}

// A scene needs a cloth. This one is pinned out of the way.
SceneDescription without_cloth(std::vector<Collider> colliders) {
  Cloth scrap = square(2, 0.3, 50);
  pin_where(scrap, [](const Vec3d& /*point*/) { return true; });
  return scene_of({scrap}, std::move(colliders));
}

Vec3d cloth_momentum(const Engine& engine) {
  const Mesh& mesh = *engine.scene(0)->cloths[0].source.mesh;
  const std::vector<Vec3d> velocities = read(engine, Output::kVelocities);
  Vec3d momentum{};
  int first = 0;
  for (const Cloth& cloth : engine.scene(0)->cloths) {
    for (const auto& [a, b, c] : mesh.triangles) {
      const double area = norm(cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a])) / 2;
      momentum +=
          (cloth.fabric.density * area / 3) * (velocities[first + a] + velocities[first + b] + velocities[first + c]);
    }
    first += static_cast<int>(mesh.points.size());
  }
  return momentum;
}

// The ball is over the middle vertex of the top layer.
SceneDescription ball_over_cloth(double mass, double height, double restitution, int layers = 1) {
  std::vector<Cloth> cloths;
  cloths.reserve(layers);
  for (int layer = 0; layer < layers; ++layer) cloths.push_back(square(kSide, kSpacing, (layer + 0.5) * kThickness));
  Collider dropped = ball(kRadius, mass, {0, layers * kThickness + kRadius + height, 0});
  dropped.restitution = restitution;
  return scene_of(cloths, {floor(), dropped});
}

// From the height that its energy would take it to, once it has landed.
double rebound_of(Engine& engine, int collider, double level, double dropped_from) {
  run_for(engine, std::sqrt(2 * dropped_from / kGravity) + 0.008);
  double height = 0;
  for (int frame = 0; frame < engine.scene(0)->time.fps / 30; ++frame) {
    const ColliderState state = engine.colliders()[collider];
    height = std::max(height, state.pose.position.y - level + state.velocity.y * state.velocity.y / (2 * kGravity));
    engine.step();
  }
  return std::sqrt(height / dropped_from);
}

SATEEN_LARGE_SUITE(FreeBall);

TEST_P(FreeBall, LosesTheMomentumThatClothGainsInMidAir) {
  for (const double fps : kRates) {
    for (const int layers : {1, 2}) {
      SceneDescription scene = ball_over_cloth(2, 0.002, 0, layers);
      scene.colliders = {ball(kRadius, 2, {0.007, 0.056, 0.011}, {0, -0.31, 0})};
      scene.gravity = {};
      Engine engine = engine_of({at_rate(scene, fps)}, setup.options);
      run_for(engine, 0.2);
      const Vec3d taken = cloth_momentum(engine);
      const Vec3d lost = 2.0 * (Vec3d{0, -0.31, 0} - engine.colliders()[0].velocity);
      EXPECT_GT(norm(taken), 0.1 * kClothMass * 0.31);
      EXPECT_LT(norm(taken - lost), 0.005 * norm(taken)) << fps << " frames a second, layers: " << layers;
    }
  }
}

// One vertex carries it, on half a thickness to either side.
TEST_P(FreeBall, SinksIntoClothOnTheFloorByItsCompression) {
  for (const double fps : kRates) {
    for (const auto& [mass, compression] : {std::pair{0.5, 1e6}, {2.0, 1e6}, {2.0, 1e5}}) {
      SceneDescription scene = ball_over_cloth(mass, 0.002, 0);
      scene.cloths[0].fabric.compression = compression;
      Engine engine = engine_of({at_rate(scene, fps)}, setup.options);
      run_for(engine, 0.5);
      const std::vector<ColliderState> states = engine.colliders();
      const double sunk = mass * kGravity * kThickness / (compression * kSpacing * kSpacing);
      EXPECT_NEAR(states[1].pose.position.y, kThickness + kRadius - sunk, 1e-5) << fps << " " << mass;
      EXPECT_LT(norm(states[1].velocity), 1e-3);
      EXPECT_NEAR(states[1].wrench.force.y, mass * kGravity, 5e-4 * mass * kGravity);
      EXPECT_NEAR(-states[0].wrench.force.y, (mass + kClothMass) * kGravity, 5e-4 * mass * kGravity);
      EXPECT_EQ(engine.report(0).conflict_frames, 0);
    }
  }
}

TEST_P(FreeBall, StaysWhereItIsPutOnLevelCloth) {
  for (const Vec3d& place : {Vec3d{}, Vec3d{0.004, 0, 0.001}, Vec3d{0.015, 0, 0}, Vec3d{0.02, 0, 0.009}}) {
    SceneDescription scene = scene_of({square(5, kSpacing, kThickness / 2)},
                                      {floor(), ball(kRadius, 2, place + Vec3d{0, kThickness + kRadius, 0})});
    Engine engine = engine_of({scene}, setup.options);
    run_for(engine, 2);
    EXPECT_LT(norm(engine.colliders()[1].velocity), 1e-3) << place.x;
    EXPECT_LT(norm(engine.colliders()[1].pose.position - scene.colliders[1].placement.translate), 2e-3) << place.x;
  }
}

TEST_P(FreeBall, ReboundsFromClothOnTheFloorAtItsRestitution) {
  for (const double fps : kRates) {
    for (const auto& [mass, layers] : {std::pair{0.5, 1}, {2.0, 1}, {2.0, 3}}) {
      // It sinks half a millimetre into a stack, which would count in a short drop.
      const double height = layers == 1 ? 0.005 : 0.03;
      for (const double restitution : {0.0, 0.5}) {
        Engine engine = engine_of({at_rate(ball_over_cloth(mass, height, restitution, layers), fps)}, setup.options);
        EXPECT_NEAR(rebound_of(engine, 1, layers * kThickness + kRadius, height), restitution, 0.1)
            << fps << " frames a second, " << mass << " kg, layers: " << layers;
        EXPECT_EQ(engine.report(0).conflict_frames, 0);
      }
    }
  }
}

TEST_P(FreeBall, DoesNotPunchThroughClothFromHalfAMetre) {
  Engine engine = engine_of({ball_over_cloth(0.5, 0.5, 0)}, setup.options);
  run_for(engine, 0.7);
  EXPECT_NEAR(engine.colliders()[1].pose.position.y, kThickness + kRadius, 5e-5);
  EXPECT_EQ(engine.report(0).conflict_frames, 0);
}

// Stopping it within the fabric takes a hundred times the force that reaches the wall.
TEST_P(FreeBall, IsStoppedByThinClothOnATable) {
  Collider dropped = ball(0.03, 2, {0.003, 0.032, -0.002});
  dropped.velocity = {0, -2.4, 0};
  const Cloth cloth = square(9, 0.01, 1.5e-4, {.thickness = 3e-4});
  Run run(at_rate(scene_of({cloth}, {box({0.3, 0.04, 0.3}, {0, -0.02, 0}), dropped}), 480), setup);
  for (int frame = 0; frame < 8; ++frame) {
    EXPECT_GT(run.step().lowest(), 0) << frame;
  }
}

// It has ten thousand times the cloth's mass, and with these substeps goes six thicknesses in each.
TEST_P(FreeBall, IsStoppedByTheCertificateWhereTheRowsAreTooLate) {
  Collider dropped = ball(0.03, 12.8, {0.003, 0.04, -0.002});
  dropped.velocity = {0, -4, 0};
  SceneDescription scene = scene_of({square(9, 0.01, 5e-4)}, {box({0.3, 0.04, 0.3}, {0, -0.02, 0}), dropped});
  scene.solver.substeps = 1;
  EngineOptions options = setup.options;
  options.fixed_work = true;
  Engine engine = engine_of({at_rate(scene, 660)}, options);
  for (int frame = 0; frame < 20; ++frame) {
    engine.step();
    EXPECT_GT(engine.colliders()[1].pose.position.y, 0.03) << frame;
  }
  EXPECT_EQ(engine.report(0).status, WorldStatus::kOk);
  EXPECT_EQ(engine.report(0).conflict_frames, 0);
  EXPECT_LT(norm(engine.colliders()[1].velocity), 4);
}

TEST_P(FreeBall, HangsInAHammockWhosePinsCarryBothWeights) {
  for (const double fps : kRates) {
    Fabric fabric;
    fabric.damping = 0.02;
    Cloth hammock = square(kSide, kSpacing, 0, fabric);
    pin_where(hammock, [](const Vec3d& point) { return std::abs(std::abs(point.x) - 0.15) < 1e-6; });
    Engine engine = engine_of({at_rate(scene_of({hammock}, {ball(kRadius, 0.5, {0, 0.052, 0})}), fps)}, setup.options);
    run_for(engine, 1.5);
    const double weight = (0.5 + kClothMass) * kGravity;
    EXPECT_NEAR(total(engine, Output::kPinForces).y, weight, 0.01 * weight) << fps;
    EXPECT_NEAR(total(engine, Output::kContactForces).y, -0.5 * kGravity, 0.01 * weight) << fps;
  }
}

// Of 2 g, on 33 x 33 vertices.
// With vertices exactly under the plate's diagonal, rounding picks their rows, and single frames are off by 0.5%.
TEST_P(FreeBall, ALightPlateRestsOnAThousandContacts) {
  const SceneDescription scene = scene_of({square(33, 0.005, kThickness / 2)},
                                          {floor(), with_mass(box({0.2, 0.002, 0.2}, {1e-4, 0.003, 0}), 0.002)});
  Engine engine = engine_of({scene}, setup.options);
  run_for(engine, 0.3);
  const ColliderState plate = engine.colliders()[1];
  EXPECT_NEAR(plate.pose.position.y, kThickness + 0.001, 2e-5);
  EXPECT_LT(norm(plate.velocity), 1e-3);
  EXPECT_NEAR(plate.wrench.force.y, 0.002 * kGravity, 5e-4 * 0.002 * kGravity);
}

TEST_P(FreeBall, RollsOverClothAtFiveSeventhsOfTheSpeedItSlidAt) {
  SceneDescription scene = scene_of({square(31, 0.01, kThickness / 2)},
                                    {floor(2), ball(kRadius, 0.2, {-0.1, kThickness + kRadius, 0}, {0.3, 0, 0})});
  Engine engine = engine_of({scene}, setup.options);
  run_for(engine, 0.1);
  const ColliderState rolling = engine.colliders()[1];
  EXPECT_NEAR(rolling.velocity.x, 0.3 * 5 / 7, 0.01);
  EXPECT_NEAR(-rolling.spin.z * kRadius, rolling.velocity.x, 0.01);
}

SATEEN_SUITE(FreeBody);

double acceleration_down(double angle, Collider body, Collider ground, const EngineOptions& options) {
  SceneDescription scene = without_cloth({std::move(ground), std::move(body)});
  scene.gravity = {kGravity * std::sin(angle), -kGravity * std::cos(angle), 0};
  Engine engine = engine_of({scene}, options);
  run_for(engine, 0.1);
  const double before = engine.colliders()[1].velocity.x;
  run_for(engine, 0.2);
  return (engine.colliders()[1].velocity.x - before) / 0.2;
}

TEST_P(FreeBody, RollsDownASlopeAsItsInertiaSays) {
  const double along = kGravity * std::sin(20 * kDegree);
  const Collider sphere = ball(kRadius, 1, {0, kRadius, 0});
  Collider cylinder = with_mass(solid(Shape::kCylinder, kRadius, 0.2, {0, kRadius, 0}), 1);
  cylinder.placement.rotate = {90, 0, 0};
  const Collider mesh =
      mesh_collider(grid_mesh({.columns = 30, .rows = 9, .spacing = 0.03, .jitter = 0.3}), {-0.1, 0, -0.12});
  EXPECT_NEAR(acceleration_down(20 * kDegree, sphere, floor(), setup.options), along * 5 / 7, 5e-4 * along);
  EXPECT_NEAR(acceleration_down(20 * kDegree, sphere, mesh, setup.options), along * 5 / 7, 5e-4 * along);
  EXPECT_NEAR(acceleration_down(20 * kDegree, cylinder, floor(), setup.options), along * 2 / 3, 5e-4 * along);
}

TEST_P(FreeBody, SticksOrSlidesByCoulombsLaw) {
  const Collider block = with_mass(box({0.1, 0.04, 0.1}, {0, 0.02, 0}), 1);
  const Collider mesh =
      mesh_collider(grid_mesh({.columns = 20, .rows = 9, .spacing = 0.03, .jitter = 0.3}), {-0.1, 0, -0.12});
  const double sliding = kGravity * (std::sin(30 * kDegree) - 0.4 * std::cos(30 * kDegree));
  EXPECT_NEAR(acceleration_down(20 * kDegree, block, floor(), setup.options), 0, 5e-5);
  EXPECT_NEAR(acceleration_down(30 * kDegree, block, floor(), setup.options), sliding, 0.001 * sliding);
  EXPECT_NEAR(acceleration_down(30 * kDegree, block, mesh, setup.options), sliding, 0.001 * sliding);
}

TEST_P(FreeBody, ReboundsFromTheFloorAtItsRestitution) {
  for (const double restitution : {0.0, 0.5, 0.9}) {
    Collider dropped = ball(kRadius, 1, {0, kRadius + 0.1, 0});
    dropped.restitution = restitution;
    Engine engine = engine_of({without_cloth({floor(), dropped})}, setup.options);
    EXPECT_NEAR(rebound_of(engine, 1, kRadius, 0.1), restitution, 0.02);
  }
}

TEST_P(FreeBody, TwoBallsShareTheirMomentumByNewtonsLaw) {
  SceneDescription scene = without_cloth({ball(kRadius, 1, {}, {1, 0, 0}), ball(kRadius, 3, {0.15, 0, 0})});
  scene.gravity = {};
  scene.colliders[1].restitution = 0.6;
  Engine engine = engine_of({scene}, setup.options);
  run_for(engine, 0.1);
  const std::vector<ColliderState> balls = engine.colliders();
  EXPECT_NEAR(balls[0].velocity.x + 3 * balls[1].velocity.x, 1, 1e-6);
  EXPECT_NEAR(balls[1].velocity.x - balls[0].velocity.x, 0.6, 0.01);
}

TEST_P(FreeBody, AStackStandsUnderAHeavyTop) {
  std::vector<Collider> colliders{floor()};
  for (int k = 0; k < 4; ++k)
    colliders.push_back(with_mass(box({0.1, 0.1, 0.1}, {0, 0.05 + 0.1 * k, 0}), k == 3 ? 20 : 0.2));
  Engine engine = engine_of({without_cloth(colliders)}, setup.options);
  run_for(engine, 0.5);
  const std::vector<ColliderState> states = engine.colliders();
  EXPECT_LT(norm(states[4].pose.position - Vec3d{0, 0.35, 0}), 5e-5);
  EXPECT_NEAR(-states[0].wrench.force.y, 20.6 * kGravity, 0.01);
}

TEST_P(FreeBody, ATumblingBoxKeepsItsEnergyAndItsAngularMomentum) {
  Collider brick = with_mass(box({0.1, 0.2, 0.3}, {}), 12);
  brick.spin = {20, 600, 20};
  SceneDescription scene = without_cloth({brick});
  scene.gravity = {};
  Engine engine = engine_of({scene}, setup.options);
  const auto momentum = [&] {
    const ColliderState state = engine.colliders()[0];
    const Vec3d own = rotated(inverse(state.pose.rotation), state.spin);
    return rotated(state.pose.rotation, {0.13 * own.x, 0.1 * own.y, 0.05 * own.z});
  };
  const Vec3d first = momentum();
  const double energy = dot(first, engine.colliders()[0].spin);
  run_for(engine, 1);
  EXPECT_LT(norm(momentum() - first), 1e-6 * norm(first));
  EXPECT_NEAR(dot(momentum(), engine.colliders()[0].spin), energy, 5e-5 * energy);
}

TEST_P(FreeBody, HangsFromClothThatIsAttachedToIt) {
  Fabric fabric;
  fabric.damping = 0.02;
  Cloth strip = square(5, 0.02, 0, fabric);
  strip.placement.rotate = {0, 0, -90};
  pin_where(strip, [](const Vec3d& point) { return point.x < -0.039; });
  const std::vector<int> hem = vertices_where(strip, [](const Vec3d& point) { return point.x > 0.039; });
  Engine engine = engine_of({scene_of({strip}, {ball(0.01, 0.1, {0, -0.06, 0})})}, setup.options);
  engine.attach(hem, std::vector<int>(hem.size(), 0));
  run_for(engine, 0.5);
  EXPECT_NEAR(engine.colliders()[0].wrench.force.y, 0.1 * kGravity, 5e-4);
  EXPECT_NEAR(engine.colliders()[0].pose.position.y, -0.06 - 0.1 * kGravity / 1000, 5e-5);
}

TEST_P(FreeBody, ClothReboundsFromTheFloorAtItsOwnRestitution) {
  Fabric fabric;
  fabric.restitution = 0.5;
  SceneDescription scene = scene_of({square(3, 0.05, 0.01, fabric)}, {floor()});
  scene.gravity = {};
  scene.cloths[0].velocity = {0, -1, 0};
  Engine engine = engine_of({scene}, setup.options);
  step(engine, 2);
  EXPECT_NEAR(total(engine, Output::kVelocities).y / 9, 0.5, 0.02);
}

}  // namespace
}  // namespace sateen::test
