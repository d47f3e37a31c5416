#include "profiling/gpu/difference.h"

#include <gtest/gtest.h>

#include <vector>

namespace sateen {
namespace {

using Positions = std::vector<float>;

TEST(DeviceDifference, CountsVerticesByTheirBitsAndGivesTheGreatestDistance) {
  const Difference difference =
      difference_of(Positions{1, 2, 3, 0, 0, 0, 5, 5, 5, 7, 7, 7}, Positions{3, 5, 9, -0.F, 0, 0, 5, 5, 5});
  EXPECT_EQ(difference.vertices, 3U);  // one moved, one with another zero, and one missing
  EXPECT_NEAR(difference.distance, 7, 1e-6);
}

TEST(DeviceDifference, NeverHidesANan) {
  EXPECT_TRUE(std::isnan(difference_of(Positions{0, 0, NAN, 0, 0, 0}, Positions{0, 0, 0, 1, 0, 0}).distance));
}

}  // namespace
}  // namespace sateen
