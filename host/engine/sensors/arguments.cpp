#include "host/engine/sensors/arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/scene/elements.h"
#include "sateen/error.h"

namespace sateen::sensing {
namespace {

// So that a batch's bytes can be counted by an int.
constexpr int kLongestSide = 8192;
constexpr int kMostPoints = kLongestSide * kLongestSide;
constexpr double kBrightest = 4;
constexpr double kWidestShadows = 100;  // m

void check_length(const char* name, std::size_t length, std::size_t all, const char* things) {
  if (length == 1 || length == all) return;
  throw Error(fmt::format("{} has {} entries; give one, or one for each of the {} {}", name, length, all, things));
}

bool has_direction(double squared_length) { return std::isnormal(squared_length); }

void check_colour_list(const char* name, const std::optional<std::vector<Vec3d>>& list, std::size_t all,
                       const char* things, double most = 1) {
  if (!list) return;
  check_length(name, list->size(), all, things);
  for (const Vec3d& colour : *list) {
    for (const double part : {colour.x, colour.y, colour.z}) {
      if (std::isnan(part) || part < 0 || part > most) {
        throw Error(fmt::format("{} holds {}; give red, green and blue from 0 to {}", name, part, most));
      }
    }
  }
}

void check_range(const char* name, double value, double low, double high) {
  if (value >= low && value <= high) return;
  throw Error(fmt::format("{} is {:g}; give a number from {:g} to {:g}", name, value, low, high));
}

bool has_same_objects(const Snapshot::World& one, const Snapshot::World& other) {
  return one.poses.size() == other.poses.size() && one.scene->changes == other.scene->changes &&
         std::ranges::equal(one.scene->colliders, other.scene->colliders, [](const Collider& a, const Collider& b) {
           return a.shape == b.shape && a.source.mesh == b.source.mesh;
         });
}

}  // namespace

void check_cameras(const Cameras& cameras, const Snapshot& snapshot) {
  if (min(cameras.width, cameras.height) < 1 || max(cameras.width, cameras.height) > kLongestSide) {
    throw Error(fmt::format("the camera's size is {} x {}; use 1 to {} pixels a side", cameras.width, cameras.height,
                            kLongestSide));
  }
  check_length("the camera's pose", cameras.poses.size(), snapshot.worlds.size(), "worlds");
  check_length("the camera's intrinsics", cameras.lenses.size(), snapshot.worlds.size(), "worlds");
  for (const auto& [turn, position] : cameras.poses) {
    if (!std::isfinite(dot(position, position))) throw Error("the camera's position is not finite");
    if (!has_direction(turn.w * turn.w + dot(turn.axis, turn.axis))) {
      throw Error("the camera's quaternion is zero or not finite; give w, x, y, z");
    }
  }
  for (const Intrinsics& lens : cameras.lenses) {
    const double sum = lens.focal_x + lens.focal_y + lens.centre_x + lens.centre_y;
    if (std::isfinite(sum) && lens.focal_x > 0 && lens.focal_y > 0) continue;
    throw Error(
        fmt::format("the camera's intrinsics are {}, {}, {}, {}; give finite fx, fy, cx, cy with fx, fy above 0",
                    lens.focal_x, lens.focal_y, lens.centre_x, lens.centre_y));
  }
}

void check_point_count(int count) {
  if (count < 1 || count > kMostPoints) throw Error(fmt::format("count is {}; use 1 to {}", count, kMostPoints));
}

void check_vertices(std::span<const int> vertices, const Snapshot& snapshot) {
  const std::size_t worlds = snapshot.worlds.size();
  const std::size_t each = vertices.size() / worlds;
  if (each * worlds != vertices.size() || each > kMostPoints) {
    throw Error(fmt::format("vertices has {} entries; give each of the {} worlds the same number, at most {}",
                            vertices.size(), worlds, kMostPoints));
  }
  for (std::size_t world = 0; world < worlds; ++world) {
    const int count = all_vertex_count(*snapshot.worlds[world].scene);
    for (const int vertex : vertices.subspan(world * each, each)) {
      if (vertex >= 0 && vertex < count) continue;
      throw Error(fmt::format("vertices holds {}, but world {} has {} vertices, counted from 0", vertex, world, count));
    }
  }
}

void check_colours(const Colours& colours, const Snapshot& snapshot, const Visuals& visuals) {
  std::size_t cloths = 0;
  std::size_t colliders = 0;
  for (const Snapshot::World& world : snapshot.worlds) {
    cloths += world.scene->cloths.size();
    colliders += world.scene->colliders.size();
  }
  check_colour_list("cloths", colours.cloths, cloths, "cloths of all worlds");
  check_colour_list("colliders", colours.colliders, colliders, "colliders of all worlds");
  check_colour_list("background", colours.background, snapshot.worlds.size(), "worlds");
  check_colour_list("visuals", colours.visuals, snapshot.worlds.size() * visuals.shapes.size(),
                    "visuals of all worlds");
  check_colour_list("tint", colours.tint, snapshot.worlds.size(), "worlds", kBrightest);
  if (!colours.light) return;
  check_length("light", colours.light->size(), snapshot.worlds.size(), "worlds");
  for (const Vec3d& light : *colours.light) {
    if (has_direction(dot(light, light))) continue;
    throw Error(fmt::format("light is ({}, {}, {}); give the direction towards it", light.x, light.y, light.z));
  }
}

void check_effects(const Effects& effects, std::size_t cameras, const Snapshot& snapshot) {
  if (cameras == 0) throw Error("camera is an empty list; give at least one");
  check_length("seed", effects.seeds.size(), snapshot.worlds.size(), "worlds");
  if (const auto& shadows = effects.shadows) {
    check_range("shadows.reach", shadows->reach, kNearest, kWidestShadows);
    check_range("shadows.softness", shadows->softness, 0, 1);
    check_range("shadows.size", shadows->size, 1, kLongestSide);
  }
  if (const auto& stereo = effects.stereo) {
    check_range("depth_sensor.baseline", stereo->baseline, 1e-4, 10);
    check_range("depth_sensor.focal", stereo->focal, 1, 1e5);
    check_range("depth_sensor.error", stereo->error, 0, 100);
    check_range("depth_sensor.nearest", stereo->nearest, kNearest, stereo->farthest);
  }
  if (effects.earlier == nullptr) return;
  if (effects.earlier_cameras.size() != cameras) {
    throw Error(
        fmt::format("since has {} cameras; give it the {} that are rendered", effects.earlier_cameras.size(), cameras));
  }
  for (const Cameras& each : effects.earlier_cameras) check_cameras(each, snapshot);
  if (!std::ranges::equal(snapshot.worlds, effects.earlier->worlds, has_same_objects)) {
    throw Error("since is from before cloth tore, or particles, colliders or visuals changed; take a new moment");
  }
}

void check_object(int object, const SceneDescription& scene, const Visuals& visuals) {
  const std::size_t count = scene.cloths.size() + scene.colliders.size() + visuals.shapes.size();
  check_range("the object's number", object, 0, static_cast<double>(count) - 1);
}

void check_visuals(const Visuals& visuals) {
  for (const Collider& shape : visuals.shapes) {
    if (shape.deformation) throw Error(fmt::format(R"(the visual "{}" deforms; make it a collider)", shape.name));
  }
}

}  // namespace sateen::sensing
