// Observes all worlds at once, on the device that simulates them. See docs/cameras.md.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/engine/sensors/camera.h"
#include "host/engine/sensors/looks.h"
#include "host/engine/sensors/snapshot.h"
#include "kernels/executor.h"

namespace sateen::sensing {

// A result in the executor's memory, world after world. It is the caller's own, and may outlive the sensors.
template <class T>
using Fresh = std::shared_ptr<T>;

// Row after row from the top.
struct Images {
  Fresh<std::uint8_t> colour;  // red, green, blue
  Fresh<float> depth;          // m along the optical axis; 0 where nothing is seen
  Fresh<int> mask;    // -1 for nothing; the world's cloths count from 0, and its colliders and the visuals follow
  Fresh<float> flow;  // x, y: the pixel less where its point was earlier; null unless it is asked for
};

struct Shadows {
  Vec3d centre{};
  double reach = 1;        // m from the centre, across the light
  double softness = 0.05;  // the lamp's radius over its distance
  int size = 512;          // of the map
};

struct Effects {
  bool antialias = false;
  std::optional<Shadows> shadows{};
  std::optional<Stereo> stereo{};
  std::vector<std::uint64_t> seeds{0};  // of its noise: one for all worlds, or one for each
  const Snapshot* earlier = nullptr;    // for flow: from Sensors::keep()
  std::vector<Cameras> earlier_cameras{};
};

struct PointClouds {
  Fresh<float> points;  // x, y, z in the world; zeros beyond a world's count
  Fresh<int> counts;
};

struct KeyPoints {
  Fresh<float> positions;  // x, y, z in the world
  Fresh<float> pixels;     // x, y; -1 behind the camera
  Fresh<float> depth;
  Fresh<std::uint8_t> visible;
};

// What is not given stays. A list has one entry for all, or one for each cloth, collider, visual or world of all
// worlds.
struct Colours {
  std::optional<std::vector<Vec3d>> cloths{};
  std::optional<std::vector<Vec3d>> colliders{};
  std::optional<std::vector<Vec3d>> light{};  // towards it
  std::optional<std::vector<Vec3d>> background{};
  std::optional<std::vector<Vec3d>> visuals{};
  std::optional<std::vector<Vec3d>> tint{};  // of all light; it may pass 1
};

// Only the effort depends on these, never a bit of a result.
struct SensorLimits {
  // Worlds join a batch until it has this many pixels, vertices and facets. It bounds the scratch memory.
  int batch_items = 1 << 20;
  int bands = 1 << 16;
};

// Calls finish before they return. One that throws Error has changed nothing.
class Sensors {
 public:
  explicit Sensors(std::unique_ptr<Executor> executor, const SensorLimits& limits = {});
  Sensors(const Sensors&) = delete;
  Sensors& operator=(const Sensors&) = delete;
  ~Sensors();

  Images render(const Snapshot& snapshot, const Cameras& cameras);
  std::vector<Images> render(const Snapshot& snapshot, std::span<const Cameras> cameras, const Effects& effects);
  // A copy that later steps leave as it is.
  Snapshot keep(const Snapshot& snapshot);
  // A world's points depend on the seed and on what its camera sees, and not on its place among the worlds.
  PointClouds point_clouds(const Snapshot& snapshot, const Cameras& cameras, int count, std::uint64_t seed);
  // The same number of vertices for each world, counted within it.
  KeyPoints key_points(const Snapshot& snapshot, const Cameras& cameras, std::span<const int> vertices);
  // m^2
  Fresh<float> covered_areas(const Snapshot& snapshot);
  void set_colours(const Snapshot& snapshot, const Colours& colours);
  // `object` is counted as in a mask. A `panel` is a group of a cloth's mesh, or -1 for all. Null takes a texture off.
  void set_texture(int world, const SceneDescription& scene, int object, int panel,
                   const std::shared_ptr<const Texture>& texture);
  // From now on, a snapshot needs their poses.
  void set_visuals(Visuals visuals);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace sateen::sensing
