// The fuzz seeds hold one shape in every format: a unit square, and a triangle on its side x = 1.
#include "host/base/text_file.h"
#include "host/formats/gmsh.h"
#include "host/formats/mesh_file.h"
#include "host/scene/file/scene_reader.h"
#include "tests/scene/file/support.h"

namespace sateen {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr auto kShapeFiles = std::to_array({"ply/text.ply", "ply/little_endian.ply", "ply/big_endian.ply",
                                            "stl/text.stl", "stl/binary.stl", "gltf/skinned.gltf", "gltf/skinned.glb"});

std::filesystem::path seed(const std::string& name) { return SATEEN_SOURCE_DIR "/tests/fuzz/seeds/" + name; }

std::vector<Xyz> corners_of(const Mesh& mesh) {
  std::vector<Xyz> corners;
  for (const Triangle& triangle : mesh.triangles) {
    for (const int corner : triangle) corners.push_back(xyz(mesh.points[corner]));
  }
  return corners;
}

class MeshFormats : public ::testing::Test {
 public:
  Mesh read(const std::filesystem::path& file) { return read_mesh(file, warnings); }

  std::string error_after_edit(const std::string& name, std::string_view from, std::string_view to) {
    std::string bytes = read_bytes(seed(name));
    bytes.replace(bytes.find(from), from.size(), to);
    return error_of([&] { read(scratch.write(seed(name).filename(), bytes)); });
  }

  Scratch scratch;
  std::vector<std::string> warnings;
};

TEST_F(MeshFormats, GiveTheSameTriangles) {
  const std::vector<Xyz> expected{{0, 0, 0}, {1, 0, 0}, {1, 1, 0},      {0, 0, 0}, {1, 1, 0},
                                  {0, 1, 0}, {1, 0, 0}, {2, 0.5, 0.25}, {1, 1, 0}};
  for (const char* name : kShapeFiles) EXPECT_EQ(corners_of(read(seed(name))), expected) << name;
}

TEST_F(MeshFormats, KeepUvsWithVRunningUp) {
  for (const char* name : {"ply/text.ply", "ply/big_endian.ply", "gltf/skinned.glb"}) {
    const Mesh mesh = read(seed(name));
    ASSERT_EQ(mesh.uv_triangles.size(), 3U) << name;
    for (int corner = 0; corner < 9; ++corner) {
      const Vec3d point = mesh.points[mesh.triangles[corner / 3][corner % 3]];
      EXPECT_THAT(mesh.uvs[mesh.uv_triangles[corner / 3][corner % 3]], ElementsAre(point.x, point.y)) << name;
    }
  }
}

TEST_F(MeshFormats, TakeSolidsAndNodesAsGroups) {
  EXPECT_THAT(read(seed("stl/text.stl")).group_names, ElementsAre("square", "tip"));
  EXPECT_THAT(read(seed("stl/text.stl")).triangle_groups, ElementsAre(0, 0, 1));
  EXPECT_THAT(read(seed("gltf/skinned.glb")).group_names, ElementsAre("sheet"));
}

TEST_F(MeshFormats, ServeAsClothRestStartAndCollider) {
  constexpr std::string_view kScene = R"({"cloths": [{}], "colliders": [{"shape": "mesh"}]})";
  for (const std::string name : kShapeFiles) {
    const SceneDescription scene = parse_scene(
        kScene, seed(""),
        {"cloths.0.mesh=" + name, "cloths.0.rest=" + name, "cloths.0.start=" + name, "colliders.0.mesh=" + name});
    const Cloth& cloth = scene.cloths[0];
    for (const MeshSource& source : {cloth.source, cloth.rest_source, cloth.start}) {
      EXPECT_EQ(source.mesh->points.size(), 5U) << name;
    }
    EXPECT_EQ(corners_of(*scene.colliders[0].source.mesh), corners_of(*cloth.source.mesh)) << name;
  }
}

TEST_F(MeshFormats, ReadTheSameHoweverAnEditorSavesThem) {
  for (const char* name : {"ply/text.ply", "stl/text.stl", "gltf/skinned.gltf"}) {
    std::string windows;
    for (const char letter : read_bytes(seed(name))) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    const std::u16string wide(windows.begin(), windows.end());
    for (const std::string& bytes :
         {windows, "\xEF\xBB\xBF" + windows, utf16_bytes(wide, true), utf16_bytes(wide, false)}) {
      const auto file = scratch.write("ma pièce" + seed(name).extension().string(), bytes);
      EXPECT_EQ(corners_of(read(file)), corners_of(read(seed(name)))) << name;
    }
  }
}

TEST_F(MeshFormats, NameTheLineAndTheFault) {
  EXPECT_THAT(error_after_edit("ply/text.ply", "2 0.5", "2 0,5"), HasSubstr("text.ply:21: \"0,5\" has a comma"));
  EXPECT_THAT(error_after_edit("ply/text.ply", "3 1 4 2", "3 1 5 2"), HasSubstr(":23: a face's vertex index is 5"));
  EXPECT_THAT(error_after_edit("ply/text.ply", "edge 1", "edge 0"), HasSubstr(":24: there is more data"));
  EXPECT_THAT(error_after_edit("ply/text.ply", "double z", "real z"), HasSubstr(":7: \"real\" is no PLY type"));
  EXPECT_THAT(error_after_edit("stl/text.stl", "vertex 1 0 0", "vertex nan 0 0"), HasSubstr(":5: \"nan\" is not"));
  EXPECT_THAT(error_after_edit("stl/text.stl", "vertex 1 0 0", ""), HasSubstr("a face has 2 corners"));
}

TEST_F(MeshFormats, RefuseABinaryFileThatIsCutOffAnywhere) {
  for (const char* name : {"ply/little_endian.ply", "stl/binary.stl", "gltf/skinned.glb"}) {
    const std::string bytes = read_bytes(seed(name));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      const auto file = scratch.write(std::to_string(size) + seed(name).extension().string(), bytes.substr(0, size));
      EXPECT_THAT(error_of([&] { read(file); }), HasSubstr(file.string())) << name;
    }
  }
}

