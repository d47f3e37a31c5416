// Sequences, glTF characters, and the scene's keys for them.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <nlohmann/json.hpp>
#include <numbers>

#include "host/formats/gltf_character.h"
#include "host/geometry/rigid_fit.h"
#include "host/scene/deformation.h"
#include "host/scene/file/scene_reader.h"
#include "host/scene/file/scene_writer.h"
#include "tests/scene/file/support.h"

namespace sateen {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data, bool fortran = false) {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': (" + shape + "), }\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

void expect_at(const Vec3d& point, const Vec3d& expected) {
  EXPECT_THAT(xyz(point), testing::Pointwise(testing::DoubleNear(1e-6), xyz(expected)));
}

class BodyFiles : public testing::Test {
 protected:
  // A triangle whose last corner rises by 1 m from its first frame to its second.
  BodyFiles() {
    scratch.write("body.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    scratch.write("walk.npy", npy("<f8", "2, 3, 3", bytes_of(frames)));
  }

  [[nodiscard]] SceneDescription load(const std::vector<std::string>& overrides = {}) const {
    return parse_scene(R"({"cloths": [{"sheet": {"size": 0.1, "spacing": 0.1}}], "colliders": [{"name": "her",
        "shape": "mesh", "mesh": "body.obj", "sequence": {"vertices": "walk.npy", "fps": 2}}]})",
                       scratch.folder(), overrides);
  }
  [[nodiscard]] Vec3d corner(double time, const std::vector<std::string>& overrides = {}) const {
    return deformed_points(load(overrides).colliders[0], time)[2];
  }
  [[nodiscard]] std::string refusal(const std::vector<std::string>& overrides = {}) const {
    return error_of([&] { return load(overrides); });
  }

  // The same triangle, unindexed. Its last corner is on a joint at (0, 0, 0.5), which one channel moves for 2 s.
  json rig(const std::string& path, const std::string& interpolation, const std::vector<float>& keys) {
    const std::vector<float> inverse_binds{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0,    1,
                                           1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -0.5, 1};
    json file = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0, "skin": 0}, {"children": [2]}, {"translation": [0, 0, 0.5]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
        "skins": [{"joints": [1, 2], "inverseBindMatrices": 3}], "images": [{"uri": "missing.png"}],
        "animations": [{"name": "Wave", "samplers": [{"input": 4, "output": 5}],
                        "channels": [{"sampler": 0, "target": {"node": 2}}]}]})");
    file["animations"][0]["samplers"][0]["interpolation"] = interpolation;
    file["animations"][0]["channels"][0]["target"]["path"] = path;
    std::string buffer;
    const auto add = [&](const std::string& bytes, int component, const char* type, std::size_t count) {
      file["accessors"].push_back(
          {{"bufferView", file["bufferViews"].size()}, {"componentType", component}, {"type", type}, {"count", count}});
      file["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
      buffer += bytes;
    };
    add(bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 0, 1}), 5126, "VEC3", 3);
    add(bytes_of<char>({0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}), 5121, "VEC4", 3);
    add(bytes_of<unsigned char>({255, 0, 0, 0, 255, 0, 0, 0, 254, 0, 0, 0}), 5121, "VEC4", 3);
    file["accessors"][2]["normalized"] = true;
    add(bytes_of(inverse_binds), 5126, "MAT4", 2);
    add(bytes_of<float>({0, 2}), 5126, "SCALAR", 2);
    add(bytes_of(keys), 5126, path == "rotation" ? "VEC4" : "VEC3", keys.size() / (path == "rotation" ? 4 : 3));
    file["buffers"] = {{{"uri", "rig.bin"}, {"byteLength", buffer.size()}}};
    scratch.write("rig.bin", buffer);
    return file;
  }
  json rising_rig() { return rig("translation", "LINEAR", {0, 0, 0.5, 0, 1, 0.5}); }

  // The overrides that put it in the scene.
  std::vector<std::string> use(const json& file, const std::string& animation = "{}") {
    scratch.write("rig.gltf", file.dump());
    return {"colliders.0.mesh=rig.gltf", "colliders.0.sequence=null", "colliders.0.animation=" + animation};
  }

  Scratch scratch;
  std::vector<double> frames{0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1};
};

