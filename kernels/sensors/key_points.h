// Whether vertices can be seen. Each has a ray of its own, as a depth image cannot tell layers of cloth apart.
#pragma once

#include "kernels/sensors/raster.h"

namespace sateen::sensing {

// What hides a point is nearer by more than this, in m. So its own triangles do not, nor a floor that it lies in.
inline constexpr double kHidingMargin = 2e-5;

SATEEN_FN bool hides(double nearness, const SeenVertex& vertex) {
  return is_in_range(nearness) && nearness * (vertex.point.z - kHidingMargin) > 1;
}

SATEEN_FN int tile_at(double pixel, int size) {
  return static_cast<int>(clamped((pixel + 0.5) * kTiles / size, 0.0, kTiles - 1.0));
}

SATEEN_FN bool is_in_image(const ImageView& image, const SeenVertex& vertex) {
  return vertex.point.z >= kNearest && vertex.point.z <= kFarthest && vertex.x >= -0.5 &&
         vertex.x < image.width - 0.5 && vertex.y >= -0.5 && vertex.y < image.height - 0.5;
}

SATEEN_FN int vertex_of_key(const SensorView& sensors, const Viewpoint& world, int key) {
  return sensors.first_vertex[world.objects.first] + sensors.keys.vertices[key];
}

SATEEN_FN void project_key_points(const View& view, Pass /*pass*/, int key) {
  const SensorView& sensors = *view.sensors;
  const KeyPointView& keys = sensors.keys;
  const ImageView& image = sensors.image;
  const int index = key / keys.size;
  const Viewpoint& world = sensors.worlds[index];
  const SeenVertex& vertex = sensors.vertices[vertex_of_key(sensors, world, key)];
  // The points of a world's cloths follow each other.
  write_point(keys.positions, key, point_of(sensors.objects[world.objects.first].mesh, keys.vertices[key]));
  const bool in_front = vertex.point.z >= kNearest;
  keys.pixels[2 * key] = in_front ? static_cast<float>(vertex.x) : -1;
  keys.pixels[2 * key + 1] = in_front ? static_cast<float>(vertex.y) : -1;
  keys.depth[key] = static_cast<float>(vertex.point.z);
  const Word plane = nearest_plane(sensors, world, ray_through(world, vertex.x, vertex.y));
  const bool open = is_in_image(image, vertex) && !hides(nearness_in(plane), vertex);
  keys.visible[key] = static_cast<std::uint8_t>(open);
  keys.tiles[key] =
      open ? (index * kTiles + tile_at(vertex.y, image.height)) * kTiles + tile_at(vertex.x, image.width) : -1;
}

// Tries one facet against the key points in the tiles that it touches.
SATEEN_FN void hide_key_points(const View& view, Pass /*pass*/, int index) {
  const SensorView& sensors = *view.sensors;
  const Groups& by_tile = sensors.keys.by_tile;
  const Facet facet = find_facet(sensors, index);
  const Frame frame = frame_of(sensors, facet);
  if (frame.left > frame.right) return;
  const Viewpoint& world = sensors.worlds[facet.object.world];
  const bool round = is_round(facet.object);
  const Outline outline = round ? Outline{} : outline_of(sensors, facet);
  const Span columns{tile_at(frame.left, sensors.image.width), tile_at(frame.right, sensors.image.width)};
  const Span rows{tile_at(frame.top, sensors.image.height), tile_at(frame.bottom, sensors.image.height)};
  for (int row = rows.first; row <= rows.last; ++row) {
    const int* first = by_tile.first + (facet.object.world * kTiles + row) * kTiles;
    for (int i = first[columns.first]; i < first[columns.last + 1]; ++i) {
      const int key = by_tile.items[i];
      const SeenVertex& vertex = sensors.vertices[vertex_of_key(sensors, world, key)];
      const double nearness = round ? nearness_of(facet.object, ray_through(world, vertex.x, vertex.y))
                                    : nearness_at(outline, vertex.x, vertex.y);
      if (hides(nearness, vertex)) clear_flag(sensors.keys.visible[key]);
    }
  }
}

}  // namespace sateen::sensing
