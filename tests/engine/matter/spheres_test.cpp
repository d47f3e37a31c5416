// Vertices that are nominated as rigid spheres.
#include <fmt/format.h>

#include <cmath>

#include "tests/engine/matter/lab.h"

namespace sateen::test {
namespace {

constexpr std::string_view kOverFloor = R"({"colliders": [{"shape": "plane"}],
  "cloths": [{"particles": {"points": [[0, 0.07, 0], [1, 0.07, 0]], "radius": 0.002}}]})";

SATEEN_SUITE(Spheres);

TEST_P(Spheres, ReboundAtTheirRestitution) {
  for (const double restitution : {0.0, 0.3, 0.6, 0.9}) {
    Lab lab(kOverFloor, setup.options);
    lab.nominate_one(0, {.radius = 0.02, .restitution = restitution});
    const double speed = lab.run(7).velocity(0).y;
    const double height = lab.at(0).y - 0.02 + speed * speed / (2 * kGravity);
    EXPECT_NEAR(std::sqrt(std::max(height, 0.0) / 0.05), restitution, 0.02);
  }
}

TEST_P(Spheres, ReboundSquarelyFromABoxAtAnySpeed) {
  for (const double speed : {1.0, 7.0, 100.0}) {
    Lab lab(kOverFloor, setup.options,
            {"gravity=[0,0,0]", "cloths.0.particles.points=[[0.002,0.0217,0]]",
             fmt::format("cloths.0.velocity=[0,{},0]", -speed),
             R"(colliders.0={"shape": "box", "size": [1, 1, 1], "translate": [0, -0.5, 0]})"});
    lab.nominate_one(0, {.radius = 0.01, .restitution = 0.9});
    EXPECT_LT(norm(lab.run(1).velocity(0) - Vec3d{0, 0.9 * speed, 0}), 0.005 * speed);
  }
}

TEST_P(Spheres, DoNotReboundFromClothOnTheFloor) {
  for (const double mass : {0.001, 0.1}) {
    Lab lab(kOverFloor, setup.options,
            {"cloths.0.particles.points=[[0.004,0.061,0.007]]", fmt::format("cloths.0.particles.mass={}", mass),
             R"(cloths.1={"sheet": {"size": 0.06, "spacing": 0.02}, "translate": [0, 0.0005, 0]})"});
    lab.nominate_one(0, {.radius = 0.01, .restitution = 0.5});
    const double speed = lab.run(8).velocity(0).y;
    EXPECT_LT(lab.at(0).y - 0.011 + speed * speed / (2 * kGravity), 0.3 * 0.3 * 0.05);
  }
}

TEST_P(Spheres, ShareTheirMomentumByNewtonsLaw) {
  Lab lab(
      R"({"gravity": [0, 0, 0], "cloths": [{"particles": {"points": [[0, 0, 0]], "mass": 0.3}, "velocity": [1, 0, 0]},
                                               {"particles": {"points": [[0.05, 0, 0]], "mass": 0.01}}]})",
      setup.options);
  lab.nominate_one(0, {.radius = 0.02, .restitution = 0.7});
  lab.nominate_one(1, {.radius = 0.01});
  lab.run(4);
  EXPECT_NEAR(lab.velocity(1).x - lab.velocity(0).x, 0.7, 0.001);
  EXPECT_NEAR(30 * lab.velocity(0).x + lab.velocity(1).x, 30, 5e-4);
}

TEST_P(Spheres, DoNotPassAThinWallAtAHundredMetresASecond) {
  for (
      const std::string wall :
      {R"(colliders=[{"shape": "box", "size": [0.001, 1, 1]}])",
       R"(cloths.1={"sheet": {"size": 1, "spacing": 1}, "rotate": [0, 0, 90], "pins": [{"vertices": [0, 1, 2, 3]}]})"}) {
    Lab lab(R"({"cloths": [{"particles": {"points": [[-0.7, 0.1, 0.05]]}, "velocity": [100, 0, 0]}],
                "spheres": [{"cloth": 0, "vertices": [0], "radius": 0.002}]})",
            setup.options, {wall});
    EXPECT_LT(lab.run(1).at(0).x, -0.0005) << wall;
    EXPECT_LT(lab.run(1).at(0).x, -0.0005) << wall;
  }
}

