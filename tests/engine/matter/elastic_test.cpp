// Strands, spring grids, solids and fields, against theory.
#include <fmt/format.h>

#include <cmath>

#include "host/model/surface.h"
#include "kernels/terms/solid/law.h"
#include "tests/engine/matter/lab.h"

namespace sateen::test {
namespace {

// The root of a rising function.
template <class Function>
double root_of(double low, double high, const Function& function) {
  for (int step = 0; step < 60; ++step) (function((low + high) / 2) < 0 ? low : high) = (low + high) / 2;
  return low;
}

SATEEN_SUITE(Strands);

TEST_P(Strands, HangInACatenary) {
  Lab lab(R"({"solver": {"drag": 8}, "cloths": [{
    "strand": {"points": [[-0.4, 0, 0], [0, -0.3, 0], [0.4, 0, 0]], "spacing": 0.025, "bending": 1e-8},
    "pins": [{"vertices": [0, 40]}]}]})",
          setup.options);
  const double a = root_of(0.1, 10, [](double guess) { return 0.5 - guess * std::sinh(0.4 / guess); });
  const double sag = a * (std::cosh(0.4 / a) - 1);
  lab.run(100);
  for (int vertex = 0; vertex <= 40; ++vertex) {
    const double arc = vertex / 40.0 - 0.5;
    const Vec3d exact{a * std::asinh(arc / a), std::hypot(a, arc) - a - sag, 0};
    EXPECT_LT(norm(lab.at(vertex) - exact), 0.01 * sag) << vertex;
  }
}

TEST_P(Strands, GainNoEnergyAsTheyWhip) {
  for (const std::string stretch : {"50", "5000"}) {
    Lab lab(R"({"solver": {"self_contact": "off"}, "cloths": [{
      "strand": {"points": [[0, 0, 0], [0.5, 0, 0]], "spacing": 0.02}, "pins": [{"vertices": [0]}]}]})",
            setup.options, {"cloths.0.strand.stretch=" + stretch});
    for (int part = 0; part < sized(15, 1); ++part) {
      const std::vector<Vec3f> velocities = lab.run(10).values(Output::kVelocities);
      double energy = 0;
      for (int vertex = 1; vertex <= 25; ++vertex) {
        energy += (vertex < 25 ? 1 : 0.5) / 25 *
                  (dot(velocities[vertex], velocities[vertex]) / 2 + kGravity * lab.at(vertex).y);
      }
      EXPECT_LT(energy, 0.01 * kGravity * 0.25) << stretch << " " << part;
    }
  }
}

TEST_P(Strands, BendAsABeam) {
  Lab lab(R"({"solver": {"drag": 30}, "cloths": [{
    "strand": {"points": [[-0.005, 0, 0], [0.195, 0, 0]], "spacing": 0.01, "bending": 1e-3, "density": 0.01},
    "pins": [{"vertices": [0, 1]}]}]})",
          setup.options);
  // The clamp is half way between the two pins.
  const double drop = 0.01 * kGravity * std::pow(0.195, 4) / (8 * 1e-3);
  EXPECT_NEAR(-lab.run(50).at(20).y, drop, 0.03 * drop);
}

TEST_P(Strands, LieOnEachOtherAndOnTheFloor) {
  Lab lab(R"({"solver": {"drag": 5}, "colliders": [{"shape": "plane"}], "cloths": [
    {"strand": {"points": [[-0.05, 0.003, 0], [0.05, 0.003, 0]], "spacing": 0.01, "thickness": 0.004}},
    {"strand": {"points": [[0.003, 0.02, -0.05], [0.003, 0.02, 0.05]], "spacing": 0.01, "thickness": 0.004}}]})",
          setup.options);
  lab.run(20);
  EXPECT_NEAR(lab.at(5).y, 0.002, 5e-6);
  EXPECT_NEAR(lab.at(16).y, 0.006, 5e-5);
  EXPECT_LT(lab.at(11).y, 0.003);
}

TEST_P(Strands, HandTheirWeightToTheClothThatTheyAreJoinedTo) {
  Lab lab(R"({"solver": {"drag": 20}, "joins": [{"cloths": ["cord", "sheet"], "vertices": [[0, 4]]}], "cloths": [
    {"name": "sheet", "sheet": {"size": 0.1, "spacing": 0.05}, "pins": [{"vertices": [0, 2, 6, 8]}]},
    {"name": "cord", "strand": {"points": [[0, -0.002, 0], [0, -0.202, 0]], "spacing": 0.02, "density": 0.02}}]})",
          setup.options);
  double carried = 0;
  for (const Vec3f& force : lab.run(40).values(Output::kPinForces)) carried += force.y;
  EXPECT_NEAR(carried, (0.002 + 0.004) * kGravity, 5e-4);
  EXPECT_NEAR(norm(lab.at(9) - lab.at(4)), 0.002, 2e-5);
}

