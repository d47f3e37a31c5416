#include "host/geometry/mesh_repair.h"

#include "host/formats/npy.h"
#include "host/scene/file/scene_reader.h"
#include "host/scene/file/scene_writer.h"
#include "host/scene/shapes.h"
#include "tests/scene/file/support.h"

namespace sateen {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// 5 x 4 vertices.
Mesh sheet() { return make_sheet({{0.4, 0.3}, 0.1}, Axis::kY); }

Mesh loose_triangles(const Mesh& mesh) {
  Mesh loose;
  for (const Triangle& triangle : mesh.triangles) {
    const auto first = static_cast<int>(loose.points.size());
    for (const int corner : triangle) loose.points.push_back(mesh.points[corner]);
    loose.triangles.push_back({first, first + 1, first + 2});
  }
  return loose;
}

TEST(MeshRepair, LeavesASoundMeshAlone) {
  Mesh mesh = sheet();
  EXPECT_THAT(repair_mesh(mesh).remarks, IsEmpty());
  EXPECT_EQ(mesh.triangles, sheet().triangles);
}

TEST(MeshRepair, WeldsLooseTrianglesAndMapsEachVertexToItsPlace) {
  Mesh loose = loose_triangles(sheet());
  loose.points[7].y += 1e-17;
  Mesh mesh = loose;
  const Repair repair = repair_mesh(mesh);
  EXPECT_THAT(repair.remarks, ElementsAre(HasSubstr("20 of 72 vertices")));
  for (std::size_t old = 0; old < loose.points.size(); ++old) {
    EXPECT_LT(norm(mesh.points.at(repair.weld_map.at(old)) - loose.points[old]), 1e-16);
  }
}

TEST(MeshRepair, MakesOneSheetOfLooseTrianglesThatAllComeTwice) {
  Mesh twice = sheet();
  for (const Triangle& triangle : sheet().triangles) twice.triangles.push_back(triangle);
  Mesh mesh = loose_triangles(twice);
  repair_mesh(mesh);
  EXPECT_EQ(mesh.points.size(), 20U);
  EXPECT_EQ(mesh.triangles.size(), 24U);
}

TEST(MeshRepair, KeepsApartSheetsThatLieOnEachOther) {
  Mesh mesh = sheet();
  for (const Vec3d& point : sheet().points) mesh.points.push_back(point);
  for (const auto& [a, b, c] : sheet().triangles) mesh.triangles.push_back({a + 20, c + 20, b + 20});
  mesh.uv_triangles.clear();
  EXPECT_THAT(repair_mesh(mesh).remarks, IsEmpty());
}

TEST(MeshRepair, KeepsOpenASeamThatAnotherPoseOpens) {
  Mesh mesh = loose_triangles(sheet());
  Mesh start = mesh;
  for (int corner = 0; corner < 3; ++corner) start.points[corner].y += 1;
  repair_mesh(mesh, std::array<const Mesh*, 1>{&start});
  EXPECT_EQ(std::ranges::count_if(mesh.triangles, [](const Triangle& t) { return std::ranges::min(t) < 3; }), 1);
}

TEST(MeshRepair, DropsDoubledTrianglesAndTurnsTheFewerOver) {
  Mesh mesh = sheet();
  mesh.uv_triangles.clear();
  mesh.triangles.push_back(mesh.triangles[5]);
  for (const int index : {0, 9, 10, 24}) std::swap(mesh.triangles[index][1], mesh.triangles[index][2]);
  EXPECT_THAT(repair_mesh(mesh).remarks,
              ElementsAre(HasSubstr("1 triangles that repeat"), HasSubstr("3 triangles are turned")));
  EXPECT_EQ(mesh.triangles, sheet().triangles);
}

TEST(MeshRepair, LeavesAMoebiusStripAndABranchAsTheyAre) {
  Mesh mesh;
  for (int k = 0; k < 5; ++k) mesh.points.push_back({1.0 * k, 1.0 * k * k, 1.0 * k * k * k});
  for (int k = 0; k < 5; ++k) mesh.triangles.push_back({k, (k + 1) % 5, (k + 2) % 5});
  EXPECT_THAT(repair_mesh(mesh).remarks, IsEmpty());
  mesh.triangles = {{0, 1, 2}, {0, 1, 3}, {0, 1, 4}};
  EXPECT_THAT(repair_mesh(mesh).remarks, IsEmpty());
}

class SplitCloth : public testing::Test {
 public:
  // Vertices 3 and 4 double 0 and 2.
  SplitCloth() { scratch.write("split.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 4 5 6"); }

