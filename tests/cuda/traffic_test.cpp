// What whole frames ask of the CUDA runtime.
#include <gtest/gtest.h>

#include "tests/engine/executors.h"
#include "tests/support/layers.h"

namespace sateen::test {
namespace {

constexpr int kSubsteps = 8;

struct Case {
  const char* name;
  SceneDescription (*scene)();
  int WorldReport::* contacts;  // the kind that it must have, if any
};

void PrintTo(const Case& chosen, std::ostream* stream) { *stream << chosen.name; }

// It damps what is left of the landing.
Fabric calm_fabric() {
  Fabric fabric;
  fabric.drag = 20;
  return fabric;
}

SceneDescription with(SceneDescription scene, SelfContact self_contact) {
  scene.solver.self_contact = self_contact;
  return scene;
}

SceneDescription hanging_sheet() {
  Cloth sheet = square(6, 0.02, 0);
  pin_where(sheet, [](const Vec3d& point) { return point.x < 0.01; });
  return with(scene_of({sheet}), SelfContact::kOff);
}

SceneDescription sheet_on_a_floor() {
  return with(scene_of({square(6, 0.02, 0.0006, calm_fabric())}, {floor()}), SelfContact::kOff);
}

SceneDescription pile_on_a_floor() { return scene_of(pile(2, 6, 0.0006, 0.0011, calm_fabric()), {floor()}); }

SceneDescription pile_on_a_pinned_sheet() {
  std::vector<Cloth> sheets = pile(2, 6, 0, 0.0011, calm_fabric());
  pin_where(sheets[0], [](const Vec3d&) { return true; });
  return scene_of(sheets);
}

// Each radius is half an edge.
SceneDescription pile_of_particles() {
  Cloth lower = square(6, 0.02, 0);
  pin_where(lower, [](const Vec3d&) { return true; });
  return with(scene_of({lower, square(6, 0.02, 0.02, calm_fabric())}), SelfContact::kParticles);
}

class Traffic : public testing::TestWithParam<Case> {
 protected:
  // Of one frame, after the buffers have grown and the cloth has settled.
  static CheckedCounts steady_frame(int substeps, int worlds) {
    SceneDescription scene = GetParam().scene();
    scene.solver.substeps = substeps;
    scene.solver.iterations = 2;
    Engine engine(std::vector(worlds, std::make_shared<const SceneDescription>(scene)), on_checked_runtime());
    for (int frame = 0; frame < 6; ++frame) engine.step();
    const CheckedCounts before = checked_counts();
    engine.step();
    const WorldReport& report = engine.report(worlds - 1);
    EXPECT_EQ(report.status, WorldStatus::kOk);
    EXPECT_EQ(report.substeps, substeps);
    EXPECT_TRUE(GetParam().contacts == nullptr || report.*GetParam().contacts > 0);
    return checked_counts() - before;
  }
};

TEST_P(Traffic, ASteadyFrameAllocatesAndCapturesNothing) {
  const CheckedCounts frame = steady_frame(kSubsteps, 1);
  EXPECT_EQ(frame.allocations, 0);
  EXPECT_EQ(frame.graphs, 0);
  EXPECT_EQ(frame.pageable_copies, 0);
  EXPECT_EQ(frame.graph_launches, 1);
}

TEST_P(Traffic, AFrameWaitsOnce) {
  for (const int substeps : {kSubsteps, 2 * kSubsteps}) EXPECT_EQ(steady_frame(substeps, 1).waits, 1);
}

TEST_P(Traffic, MoreWorldsTakeNoMoreLaunchesCopiesOrWaits) {
  const CheckedCounts few = steady_frame(kSubsteps, 4);
  const CheckedCounts many = steady_frame(kSubsteps, 12);
  EXPECT_GT(few.launches, kSubsteps);
  EXPECT_EQ(many.launches, few.launches);
  EXPECT_EQ(many.copies, few.copies);
  EXPECT_EQ(many.waits, few.waits);
}

INSTANTIATE_TEST_SUITE_P(With, Traffic,
                         testing::Values(Case{"NoContact", hanging_sheet, nullptr},
                                         Case{"Colliders", sheet_on_a_floor, &WorldReport::contacts},
                                         Case{"SelfContact", pile_on_a_pinned_sheet, &WorldReport::self_contacts},
                                         Case{"Both", pile_on_a_floor, &WorldReport::self_contacts},
                                         Case{"Particles", pile_of_particles, &WorldReport::particle_pairs}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace sateen::test
