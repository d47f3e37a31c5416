#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "host/engine/engine.h"
#include "host/geometry/animation.h"
#include "host/results/fit/chart.h"
#include "host/results/measures.h"
#include "host/scene/presets.h"

namespace sateen::testing {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

// About the y axis. Its UVs are its flat shape, with the weft round it.
struct Tube {
  double radius;  // m, as it lies
  double cut;     // m of weft
  double bottom = 0;
  double top = 0.2;
  int columns = 60;
  double turns = 1;   // less leaves it open, and more makes it overlap
  double spiral = 0;  // m that the radius grows by

  [[nodiscard]] Mesh mesh() const {
    const int rows = static_cast<int>(std::ceil((top - bottom) * columns / cut));
    const int around = turns == 1 ? columns : columns + 1;
    Mesh mesh;
    for (int row = 0; row <= rows; ++row) {
      const double y = std::lerp(bottom, top, 1.0 * row / rows);
      for (int column = 0; column <= columns; ++column) {
        const double share = 1.0 * column / columns;
        const double out = radius + spiral * share;
        const double angle = kTurn * turns * share;
        if (column < around) mesh.points.push_back({out * std::sin(angle), y, out * std::cos(angle)});
        mesh.uvs.push_back({cut * share, y});
        if (row == rows || column == columns) continue;
        add_square(mesh.triangles, row * around + column, row * around + (column + 1) % around, around);
        add_square(mesh.uv_triangles, row * (columns + 1) + column, row * (columns + 1) + column + 1, columns + 1);
      }
    }
    return mesh;
  }

  static void add_square(std::vector<Triangle>& triangles, int left, int right, int above) {
    triangles.insert(triangles.end(), {{left, right, right + above}, {left, right + above, left + above}});
  }
};

Mesh joined(Mesh mesh, const Mesh& other) {
  const auto append = [](std::vector<Triangle>& to, const std::vector<Triangle>& more, int first) {
    for (const auto& [a, b, c] : more) to.push_back({first + a, first + b, first + c});
  };
  append(mesh.triangles, other.triangles, static_cast<int>(mesh.points.size()));
  append(mesh.uv_triangles, other.uv_triangles, static_cast<int>(mesh.uvs.size()));
  mesh.points.insert(mesh.points.end(), other.points.begin(), other.points.end());
  mesh.uvs.insert(mesh.uvs.end(), other.uvs.begin(), other.uvs.end());
  return mesh;
}

SceneDescription dressed(const Mesh& body, const std::vector<Mesh>& garments, const Fabric& fabric = {}) {
  SceneDescription scene;
  scene.gravity = {};
  Collider& collider = scene.colliders.emplace_back();
  collider.shape = Shape::kMesh;
  collider.source.mesh = std::make_shared<Mesh>(body);
  for (const Mesh& mesh : garments) {
    Cloth& cloth = scene.cloths.emplace_back();
    cloth.name = "tube";
    cloth.source.mesh = std::make_shared<Mesh>(mesh);
    cloth.rest = RestShape::kUv;
    cloth.fabric = fabric;
  }
  return scene;
}

std::vector<Vec3d> points_of(const SceneDescription& scene) {
  std::vector<Vec3d> points;
  for (const Cloth& cloth : scene.cloths) std::ranges::copy(cloth.source.mesh->points, std::back_inserter(points));
  return points;
}

FitMaps fit_of(const SceneDescription& scene) { return FitGauge(scene, {}).measure(points_of(scene), 0); }

auto all_near(double value, double share) {
  return ::testing::Each(::testing::FloatNear(static_cast<float>(value), static_cast<float>(share * std::abs(value))));
}

constexpr double kLimb = 0.1;  // m, its radius
const Mesh kLimbMesh = Tube{kLimb, kTurn * kLimb, -0.1, 0.3, 90}.mesh();

// Laplace's law. The solver takes the band from 3 mm off the limb to its rest.
TEST(Fit, PressureOnACylinderIsTensionOverRadius) {
  for (const auto& [name, strain] : {std::pair{"rib_knit", 0.2}, {"cotton", 0.03}}) {
    const Fabric fabric = *preset_fabric(name);
    const double radius = kLimb + fabric.thickness / 2;
    const Tube band{radius + 0.003, kTurn * radius / (1 + strain), 0, 0.08, 48};
    auto scene = std::make_shared<SceneDescription>(dressed(kLimbMesh, {band.mesh()}, fabric));
    scene->solver.drag = 10;
    EngineOptions options;
    options.device = "cpu";
    options.threads = 1;
    Engine engine({scene}, options);
    for (int frame = 0; frame < 10; ++frame) engine.step();
    const FitMaps fit = FitGauge(*scene, {}).measure(cloth_mesh(*scene, *engine.positions()).points, 0);
    const double tension =
        std::reduce(fit.tension.begin(), fit.tension.end(), 0.0) / static_cast<double>(fit.tension.size());
    EXPECT_THAT(fit.pressure, all_near(tension / radius, 0.025)) << name;
    // The band's polygon lies outside the limb's, and is about 0.1% longer than their circle.
    EXPECT_NEAR(tension / fabric.stretch[kWeft], strain, 0.002) << name;
  }
}

// A polygon of 60 sides is this much shorter than its circle.
const double kChords = std::sin(kTurn / 120) / (kTurn / 120);

TEST(Fit, StrainsFollowTheGrainAndTensionTheFabricsCurve) {
  const Fabric poplin = *preset_fabric("poplin");  // 47.5 N/m at 3.3%, and 490 N/m at 6.6%
  Mesh band = Tube{0.2, kChords * kTurn * 0.2 / 1.0495}.mesh();
  for (Vec3d& point : band.points) point.y *= 1.01;
  const FitMaps fit = fit_of(dressed(kLimbMesh, {band}, poplin));
  EXPECT_THAT(fit.weft_strain, all_near(0.0495, 1e-4));
  EXPECT_THAT(fit.warp_strain, all_near(0.01, 1e-4));
  EXPECT_THAT(fit.tension, all_near((47.5 + 490) / 2 / 1.01, 0.003));
  EXPECT_THAT(fit.pressure, ::testing::Each(0));
}

TEST(Fit, TheBodyBearsAllLayersAndEachShowsIt) {
  const Tube inner{kLimb + 0.0005, kChords * kTurn * (kLimb + 0.0005) / 1.1};
  const Tube outer{kLimb + 0.0015, kChords * kTurn * (kLimb + 0.0015) / 1.2};
  const FitMaps fit = fit_of(dressed(kLimbMesh, {inner.mesh(), outer.mesh()}));
  std::vector<float> middle;
  const std::vector<Vec3d> points = joined(inner.mesh(), outer.mesh()).points;
  for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
    if (std::abs(points[vertex].y - 0.1) < 0.05) middle.push_back(fit.pressure[vertex]);
  }
  EXPECT_THAT(middle, all_near((100 + 200) / inner.radius, 0.01));
}

