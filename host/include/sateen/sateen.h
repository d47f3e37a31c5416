// Sateen's C++ API. Everything is SI.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sateen/error.h"
#include "sateen/particles.h"

namespace sateen {

struct SceneDescription;
class Engine;

/// The release, such as "0.1.0".
std::string_view version();

/// A validated scene with its meshes read. It never changes, and copies share it.
class Scene {
 public:
  /// Reads a scene file. Each override is "dotted.path=JSON", as for the command's --set.
  static Scene load(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});
  /// Reads a scene from JSON text, whose paths are relative to `folder`.
  static Scene parse(std::string_view json, const std::filesystem::path& folder = ".");

  [[nodiscard]] int frames() const;
  [[nodiscard]] double fps() const;
  /// Three vertex indices per triangle, cloth after cloth, counted from the scene's first vertex.
  [[nodiscard]] std::vector<int> triangles() const;

 private:
  friend class Simulation;
  explicit Scene(std::shared_ptr<const SceneDescription> description);
  std::shared_ptr<const SceneDescription> description_;
};

struct Options {
  std::string device = "auto";  ///< "auto", "cpu", "cuda", "cuda:N", or for several GPUs "cuda:all" or "cuda:0,1"
  int threads = 0;              ///< 0 takes as many as affinity and cgroups allow
};

/// One independent world per scene. A world's bits depend on its scene alone.
class Simulation {
 public:
  explicit Simulation(const std::vector<Scene>& scenes, const Options& options = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// Advances every world by one of its frames. A world that fails keeps its last good frame; the rest go on.
  void step();
  /// Returns every world to its first frame, bit for bit.
  void reset();

  /// x, y, z per vertex in file order, world after world. step() overwrites it. Like offsets(), it lives as long as
  /// the simulation, or until a tear or an added particle changes the number of vertices.
  [[nodiscard]] std::span<const float> positions() const;
  /// The first vertex of each world, and then the number of vertices.
  [[nodiscard]] std::span<const int> offsets() const;
  /// "ok", or the name of the failure that stopped the world.
  [[nodiscard]] std::string_view status(int world) const;
  [[nodiscard]] bool at_rest(int world) const;
  /// What was odd in the world's input or has happened to it since.
  [[nodiscard]] std::vector<std::string> warnings(int world) const;
  /// Three vertex indices per triangle, counted within the world, after any tears and removals.
  [[nodiscard]] std::vector<int> triangles(int world) const;

  /// x, y, z in N for each vertex of the world. They act until they are set again.
  void set_forces(int world, std::span<const float> forces);

  /// One per vertex, like positions().
  [[nodiscard]] std::vector<Handle> handles() const;
  /// Their indices in positions(). Like all calls below, it throws for a stale handle and then changes nothing.
  [[nodiscard]] std::vector<int> vertices_of(std::span<const Handle> handles) const;
  std::vector<Handle> add_particles(int world, std::span<const Particle> particles);
  /// The triangles and links at them go too. No other vertex changes its index within its world.
  void remove_particles(std::span<const Handle> handles);
  /// Makes them rigid spheres, or changes the spheres that they are.
  void nominate(std::span<const Handle> handles, const Nomination& nomination);
  void make_ordinary(std::span<const Handle> handles);
  [[nodiscard]] std::vector<NominatedVertex> nominated() const;

  /// The device in use, in words.
  [[nodiscard]] std::string device() const;

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace sateen
