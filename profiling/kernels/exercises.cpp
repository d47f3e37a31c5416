#include "profiling/kernels/exercises.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "host/base/digest.h"
#include "host/engine/cpu/cpu_executor.h"
#include "host/engine/sensors/sensors.h"
#include "host/scene/file/scene_reader.h"
#include "host/scene/shapes.h"

namespace sateen::kernel_bench {
namespace {

// Each starts at or near what it is there for, as it is played once for every kernel that it gives.
constexpr const char* kSwing = R"({
  "time": {"frames": 1}, "solver": {"self_contact": "off", "substeps": 6},
  "cloths": [{"sheet": {"size": 1, "spacing": 0.015625}, "pins": [{"vertices": [0, 16, 32, 48, 64]}]}]})";

constexpr const char* kLeaping = R"({
  "time": {"frames": 1}, "solver": {"self_contact": "off"}, "fabrics": {"knit": {"stretch": 100}},
  "cloths": [{"sheet": {"size": 1, "spacing": 0.015625}, "fabric": "knit", "pins": [{"vertices": [0, 16, 32, 48, 64]}]}]})";
constexpr std::array kLeapKernels{Kernel::start_leaps, Kernel::aim_leaps, Kernel::note_edges, Kernel::pull_corners,
                                  Kernel::leap_vertices};

// Layers that pass so fast that their cluster pairs are soon stale. In other scenes these kernels mostly idle.
constexpr const char* kPassing = R"({
  "time": {"frames": 1}, "solver": {"substeps": 4},
  "cloths": [
    {"sheet": {"size": 0.6, "spacing": 0.015}, "velocity": [-8, 0, 0]},
    {"sheet": {"size": 0.6, "spacing": 0.015}, "translate": [0, 0.01, 0], "velocity": [8, 0, 0]}]})";
constexpr std::array kClusterPairKernels{Kernel::widen_clusters, Kernel::fit_nodes, Kernel::count_cluster_pairs,
                                         Kernel::fill_cluster_pairs, Kernel::accept_cluster_pairs};

constexpr const char* kLanding = R"({
  "time": {"frames": 2}, "solver": {"substeps": 8},
  "cloths": [
    {"sheet": {"size": 0.3, "spacing": 0.015}, "translate": [0, 0.101, 0], "velocity": [0, -1, 0]},
    {"sheet": {"size": 0.3, "spacing": 0.015}, "translate": [0, 0.103, 0], "velocity": [0, -2, 0], "rotate": [0, 20, 0]},
    {"sheet": {"size": 0.3, "spacing": 0.015}, "translate": [0, 0.106, 0], "velocity": [0, -4, 0], "rotate": [0, 40, 0]}],
  "colliders": [{"shape": "plane"}, {"shape": "box", "size": [0.2, 0.1, 0.2], "translate": [0, 0.05, 0]}]})";

constexpr const char* kParticles = R"({
  "time": {"frames": 1}, "solver": {"self_contact": "particles"},
  "cloths": [
    {"sheet": {"size": 0.4, "spacing": 0.01}},
    {"sheet": {"size": 0.4, "spacing": 0.01}, "translate": [0, 0.008, 0], "velocity": [0, -0.5, 0]}]})";

constexpr const char* kWeather = R"({
  "time": {"frames": 1}, "solver": {"self_contact": "off", "substeps": 8},
  "wind": {"velocity": [6, 0, 0], "gusts": {"speed": 1}},
  "fields": [{"kind": "vortex", "strength": 0.5, "reach": 0.5}],
  "fabrics": {"limited": {"strain_limit": 0.05}},
  "cloths": [{"sheet": {"size": 0.8, "spacing": 0.02}, "fabric": "limited", "rotate": [0, 0, 45]}]})";

constexpr const char* kMatter = R"({
  "time": {"frames": 1}, "solver": {"self_contact": "off", "substeps": 8},
  "cloths": [
    {"solid": {"box": [0.12, 0.03, 0.12], "spacing": 0.01, "density": 300, "young": 2e4}},
    {"strand": {"points": [[-2, 0.5, 0], [2, 0.5, 0]], "spacing": 0.01}, "pins": [{"vertices": [0, 400]}]}]})";