  [[nodiscard]] SceneDescription read(const std::string& keys) const {
    return parse_scene(R"({"cloths": [{"mesh": "split.obj", )" + keys + "}]}", scratch.folder());
  }

  Scratch scratch;
};

TEST_F(SplitCloth, TakesTheIndicesOfItsFile) {
  const SceneDescription scene = read(R"("pins": [{"vertices": [5, 4, 2]}], "links": [{"edges": [[5, 1]]}],
                                         "leashes": [{"vertices": [3, 0, 5], "distance": [0.1, 0.2, 0.3]}])");
  const Cloth& cloth = scene.cloths[0];
  EXPECT_THAT(cloth.pins[0].vertices, ElementsAre(3, 2));
  EXPECT_THAT(cloth.links[0].edges, ElementsAre(ElementsAre(3, 1)));
  EXPECT_THAT(cloth.leashes[0].vertices, ElementsAre(0, 3));
  EXPECT_THAT(cloth.leashes[0].distances, ElementsAre(0.1, 0.3));
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("4 of 6 vertices")));
}

TEST_F(SplitCloth, IsStoredWeldedWithItsMap) {
  write_scene(read(R"("pins": [{"vertices": [5]}])"), scratch.folder() / "out");
  EXPECT_THAT(NpyReader<std::int32_t>(scratch.folder() / "out/meshes/cloth_0_weld.npy").read_all(),
              ElementsAre(0, 1, 2, 0, 2, 3));
  const SceneDescription stored = load_scene(scratch.folder() / "out/scene.json");
  EXPECT_THAT(stored.cloths[0].pins[0].vertices, ElementsAre(3));
  EXPECT_THAT(stored.warnings, IsEmpty());
}

TEST_F(SplitCloth, StaysSplitOnRequestAlsoWhenStored) {
  write_scene(read(R"("repair": false)"), scratch.folder() / "out");
  EXPECT_EQ(load_scene(scratch.folder() / "out/scene.json").cloths[0].source.mesh->points.size(), 6U);
}

TEST_F(SplitCloth, CannotHaveOneVertexInTwoPins) {
  EXPECT_THAT(error_of([&] { return read(R"("pins": [{"vertices": [0]}, {"vertices": [3]}])"); }),
              HasSubstr("vertices 0 and 3 are welded"));
}

TEST(Units, AColliderInCentimetresOrMillimetresIsToldItsScale) {
  Scratch scratch;
  const auto warnings_at = [&](const std::string& height) {
    scratch.write("body.obj", "v 0 0 0\nv 1 0 0\nv 0 " + height + " 0\nf 1 2 3");
    return parse_scene(
               R"({"cloths": [{"sheet": {"size": 0.1}}], "colliders": [{"shape": "mesh", "mesh": "body.obj"}]})",
               scratch.folder())
        .warnings;
  };
  EXPECT_THAT(warnings_at("20"), IsEmpty());
  EXPECT_THAT(warnings_at("172"), ElementsAre(HasSubstr(R"(centimetres, set "scale" to 0.01)")));
  EXPECT_THAT(warnings_at("1720"), ElementsAre(HasSubstr(R"(millimetres, set "scale" to 0.001)")));
}

TEST(Units, APropOfTwelveMetresIsTakenForCentimetres) {
  Scratch scratch;
  scratch.write("mug.obj", "v 0 0 0\nv 9 0 0\nv 0 12 0\nv 0 0 9\nf 1 2 3\nf 1 3 4");
  const std::string scene =
      R"({"cloths": [{"sheet": {"size": 0.1}}], "colliders": [{"shape": "mesh", "mesh": "mug.obj"}]})";
  EXPECT_THAT(parse_scene(scene, scratch.folder()).warnings, ElementsAre(HasSubstr(R"(set "scale" to 0.01)")));
  EXPECT_THAT(parse_scene(scene, scratch.folder(), {"colliders.0.scale=0.01"}).warnings, IsEmpty());
}

}  // namespace
}  // namespace sateen
