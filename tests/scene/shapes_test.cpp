#include "host/scene/shapes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <random>

#include "sateen/error.h"

namespace sateen {
namespace {

constexpr double kPi = std::numbers::pi;

Vec3d area_of(const Mesh& mesh, const Triangle& t) {
  return 0.5 * cross(mesh.points[t[1]] - mesh.points[t[0]], mesh.points[t[2]] - mesh.points[t[0]]);
}

// Positive for a surface wound outwards.
double volume_of(const Mesh& mesh) {
  double volume = 0;
  for (const Triangle& t : mesh.triangles) volume += dot(area_of(mesh, t), mesh.points[t[0]]) / 3;
  return volume;
}

// Each edge is walked once in each direction, and V - E + F = 2 - 2 holes.
bool is_closed(const Mesh& mesh, std::size_t holes = 0) {
  std::map<std::pair<int, int>, int> walks;
  for (const Triangle& t : mesh.triangles) {
    for (int k = 0; k < 3; ++k) ++walks[{t[k], t[(k + 1) % 3]}];
  }
  for (const auto& [edge, count] : walks) {
    if (count != 1 || !walks.contains({edge.second, edge.first})) return false;
  }
  return mesh.points.size() + mesh.triangles.size() + 2 * holes == 2 + walks.size() / 2;
}

Mesh round_surface(Shape shape, double radius, double length) {
  Collider collider;
  collider.shape = shape;
  collider.radius = radius;
  collider.length = length;
  return collider_surface(collider);
}

void expect_inscribed(const Mesh& mesh, double volume) {
  EXPECT_TRUE(is_closed(mesh));
  EXPECT_LT(volume_of(mesh), volume);
  EXPECT_GT(volume_of(mesh), 0.99 * volume);
}

TEST(Sheet, CoversItsRectangleFacingUp) {
  for (const auto& [axis, up] : {std::pair{Axis::kY, Vec3d{0, 1, 0}}, std::pair{Axis::kZ, Vec3d{0, 0, 1}}}) {
    const Mesh mesh = make_sheet({{0.6, 0.4}, 0.1}, axis);
    EXPECT_EQ(mesh.points.size(), 7U * 5U);
    ASSERT_EQ(mesh.triangles.size(), 2U * 6U * 4U);
    for (const Triangle& t : mesh.triangles) EXPECT_LT(norm(area_of(mesh, t) - 0.005 * up), 1e-15);
  }
}

TEST(Sheet, CountsVerticesAcrossThenAlongX) {
  EXPECT_LT(norm(make_sheet({{0.6, 0.4}, 0.1}, Axis::kY).points[2 * 5 + 1] - Vec3d{-0.1, 0, -0.1}), 1e-15);
  EXPECT_LT(norm(make_sheet({{0.6, 0.4}, 0.1}, Axis::kZ).points[6 * 5 + 1] - Vec3d{0.3, -0.1, 0}), 1e-15);
}

TEST(Sheet, AdjustsItsSpacingToKeepItsSize) {
  const Mesh mesh = make_sheet({{1, 0.1}, 0.3}, Axis::kY);
  EXPECT_EQ(mesh.points.size(), 4U * 2U);
  EXPECT_EQ(norm(mesh.points.back() - mesh.points.front() - Vec3d{1, 0, 0.1}), 0);
}

TEST(Sheet, HasUnmirroredUvsInMetresWithVAlongX) {
  for (const Axis up : {Axis::kY, Axis::kZ}) {
    const Mesh mesh = make_sheet({{0.6, 0.4}, 0.1}, up);
    Mesh flat;
    for (const Uv& uv : mesh.uvs) flat.points.push_back({uv[0], uv[1], 0});
    EXPECT_EQ(mesh.uv_triangles, mesh.triangles);
    for (const Triangle& t : mesh.uv_triangles) EXPECT_NEAR(area_of(flat, t).z, 0.005, 1e-15);
    for (std::size_t k = 0; k < mesh.points.size(); ++k) EXPECT_NEAR(mesh.uvs[k][1], mesh.points[k].x + 0.3, 1e-15);
  }
}

TEST(ConvexHull, OfALatticeIsItsEightCorners) {
  std::vector<Vec3d> points;
  for (const double x : {1, 0, 2, 3}) {
    for (const double y : {1, 0, 2}) {
      for (const double z : {0, 1, 4}) points.push_back({x, y, z});
    }
  }
  const Mesh hull = convex_hull(points);
  EXPECT_EQ(hull.points.size(), 8U);
  EXPECT_TRUE(is_closed(hull));
  EXPECT_NEAR(volume_of(hull), 3 * 2 * 4, 1e-12);
}

TEST(ConvexHull, HasEveryPointBehindEveryFace) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  std::vector<Vec3d> points(500);
  for (Vec3d& point : points) point = {normal(random), normal(random), normal(random)};
  const Mesh hull = convex_hull(points);
  EXPECT_TRUE(is_closed(hull));
  double height = 0;
  for (const Triangle& t : hull.triangles) {
    for (const Vec3d& point : points) height = std::max(height, dot(area_of(hull, t), point - hull.points[t[0]]));
  }
  EXPECT_LT(height, 1e-12);
}

TEST(ConvexHull, RefusesPointsWithoutVolumeAndPrintsNothing) {
  testing::internal::CaptureStderr();
  EXPECT_THROW(convex_hull({}), Error);
  EXPECT_THROW(convex_hull(std::vector<Vec3d>(5, {1, 1, 1})), Error);
  EXPECT_THROW(convex_hull(make_sheet({{1, 1}, 0.25}, Axis::kY).points), Error);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(ColliderSurface, OfABoxIsExactAndScaled) {
  Collider box;
  box.shape = Shape::kBox;
  box.size = {1, 2, 3};
  box.placement = {2, {0, 45, 0}, {7, 7, 7}};
  const Mesh mesh = collider_surface(box);
  EXPECT_TRUE(is_closed(mesh));
  EXPECT_NEAR(volume_of(mesh), 2 * 4 * 6, 1e-12);
  EXPECT_EQ(norm(mesh.points.back() - Vec3d{1, 2, 3}), 0);
}

TEST(ColliderSurface, OfARoundShapeHoldsJustUnderItsVolume) {
  expect_inscribed(round_surface(Shape::kSphere, 2, 0), 4 * kPi * 8 / 3);
  expect_inscribed(round_surface(Shape::kCylinder, 2, 3), kPi * 4 * 3);
  expect_inscribed(round_surface(Shape::kCapsule, 2, 3), kPi * 4 * 3 + 4 * kPi * 8 / 3);
}

TEST(ColliderSurface, OfACapsuleLiesOneRadiusFromItsAxis) {
  for (const Vec3d& point : round_surface(Shape::kCapsule, 0.5, 2).points) {
    EXPECT_NEAR(norm(point - Vec3d{0, std::clamp(point.y, -1.0, 1.0), 0}), 0.5, 1e-15);
  }
}

TEST(ColliderSurface, OfATorusHasOneHoleAndHoldsJustUnderPappussVolume) {
  Collider torus;
  torus.shape = Shape::kTorus;
  torus.radius = 0.3;
  torus.tube_radius = 0.1;
  const Mesh mesh = collider_surface(torus);
  EXPECT_TRUE(is_closed(mesh, 1));
  EXPECT_NEAR(volume_of(mesh) / (2 * kPi * 0.3 * kPi * 0.1 * 0.1), 0.995, 0.005);
  for (const Vec3d& point : mesh.points)
    EXPECT_NEAR(std::hypot(std::hypot(point.x, point.z) - 0.3, point.y), 0.1, 1e-12);
}

TEST(ColliderSurface, OfAPlaneIsEmpty) { EXPECT_TRUE(collider_surface(Collider{}).points.empty()); }

}  // namespace
}  // namespace sateen
