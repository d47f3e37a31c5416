#include "host/scene/mass.h"

#include <gtest/gtest.h>

#include "host/scene/shapes.h"
#include "sateen/error.h"

namespace sateen {
namespace {

Collider body(Shape shape) {
  Collider collider;
  collider.shape = shape;
  collider.radius = 0.1;
  collider.length = 0.3;
  collider.size = {0.1, 0.2, 0.3};
  collider.mass = 3;
  collider.placement.scale = 2;
  return collider;
}

MassProperties of_hull(const Mesh& mesh) {
  Collider hull = body(Shape::kHull);
  hull.source.mesh = std::make_shared<Mesh>(mesh);
  hull.placement.scale = 1;
  return mass_properties(hull);
}

double moment_about(const MassProperties& mass, const Vec3d& axis) {
  const auto [x, y, z] = transposed_times(mass.axes, axis);
  return dot(mass.moments, {x * x, y * y, z * z});
}

TEST(Mass, SimpleShapesHaveTheTextbookMoments) {
  EXPECT_LT(norm(mass_properties(body(Shape::kSphere)).moments - (0.4 * 3 * 0.04) * Vec3d{1, 1, 1}), 1e-15);
  EXPECT_LT(norm(mass_properties(body(Shape::kBox)).moments - (3.0 / 12) * Vec3d{0.52, 0.4, 0.2}), 1e-15);
  const double across = 3 * (3 * 0.04 + 0.36) / 12;
  EXPECT_LT(norm(mass_properties(body(Shape::kCylinder)).moments - Vec3d{across, 3 * 0.04 / 2, across}), 1e-15);
}

TEST(Mass, ACapsuleAgreesWithTheHullOfItsFacets) {
  const MassProperties exact = mass_properties(body(Shape::kCapsule));
  const MassProperties faceted = of_hull(collider_surface(body(Shape::kCapsule)));
  EXPECT_NEAR(moment_about(faceted, {1, 0, 0}) / exact.moments.x, 1, 0.005);
  EXPECT_NEAR(moment_about(faceted, {0, 1, 0}) / exact.moments.y, 1, 0.005);
}

TEST(Mass, AHullFindsTheCentreAndAxesOfATurnedBox) {
  const Pose pose{from_rotation_vector({20, -50, 70}), {5, -2, 1}};
  const MassProperties mass = of_hull(posed_surface(body(Shape::kBox), pose));
  EXPECT_LT(norm(mass.centre - pose.position), 1e-12);
  EXPECT_LT(norm(cross(mass.axes.x, mass.axes.y) - mass.axes.z), 1e-12);
  const Mat3<double> axes = to_matrix(pose.rotation);
  EXPECT_NEAR(moment_about(mass, axes.x), 0.13, 1e-12);
  EXPECT_NEAR(moment_about(mass, axes.y), 0.1, 1e-12);
  EXPECT_NEAR(moment_about(mass, axes.z), 0.05, 1e-12);
}

TEST(Mass, APyramidBalancesAtAQuarterOfItsHeight) {
  Mesh pyramid;
  pyramid.points = {{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {0, 4, 0}};
  const MassProperties mass = of_hull(pyramid);
  EXPECT_LT(norm(mass.centre - Vec3d{0, 1, 0}), 1e-12);
  EXPECT_NEAR(moment_about(mass, {0, 1, 0}), 3 * 4.0 / 10, 1e-12);
  EXPECT_NEAR(moment_about(mass, {1, 0, 0}), 3 * (4.0 / 20 + 3 * 16.0 / 80), 1e-12);
}

TEST(Mass, APlaneHasNone) { EXPECT_THROW(mass_properties(body(Shape::kPlane)), Error); }

}  // namespace
}  // namespace sateen