constexpr std::string_view kHangingGrid = R"({"solver": {"drag": 20, "self_contact": "off"},
  "fabrics": {"net": {"density": 1}},
  "cloths": [{"sheet": {"size": 0.2, "spacing": 0.02}, "rotate": [0, 0, -90], "fabric": "net",
              "springs": {"structural": 20, "shear": 0, "bend": 0},
              "pins": [{"vertices": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}]}]})";

SATEEN_SUITE(SpringGrids);

TEST_P(SpringGrids, StretchByHookesLaw) {
  Lab lab(kHangingGrid, setup.options);
  // Ten springs in a row, each under the nodes below it, of which the last is half a node.
  const double growth = 0.02 * 0.02 * kGravity / 20 * 50;
  EXPECT_NEAR(-0.1 - lab.run(40).at(115).y, growth, 0.005 * growth);
}

TEST_P(SpringGrids, HoldTheirLimitUnderAHeavyLoad) {
  Lab lab(kHangingGrid, setup.options,
          {"fabrics.net.strain_limit=0.1", "cloths.0.springs.shear=10", "cloths.0.springs.bend=5"});
  // 2 N on each of the lowest nodes would stretch the springs alone to several times their length.
  std::vector<float> forces(3UL * 121);
  for (int frame = 1; frame <= 20; ++frame) {
    for (std::size_t vertex = 110; vertex < 121; ++vertex) forces[3 * vertex + 1] = -0.1F * static_cast<float>(frame);
    lab.set_forces(std::array{0}, forces);
    lab.run(1);
  }
  lab.run(10);
  std::vector<std::string> warnings;
  const Surface surface = make_surface(*lab.scene(0), warnings);
  ASSERT_EQ(surface.links.size(), 2 * 110 + 2 * 100 + 2 * 99);
  double most = 0;
  for (const Link& link : surface.links)
    most = std::max(most, norm(lab.at(link.ends[0]) - lab.at(link.ends[1])) / link.length);
  EXPECT_NEAR(most, 1.1, 0.01);
}

double energy_of(const SolidLaw<double>& law, const Axes<double>& axes) {
  const auto& [a, b, c] = axes.at;
  const double swelling = dot(a, cross(b, c)) - 1;
  return law.mu / 2 * (dot(a, a) + dot(b, b) + dot(c, c) - 3) - law.mu * swelling +
         law.lambda / 2 * swelling * swelling;
}

TEST(SolidRow, IsTheGradientOfItsEnergyAndLeavesRotationUndamped) {
  const SolidLaw<double> law{3, 7, 0, 1};
  const Axes<double> axes{{{1.1, 0.2, -0.1}, {0.05, 0.8, 0.3}, {-0.2, 0.1, 1.3}}};
  Axes<double> turned = axes;
  for (Vec3d& axis : turned.at) axis = {-axis.y, axis.x, axis.z};
  Block<double> blocks[3];
  solid_blocks<double>({3, 7, 50, 1}, axes, turned, blocks);
  for (int k = 0; k < 3; ++k) {
    const Vec3d nudge{1e-7, -2e-7, 3e-7};
    Axes<double> nudged = axes;
    nudged.at[k] += nudge;
    EXPECT_NEAR(-dot(blocks[k].force, nudge), energy_of(law, nudged) - energy_of(law, axes), 1e-11);
  }
}

// Pa, on the first area, for a Young's modulus of 1 and free sides.
double unit_stress(double stretch, double poisson) {
  const double mu = 1 / (2 * (1 + poisson));
  const auto pressure = [&](double side) { return mu / (1 - 2 * poisson) * (stretch * side * side - 1) - mu; };
  const double side = root_of(0.5, 2, [&](double guess) { return mu + pressure(guess) * stretch; });
  return mu * stretch + pressure(side) * side * side;
}

// Half of the pad's own weight loads it too.
std::vector<std::string> pad_settings(double spacing) {
  const double load = (0.515 + 300 * 16e-6 / 2) * kGravity / 16e-4;
  return {fmt::format("cloths.0.solid.young={}", -load / unit_stress(0.9029, 0.3)),
          fmt::format("cloths.0.solid.spacing={}", spacing)};
}

constexpr std::string_view kPad = R"({"fabrics": {"slick": {"friction": 0, "damping": 0.015}},
  "cloths": [{"solid": {"box": [0.04, 0.01, 0.04], "density": 300}, "fabric": "slick", "translate": [0, 0.0055, 0]}],
  "colliders": [{"shape": "box", "size": [0.06, 0.004, 0.06], "mass": 0.515, "translate": [0, 0.013, 0]}, {"shape": "plane"}]})";

