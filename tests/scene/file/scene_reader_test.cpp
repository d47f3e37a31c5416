#include "host/scene/file/scene_reader.h"

#include <bit>

#include "tests/scene/file/support.h"

namespace sateen {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

SceneDescription square_with(const std::vector<std::string>& overrides) {
  return parse_scene(R"({"cloths": [{"mesh": "square.obj"}]})", sample_folder(), overrides);
}

SceneDescription sample() { return load_scene(sample_folder() / "scene.json"); }

// In the order of its fields.
// Up to `hysteresis`. The samples set no later key.
std::vector<double> values_of(const Fabric& fabric) {
  using Values = std::array<double, sizeof(Fabric) / sizeof(double)>;
  constexpr std::ptrdiff_t kCount = offsetof(Fabric, hysteresis) / sizeof(double);
  const auto values = std::bit_cast<Values>(fabric);
  EXPECT_TRUE(std::equal(values.begin() + kCount, values.end(), std::bit_cast<Values>(Fabric{}).begin() + kCount));
  return {values.begin(), values.begin() + kCount};
}

TEST(Version1Sample, KeepsItsSettings) {
  const SceneDescription scene = sample();
  EXPECT_EQ(scene.file, sample_folder() / "scene.json");
  EXPECT_EQ(scene.up, Axis::kZ);
  EXPECT_EQ(xyz(scene.gravity), (Xyz{0.1, 0, -1.62}));
  EXPECT_THAT(scene.time, testing::FieldsAre(30, 12, true));
  EXPECT_THAT(scene.solver, testing::FieldsAre(SelfContact::kOff, Quality::kFine, 7, 0, 20, 0, true));
  EXPECT_THAT(scene.warnings, IsEmpty());
}

TEST(Version1Sample, KeepsItsFabrics) {
  const SceneDescription scene = sample();
  EXPECT_THAT(values_of(scene.cloths[0].fabric),
              testing::ElementsAreArray<double>({0.4,    3000, 2000, 120,        0.25,       4e-5,      2e-5,
                                                 0.0008, 2e6,  0.6,  0.002,      0.1,        0.05,      1.2,
                                                 1.2,    0.02, 0,    kUnlimited, kUnlimited, kUnlimited}));
  EXPECT_EQ(scene.cloths[1].fabric_name, "damp denim");
  EXPECT_THAT(values_of(scene.cloths[1].fabric),
              testing::ElementsAreArray<double>({0.7,    3000, 2000, 120,        0.25,       1e-5,      1e-5,
                                                 0.0008, 2e6,  0.6,  0.002,      0.1,        0.05,      1.2,
                                                 1.2,    0.02, 0,    kUnlimited, kUnlimited, kUnlimited}));
}

TEST(Version1Sample, KeepsItsCloths) {
  const std::vector<Cloth> cloths = sample().cloths;
  ASSERT_EQ(cloths.size(), 4U);
  EXPECT_EQ(cloths[0].name, "patch");
  EXPECT_EQ(cloths[0].rest, RestShape::kUv);
  EXPECT_EQ(xyz(cloths[0].grain.value()), (Xyz{1, 0, 1}));
  EXPECT_EQ(xyz(cloths[0].velocity), (Xyz{0, 0, -1}));
  EXPECT_EQ(cloths[0].placement.scale, 0.5);
  EXPECT_EQ(xyz(cloths[0].placement.rotate), (Xyz{90, 0, 0}));
  EXPECT_EQ(xyz(cloths[0].placement.translate), (Xyz{0, 0, 2}));
  EXPECT_EQ(cloths[1].rest, RestShape::kFile);
  EXPECT_EQ(xyz(cloths[1].rest_source.mesh->points[2]), (Xyz{0.9, 0.1, 0.9}));
  EXPECT_EQ(xyz(cloths[2].source.mesh->points.at(11)), (Xyz{0.3, 0.2, 0}));
  EXPECT_THAT(cloths[3].links,
              ElementsAre(testing::FieldsAre(ElementsAre(std::array{0, 1}), kUnlimited, 0.02, std::nullopt),
                          testing::FieldsAre(ElementsAre(std::array{1, 2}), 500, 0.03, std::nullopt)));
}

TEST(Version1Sample, KeepsItsPinsLeashesAndBackstops) {
  const Cloth cloth = sample().cloths[0];
  const Pin& pin = cloth.pins.at(0);
  EXPECT_THAT(pin.vertices, ElementsAre(0, 1));
  EXPECT_EQ(pin.release, 1.5);
  EXPECT_EQ(xyz(pin.motion.pivot), (Xyz{0, 0, 3}));
  EXPECT_EQ(xyz(pin.motion.keys.at(1).rotate), (Xyz{720, 0, 0}));
  EXPECT_EQ(xyz(pin.motion.keys.at(1).translate), (Xyz{0, 0.1, 0}));
  EXPECT_EQ(cloth.leashes.at(0).distance, 0.05);
  EXPECT_EQ(cloth.leashes.at(0).motion.keys.at(0).time, 2);
  EXPECT_EQ(cloth.backstops.at(0).distance, 0.01);
  EXPECT_EQ(cloth.backstops.at(0).radius, 0.3);
  EXPECT_EQ(xyz(cloth.backstops.at(0).motion.pivot), (Xyz{2, 2, 2}));
}

TEST(Version1Sample, KeepsItsColliders) {
  const std::vector<Collider> colliders = sample().colliders;
  std::vector<Shape> shapes;
  shapes.reserve(colliders.size());
  for (const Collider& collider : colliders) shapes.push_back(collider.shape);
  ASSERT_THAT(shapes, ElementsAre(Shape::kPlane, Shape::kSphere, Shape::kCapsule, Shape::kCylinder, Shape::kBox,
                                  Shape::kHull, Shape::kMesh));
  EXPECT_LT(norm(colliders[0].normal - Vec3d{0, 0.6, 0.8}), 1e-15);
  EXPECT_EQ(colliders[0].friction, 0.2);
  EXPECT_EQ(colliders[1].radius, 0.25);
  EXPECT_EQ(xyz(colliders[1].motion.pivot), (Xyz{5, 1, 1}));
  EXPECT_EQ(colliders[2].length, 0.5);
  EXPECT_EQ(xyz(colliders[4].size), (Xyz{0.1, 0.2, 0.3}));
}

TEST(SceneReader, ReadsAMeshOnceHoweverItsPathIsSpelled) {
  const SceneDescription scene = square_with({R"(cloths.1.mesh=..\version_1\square.obj)"});
  EXPECT_EQ(scene.cloths[0].source.mesh, scene.cloths[1].source.mesh);
}

TEST(SceneReader, FillsInTheDocumentedDefaults) {
  const SceneDescription scene = square_with({});
  EXPECT_EQ(xyz(scene.gravity), (Xyz{0, -9.81, 0}));
  EXPECT_THAT(scene.time, testing::FieldsAre(60, 120, false));
  EXPECT_THAT(scene.solver, testing::FieldsAre(SelfContact::kCertified, Quality::kDefault, 0, 0, kUnlimited, 0, true));
  EXPECT_THAT(values_of(scene.cloths[0].fabric),
              testing::ElementsAreArray<double>({0.2,   1000, 1000, 50,         0,          1e-5,       1e-5,
                                                 0.001, 1e6,  0.4,  0,          0,          kUnlimited, 1.2,
                                                 1.2,   0.02, 0,    kUnlimited, kUnlimited, kUnlimited}));
  EXPECT_FALSE(scene.wind);
  EXPECT_THAT(scene.warnings, IsEmpty());
}

TEST(SceneReader, UpTurnsGravityAndPlanesButNoMesh) {
  const SceneDescription scene = square_with({"up=z", "colliders.0.shape=plane"});
  EXPECT_EQ(xyz(scene.gravity), (Xyz{0, 0, -9.81}));
  EXPECT_EQ(xyz(scene.colliders[0].normal), (Xyz{0, 0, 1}));
  EXPECT_EQ(xyz(scene.cloths[0].source.mesh->points[1]), (Xyz{0, 0, 1}));
}

TEST(SceneReader, PivotsDefaultToThePlacedCentreOrOrigin) {
  const SceneDescription scene =
      square_with({"cloths.0.scale=2", "cloths.0.translate=[0,5,0]", "cloths.0.pins.0.vertices=[1,2,2]",
                   R"(colliders.0={"shape": "sphere", "radius": 1, "translate": [1, 2, 3]})"});
  EXPECT_THAT(scene.cloths[0].pins[0].vertices, ElementsAre(1, 2));
  EXPECT_EQ(xyz(scene.cloths[0].pins[0].motion.pivot), (Xyz{1, 5, 2}));
  EXPECT_EQ(xyz(scene.colliders[0].motion.pivot), (Xyz{1, 2, 3}));
}

TEST(SceneReader, AcceptsAFabricWithNoStiffnessOrFriction) {
  const Fabric fabric =
      square_with({R"(fabrics.limp={"stretch": 0, "shear": 0, "bending": 0, "friction": 0})", "cloths.0.fabric=limp"})
          .cloths[0]
          .fabric;
  EXPECT_EQ(fabric.stretch[1] + fabric.shear + fabric.bending[0] + fabric.friction, 0);
}

TEST(SceneReader, AcceptsCommentsAndAnyEncoding) {
  const std::u16string text =
      u"// a\r\n{\"cloths\": [{/* b */ \"name\": \"\u00E9\u7D79\U0001F9F5\", \"sheet\": {\"size\": 0.1}}]}\r\n";
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(parse_scene(utf16_bytes(text, big_endian), ".").cloths[0].name, "\u00E9\u7D79\U0001F9F5");
  }
  EXPECT_EQ(parse_scene("\xEF\xBB\xBF{\"cloths\": [{\"sheet\": {\"size\": 0.1}}]}", ".").cloths.size(), 1U);
}