constexpr const char* kBeads = R"({
  "time": {"frames": 2}, "solver": {"substeps": 8},
  "cloths": [
    {"name": "sheet", "sheet": {"size": 0.3, "spacing": 0.02}, "translate": [0, 0.0006, 0]},
    {"name": "beads", "velocity": [0.3, -0.5, 0], "particles": {"mass": 0.004, "radius": 0.012,
      "points": [[-0.1, 0.023, 0], [0, 0.023, 0], [0.1, 0.023, 0], [0.3, 0.023, 0]]}}],
  "spheres": [{"cloth": "beads", "vertices": [0, 1, 2, 3], "radius": 0.02, "restitution": 0.5}],
  "colliders": [{"shape": "plane"}]})";

constexpr const char* kFreeBodies = R"({
  "time": {"frames": 2}, "solver": {"self_contact": "off", "substeps": 8},
  "cloths": [{"sheet": {"size": 0.6, "spacing": 0.02}, "translate": [0, 0.0005, 0]}],
  "colliders": [
    {"shape": "box", "size": [0.2, 0.05, 0.2], "translate": [0, 0.026, 0], "mass": 0.5},
    {"shape": "sphere", "radius": 0.05, "translate": [-0.36, 0.05, -0.3], "mass": 0.5},
    {"shape": "plane"}]})";

// A ball that goes through the cloth's thickness in a substep.
constexpr const char* kBlow = R"({
  "time": {"frames": 1}, "solver": {"self_contact": "off", "substeps": 8},
  "cloths": [{"sheet": {"size": 0.2, "spacing": 0.02}, "translate": [0, 0.0005, 0]}],
  "colliders": [
    {"shape": "sphere", "radius": 0.05, "translate": [0.003, 0.06, 0], "velocity": [0, -4, 0], "mass": 10},
    {"shape": "plane"}]})";
constexpr std::array kJamKernels{Kernel::open_jams};

constexpr const char* kLifted = R"({
  "time": {"frames": 1}, "solver": {"self_contact": "off", "substeps": 8},
  "cloths": [{"sheet": {"size": 0.4, "spacing": 0.02}, "translate": [0, 0.001, 0]}]})";

constexpr const char* kStill = R"({
  "time": {"frames": 1}, "solver": {"self_contact": "off", "substeps": 1},
  "cloths": [{"sheet": {"size": 0.6, "spacing": 0.015}, "translate": [0, 0.2, 0], "rotate": [20, 0, 0]}],
  "colliders": [{"shape": "plane"}, {"shape": "box", "size": [0.8, 0.05, 0.3]}]})";

constexpr const char* kPile = R"({
  "time": {"frames": 1}, "solver": {"substeps": 2},
  "cloths": [
    {"sheet": {"size": 0.2, "spacing": 0.02}, "translate": [0, 0.0004, 0]},
    {"sheet": {"size": 0.2, "spacing": 0.02}, "translate": [0.003, 0.0012, 0.005]}],
  "colliders": [{"shape": "plane"}]})";

// Two layers at rest, of which one corner is lifted. Its frames are long, so that few of them make cloth calm.
constexpr const char* kDozing = R"({
  "time": {"frames": 5, "fps": 8}, "solver": {"substeps": 12}, "gravity": [0, -0.01, 0],
  "fabrics": {"limp": {"stretch": 0.01, "shear": 0.001, "bending": 0}},
  "cloths": [
    {"sheet": {"size": [0.8, 0.1], "spacing": 0.02}, "fabric": "limp", "translate": [0, 0.0005, 0]},
    {"sheet": {"size": 0.04, "spacing": 0.02}, "fabric": "limp", "translate": [0.305, 0.0015, 0.003]},
    {"sheet": {"size": 0.04, "spacing": 0.02}, "fabric": "limp", "translate": [-0.365, 0.0015, 0.003],
     "pins": [{"vertices": [0], "motion": [{"time": 0}, {"time": 1, "translate": [0, 0.005, 0]}]}]}],
  "colliders": [{"shape": "plane"}]})";
constexpr std::array kSleepKernels{Kernel::find_restless,  Kernel::spread_alertness, Kernel::lull_vertices,
                                   Kernel::lull_triangles, Kernel::lull_faces,       Kernel::lull_pieces,
                                   Kernel::lull_patches,   Kernel::find_kept_rows,   Kernel::watch_rims};

