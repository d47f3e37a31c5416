// Garments and a body from other programs, in the folder that SATEEN_DATA names.
#include <gtest/gtest.h>

#include <cstdlib>

#include "host/formats/obj.h"
#include "tests/geometry/untangle/cases.h"

namespace sateen {
namespace {

class RealTangles : public testing::Test {
 protected:
  void SetUp() override {
    const char* const folder = std::getenv("SATEEN_DATA");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "SATEEN_DATA does not name a folder of real meshes";
    folder_ = folder;
  }

  [[nodiscard]] Mesh read(const char* file, double scale) const {
    std::vector<std::string> warnings;
    Mesh mesh = read_mesh(folder_ / file, warnings);
    for (Vec3d& point : mesh.points) point = scale * point;
    return mesh;
  }

 private:
  std::filesystem::path folder_;
};

void expect_cleared(const Mesh& input, const UntangleOptions& options) {
  Mesh cloth = input;
  const Untangling result = untangle(cloth, options);
  EXPECT_GT(result.crossings_before, 0);
  EXPECT_EQ(result.crossings_before, crossings_of(input, options));
  EXPECT_EQ(result.crossings_after, 0);
  EXPECT_EQ(crossings_of(cloth, options), 0);
  EXPECT_EQ(crossings_of(rounded(cloth), options), 0);
  EXPECT_LT(strain(input, cloth, 0.99), 0.05);
}

TEST_F(RealTangles, FoldedShirtEndsClear) {
  expect_cleared(read("garments/diffcloth/tshirt1900-folding-triFolded.obj", 0.06), {});
}

TEST_F(RealTangles, DressEndsClear) { expect_cleared(read("garments/diffcloth/dress-v7k-f14k.obj", 0.03), {}); }

TEST_F(RealTangles, SkirtComesOffTheHands) {
  UntangleOptions options;
  options.obstacles = {read("bodies/garmentcode/mean_all.obj", 1)};
  expect_cleared(cone({0, 0.75, 0}, 0.7, {0, 1.08, 0}, 0.48), options);
}

}  // namespace
}  // namespace sateen
