// Real meshes, from the folder that SATEEN_DATA names.
#include <cstdlib>

#include "host/formats/obj.h"
#include "tests/engine/executors.h"
#include "tests/support/laws.h"

namespace sateen::test {
namespace {

class RealGarment : public OnExecutor {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("SATEEN_DATA");
    if (folder == nullptr) GTEST_SKIP() << "set SATEEN_DATA to the folder of real meshes";
    folder_ = folder;
    OnExecutor::SetUp();
  }

  [[nodiscard]] Mesh mesh(const std::string& name) const {
    std::vector<std::string> warnings;
    return read_mesh(folder_ / name, warnings);
  }

 private:
  std::filesystem::path folder_;
};
INSTANTIATE_TEST_SUITE_P(On, RealGarment, testing::Values("cpu", "gpu"), executor_name);

TEST_P(RealGarment, ShirtFallsOnABodyAndStaysOutside) {
  Cloth shirt = cloth_of(mesh("garments/diffcloth/tshirt1900.obj"), {.drag = 2});
  shirt.placement = {0.06, {90, 0, 0}, {0, 1.99, -0.44}};
  Run run(scene_of({shirt}, {mesh_collider(mesh("bodies/garmentcode/mean_all.obj"))}), setup);
  for (int look = 0; look < 6; ++look) EXPECT_EQ(run.step(8).crossings_with(0), 0);
  EXPECT_GT(run.report().contacts, 0);
  EXPECT_LT(run.greatest_strain(), 0.15);
}

// A free fall from its place reaches 4 m/s, and a free end may whip to about twice that.
TEST_P(RealGarment, StiffGownDoesNotBurstOnACorner) {
  Cloth gown = cloth_of(mesh("garments/hospitalgown_reduced.obj"), kCotton, {0.001, 0.8, 0});
  gown.fabric.drag = 4;
  gown.placement.rotate = {90, 0, 0};
  Collider obstacle = box({0.2, 0.2, 0.2}, {0, 0.2, 0});
  obstacle.placement.rotate = {30, 0, 40};
  Run run(scene_of({gown}, {obstacle}), setup);
  for (int frame = 0; frame < 27; ++frame) EXPECT_LT(run.step().report().top_speed, 8);
  EXPECT_GT(run.report().contacts, 0);
  EXPECT_EQ(run.report().retries, 0);
}

}  // namespace
}  // namespace sateen::test
