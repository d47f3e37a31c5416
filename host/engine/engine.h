#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/engine/status.h"
#include "host/engine/steering.h"
#include "host/geometry/untangle/untangle.h"
#include "host/scene/description.h"
#include "kernels/data/tuning.h"

namespace sateen {

class Executor;
class Hardware;
struct BuiltWorld;
struct Probe;
enum class Quantity : std::uint8_t;

struct EngineOptions {
  std::string device = "auto";  // auto, cpu, cuda, cuda:N, cuda:N,M,... or cuda:all
  int threads = 0;              // 0: as many as affinity and cgroups allow
  std::string simd = "auto";    // auto, or one of supported_instruction_sets()
  bool graphs = true;           // replay CUDA graphs, and cut arrays from an arena
  bool fixed_work = false;      // substeps never follow the motion, no frame is retried, and strikes lock at once
  bool time_stages = false;     // on a GPU too, where it costs a wait per stage; the CPU always times them
  bool pack_worlds = false;     // on the CPU too, step all worlds as one set of arrays
  bool observed = false;        // keeps velocities, forces and wrenches for array() and colliders(); it changes no bit
  int pair_capacity = 0;        // first size of the pair buffers; 0 sizes them from the meshes
  Tuning tuning;
  std::function<std::unique_ptr<Executor>(int gpu)> make_executor;  // if set, it takes the place of each GPU
};

// A frame in which no position satisfied every collider, or a pin was driven into one. With cloth: a frame in which
// layers could not be kept apart, as they started in touch or pins drove one through the other.
struct Conflict {
  int frame = 0;
  int vertex = 0;  // the first such vertex, in the world's file order
  Vec3d position{};
  bool with_cloth = false;
};

struct WorldReport {
  WorldStatus status = WorldStatus::kOk;
  std::optional<Lapse> lapse;                   // it stays if the world later stops
  Findings findings;                            // of the last frame
  WorldStatus frame_status = WorldStatus::kOk;  // of the last frame alone, in which nothing is excused
  int frames = 0;                               // finished
  bool at_rest = false;  // nothing has moved for a while, and no motion or release is still to come
  int substeps = 0;      // of the last frame
  int iterations = 0;
  int most_substeps = 0;
  std::int64_t vertex_updates = 0;  // vertices x substeps x iterations, over all frames
  int retries = 0;                  // frames repeated with more substeps
  double residual = 0;              // m/s: what a substep of the last frame left unsolved
  double most_residual = 0;         // in any frame
  double tolerance = 0;             // m/s: the residual that substeps and iterations are chosen for
  int colours = 0;
  int patch_levels = 0;
  int contacts = 0;           // with colliders, in the last substep
  int self_contacts = 0;      // in the last substep
  int particle_pairs = 0;     // in the last substep
  double top_speed = 0;       // m/s, after the last frame
  double kinetic_energy = 0;  // J, after the last frame
  Vec3d contact_force{};      // N, of all colliders on the cloth in the last substep
  double held_back = 0;       // m: the most by which the certificate kept a vertex from its trial in one substep
  Untangling untangling;      // before the first step
  int conflict_frames = 0;
  std::vector<Conflict> conflicts;  // the first few of each kind
  std::vector<std::string> warnings;

  // With its lapse.
  [[nodiscard]] std::vector<std::string> all_warnings() const;
};

struct StageTime {
  std::string name;
  double seconds = 0;
};

// A scene with its model, which any number of engines can then take as a world for little more than a copy.
using Built = std::shared_ptr<const BuiltWorld>;
// Throws Error for a scene that cannot be simulated.
Built build(std::shared_ptr<const SceneDescription> scene, const Tuning& tuning);

// Independent worlds, stepped together.
class Engine {
 public:
  // Throws Error for a device that is not there, or a scene that cannot be simulated.
  explicit Engine(const std::vector<std::shared_ptr<const SceneDescription>>& scenes,
                  const EngineOptions& options = {});
  // On the devices, and with the memory, that an engine with the same options has left.
  Engine(std::vector<Built> worlds, const EngineOptions& options, std::shared_ptr<Hardware> hardware);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  // One frame of every world that has not stopped.
  void step();
  // Back to the first frame, bit for bit.
  void reset();

  // x, y, z per vertex, in file order: cloth after cloth, world after world. step() overwrites it, or with `observed`
  // the next call of this does. A change in the number of vertices replaces it, as it does the offsets and the shared
  // arrays.
  [[nodiscard]] std::shared_ptr<const std::vector<float>> positions() const;
  // The first vertex of each world, and then the total.
  [[nodiscard]] std::span<const int> offsets() const;
  [[nodiscard]] const WorldReport& report(int world) const;
  // It rises whenever some world tears, or gains or loses a particle or a nomination.
  [[nodiscard]] int revision() const;
  // Counted within the world.
  [[nodiscard]] std::vector<Triangle> triangles(int world) const;
  // With its present materials and changes.
  [[nodiscard]] const std::shared_ptr<const SceneDescription>& scene(int world) const;

