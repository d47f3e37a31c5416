#include "host/engine/sensors/arguments.h"

#include <fmt/core.h>

#include <cmath>

#include "host/scene/elements.h"
#include "sateen/error.h"

namespace sateen::sensing {
namespace {

// So that a batch's bytes can be counted by an int.
constexpr int kLongestSide = 8192;
constexpr int kMostPoints = kLongestSide * kLongestSide;

void check_length(const char* name, std::size_t length, std::size_t all, const char* things) {
  if (length == 1 || length == all) return;
  throw Error(fmt::format("{} has {} entries; give one, or one for each of the {} {}", name, length, all, things));
}

bool has_direction(double squared_length) { return std::isnormal(squared_length); }

void check_colour_list(const char* name, const std::optional<std::vector<Vec3d>>& list, std::size_t all,
                       const char* things) {
  if (!list) return;
  check_length(name, list->size(), all, things);
  for (const Vec3d& colour : *list) {
    for (const double part : {colour.x, colour.y, colour.z}) {
      if (std::isnan(part) || part < 0 || part > 1) {
        throw Error(fmt::format("{} holds {}; give red, green and blue from 0 to 1", name, part));
      }
    }
  }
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

void check_colours(const Colours& colours, const Snapshot& snapshot) {
  std::size_t cloths = 0;
  std::size_t colliders = 0;
  for (const Snapshot::World& world : snapshot.worlds) {
    cloths += world.scene->cloths.size();
    colliders += world.scene->colliders.size();
  }
  check_colour_list("cloths", colours.cloths, cloths, "cloths of all worlds");
  check_colour_list("colliders", colours.colliders, colliders, "colliders of all worlds");
  check_colour_list("background", colours.background, snapshot.worlds.size(), "worlds");
  if (!colours.light) return;
  check_length("light", colours.light->size(), snapshot.worlds.size(), "worlds");
  for (const Vec3d& light : *colours.light) {
    if (has_direction(dot(light, light))) continue;
    throw Error(fmt::format("light is ({}, {}, {}); give the direction towards it", light.x, light.y, light.z));
  }
}

}  // namespace sateen::sensing
