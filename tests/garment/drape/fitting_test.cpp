// What is worked out before a garment is sewn.
#include <gmock/gmock.h>

#include "host/garment/drape/arrange.h"
#include "host/garment/drape/body_distance.h"
#include "host/garment/drape/holds.h"
#include "host/garment/drape/stance.h"
#include "host/garment/drape/stand_in.h"
#include "host/geometry/crossings.h"
#include "host/scene/shapes.h"
#include "sateen/error.h"
#include "tests/garment/drape/patterns.h"

namespace sateen::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Figure figure_of(const MeshSource& body) { return measure_figure(body, {}); }

Mesh ball(double radius) {
  Collider collider;
  collider.shape = Shape::kSphere;
  collider.radius = radius;
  return collider_surface(collider);
}

TEST(Figure, FollowsTheBodyWhereverItStands) {
  const Figure here = figure_of(body_at());
  const Figure there = figure_of(body_at({2, -1, 0}));
  EXPECT_NEAR(here.height, 1.72, 0.01);
  EXPECT_NEAR(there.crotch, here.crotch - 1, 1e-3);
  EXPECT_NEAR(there.feet.x, here.feet.x + 2, 1e-9);
  EXPECT_TRUE(there.arms[0] && there.arms[1]);
}

TEST(Figure, TakesItsWaistFromMeasurements) {
  EXPECT_NEAR(measure_figure(body_at(), {{"height", 1.72}, {"head_l", 0.25}, {"waist_line", 0.42}}).waist, 1.05, 0.01);
  EXPECT_NEAR(measure_figure(body_at(), {{"height", 1.72}, {"waist_line", 0.52}}).waist, 1.72 - 0.263 - 0.52, 0.01);
}

TEST(Figure, RefusesABodyInOtherUnitsOrLyingDown) {
  EXPECT_THAT([] { figure_of(body_at({}, 100)); }, ThrowsMessage<Error>(HasSubstr("metres")));
  Mesh lying = *body_at().mesh;
  for (Vec3d& point : lying.points) std::swap(point.y, point.z);
  EXPECT_THAT([&] { figure_of({{}, std::make_shared<Mesh>(lying)}); },
              ThrowsMessage<Error>(HasSubstr("stand along y")));
}

Mesh turned_by(Mesh mesh, const Vec3d& degrees) {
  for (Vec3d& point : mesh.points) point = rotated(from_rotation_vector(degrees), point);
  return mesh;
}

TEST(Stance, GivesTheTurnThatUndoesAnyOther) {
  const Mesh standing = *body_at().mesh;
  for (const Vec3d& tilt : {Vec3d{}, {90, 0, 0}, {-90, 0, 0}, {180, 0, 0}, {0, 0, 90}, {0, 0, -90}}) {
    for (const double yaw : {0, 45, 90, 180, -90}) {
      const Mesh given = turned_by(turned_by(standing, {0, yaw, 0}), tilt);
      const std::optional<Vec3d> turn = turn_to_stand(given);
      EXPECT_EQ(turn.has_value(), yaw != 0 || norm(tilt) != 0);
      const Mesh back = turned_by(given, turn.value_or(Vec3d{}));
      for (const std::size_t vertex : {std::size_t{0}, back.points.size() / 2, back.points.size() - 1}) {
        EXPECT_LT(norm(back.points[vertex] - standing.points[vertex]), 0.02) << yaw << ' ' << tilt.x << ' ' << tilt.z;
      }
    }
  }
}

TEST(Stance, LeavesASlightTurnAndAFormWithoutLegs) {
  EXPECT_FALSE(turn_to_stand(turned_by(*body_at().mesh, {0, 15, 0})));
  EXPECT_FALSE(turn_to_stand(ball(0.5)));
}

TEST(Placing, LeavesAPatternThatWasMadeForTheBody) {
  EXPECT_EQ(norm(shift_to_suit(cut(tubes({{.top = 104}}), 0.05), figure_of(body_at()))), 0);
}