TEST(SceneReader, WarnsOfAClothInCentimetresOrMillimetres) {
  EXPECT_THAT(square_with({"cloths.0.scale=3"}).warnings, IsEmpty());
  EXPECT_THAT(square_with({R"(cloths.0={"sheet": {"size": [70, 50], "spacing": 10}})"}).warnings,
              ElementsAre(HasSubstr(R"(centimetres, set "scale" to 0.01)")));
  EXPECT_THAT(square_with({R"(cloths.0={"sheet": {"size": [700, 500], "spacing": 100}})"}).warnings,
              ElementsAre(HasSubstr(R"(millimetres, set "scale" to 0.001)")));
}

TEST(SceneReader, WarnsOfAPinThatJumpsAtTheStart) {
  const std::string pin = R"(cloths.0.pins.0={"vertices": [0], "motion": [{"time": 0, "translate": [1, 0, 0]}]})";
  EXPECT_THAT(square_with({pin}).warnings, ElementsAre(HasSubstr("cloths.0.pins.0.motion: it is not zero at time 0")));
  EXPECT_THAT(square_with({pin, "cloths.0.pins.0.motion.0.time=1"}).warnings, IsEmpty());
}

TEST(SceneReader, WarnsOfAClothThatPassesOverTheScenesFabrics) {
  EXPECT_THAT(square_with({"fabrics.silk.density=0.05"}).warnings, ElementsAre(HasSubstr("it has no \"fabric\"")));
}

TEST(Overrides, ApplyInOrderAndNullRestoresTheDefault) {
  const SceneDescription scene =
      load_scene(sample_folder() / "scene.json", {"time.frames=5", "time.frames=6", "gravity.2=-3",
                                                  "solver.quality=draft", "cloths.0.name=\"a=b\"", "time.fps=null"});
  EXPECT_THAT(scene.time, testing::FieldsAre(60, 6, true));
  EXPECT_EQ(xyz(scene.gravity), (Xyz{0.1, 0, -3}));
  EXPECT_EQ(scene.solver.quality, Quality::kDraft);
  EXPECT_EQ(scene.cloths[0].name, "a=b");
}

}  // namespace
}  // namespace sateen
