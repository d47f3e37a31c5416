// Meshes from other programs, in the folder that SATEEN_DATA names.
#include <cstdlib>

#include "host/formats/mesh_file.h"
#include "host/geometry/mesh_repair.h"
#include "tests/scene/file/support.h"

namespace sateen {
namespace {

struct Counts {
  const char* file;
  std::size_t vertices;
  std::size_t triangles;  // a face of n corners counts n - 2
};

constexpr auto kMeshes = std::to_array<Counts>({
    {"bodies/garmentcode/mean_all.obj", 23752, 47500},
    {"bodies/garmentcode/mean_female.obj", 23752, 47500},
    {"bodies/makehuman/base.obj", 19158, 36972},
    {"garments/diffcloth/tshirt1900.obj", 1921, 3726},
    {"garments/diffcloth/tshirt1900-folding-triFolded.obj", 1921, 3726},
    {"garments/diffcloth/dress-v7k-f14k.obj", 7742, 14524},
    {"garments/diffcloth/skirt3448.obj", 1809, 3448},
    {"garments/cipc/dress_knife_stage.obj", 15656, 29456},
    {"garments/hospitalgown_reduced.obj", 3966, 7673},
    {"robots/franka_hand/assets/finger_0.obj", 1062, 362},
    {"robots/franka_hand/assets/finger_1.obj", 786, 262},
    {"robots/franka_hand/assets/hand_0.obj", 110, 42},
    {"robots/franka_hand/assets/hand_1.obj", 1435, 488},
    {"robots/franka_hand/assets/hand_2.obj", 6899, 2310},
    {"robots/franka_hand/assets/hand_3.obj", 10542, 3548},
    {"robots/franka_hand/assets/hand_4.obj", 1772, 690},
    {"formats/assimp/box.obj", 8, 12},
    {"formats/assimp/box_UTF16BE.obj", 8, 12},
    {"formats/assimp/box_without_lineending.obj", 8, 12},
    {"formats/assimp/box_longline.obj", 8, 944},
    {"formats/assimp/concave_polygon.obj", 64, 64},
    {"formats/assimp/cube_with_vertexcolors.obj", 8, 12},
    {"formats/assimp/cube_mtllib_after_g.obj", 8, 12},
    {"formats/assimp/multiple_spaces.obj", 4, 1},
    {"formats/assimp/testmixed.obj", 8, 12},
    {"formats/trimesh/negative_indices.obj", 8, 12},
    {"formats/trimesh/quadknot.obj", 1440, 2880},
    {"formats/trimesh/groups.obj", 1156, 2308},
    {"formats/trimesh/wallhole.obj", 92, 66},
    {"formats/trimesh/polygonfaces.obj", 5, 3},
    {"formats/trimesh/two_objects.obj", 12, 16},
    {"formats/trimesh/fuze.obj", 502, 1000},
    {"formats/tinyobjloader/cornell_box.obj", 76, 36},
    {"formats/tinyobjloader/cube-vertex-w-component.obj", 8, 12},
    {"formats/tinyobjloader/catmark_torus_creases0.obj", 32, 64},
    {"formats/assimp/cube.ply", 8, 12},
    {"formats/assimp/cube_binary.ply", 8, 12},
    {"formats/assimp/cube_binary_header_with_RN_newline.ply", 8, 12},
    {"formats/assimp/cube_binary_starts_with_nl.ply", 8, 12},
    {"formats/assimp/cube_uv.ply", 24, 12},
    {"formats/assimp/sphereWithHole.stl", 855, 285},
    {"formats/assimp/triangle_with_two_solids.stl", 6, 2},
    {"formats/assimp/3DSMaxExport.STL", 6000, 2000},
    {"formats/assimp/simple_skin.gltf", 10, 8},
    {"formats/assimp/quad_skin.glb", 4, 2},
    {"formats/trimesh/cube_blender_uv.ply", 24, 12},
    {"formats/trimesh/cube_blender_uv_meshlab.ply", 24, 12},
    {"formats/trimesh/suzanne.ply", 1966, 968},
    {"formats/trimesh/angle_block.STL", 2112, 704},
    {"formats/trimesh/multibody.stl", 96, 32},
    {"formats/trimesh/cube.glb", 8, 12},
    {"formats/trimesh/nested.glb", 72, 36},
    {"formats/happly/platonic_shelf.ply", 50, 80},
    {"formats/happly/platonic_shelf_ascii.ply", 50, 80},
    {"formats/happly/platonic_shelf_big_endian.ply", 50, 80},
});

class RealMeshes : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* const folder = std::getenv("SATEEN_DATA");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "SATEEN_DATA does not name a folder of real meshes";
    folder_ = folder;
  }

  Mesh read(const char* file) { return read_mesh(folder_ / file, warnings_); }

 private:
  std::filesystem::path folder_;
  std::vector<std::string> warnings_;
};

TEST_F(RealMeshes, KeepEveryVertexAndFace) {
  for (const Counts& expected : kMeshes) {
    const Mesh mesh = read(expected.file);
    EXPECT_EQ(mesh.points.size(), expected.vertices) << expected.file;
    EXPECT_EQ(mesh.triangles.size(), expected.triangles) << expected.file;
  }
}

// Blender's monkey, a cube with an icosahedron, three cubes, and panels that are not sewn.
TEST_F(RealMeshes, WeldBackIntoTheirModels) {
  for (const Counts& expected :
       {Counts{"formats/trimesh/suzanne.ply", 507, 968}, Counts{"formats/trimesh/multibody.stl", 20, 32},
        Counts{"formats/trimesh/nested.glb", 24, 36}, Counts{"garments/cipc/dress_knife_stage.obj", 15656, 29456}}) {
    Mesh mesh = read(expected.file);
    repair_mesh(mesh);
    EXPECT_EQ(mesh.points.size(), expected.vertices) << expected.file;
    EXPECT_EQ(mesh.triangles.size(), expected.triangles) << expected.file;
  }
}

// Areas add up to the length of their vector sum only if no triangle is turned over.
TEST_F(RealMeshes, ConcavePolygonIsCutWithoutOverlap) {
  const Mesh mesh = read("formats/assimp/concave_polygon.obj");
  Vec3d sum{};
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vec3d part = cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]);
    sum += part;
    area += norm(part);
  }
  EXPECT_NEAR(area / norm(sum), 1, 1e-9);
}

}  // namespace
}  // namespace sateen