TEST_F(BodyFiles, SequenceIsInterpolatedAndThenHeldOrLooped) {
  expect_at(corner(0.125), {0, 0.25, 1});
  expect_at(corner(9), {0, 1, 1});
  expect_at(corner(7.875, {"colliders.0.sequence.loop=true"}), {0, 0.25, 1});
}

TEST_F(BodyFiles, SequenceReadsAsNumPyStoresIt) {
  scratch.write("walk.npy", npy("<f4", "2, 3, 3", bytes_of(std::vector<float>(frames.begin(), frames.end()))));
  expect_at(corner(0.25), {0, 0.5, 1});
  std::string swapped = bytes_of(frames);
  for (auto value = swapped.begin(); value != swapped.end(); value += 8) std::reverse(value, value + 8);
  scratch.write("walk.npy", npy(">f8", "2, 3, 3", swapped));
  expect_at(corner(0.25), {0, 0.5, 1});
  const std::vector<double> by_axis{0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1};
  scratch.write("walk.npy", npy("<f8", "2, 3, 3", bytes_of(by_axis), true));
  expect_at(corner(0.25), {0, 0.5, 1});
}

TEST_F(BodyFiles, SequenceTakesItsOwnPlacementOrElseTheColliders) {
  expect_at(corner(1, {"colliders.0.scale=2"}), {0, 2, 2});
  expect_at(corner(1, {"colliders.0.scale=2", "colliders.0.sequence.rotate=[0,90,0]"}), {1, 1, 0});
  expect_at(corner(1, {R"(colliders.0.motion=[{"time": 2, "translate": [4, 0, 0]}])"}), {2, 1, 1});
}

TEST_F(BodyFiles, BadSequenceIsNamed) {
  EXPECT_THAT(refusal({"colliders.0.sequence.fps=null"}), HasSubstr("sequence.fps is null"));
  EXPECT_THAT(refusal({"colliders.0.shape=hull"}), HasSubstr("only the shape \"mesh\" deforms"));
  const auto refusal_of = [&](const std::string& bytes) {
    scratch.write("walk.npy", bytes);
    return refusal();
  };
  EXPECT_THAT(refusal_of(npy("<f8", "3, 2, 3", bytes_of(frames))),
              AllOf(HasSubstr("(3, 2, 3)"), HasSubstr("(frames, 3, 3)")));
  EXPECT_THAT(refusal_of(npy("<f8", "3, 3, 3", bytes_of(frames))), HasSubstr("cut off"));
  EXPECT_THAT(refusal_of(npy("<i8", "2, 3, 3", bytes_of(frames))), HasSubstr("astype"));
  EXPECT_THAT(refusal_of("PK\3\4"), HasSubstr(".npz"));
  frames[13] = std::nan("");
  EXPECT_THAT(refusal_of(npy("<f8", "2, 3, 3", bytes_of(frames))), HasSubstr("frame 1, vertex 1"));
}

TEST_F(BodyFiles, WrongUnitsAndALoopThatTravelsDrawWarnings) {
  EXPECT_THAT(load({"colliders.0.sequence.scale=100"}).warnings, testing::Contains(HasSubstr("100 times")));
  for (int x = 9; x < 18; x += 3) frames[x] += 5;
  scratch.write("walk.npy", npy("<f8", "2, 3, 3", bytes_of(frames)));
  EXPECT_THAT(load({"colliders.0.sequence.loop=true"}).warnings, testing::Contains(HasSubstr("jumps back")));
}

TEST_F(BodyFiles, ClipFollowsEachInterpolation) {
  expect_at(corner(0.5, use(rising_rig())), {0, 0.25, 1});
  expect_at(corner(4.5, use(rising_rig(), R"({"clip": "Wave", "loop": true})")), {0, 0.25, 1});
  expect_at(corner(1.9, use(rig("translation", "STEP", {0, 0, 0.5, 0, 1, 0.5}))), {0, 0, 1});
  expect_at(corner(1, use(rig("scale", "LINEAR", {1, 1, 1, 1, 1, 3}))), {0, 0, 1.5});
  // y = t^3 + t, by its values and slopes at 0 and 2 s.
  const std::vector<float> cubic{0, 0, 0, 0, 0, 0.5, 0, 1, 0, 0, 13, 0, 0, 10, 0.5, 0, 0, 0};
  expect_at(corner(0.5, use(rig("translation", "CUBICSPLINE", cubic))), {0, 0.625, 1});
  // A third of a quarter turn about y, whose quaternion is stored with the far sign.
  const float half = -std::numbers::sqrt2_v<float> / 2;
  expect_at(corner(2.0 / 3, use(rig("rotation", "LINEAR", {0, 0, 0, 1, 0, half, 0, half}))),
            {0.25, 0, 0.5 + std::numbers::sqrt3 / 4});
}

