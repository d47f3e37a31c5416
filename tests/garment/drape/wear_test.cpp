#include "host/garment/drape/wear.h"

#include <gmock/gmock.h>

#include <functional>
#include <numbers>

#include "host/garment/pattern/mannequin.h"

namespace sateen {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr int kAround = 40;
constexpr int kRows = 21;
constexpr double kPi = std::numbers::pi;

// From an angle, and a share of the way down.
using Shape = std::function<Vec3d(double angle, double down)>;

Vec3d ring_point(double angle, double radius, double height) {
  return {radius * std::sin(angle), height, radius * std::cos(angle)};
}

// A front and a back panel, with an opening at each side if asked for.
Mesh tube(const Shape& shape, bool armholes) {
  Mesh mesh;
  mesh.group_names = {"front", "back"};
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kAround; ++column) {
      mesh.points.push_back(shape(2 * kPi * (1.0 * column / kAround - 0.25), row / (kRows - 1.0)));
      if (row == 0 || (armholes && row == 3 && column % (kAround / 2) == 0)) continue;
      const int own = row * kAround + column;
      const int next = row * kAround + (column + 1) % kAround;
      mesh.triangles.insert(mesh.triangles.end(), {{own - kAround, own, next}, {own - kAround, next, next - kAround}});
      mesh.triangle_groups.resize(mesh.triangles.size(), 2 * column / kAround);
    }
  }
  return mesh;
}

std::vector<std::string> remarks_on(const Shape& worn, double top = 0.8, bool armholes = false) {
  static const MeshSource body{{}, std::make_shared<Mesh>(mannequin())};
  static const BodyDistance distance(*body.mesh);
  const Mesh placed =
      tube([&](double angle, double down) { return ring_point(angle, 0.24, top - 0.5 * down); }, armholes);
  return misworn_panels(tube(worn, armholes), placed.points, measure_figure(body, {}), distance);
}

TEST(Wear, PleatsAndASlightTurnAreAsCut) {
  EXPECT_THAT(remarks_on([](double angle, double down) {
                return ring_point(angle + 0.5, 0.23 + 0.03 * std::sin(10 * angle), 0.9 - 0.5 * down);
              }),
              IsEmpty());
}

TEST(Wear, ASkirtThatIsPushedUpToAThirdIsCrushed) {
  EXPECT_THAT(remarks_on([](double angle, double down) {
                return ring_point(angle, 0.24 + 0.02 * std::sin(30 * down), 0.8 - 0.17 * down);
              }),
              ElementsAre("front has ridden up or is crushed", "back has ridden up or is crushed"));
}

TEST(Wear, AQuarterTurnIsATwist) {
  EXPECT_THAT(remarks_on([](double angle, double down) { return ring_point(angle + kPi / 2, 0.24, 0.8 - 0.5 * down); }),
              ElementsAre("front is twisted round the body", "back is twisted round the body"));
}

TEST(Wear, ATubeThatHangsFromItsHemIsInsideOut) {
  EXPECT_THAT(remarks_on([](double angle, double down) { return ring_point(angle, 0.24, 0.3 + 0.5 * down); }),
              ElementsAre("front is inside out", "back is inside out"));
}

TEST(Wear, OnlyAGarmentWithArmholesBelongsOnTheShoulders) {
  const Shape at_the_waist = [](double angle, double down) { return ring_point(angle, 0.24, 1.05 - 0.5 * down); };
  EXPECT_THAT(remarks_on(at_the_waist, 1.4, true), ElementsAre("it has slipped off the shoulders"));
  EXPECT_THAT(remarks_on(at_the_waist, 1.4, false), IsEmpty());
}

TEST(Wear, OnlyAGarmentThatIsCutForTheWaistBelongsAboveTheCrotch) {
  const auto from = [](double top) -> Shape {
    return [top](double angle, double down) { return ring_point(angle, 0.24, top - 0.5 * down); };
  };
  EXPECT_THAT(remarks_on(from(0.7), 1.05), ElementsAre("it has slipped off the hips"));
  EXPECT_THAT(remarks_on(from(0.92), 1.05), IsEmpty());
  EXPECT_THAT(remarks_on(from(0.7), 0.75), IsEmpty());
}

}  // namespace
}  // namespace sateen