TEST_F(MeshFormats, RefuseAHeaderThatClaimsTooMuch) {
  for (const char* name : {"ply/bad_billion.ply", "stl/bad_billion.stl", "gltf/bad_billion.gltf"}) {
    EXPECT_THAT(error_of([&] { read(seed(name)); }), AllOf(HasSubstr("claims"), HasSubstr("limit")));
  }
  EXPECT_THAT(error_after_edit("ply/big_endian.ply", "vertex 5", "vertex 5000000"), HasSubstr("cut off"));
  EXPECT_THAT(error_after_edit("gltf/bad_billion.gltf", "1000000000", "10000000"), HasSubstr("has no data"));
  EXPECT_THAT(error_of([] { parse_gmsh("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n1000000000\n", "solid.msh"); }),
              HasSubstr("solid.msh:5: it claims 1000000000 nodes"));
}

TEST_F(MeshFormats, RefuseAFileOverTheLimitByItsSize) {
  const std::filesystem::path file = scratch.write("sparse.obj", "");
  std::filesystem::resize_file(file, (std::uintmax_t{2} << 30U) + 1);
  EXPECT_THAT(error_of([&] { read(file); }), HasSubstr("over the limit of 2048 MiB"));
  EXPECT_THAT(error_of([&] { load_scene(file); }), HasSubstr("over the limit of 256 MiB"));
}

// Gmsh wrote them, from nodes with the tags 10, 4, 7, 30 and 21, a triangle and two tetrahedra.
TEST(Gmsh, GivesTheSameTetrahedraInEveryFormat) {
  for (const std::string name : {"text_2.2", "binary_2.2", "text_4.1", "binary_4.1"}) {
    const TetMesh mesh = read_gmsh(seed("gmsh/" + name + ".msh"));
    std::vector<double> volumes;
    for (const auto& [a, b, c, d] : mesh.tetrahedra) {
      const std::vector<Vec3d>& at = mesh.positions;
      volumes.push_back(dot(cross(at[b] - at[a], at[c] - at[a]), at[d] - at[a]) / 6);
    }
    EXPECT_EQ(mesh.positions.size(), 5U) << name;
    EXPECT_THAT(volumes, ElementsAre(1.0, 2.0 / 6)) << name;
  }
}

TEST(Gmsh, KeepsTheCornersOfASecondOrderTetrahedronOnce) {
  std::string text = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n10\n";
  for (int tag = 10; tag > 0; --tag) text += std::to_string(tag) + " 0 0 0\n";
  text += "$EndNodes\n$Elements\n2\n1 11 2 1 1 1 2 3 4 5 6 7 8 9 10\n2 11 2 2 1 1 2 3 4 5 6 7 8 9 10\n$EndElements\n";
  EXPECT_THAT(parse_gmsh(text, "solid.msh").tetrahedra, ElementsAre(ElementsAre(9, 8, 7, 6)));
}

TEST(Gmsh, SkipsTheParametersOfNodes) {
  const TetMesh mesh = parse_gmsh(
      "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$ParametricNodes\n4\n1 0 0 0 0 1\n2 1 0 0 1 1 0.5\n3 0 2 0 2 1 0.5 0.5\n"
      "4 0 0 3 3 1\n$EndParametricNodes\n$Elements\n1\n1 4 2 1 1 1 2 3 4\n$EndElements\n",
      "solid.msh");
  ASSERT_EQ(mesh.positions.size(), 4U);
  EXPECT_EQ(xyz(mesh.positions[2]), (Xyz{0, 2, 0}));
  EXPECT_EQ(xyz(mesh.positions[3]), (Xyz{0, 0, 3}));
}

}  // namespace
}  // namespace sateen