TEST(Fit, ClothThatLiesOnTheBodyPressesWithItsWeight) {
  const auto square = [](double half, double y) {
    return Mesh{{{-half, y, half}, {half, y, half}, {half, y, -half}, {-half, y, -half}},
                {{0, 1, 2}, {0, 2, 3}},
                {{-half, -half}, {half, -half}, {half, half}, {-half, half}},
                {{0, 1, 2}, {0, 2, 3}}};
  };
  SceneDescription scene = dressed(square(1, 0), {square(0.01, 0.0005)}, {.density = 0.3});
  scene.gravity = {0, -10, 0};
  EXPECT_THAT(fit_of(scene).pressure, all_near(3, 1e-3));
}

// A pillar as tall as a person, whose girth is 2 pi 15 cm at any level.
constexpr double kTrunk = 0.15;
const Mesh kPillar = Tube{kTrunk, kTurn * kTrunk, 0, 1.7}.mesh();
const double kTrunkGirth = kChords * kTurn * kTrunk;

TEST(Ease, IsTheGirthAsCutLessTheBodysForEachGarment) {
  const Mesh knit = Tube{0.151, 0.85, 0.7, 1.4}.mesh();
  const Mesh skirt = Tube{0.17, 1.1, 0.5, 1.1}.mesh();
  const FitMaps fit = fit_of(dressed(kPillar, {knit, skirt}));
  for (const std::optional<Girth>& girth : fit.girths[0]) {
    ASSERT_TRUE(girth);
    EXPECT_NEAR(girth->body, kTrunkGirth, 1e-6);
    EXPECT_NEAR(girth->ease(), 0.85 - kTrunkGirth, 1e-6);
    EXPECT_NEAR(girth->worn, kChords * kTurn * 0.151, 1e-6);
  }
  ASSERT_TRUE(fit.girths[1][1]);
  EXPECT_NEAR(fit.girths[1][1]->ease(), 1.1 - kTrunkGirth, 1e-6);
  for (std::size_t vertex = 0; vertex < skirt.points.size(); ++vertex) {
    const float ease = fit.ease[knit.points.size() + vertex];
    ASSERT_TRUE(skirt.points[vertex].y > 0.58 || std::isnan(ease));
    ASSERT_TRUE(skirt.points[vertex].y < 0.8 || std::abs(ease - (1.1 - kTrunkGirth)) < 1e-6);
  }
  EXPECT_FALSE(fit_of(dressed(kPillar, {Tube{0.17, 1.1, 0.5, 0.95}.mesh()})).girths[0][0]);
}

Girth waist_of(const Mesh& garment) { return fit_of(dressed(kPillar, {garment})).girths[0][1].value(); }

