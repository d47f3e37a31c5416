#include "host/scene/file/scene_writer.h"

#include <sstream>

#include "host/base/text_file.h"
#include "host/scene/file/scene_reader.h"
#include "tests/scene/file/support.h"

namespace sateen {
namespace {

using testing::HasSubstr;

// Lists every value of a scene, with numbers in hexadecimal, which shows each bit.
class Inventory {
 public:
  explicit Inventory(const SceneDescription& s) {
    out_ << std::hexfloat;
    add_all(s.up, s.gravity, s.time.fps, s.time.frames, s.time.stop_at_rest, s.solver.self_contact, s.solver.quality,
            s.solver.substeps, s.solver.iterations, s.solver.speed_limit, s.cloths, s.colliders);
    if (const auto& w = s.wind) add_all(w->velocity, w->density, w->gusts.speed, w->gusts.size, w->gusts.seed);
  }
  [[nodiscard]] std::string text() const { return out_.str(); }

 private:
  void add_all(const auto&... values) { (add(values), ...); }

  template <class T>
  void add(const T& value) {
    if constexpr (std::ranges::range<T>) {
      for (const auto& element : value) add(element);
      out_ << '\n';
    } else {
      out_ << static_cast<double>(value) << ' ';
    }
  }
  void add(const Vec3d& a) { add(xyz(a)); }
  void add(const Placement& p) { add_all(p.scale, p.rotate, p.translate); }
  void add(const MotionKey& k) { add_all(k.time, k.rotate, k.translate); }
  void add(const Motion& m) { add_all(m.keys, m.pivot); }
  void add(const Pin& p) { add_all(p.vertices, p.motion, p.release); }
  void add(const Links& l) { add_all(l.edges, l.stiffness, l.density); }
  void add(const Leash& l) { add_all(l.vertices, l.motion, l.distance); }
  void add(const Backstop& b) { add_all(b.vertices, b.motion, b.distance, b.radius); }
  void add(const MeshSource& s) {
    if (s.mesh) add(*s.mesh);
  }
  void add(const Mesh& m) { add_all(m.points, m.triangles, m.uvs, m.uv_triangles, m.group_names, m.triangle_groups); }
  void add(const std::pair<const std::string, NamedFabric>& panel) { add_all(panel.first, panel.second.fabric); }
  void add(const Fabric& f) {
    add_all(f.density, f.stretch, f.shear, f.poisson, f.bending, f.thickness, f.compression, f.friction, f.damping,
            f.drag, f.strain_limit, f.drag_coefficient, f.lift_coefficient, f.skin_coefficient, f.restitution);
  }
  void add(const Cloth& c) {
    add_all(c.name, c.source, c.start, c.fabric, c.panels, c.rest, c.rest_source, c.grain.value_or(Vec3d{}), c.velocity,
            c.placement, c.pins, c.links, c.leashes, c.backstops);
  }
  void add(const Collider& c) {
    add_all(c.name, c.shape, c.normal, c.radius, c.length, c.size, c.source, c.friction, c.placement, c.motion,
            c.restitution, c.solid, c.mass, c.velocity, c.spin);
  }

  std::ostringstream out_;
};

SceneDescription sample(const std::vector<std::string>& overrides = {}) {
  return load_scene(sample_folder() / "scene.json", overrides);
}

// The result is moved before it is read, as it must stand alone.
void expect_same_bits_after_writing(const SceneDescription& scene) {
  const Scratch scratch;
  write_scene(scene, scratch.folder() / "written");
  std::filesystem::rename(scratch.folder() / "written", scratch.folder() / "moved");
  EXPECT_EQ(Inventory(load_scene(scratch.folder() / "moved/scene.json")).text(), Inventory(scene).text());
}

TEST(WrittenScene, ReadsBackToTheSameBits) {
  expect_same_bits_after_writing(sample({"gravity.1=-0.0"}));
  expect_same_bits_after_writing(parse_scene(R"({"cloths": [{"sheet": {"size": 0.1}}]})", "."));
  expect_same_bits_after_writing(load_scene(sample_folder() / "../panels/scene.json"));
  expect_same_bits_after_writing(load_scene(sample_folder() / "../free_bodies/scene.json"));
}

TEST(WrittenScene, KeepsEveryBitOfANormal) {
  std::vector<std::string> planes = {"colliders=[]"};
  for (int k = 0; k < 200; ++k) {
    const std::string number = std::to_string(k);
    planes.push_back("colliders." + number + R"(={"shape": "plane", "normal": [0.3, -1.7, )");
    planes.back().append(number).append("]}");
  }
  expect_same_bits_after_writing(sample(planes));
}

TEST(WrittenScene, KeepsApartTwoFabricsOfOneName) {
  expect_same_bits_after_writing(
      sample({"fabrics.default.density=9", "cloths.0.fabric=default", "cloths.1.fabric=null"}));
}

TEST(WrittenScene, StatesItsVersionAndItsDefaults) {
  const Scratch scratch;
  write_scene(parse_scene(R"({"cloths": [{"sheet": {"size": 0.1}}]})", "."), scratch.folder());
  const std::string text = read_text(scratch.folder() / "scene.json");
  for (const char* part : {R"("version": 1)", R"("frames": 120)", R"("density": 0.2)", R"("substeps": "auto")"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
}

TEST(WrittenScene, HoldsOneCopyOfEachMeshAndSurvivesBeingRewritten) {
  const Scratch scratch;
  write_scene(sample(), scratch.folder());
  write_scene(load_scene(scratch.folder() / "scene.json"), scratch.folder());
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.folder() / "meshes"), {}), 4);
  EXPECT_EQ(Inventory(load_scene(scratch.folder() / "scene.json")).text(), Inventory(sample()).text());
}

TEST(WrittenScene, FailureToWriteIsAnError) {
  Scratch scratch;
  const std::filesystem::path file = scratch.write("file", "");
  EXPECT_THAT(error_of([&] { write_scene(sample(), file); }), HasSubstr("cannot write"));
  std::filesystem::create_directory(scratch.folder() / "scene.json");
  EXPECT_THAT(error_of([&] { write_scene(sample(), scratch.folder()); }), HasSubstr("scene.json: cannot write"));
}

}  // namespace
}  // namespace sateen