TEST_F(BodyFiles, PrimitivesAndUnskinnedNodesFormOneMesh) {
  json file = rising_rig();
  file["meshes"][0]["primitives"].push_back(file["meshes"][0]["primitives"][0]);
  file["nodes"][2]["mesh"] = 0;
  const Collider body = load(use(file)).colliders[0];
  EXPECT_THAT(body.source.mesh->triangles, testing::SizeIs(4));
  EXPECT_EQ(body.source.mesh->triangles[3], (Triangle{9, 10, 11}));
  expect_at(body.source.mesh->points[10], {1, 0, 0.5});
  expect_at(deformed_points(body, 2)[10], {1, 1, 0.5});
}

TEST_F(BodyFiles, ASkinFollowsItsJointsAndNotItsNode) {
  json file = rising_rig();
  file["nodes"][0].update({{"translation", {5, 0, 0}}, {"rotation", {1, 0, 0, 0}}, {"scale", {3, 3, 3}}});
  file["nodes"][1]["translation"] = {0, 2, 0};
  expect_at(load(use(file)).colliders[0].source.mesh->points[2], {0, 2, 1});
}

TEST_F(BodyFiles, AMirrorTurnsTheWindingOver) {
  json file = rising_rig();
  file["nodes"][0] = {{"mesh", 0}, {"scale", {-1, 1, 1}}};
  EXPECT_EQ(load(use(file)).colliders[0].source.mesh->triangles[0], (Triangle{0, 2, 1}));
}

TEST_F(BodyFiles, MorphTargetsHaveTheirNodesWeightsOrElseTheirMeshes) {
  json file = rising_rig();
  file["meshes"][0]["primitives"][0]["targets"] = json::array({{{"POSITION", 0}}});
  file["meshes"][0]["weights"] = {0.5};
  expect_at(corner(2, use(file)), {0, 1, 1.5});
  file["nodes"][0]["weights"] = {0.25};
  expect_at(corner(2, use(file)), {0, 1, 1.25});
}

TEST_F(BodyFiles, APlusInAUriIsAPlus) {
  json file = rising_rig();
  std::filesystem::rename(scratch.folder() / "rig.bin", scratch.folder() / "a+b c.bin");
  file["buffers"][0]["uri"] = "a+b%20c.bin";
  expect_at(corner(2, use(file)), {0, 1, 1});
}

TEST_F(BodyFiles, BadCharacterIsNamed) {
  EXPECT_THAT(refusal(use(rising_rig(), R"({"clip": "wave"})")), AllOf(HasSubstr("animation.clip"), HasSubstr("Wave")));
  EXPECT_THAT(refusal({"colliders.0.sequence=null", "colliders.0.animation={}"}), HasSubstr(".glb"));
  const auto refusal_with = [&](const char* pointer, const json& value) {
    json file = rising_rig();
    file[json::json_pointer(pointer)] = value;
    return refusal(use(file));
  };
  EXPECT_THAT(refusal_with("/accessors/0/count", 4), AllOf(HasSubstr("rig.gltf"), HasSubstr("too short")));
  EXPECT_THAT(refusal_with("/skins/0/joints", {1}), HasSubstr("joint 1 of only 1"));
  EXPECT_THAT(refusal_with("/skins/0/joints", {1, 7}), HasSubstr("node 7"));
  EXPECT_THAT(refusal_with("/nodes/2/children", {1}), HasSubstr("own ancestor"));
  EXPECT_THAT(refusal_with("/buffers/0/uri", "gone.bin"), HasSubstr("gone.bin"));
  EXPECT_THAT(refusal_with("/extensionsRequired", {"KHR_draco_mesh_compression"}), HasSubstr("without compression"));
  EXPECT_THAT(refusal_with("/extensionsRequired", {"KHR_materials_sheen", "ACME_bumps"}), HasSubstr("ACME_bumps"));
  EXPECT_THAT(refusal_with("/extensionsUsed", {"EXT_mesh_gpu_instancing"}), HasSubstr("instancing"));
}