TEST_P(Spheres, FallExactlyLikeTheirPlainNeighbours) {
  for (const double mass : {1e-5, 0.003, 70.0}) {
    Lab lab(kOverFloor, setup.options, {fmt::format("cloths.0.particles.mass={}", mass), "colliders=null"});
    lab.run(2).nominate_one(0, {.radius = 0.02});
    lab.run(4);
    EXPECT_EQ(lab.at(0).y, lab.at(1).y);
    EXPECT_NEAR(lab.velocity(0).y, -0.1 * kGravity, 1e-5);
  }
}

TEST_P(Spheres, RollDownASlopeAtFiveSevenths) {
  Lab lab(kOverFloor, setup.options, {"cloths.0.particles.points=[[0, 0.02, 0]]", "gravity=[2, -9, 0]"});
  lab.nominate_one(0, {.radius = 0.02});
  const double speed = lab.run(18).velocity(0).x;
  EXPECT_NEAR(speed, 5.0 / 7 * 2 * 0.3, 2e-4);
  EXPECT_NEAR(lab.nominated()[0].spin[2], -speed / 0.02, 0.01);
}

TEST_P(Spheres, SlowByTheirTwoDampings) {
  Lab lab(kOverFloor, setup.options, {"cloths.0.particles.points=[[0, 0.02, 0]]", "cloths.0.velocity=[0.3, 0, 0]"});
  lab.nominate_one(0, {.radius = 0.02, .tag = 7});
  lab.run(6).set_positions(std::array{0}, std::array{0.F, 5.F, 0.F});
  const double speed = lab.velocity(0).x;
  const double spin = lab.nominated()[0].spin[2];
  EXPECT_NEAR(speed, 5.0 / 7 * 0.3, 2e-4);
  lab.nominate_one(0, {.radius = 0.02, .linear_damping = 2, .angular_damping = 5, .tag = 8});
  EXPECT_NEAR(lab.run(12).velocity(0).x / speed, std::exp(-0.4), 2e-4);
  EXPECT_NEAR(lab.nominated()[0].spin[2] / spin, std::exp(-1.0), 1e-4);
  EXPECT_EQ(lab.nominated()[0].nomination.tag, 8);
}

TEST_P(Spheres, StayInTheirClothAndPropItUpUntilTheyAreOrdinary) {
  Lab lab(R"({"colliders": [{"shape": "plane"}], "solver": {"drag": 10},
    "cloths": [{"sheet": {"size": 0.2, "spacing": 0.025}, "translate": [0, 0.012, 0]}]})",
          setup.options);
  lab.nominate_one(36, {.radius = 0.01});
  EXPECT_NEAR(lab.run(15).at(36).y, 0.01, 5e-6);
  EXPECT_NEAR(norm(lab.at(37) - lab.at(36)), 0.025, 5e-6);
  EXPECT_NEAR(lab.at(44).y, 0.0005, 5e-6);
  lab.make_ordinary(std::array{lab.handles()[36]});
  EXPECT_NEAR(lab.run(15).at(36).y, 0.0005, 5e-6);
  EXPECT_TRUE(lab.nominated().empty());
}

TEST_P(Spheres, StayPinnedAndCarryWhatFallsOnThem) {
  Lab lab(R"({"cloths": [{"particles": {"points": [[0, 0, 0]]}, "pins": [{"vertices": [0]}]},
    {"sheet": {"size": 0.06, "spacing": 0.02}, "translate": [0, 0.055, 0]}]})",
          setup.options);
  lab.nominate_one(0, {.radius = 0.05, .friction = 1});
  EXPECT_EQ(norm(lab.run(12).at(0)), 0);
  for (int vertex = 1; vertex < lab.count(); ++vertex) EXPECT_GT(norm(lab.at(vertex)), 0.0503);
  // The middle cell, which still rocks about its diagonal.
  EXPECT_NEAR((lab.at(6).y + lab.at(7).y + lab.at(10).y + lab.at(11).y) / 4, 0.05, 0.002);
}

}  // namespace
}  // namespace sateen::test
