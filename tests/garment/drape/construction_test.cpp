// Collars, pockets, buttons and long hems, on coarse meshes.
#include <gtest/gtest.h>

#include "host/garment/drape/body_distance.h"
#include "host/garment/drape/drape.h"
#include "host/geometry/crossings.h"
#include "host/scene/presets.h"
#include "tests/garment/drape/patterns.h"

namespace sateen::test {
namespace {

Drape draped_alone(Pattern pattern, const char* fabric, const MeshSource& body, double resolution) {
  DrapeOptions options;
  options.resolution = resolution;
  options.engine.threads = 1;
  return drape({{"garment", std::move(pattern), {}, {fabric, preset_fabric(fabric).value_or(Fabric{})}, {}}}, body,
               options);
}

Mesh panel_of(const Garment& garment, const std::string& name) {
  Mesh mesh{garment.mesh.points, {}, {}, {}};
  for (std::size_t t = 0; t < garment.panel.size(); ++t) {
    if (garment.panel_names[garment.panel[t]] == name) mesh.triangles.push_back(garment.mesh.triangles[t]);
  }
  return mesh;
}

// Of the upper panel's triangles that lie within a centimetre of the lower one's face: the share that is outside it.
double share_outside(const Garment& garment, const std::string& upper, const std::string& lower) {
  const Mesh beneath = panel_of(garment, lower);
  const BodyDistance distance(beneath);
  double over = 0;
  double outside = 0;
  for (const auto& [a, b, c] : panel_of(garment, upper).triangles) {
    const BodyDistance::Nearest nearest =
        distance.nearest((1.0 / 3) * (beneath.points[a] + beneath.points[b] + beneath.points[c]));
    const auto [p, q, r] = beneath.triangles[nearest.face];
    const double facing = dot(
        nearest.away, normalized(cross(beneath.points[q] - beneath.points[p], beneath.points[r] - beneath.points[p])));
    if (nearest.distance > 0.01 || std::abs(facing) < 0.9) continue;
    ++over;
    outside += facing > 0 ? 1 : 0;
  }
  return over < 5 ? 0 : outside / over;
}

TEST(Construction, MakesAShirtWithEveryLayerOnItsSide) {
  std::vector<std::string> warnings;
  const MeshSource body = body_at();
  const Drape result = draped_alone(load_pattern(SATEEN_SOURCE_DIR "/scenes/garments/cad/shirt.json", warnings, "L"),
                                    "cotton", body, 0.02);
  const DrapedGarment& shirt = result.garments[0];
  EXPECT_TRUE(result.settled);
  EXPECT_EQ(shirt.attempts, 1);
  EXPECT_TRUE(shirt.misworn.empty());
  EXPECT_EQ(count_crossings(shirt.garment.mesh), 0);
  EXPECT_EQ(count_crossings(shirt.garment.mesh, *body.mesh), 0);
  EXPECT_EQ(share_outside(shirt.garment, "collar", "stand"), 1);
  EXPECT_EQ(share_outside(shirt.garment, "pocket", "front_left"), 1);
  EXPECT_EQ(share_outside(shirt.garment, "front_left", "front_right"), 1);
  EXPECT_EQ(share_outside(shirt.garment, "buttons", "front_left"), 1);
  EXPECT_EQ(result.scene.colliders.size(), 1);
}

TEST(Construction, LaysALongHemOnTheFloor) {
  Pattern skirt = tubes({{.width = 38, .length = 125, .depth = 15}});
  for (Panel& panel : skirt.panels) {
    const auto corners = std::to_array<Flat>({{-0.5, -1.25}, {0.5, -1.25}, {0.19, 0}, {-0.19, 0}});
    for (int k = 0; k < 4; ++k) panel.edges[k].curve = Curve::bezier({corners[k], corners[(k + 1) % 4]});
  }
  const Drape result = draped_alone(skirt, "interlock", body_at(), 0.035);
  EXPECT_EQ(result.scene.colliders.back().name, "floor");
  const double lowest = std::ranges::min(result.garments[0].garment.mesh.points, {}, &Vec3d::y).y;
  EXPECT_GT(lowest, 0);
  EXPECT_LT(lowest, 0.001);
}

}  // namespace
}  // namespace sateen::test