TEST_F(BodyFiles, BadMountIsNamed) {
  const auto leash = [&](const std::string& keys) { return refusal({"cloths.0.leashes=[{" + keys + "}]"}); };
  EXPECT_THAT(leash(R"("vertices": [0], "distance": 1, "body": "hr")"), HasSubstr("her"));
  EXPECT_THAT(leash(R"("vertices": [0, 1], "distance": [1])"), HasSubstr("1 numbers for 2 vertices"));
  EXPECT_THAT(leash(R"("vertices": [0, 0], "distance": [1, 2])"), HasSubstr("listed twice"));
  EXPECT_THAT(leash(R"("vertices": [0], "distance": 1, "body": 0, "motion": [])"), HasSubstr("follow their \"body\""));
  EXPECT_THAT(refusal({"colliders.0.sequence=null", R"(cloths.0.pins=[{"vertices": [0], "body": 0}])"}),
              HasSubstr("rigid"));
}

TEST_F(BodyFiles, WrittenSceneNeedsNoOtherFileAndGivesTheSamePoints) {
  const std::vector<std::string> sequence{"colliders.0.sequence.scale=1.1", "colliders.0.sequence.blend=0.3"};
  for (std::vector<std::string> overrides : {sequence, use(rising_rig(), R"({"loop": true})")}) {
    overrides.emplace_back(
        R"(cloths.0.leashes=[{"vertices": [0, 2], "distance": [1, 2], "body": "her", "anchor": [1, 2, 3]}])");
    const SceneDescription scene = load(overrides);
    const Scratch elsewhere;
    write_scene(scene, elsewhere.folder());
    const SceneDescription again = load_scene(elsewhere.folder() / "scene.json");
    for (const double time : {-0.1, 0.3, 2.7}) {
      EXPECT_EQ(xyz(deformed_points(again.colliders[0], time)[2]), xyz(deformed_points(scene.colliders[0], time)[2]));
    }
    const Leash& leash = again.cloths[0].leashes.at(0);
    EXPECT_THAT(leash.distances, testing::ElementsAre(1, 2));
    expect_at(leash.mount.value().anchor.value(), {1, 2, 3});
  }
}

TEST(BestFit, FindsAnyRigidMotion) {
  const std::vector<Vec3d> from{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0.3, 0.1, 0}};
  for (const Vec3d& turn : {Vec3d{}, Vec3d{0, 180, 0}, Vec3d{100, -120, 30}}) {
    const Pose motion{from_rotation_vector(turn), {3, -1, 2}};
    std::vector<Vec3d> to = from;
    for (Vec3d& point : to) point = transformed(motion, point);
    Pose found = best_fit(from, to);
    found.rotation = from_rotation_vector(to_rotation_vector(found.rotation));
    expect_at(transformed(found, {1, 2, 3}), transformed(motion, {1, 2, 3}));
  }
}

// The counts are those that each file's accessors state.
TEST(RealCharacters, KeepTheirSizeThroughEveryClip) {
  const char* folder = std::getenv("SATEEN_DATA");
  if (folder == nullptr) GTEST_SKIP() << "set SATEEN_DATA to the folder of real meshes";
  const auto reach = [](const std::vector<Vec3d>& points) {
    const Vec3d middle = mean_of(points);
    double sum = 0;
    for (const Vec3d& point : points) sum += norm(point - middle);
    return sum;
  };
  for (const auto& [name, vertices, clips] : {std::tuple{"rigged/CesiumMan.glb", 3273, 1},
                                              {"rigged/Fox.glb", 1728, 3},
                                              {"rigged/RiggedSimple.gltf", 160, 1},
                                              {"formats/assimp/simple_skin.gltf", 10, 1},
                                              {"formats/assimp/quad_skin.glb", 4, 0}}) {
    const GltfCharacter character(std::filesystem::path(folder) / name);
    EXPECT_EQ(std::ssize(character.bind_pose().points), vertices) << name;
    ASSERT_EQ(std::ssize(character.clip_names()), clips) << name;
    for (int index = 0; index < clips; ++index) {
      std::vector<std::string> warnings;
      const auto clip = character.clip(index, warnings);
      EXPECT_NEAR(reach(clip->points_at(0.3 * clip->duration())) / reach(character.bind_pose().points), 1, 0.25)
          << name;
    }
  }
}

}  // namespace
}  // namespace sateen