// Curves, friction, a limit to compression and carried air, in a world of two fabrics.
constexpr const char* kRealFabrics = R"({
  "time": {"frames": 1}, "solver": {"substeps": 4}, "air": {},
  "cloths": [
    {"sheet": {"size": 0.08, "spacing": 0.02}, "fabric": "poplin", "translate": [0, 0.0003, 0],
     "pins": [{"vertices": [0], "motion": [{"time": 0}, {"time": 1, "translate": [-0.1, 0.1, 0]}]}]},
    {"sheet": {"size": 0.04, "spacing": 0.02}, "fabric": "terry", "translate": [0.003, 0.002, 0.005]}],
  "colliders": [{"shape": "plane"}]})";

class Rising final : public Animation {
 public:
  explicit Rising(std::vector<Vec3d> points) : points_(std::move(points)) {}

  [[nodiscard]] std::vector<Vec3d> points_at(double time) const override {
    std::vector<Vec3d> points = points_;
    for (Vec3d& point : points) point.y += time * (0.5 + point.x);
    return points;
  }
  [[nodiscard]] double duration() const override { return 1; }
  [[nodiscard]] double rate() const override { return 60; }
  [[nodiscard]] std::string as_file() const override { return {}; }

 private:
  std::vector<Vec3d> points_;
};

Engine engine_of(SceneDescription scene, const EngineOptions& options) {
  return Engine({std::make_shared<const SceneDescription>(std::move(scene))}, options);
}

template <class T>
void add_array(Digest& digest, const Engine& engine, const std::shared_ptr<T>& on_device, std::size_t count) {
  std::vector<std::remove_const_t<T>> values(count);
  engine.make_executor()->download(values.data(), on_device.get(), count * sizeof(T));
  digest.add(values);
}

std::uint64_t finish(Engine& engine) {
  for (int frame = 0; frame < engine.scene(0)->time.frames; ++frame) engine.step();
  const WorldReport& report = engine.report(0);
  Digest digest;
  digest.add(*engine.positions())
      .add(std::array{report.kinetic_energy, report.top_speed, report.residual, report.held_back,
                      report.contact_force.y});
  digest.add(std::array{report.contacts, report.self_contacts, report.particle_pairs, static_cast<int>(report.status)});
  return digest.value();
}

std::uint64_t play(const char* json, const EngineOptions& options) {
  Engine engine = engine_of(parse_scene(json, "."), options);
  return finish(engine);
}

std::uint64_t play_leashes(const EngineOptions& options) {
  SceneDescription scene = parse_scene(kLifted, ".");
  Leash& leash = scene.cloths[0].leashes.emplace_back();
  leash.vertices.resize(scene.cloths[0].source.mesh->points.size());
  std::iota(leash.vertices.begin(), leash.vertices.end(), 0);
  Engine engine = engine_of(std::move(scene), options);
  return finish(engine);
}

std::uint64_t play_sewing(const EngineOptions& options) {
  SceneDescription scene = parse_scene(kLifted, ".");
  const int last = static_cast<int>(scene.cloths[0].source.mesh->points.size()) - 1;
  scene.cloths[0].stitches.pairs = {{0, last}, {1, last - 1}};
  scene.cloths[0].stitches.time = 0.5;
  Engine engine = engine_of(std::move(scene), options);
  return finish(engine);
}

std::uint64_t play_free_bodies(const EngineOptions& options) {
  EngineOptions observed = options;
  observed.observed = true;
  Engine engine = engine_of(parse_scene(kFreeBodies, "."), observed);
  engine.attach(std::array{0}, std::array{1});
  Digest digest(finish(engine));
  for (const Output output : {Output::kVelocities, Output::kContactForces, Output::kPinForces}) {
    add_array(digest, engine, engine.array(output).data, engine.positions()->size());
  }
  return digest.value();
}

// What a learning loop does between frames.
std::uint64_t play_edits(const EngineOptions& options) {
  EngineOptions observed = options;
  observed.observed = true;
  observed.make_executor = options.make_executor ? options.make_executor : [](int /*gpu*/) {
    return make_cpu_executor(instruction_set("auto"), 1);
  };
  Engine engine(std::vector(2, std::make_shared<const SceneDescription>(parse_scene(kPile, "."))), observed);
  engine.step();
  const std::array second{1};
  engine.restore(second, engine.save(std::array{0}));
  engine.step();
  engine.set_from_gpu(Quantity::kVelocities, std::array{0, 1},
                      {engine.array(Output::kPositions).data.get(), engine.positions()->size()});
  const std::vector<int> near = engine.vertices_near(second, std::array{0.05}).front();
  engine.attach(near, std::vector(near.size(), 1));
  return Digest(finish(engine)).add(near).value();
}