TEST(Placing, BringsAWaistToThatOfAnotherBody) {
  const Figure figure = figure_of(body_at({1, -0.5, 0}, 0.7));
  const Vec3d shift = shift_to_suit(cut(tubes({{}}), 0.05), figure);
  EXPECT_NEAR(shift.x, 1, 0.01);
  EXPECT_NEAR(1.1 + shift.y, figure.waist, 1e-9);
}

TEST(Placing, RaisesATemplateThatHasItsOriginInTheTrunk) {
  const Figure figure = figure_of(body_at());
  EXPECT_NEAR(-0.08 + shift_to_suit(cut(tubes({{.top = -8}}, false), 0.05), figure).y, figure.waist, 0.05);
}

TEST(Placing, MovesPanelsOutOfTheBodyAndOffEachOther) {
  const MeshSource body = body_at();
  Garment garment = cut(tubes({{.depth = 4}, {.x = 10, .top = 100, .depth = 4}}), 0.04);
  ASSERT_GT(count_crossings(garment.mesh, *body.mesh), 0);
  clear_panels(garment, {&body, 1}, figure_of(body), 0.008);
  EXPECT_EQ(count_crossings(garment.mesh, *body.mesh), 0);
  std::vector<double> depths;
  for (const std::vector<int>& panel : panel_vertices(garment)) depths.push_back(mean_of(garment.mesh, panel).z);
  std::ranges::sort(depths);
  EXPECT_LT(depths[1], 0);
  EXPECT_GT(depths[2], 0);
  EXPECT_GT(depths[1] - depths[0], 0.0079);
  EXPECT_GT(depths[3] - depths[2], 0.0079);
}

// The sides, as -1 or 1, on which holds keep a seam's lowest vertex clear of the middle.
std::vector<double> legs_of(const Pattern& pattern, int stitch) {
  const Garment garment = cut(pattern, 0.05);
  const int vertex = garment.seams[stitch].pairs[1][0];
  std::vector<double> sides;
  for (const Hold& hold : sewing_holds(garment, pattern, figure_of(body_at()))) {
    if (std::abs(hold.normal.x) == 1 && std::ranges::count(hold.vertices, vertex) > 0) sides.push_back(hold.normal.x);
  }
  return sides;
}

TEST(SewingHolds, KeepEachInseamToItsOwnLeg) {
  const Pattern trousers =
      tubes({{.x = 10, .top = 75, .width = 30, .length = 50}, {.x = -10, .top = 75, .width = 30, .length = 50}});
  EXPECT_THAT(legs_of(trousers, 0), testing::IsEmpty());
  EXPECT_THAT(legs_of(trousers, 1), testing::ElementsAre(1));
  EXPECT_THAT(legs_of(trousers, 2), testing::ElementsAre(-1));
}

TEST(SewingHolds, DoNotTakeAnOffCentreSkirtForTrousers) {
  const Pattern skirt = tubes({{.x = -6, .top = 90, .length = 50}});
  EXPECT_THAT(legs_of(skirt, 0), testing::IsEmpty());
}

TEST(BodyDistance, IsThatFromASphere) {
  const Mesh body = ball(0.2);
  const BodyDistance distance(body);
  for (const double away : {0.21, 0.3, 5.0})
    EXPECT_NEAR(distance.nearest(away * normalized(Vec3d{1, 2, -3})).distance, away - 0.2, 0.002);
}

TEST(StandIn, HasFewerTrianglesAndStaysNear) {
  const MeshSource body = body_at();
  const MeshSource stand_in = stand_in_for(*body.mesh, 0.0012);
  EXPECT_LT(stand_in.mesh->triangles.size(), body.mesh->triangles.size() * 2 / 3);
  const BodyDistance distance(*stand_in.mesh);
  // The error asked for is a mean over the faces that a vertex replaces.
  for (const Vec3d& point : body.mesh->points) ASSERT_LT(distance.nearest(point).distance, 4 * 0.0012);
}

}  // namespace
}  // namespace sateen::test
