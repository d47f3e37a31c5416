#include "tests/support/cusick.h"

#include "host/scene/presets.h"
#include "tests/engine/executors.h"

namespace sateen::test {
namespace {

SATEEN_LARGE_SUITE(CusickDrape);

TEST_P(CusickDrape, OfWoolIsInTheRangeOfRealWool) {
  const Drape drape = cusick_drape(preset_fabric("wool").value_or(Fabric{}), 6, setup);
  EXPECT_GT(drape.coefficient, 0.40);
  EXPECT_LT(drape.coefficient, 0.70);
  EXPECT_LT(drape.speed, 1e-3);
}

TEST_P(CusickDrape, OfCardIsWhole) {
  EXPECT_NEAR(cusick_drape({.bending = {1e-2, 1e-2}}, 4, setup).coefficient, 1, 0.005);
}

}  // namespace
}  // namespace sateen::test
