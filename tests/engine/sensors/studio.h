// Scenes as they are placed, in front of sensors, with the results on the host.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "host/engine/cpu/cpu_executor.h"
#include "host/engine/sensors/mesh_store.h"
#include "host/engine/sensors/scratch.h"
#include "host/engine/sensors/sensors.h"
#include "host/scene/placement.h"
#include "kernels/math/rounding.h"
#include "tests/engine/executors.h"

namespace sateen::test {

using sensing::Cameras;

struct Picture {
  std::vector<std::uint8_t> colour;
  std::vector<float> depth;
  std::vector<int> mask;
  std::vector<float> flow{};
  bool operator==(const Picture&) const = default;
};

struct Cloud {
  std::vector<float> points;
  std::vector<int> counts;
  bool operator==(const Cloud&) const = default;
};

struct Keys {
  std::vector<float> positions, pixels, depth;
  std::vector<std::uint8_t> visible;
  bool operator==(const Keys&) const = default;
};

inline std::unique_ptr<Executor> executor_named(const std::string& name, int threads = 1) {
  if (name == "cpu") return make_cpu_executor(instruction_set("auto"), threads);
  return name == "gpu" ? make_cuda_executor({}) : make_checked_cuda_executor({});
}

class Studio {
 public:
  Studio(std::unique_ptr<Executor> executor, const std::vector<SceneDescription>& scenes,
         const sensing::SensorLimits& limits = {})
      : executor_(*executor), sensors(std::move(executor), limits) {
    for (const SceneDescription& scene : scenes) snapshot.worlds.push_back(placed(scene));
  }

  Snapshot::World placed(const SceneDescription& scene) {
    std::vector<float> points;
    for (const Cloth& cloth : scene.cloths) sensing::append_points(points, placed_points(cloth));
    Snapshot::World world{std::make_shared<SceneDescription>(scene),
                          sensing::Scratch<float>().holding(executor_, points)};
    for (const Collider& collider : scene.colliders) world.poses.push_back(pose_at(collider, 0));
    return world;
  }

  Picture render(const Cameras& cameras, const sensing::Effects& effects = {}) {
    const sensing::Images images = sensors.render(snapshot, {&cameras, 1}, effects).front();
    const std::size_t pixels = snapshot.worlds.size() * cameras.width * cameras.height;
    return {fetch(images.colour, 3 * pixels), fetch(images.depth, pixels), fetch(images.mask, pixels),
            images.flow ? fetch(images.flow, 2 * pixels) : std::vector<float>{}};
  }

  Cloud cloud(const Cameras& cameras, int count, std::uint64_t seed) {
    const sensing::PointClouds clouds = sensors.point_clouds(snapshot, cameras, count, seed);
    return {fetch(clouds.points, 3 * snapshot.worlds.size() * count), fetch(clouds.counts, snapshot.worlds.size())};
  }

  Keys keys(const Cameras& cameras, const std::vector<int>& vertices) {
    const sensing::KeyPoints keys = sensors.key_points(snapshot, cameras, vertices);
    const std::size_t count = vertices.size();
    return {fetch(keys.positions, 3 * count), fetch(keys.pixels, 2 * count), fetch(keys.depth, count),
            fetch(keys.visible, count)};
  }

  std::vector<float> areas() { return fetch(sensors.covered_areas(snapshot), snapshot.worlds.size()); }

 private:
  template <class T>
  std::vector<T> fetch(const sensing::Fresh<T>& array, std::size_t count) {
    std::vector<T> values(count);
    executor_.download(values.data(), array.get(), count * sizeof(T));
    return values;
  }

  Executor& executor_;

 public:
  sensing::Sensors sensors;
  Snapshot snapshot;
};

class InStudio : public OnExecutor {
 protected:
  static Studio studio_of(const std::vector<SceneDescription>& scenes, const sensing::SensorLimits& limits = {}) {
    return {executor_named(GetParam()), scenes, limits};
  }
};

// Tilted by `degrees` about x: at 90 it looks down, with the image's x and y along the world's x and z.
inline Cameras camera_at(const Vec3d& position, double degrees, int width, int height, double focal) {
  return {width,
          height,
          {{from_rotation_vector({degrees, 0, 0}), position}},
          {{focal, focal, (width - 1) / 2.0, (height - 1) / 2.0}}};
}

// In the world, one unit of depth long.
inline Vec3d ray_of(const Cameras& cameras, int pixel) {
  const sensing::Intrinsics& lens = cameras.lenses[0];
  const int row = pixel / cameras.width;
  return rotated(cameras.poses[0].rotation,
                 {(pixel % cameras.width - lens.centre_x) / lens.focal_x, (row - lens.centre_y) / lens.focal_y, 1});
}

inline Vec3d point_at(const Cameras& cameras, const Picture& picture, int pixel) {
  return cameras.poses[0].position + picture.depth[pixel] * ray_of(cameras, pixel);
}

// By Moeller and Trumbore's test of every triangle: rays' lengths to the nearest hit beyond 1 mm, or else 0.
inline double first_hit(const Mesh& mesh, const Vec3d& start, const Vec3d& ray) {
  double nearest = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vec3d one = mesh.points[b] - mesh.points[a];
    const Vec3d other = mesh.points[c] - mesh.points[a];
    const Vec3d offset = start - mesh.points[a];
    const double volume = dot(one, cross(ray, other));
    const double u = dot(offset, cross(ray, other)) / volume;
    const double v = dot(ray, cross(offset, one)) / volume;
    const double t = dot(other, cross(offset, one)) / volume;
    if (u >= 0 && v >= 0 && u + v <= 1 && t >= 1e-3 && (nearest == 0 || t < nearest)) nearest = t;
  }
  return nearest;
}

// A square of 0.6 m about (0, 0.2, 0), so crumpled that it passes through itself. Its points are floats.
inline Mesh crumpled(unsigned seed, int side = 9) {
  Mesh mesh = grid_mesh({side, side, 0.6 / (side - 1)});
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> shift(-0.08, 0.08);
  for (Vec3d& point : mesh.points) {
    const Vec3d moved = point + Vec3d{shift(random) - 0.3, shift(random) + 0.2, shift(random) - 0.3};
    point = as_stored(moved);
  }
  return mesh;
}

}  // namespace sateen::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared
#define SATEEN_STUDIO_SUITE(suite) \
  using suite = InStudio;          \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values("cpu", "checked", "gpu"), executor_name)
// NOLINTEND(bugprone-macro-parentheses)