std::uint64_t play_deforming_body(const EngineOptions& options) {
  SceneDescription scene = parse_scene(kLifted, ".");
  Collider& body = scene.colliders.emplace_back();
  body.shape = Shape::kMesh;
  body.source.mesh = std::make_shared<Mesh>(make_sheet({{0.5, 0.5}, 0.0175}, Axis::kY));
  body.deformation = {std::make_shared<Rising>(body.source.mesh->points)};
  Engine engine = engine_of(std::move(scene), options);
  return finish(engine);
}

std::uint64_t play_sensors(const EngineOptions& options) {
  EngineOptions observed = options;
  observed.observed = true;
  const Engine engine = engine_of(parse_scene(kStill, "."), observed);
  const Snapshot snapshot = snapshot_of(engine);
  const Pose looking_down{{std::sqrt(0.5), {std::sqrt(0.5), 0, 0}}, {0, 1, 0}};
  const sensing::Cameras cameras{128, 128, {looking_down}, {{128, 128, 64, 64}}};
  std::vector<int> keys(64);
  std::ranges::generate(keys, [next = 0]() mutable { return 25 * next++; });
  sensing::Sensors sensors(engine.make_executor());
  const auto checks = std::make_shared<const sensing::Texture>(
      sensing::Texture{2, 1, {0, 0, 0, 200, 200, 200, 100, 100, 100}, {0.1, 0.1}});
  sensors.set_texture(0, *engine.scene(0), 0, -1, checks);
  const sensing::Effects effects{
      true,     sensing::Shadows{{}, 0.5, 0.05, 128}, sensing::Stereo{0.05F, 400, 0.1F, 0.2F, 10, 5}, {1}, &snapshot,
      {cameras}};
  const sensing::Images images = sensors.render(snapshot, {&cameras, 1}, effects).front();
  Digest digest;
  add_array(digest, engine, images.colour, 3 * 128 * 128);
  add_array(digest, engine, images.depth, 128 * 128);
  add_array(digest, engine, images.mask, 128 * 128);
  add_array(digest, engine, images.flow, 2 * 128 * 128);
  add_array(digest, engine, sensors.point_clouds(snapshot, cameras, 1024, 1).points, 3 * 1024);
  const sensing::KeyPoints seen = sensors.key_points(snapshot, cameras, keys);
  add_array(digest, engine, seen.pixels, 2 * keys.size());
  add_array(digest, engine, seen.visible, keys.size());
  add_array(digest, engine, sensors.covered_areas(snapshot), 1);
  return digest.value();
}

constexpr std::array<Exercise, 17> kExercises{{
    {"swing", [](const EngineOptions& options) { return play(kSwing, options); }},
    {"leaping", [](const EngineOptions& options) { return play(kLeaping, options); }, kLeapKernels},
    {"passing", [](const EngineOptions& options) { return play(kPassing, options); }, kClusterPairKernels},
    {"landing", [](const EngineOptions& options) { return play(kLanding, options); }},
    {"particles", [](const EngineOptions& options) { return play(kParticles, options); }},
    {"weather", [](const EngineOptions& options) { return play(kWeather, options); }},
    {"leashes", play_leashes},
    {"sewing", play_sewing},
    {"matter", [](const EngineOptions& options) { return play(kMatter, options); }},
    {"blow", [](const EngineOptions& options) { return play(kBlow, options); }, kJamKernels},
    {"free_bodies", play_free_bodies},
    {"beads", [](const EngineOptions& options) { return play(kBeads, options); }},
    {"deforming", play_deforming_body},
    {"sensors", play_sensors},
    {"edits", play_edits},
    {"real_fabrics", [](const EngineOptions& options) { return play(kRealFabrics, options); }},
    {"dozing", [](const EngineOptions& options) { return play(kDozing, options); }, kSleepKernels},
}};

}  // namespace

std::span<const Exercise> exercises() { return kExercises; }

}  // namespace sateen::kernel_bench
