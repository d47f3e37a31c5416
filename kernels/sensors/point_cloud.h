// Draws points from the pixels that show cloth, each pixel at most once.
#pragma once

#include "kernels/sensors/random.h"
#include "kernels/sensors/raster.h"

namespace sateen::sensing {

// A world's cloths come before its colliders.
SATEEN_FN bool shows_cloth(const SensorView& sensors, const Viewpoint& world, Word fragment) {
  return fragment != 0 && facet_in(fragment) < sensors.first_facet[world.objects.first + world.cloth_count];
}

SATEEN_FN void count_cloth_pixels(const View& view, Pass /*pass*/, int row) {
  const SensorView& sensors = *view.sensors;
  const Viewpoint& world = sensors.worlds[row / sensors.image.height];
  const Word* fragments = row_of(sensors.image, 0, row);
  int count = 0;
  for (int x = 0; x < sensors.image.width; ++x) count += static_cast<int>(shows_cloth(sensors, world, fragments[x]));
  sensors.cloud.in_row[row] = count;
}

// A seeded permutation of [0, count): a Feistel network on the next power of 4, repeated until it lands in range.
SATEEN_FN int shuffled(int index, int count, Word seed) {
  unsigned half = 1;
  while (Word{1} << (2 * half) < static_cast<Word>(count)) ++half;
  const Word low = (Word{1} << half) - 1;
  const Word key = key_of(seed);
  auto value = static_cast<Word>(index);
  do {
    for (Word round = 0; round < 4; ++round) {
      const Word right = value & low;
      value = right << half | ((value >> half ^ scrambled(key + 4 * right + round)) & low);
    }
  } while (value >= static_cast<Word>(count));
  return static_cast<int>(value);
}

// Points beyond a world's count stay zero.
SATEEN_FN void pick_points(const View& view, Pass /*pass*/, int item) {
  const SensorView& sensors = *view.sensors;
  const CloudView& cloud = sensors.cloud;
  const int index = item / cloud.size;
  const int point = item % cloud.size;
  const Range rows{index * sensors.image.height, sensors.image.height};
  const int seen = cloud.before_row[rows.first + rows.count] - cloud.before_row[rows.first];
  if (point == 0) cloud.counts[index] = min(seen, cloud.size);
  if (point >= seen) return;
  const int chosen = cloud.before_row[rows.first] + shuffled(point, seen, cloud.seed);
  const int row = owner_of(chosen, cloud.before_row, rows);
  const Viewpoint& world = sensors.worlds[index];
  const Word* fragments = row_of(sensors.image, 0, row);
  int x = -1;
  for (int left = chosen - cloud.before_row[row]; left >= 0;) {
    left -= static_cast<int>(shows_cloth(sensors, world, fragments[++x]));
  }
  const Vec3d own = (1.0 / nearness_in(fragments[x])) * ray_through(world, x, row - rows.first);
  write_point(cloud.points, item, vec_cast<float>(world.axes * own + world.position));
}

}  // namespace sateen::sensing