TEST(Ease, CountsNoSleeveNoPocketAndNoOverlap) {
  Mesh sleeve = Tube{0.05, 0.3, 0.9, 1.3, 20}.mesh();
  for (Vec3d& point : sleeve.points) point.x += 0.3;
  const Mesh trunk = Tube{0.17, 1.1, 0.9, 1.3}.mesh();
  EXPECT_NEAR(waist_of(joined(trunk, sleeve)).cut, 1.1, 1e-6);

  // It is sewn on along both sides, so those edges have three triangles.
  Mesh pocketed = joined(trunk, Tube{0.172, 0.11, 0.9, 1.3, 6, 0.1}.mesh());
  const int first = static_cast<int>(trunk.points.size());
  for (Triangle& triangle : pocketed.triangles) {
    for (int& corner : triangle) {
      if (corner >= first && (corner - first) % 7 % 6 == 0) corner = (corner - first) / 7 * 60 + (corner - first) % 7;
    }
  }
  EXPECT_NEAR(waist_of(pocketed).cut, 1.1, 1e-6);

  const Girth buttoned = waist_of(Tube{0.17, 1.155, 0.9, 1.3, 63, 1.05, 0.002}.mesh());
  EXPECT_NEAR(buttoned.cut, 1.1, 0.002);
  EXPECT_LT(buttoned.opening, 0.005);
}

TEST(Ease, OfAnOpenJacketIsThatOfItsCloth) {
  const Girth open = waist_of(Tube{0.17, 1, 0.9, 1.3, 60, 0.9}.mesh());
  EXPECT_NEAR(open.cut, 1, 1e-6);
  EXPECT_NEAR(open.opening, 2 * 0.17 * std::sin(0.05 * kTurn), 1e-6);
}

TEST(Ease, ABodyOfLooseTrianglesHasTheSameGirth) {
  Mesh soup;
  for (const Triangle& triangle : kPillar.triangles) {
    const int first = static_cast<int>(soup.points.size());
    soup.triangles.push_back({first, first + 1, first + 2});
    for (const int corner : triangle) soup.points.push_back(kPillar.points[corner]);
  }
  EXPECT_NEAR(fit_of(dressed(soup, {Tube{0.17, 1.1, 0.9, 1.3}.mesh()})).girths[0][1].value().body, kTrunkGirth, 1e-6);
}

// In a second it lies down, a metre away, and swells by a twentieth.
class LyingDown : public Animation {
 public:
  static Vec3d moved(const Vec3d& point, double swell) { return {1 + point.y, -swell * point.x, swell * point.z}; }

  [[nodiscard]] double duration() const override { return 1; }
  [[nodiscard]] double rate() const override { return 1; }
  [[nodiscard]] std::string as_file() const override { return {}; }
  [[nodiscard]] std::vector<Vec3d> points_at(double time) const override {
    std::vector<Vec3d> points = kPillar.points;
    for (Vec3d& point : points) point += time * (moved(point, 1.05) - point);
    return points;
  }
};

TEST(Ease, ItsLevelsFollowTheBodyIntoAnyPose) {
  SceneDescription scene = dressed(kPillar, {Tube{0.17, 1.1, 0.9, 1.3}.mesh()});
  scene.colliders[0].deformation = Deformation{std::make_shared<LyingDown>()};
  std::vector<Vec3d> points = points_of(scene);
  for (Vec3d& point : points) point = LyingDown::moved(point, 1);
  const std::optional<Girth> waist = FitGauge(scene, {}).measure(points, 60).girths[0][1];
  ASSERT_TRUE(waist);
  EXPECT_NEAR(waist->ease(), 1.1 - 1.05 * kTrunkGirth, 1e-6);
}

TEST(Fit, AFrameThatIsNotFiniteHasNone) {
  const SceneDescription scene = dressed(kPillar, {Tube{0.17, 1.1, 0.9, 1.3}.mesh()});
  std::vector<Vec3d> points = points_of(scene);
  points[600].x = NAN;
  const FitMaps fit = FitGauge(scene, {}).measure(points, 0);
  EXPECT_THAT(fit.tension, ::testing::Each(::testing::IsNan()));
  EXPECT_FALSE(fit.girths.at(0)[1]);
}

TEST(Chart, ItsScaleIsRoundAndIgnoresAFewPeaks) {
  FitMaps maps;
  maps.pressure.assign(500, 0);
  maps.pressure.insert(maps.pressure.end(), 199, 340);
  maps.pressure.push_back(9000);
  const render::ColourScale scale = scale_for(fit_map_called("pressure"), maps);
  EXPECT_EQ(scale.low, 0);
  EXPECT_EQ(scale.high, 500);
  EXPECT_EQ(scale.at(250), scale.ramp[2]);
  EXPECT_EQ(scale.at(NAN), render::kNoValue);
}

}  // namespace
}  // namespace sateen::testing