  // Below, a list names each world, collider or vertex at most once. Colliders and vertices count through all worlds.
  // Values follow the order of the list. A call that throws Error has changed nothing.
  using Indices = std::span<const int>;
  using Scenes = std::span<const std::shared_ptr<const SceneDescription>>;

  // The others stay as they are.
  void step(Indices worlds);
  // A state stays on its world's device.
  [[nodiscard]] std::vector<SavedWorld> save(Indices worlds) const;
  // For a checkpoint: with its vertices in file order, so that it does not depend on how the engine lays them out.
  [[nodiscard]] SavedWorld save_portably(int world) const;
  // Materials and time too. Each world needs the meshes and the number of colliders that its state came from.
  void restore(Indices worlds, std::span<const SavedWorld> states);
  // Equal to fresh worlds with their present materials.
  void reset(Indices worlds);
  // x, y, z per vertex. The way there is not certified, and contacts start afresh.
  void set_positions(Indices worlds, std::span<const float> values);
  void set_velocities(Indices worlds, std::span<const float> values);
  // N on each vertex, until they are set again or the world is reset.
  void set_forces(Indices worlds, std::span<const float> values);
  // One of those three, with finished values in the memory of a GPU. The engine must be on GPUs too.
  void set_from_gpu(Quantity quantity, Indices worlds, std::span<const float> values);
  // Each scene is a copy of the world's, with other fabrics, or other friction and restitution of colliders.
  void set_materials(Indices worlds, Scenes scenes);
  // One scene per world: a copy of its own with any more colliders at the end, other shapes, or other wind. The state
  // stays, and so do all arrays.
  void add_colliders(Scenes scenes);

  // Each of these calls builds the worlds that it changes anew, and carries their state over. A reset undoes them.
  using Handles = std::span<const Handle>;

  // Per vertex.
  [[nodiscard]] std::vector<Handle> handles() const;
  // Counted through all worlds. Throws for a handle that is stale.
  [[nodiscard]] std::vector<int> vertices_of(Handles handles) const;
  // One world for each particle. A particle takes the place of one that was added and removed, or else a new last one.
  std::vector<Handle> add_particles(Indices worlds, std::span<const Particle> particles);
  // With the triangles and links at them. They keep their places, and stay where they are.
  void remove_particles(Handles handles);
  // It also changes a nomination.
  void nominate(Handles handles, std::span<const Nomination> nominations);
  void make_ordinary(Handles handles);
  [[nodiscard]] std::vector<NominatedVertex> nominated() const;

  // It needs EngineOptions::observed. Forces are in N on each vertex, averaged over the last frame.
  [[nodiscard]] SharedArray array(Output output) const;
  // The first collider of each world, and then the total.
  [[nodiscard]] std::span<const int> collider_offsets() const;
  [[nodiscard]] std::vector<ColliderState> colliders() const;
  // It ends the colliders' own motion, until a reset. Not for free bodies, nor for colliders that deform.
  void steer(Indices colliders, std::span<const Course> courses);
  // At once, and not certified. Velocity and spin count for free bodies only.
  void place(Indices colliders, std::span<const ColliderState> states);
  // Each vertex follows its collider from where it is now, and is let go by -1. Not for colliders that deform.
  void attach(Indices vertices, Indices colliders);
  // For each collider, the vertices of its world that lie within that distance of its origin, in rising order.
  [[nodiscard]] std::vector<std::vector<int>> vertices_near(Indices colliders, std::span<const double> distances) const;
  // The same for balls anywhere.
  [[nodiscard]] std::vector<std::vector<int>> vertices_near(std::span<const Probe> probes) const;
  // Per vertex: its collider, or -1.
  [[nodiscard]] std::vector<int> attachments() const;

  // From now on, what colliders with modes take beyond their expected wrench is kept as impulses at the ends of this
  // many equal parts of a frame. Their sum and their mean time are exact.
  void record_impulses(int parts);
  // Of the last frame: parts + 1 for each collider, in N s and N m s.
  [[nodiscard]] std::vector<Wrench> impulses() const;

  // Of the last substep, if nothing was changed since. Colliders and vertices count through all worlds.
  [[nodiscard]] std::vector<ContactPoint> contact_points() const;

  // For kernels that read the arrays: an executor of its own on the same device, with all threads.
  [[nodiscard]] std::unique_ptr<Executor> make_executor() const;
  // Keeps `work` to the engine's threads.
  void with_threads(const std::function<void()>& work) const;

  // Since the start; empty where stages are not timed.
  [[nodiscard]] std::vector<StageTime> stage_times() const;
  // Such as "cpu (avx2, 2 threads)" or "cuda:0 (NVIDIA H100)".
  [[nodiscard]] std::string device() const;
  // Bytes of model and state on the device.
  [[nodiscard]] std::size_t memory() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

// Narrowest first, from "scalar", "sse2", "avx2", "avx512" and "neon".
std::vector<std::string> supported_instruction_sets();

}  // namespace sateen