SATEEN_LARGE_SUITE(Pads);

// With no friction a pad shoots out from under its load like soap, so the middle of its underside is pinned.
TEST_P(Pads, SinkUnderAPlateAsTheirEnergySays) {
  std::vector<std::string> settings = pad_settings(0.00286);
  settings.emplace_back(R"(cloths.0.pins=[{"vertices": [427]}])");
  Lab lab(kPad, setup.options, settings);
  ASSERT_EQ(lab.count(), 900);
  lab.run(10);
  double height = 0;
  for (int column = 0; column < 225; ++column) {
    const int foot = column / 15 * 60 + column % 15;
    height += (lab.at(foot + 45).y - lab.at(foot).y) / 225;
  }
  RecordProperty("stretch", std::to_string(height / 0.01));
  EXPECT_NEAR(height / 0.01, 0.9029, 5e-5);
  EXPECT_LT(norm(lab.colliders()[0].velocity), 1e-3);
}

SATEEN_SUITE(Solids);

TEST_P(Solids, TakeTheMomentumThatAPlateLosesInMidAir) {
  std::vector<std::string> settings = pad_settings(sized(0.00286, 0.01));
  settings.insert(settings.end(),
                  {"gravity=[0,0,0]", "colliders.1.translate=[0,-1,0]", "colliders.0.velocity=[0,-0.3,0]"});
  Lab lab(kPad, setup.options, settings);
  std::vector<std::string> warnings;
  const Surface surface = make_surface(*lab.scene(0), warnings);
  const std::vector<Vec3f> velocities = lab.run(2).values(Output::kVelocities);
  Vec3d taken{};
  for (int vertex = 0; vertex < lab.count(); ++vertex)
    taken += surface.mass[vertex] * vec_cast<double>(velocities[vertex]);
  EXPECT_LT(taken.y, -0.9 * 0.3 * 300 * 16e-6);
  EXPECT_LT(norm(taken - 0.515 * (Vec3d{0, -0.3, 0} - lab.colliders()[0].velocity)), 0.005 * norm(taken));
}

TEST_P(Solids, HangFromPinsAsLongAsTheirWeightMakesThem) {
  Lab lab(R"({"solver": {"drag": 60}, "cloths": [{"rotate": [0, 0, -90], "pins": [{"vertices": [0, 1, 2, 3]}],
    "solid": {"box": [0.4, 0.02, 0.02], "spacing": 0.02, "young": 1e6, "poisson": 0}}]})",
          setup.options);
  const double growth = 1000 * kGravity * 0.4 * 0.4 / (2 * 1e6);
  EXPECT_NEAR(-0.2 - lab.run(sized(20, 12)).at(83).y, growth, 0.005 * growth);
}

SATEEN_SUITE(Fields);

constexpr std::string_view kDust = R"({"gravity": [0, 0, 0],
  "cloths": [{"particles": {"points": [[1, 0, 0], [0, 0, 3]], "mass": 0.02}}]})";

TEST_P(Fields, AccelerateAsTheirKindSays) {
  const auto velocities = [&](const std::string& field) {
    Lab lab(kDust, setup.options, {"fields=[" + field + "]"});
    return std::pair{lab.run(3).velocity(0), lab.velocity(1)};
  };
  const auto [near, far] = velocities(R"({"kind": "radial", "strength": 2, "reach": 2})");
  EXPECT_LT(norm(near - Vec3d{0.05, 0, 0}), 1e-4);
  EXPECT_LT(norm(far), 1e-20);
  EXPECT_LT(norm(velocities(R"({"kind": "vortex", "strength": 2})").first - Vec3d{0, 0, -0.1}), 2e-4);
  const auto brief =
      velocities(R"({"kind": "uniform", "strength": 6, "direction": [0, 2, 0], "start": 0.0125, "end": 0.0375})");
  EXPECT_LT(norm(brief.second - Vec3d{0, 0.15, 0}), 1e-5);
}

TEST_P(Fields, ForcesOfAProgramLastUntilAReset) {
  Lab lab(kDust, setup.options);
  lab.set_forces(std::array{0}, std::array{0.F, 0.F, 0.F, 0.4F, 0.F, 0.F});
  EXPECT_LT(norm(lab.run(3).velocity(1) - Vec3d{1, 0, 0}), 1e-5);
  lab.reset();
  EXPECT_EQ(norm(lab.run(1).velocity(1)), 0);
}

}  // namespace
}  // namespace sateen::test
