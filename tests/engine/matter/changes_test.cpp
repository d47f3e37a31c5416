// Particles that come and go, and their handles.
#include "sateen/error.h"
#include "sateen/sateen.h"
#include "tests/engine/matter/lab.h"

namespace sateen::test {
namespace {

constexpr std::string_view kRow = R"({"colliders": [{"shape": "plane"}], "cloths": [
  {"particles": {"points": [[0, 0.03, 0], [0.1, 0.03, 0], [0.2, 0.03, 0]]}},
  {"sheet": {"size": 0.1, "spacing": 0.05}, "translate": [1, 0.0005, 0]}]})";
constexpr std::array kFirst{0};

SATEEN_SUITE(Particles);

TEST_P(Particles, KeepTheirNominationWhenOthersAreRemoved) {
  Lab lab(kRow, setup.options);
  const std::vector<Handle> handles = lab.handles();
  lab.nominate_one(1, {.radius = 0.02, .tag = 42});
  lab.run(1).remove_particles(std::array{handles[0], handles[2]});
  const Vec3d left = lab.at(0);
  ASSERT_EQ(lab.run(12).nominated().size(), 1);
  EXPECT_EQ(lab.nominated()[0].handle, handles[1]);
  EXPECT_EQ(lab.nominated()[0].nomination.tag, 42);
  EXPECT_LT(norm(lab.at(lab.vertices_of(std::array{handles[1]})[0]) - Vec3d{0.1, 0.02, 0}), 1e-4);
  EXPECT_EQ(lab.at(0), left);
  EXPECT_EQ(lab.handles()[0], kNoHandle);
}

TEST_P(Particles, ReuseAPlaceButNeverAHandle) {
  Lab lab(kRow, setup.options);
  const std::array drop{Particle{.position = {1.01, 0.02, 0.01}, .radius = 0.004}};
  const std::vector<Handle> first = lab.add_particles(kFirst, drop);
  EXPECT_NEAR(lab.run(12).at(12).y, 0.005, 1e-5);
  lab.remove_particles(first);
  const std::vector<Handle> second = lab.add_particles(kFirst, drop);
  EXPECT_EQ(lab.vertices_of(second), std::vector{12});
  EXPECT_NEAR(lab.at(12).y, 0.02, 1e-8);
  EXPECT_THROW((void)lab.vertices_of(first), Error);
  EXPECT_THROW(lab.nominate(first, std::array{Nomination{}}), Error);
  lab.reset();
  EXPECT_EQ(lab.count(), 12);
  EXPECT_NE(lab.add_particles(kFirst, drop), second);
  EXPECT_THROW(lab.remove_particles(second), Error);
}

TEST_P(Particles, TakeTheirTrianglesWithThem) {
  Lab lab(kRow, setup.options);
  lab.remove_particles(std::array{lab.handles()[7]});
  EXPECT_EQ(lab.run(2).triangles(0).size(), 2);
  // Two corners of the sheet were in no other triangle.
  EXPECT_EQ(std::ranges::count(lab.handles(), kNoHandle), 3);
}

TEST_P(Particles, FromOnePlacePileUpUnderParticleSelfContact) {
  Lab lab(kRow, setup.options, {"solver.self_contact=particles"});
  for (int drop = 0; drop < 2; ++drop) {
    lab.add_particles(kFirst, std::array{Particle{.position = {2, 0.02, 0}}});
    lab.run(8);
  }
  EXPECT_NEAR(norm(lab.at(13) - lab.at(12)), 0.01, 5e-5);
}

TEST_P(Particles, LeaveTheBitsOfOtherWorldsAloneAndComeBackWithARestore) {
  Lab alone(kRow, setup.options);
  Lab lab(kRow, setup.options, {}, 3);
  lab.run(3).add_particles(kFirst, std::array{Particle{.position = {1, 0.01, 0}, .velocity = {0.1, 0, 0}}});
  lab.nominate_one(12, {});
  const std::vector<SavedWorld> saved = lab.run(2).save(kFirst);
  const std::vector<float> later = lab.run(3).world(0);
  EXPECT_EQ(lab.world(1), alone.run(8).world(0));
  lab.restore(std::array{2}, saved);
  lab.reset(kFirst);
  EXPECT_EQ(lab.run(3).world(2), later);
  EXPECT_EQ(lab.run(5).world(0), alone.world(0));
}

TEST_P(Particles, RefuseWhatCannotBeAndStayAsTheyWere) {
  Lab lab(kRow, setup.options);
  const std::vector<float> before = lab.run(2).world(0);
  EXPECT_THROW(lab.add_particles(kFirst, std::array{Particle{.mass = 0}}), Error);
  EXPECT_THROW(lab.add_particles(std::array{1}, std::array{Particle{}}), Error);
  EXPECT_THROW(lab.nominate_one(0, {.restitution = 2}), Error);
  EXPECT_THROW(lab.remove_particles(lab.handles()), Error);
  EXPECT_THROW(lab.remove_particles(std::array{kNoHandle}), Error);
  EXPECT_EQ(lab.world(0), before);
  EXPECT_EQ(lab.run(1).world(0), Lab(kRow, setup.options).run(3).world(0));
}

TEST(PublicApi, AddsPushesNominatesAndRemoves) {
  Simulation simulation({Scene::parse(kRow)}, {.device = "cpu"});
  const std::vector<Handle> added = simulation.add_particles(0, std::array{Particle{.position = {5, 1, 0}, .mass = 2}});
  simulation.nominate(added, {.tag = 3});
  std::vector<float> forces(simulation.positions().size());
  forces[3 * 12 + 1] = 2 * kGravity;
  simulation.set_forces(0, forces);
  simulation.step();
  EXPECT_NEAR(simulation.positions()[3 * simulation.vertices_of(added)[0] + 1], 1, 1e-6);
  EXPECT_EQ(simulation.nominated().at(0).nomination.tag, 3);
  simulation.make_ordinary(added);
  simulation.remove_particles(added);
  EXPECT_EQ(simulation.handles().back(), kNoHandle);
  EXPECT_EQ(simulation.triangles(0).size(), 3 * 8);
}

}  // namespace
}  // namespace sateen::test
