// Depth as a stereo camera measures it. Its error is one of disparity, and so grows with the square of the depth.
#pragma once

#include "kernels/sensors/random.h"
#include "kernels/sensors/raster.h"

namespace sateen::sensing {

inline constexpr float kDisparitySteps = 32;  // in a pixel of the sensor
inline constexpr float kMatchedBlock = 4;     // pixels of the sensor that share an error

// Mean 0 and deviation 1 everywhere, and smooth within a cell of the unit lattice.
SATEEN_FN float blotches_at(Word key, float x, float y) {
  const int column = static_cast<int>(x);
  const int row = static_cast<int>(y);
  const float across = x - static_cast<float>(column);
  const float down = y - static_cast<float>(row);
  const auto along = [&](int line) {
    const Word start = key + (static_cast<Word>(line) << 32U) + static_cast<Word>(column);
    return (1 - across) * bell_of(scrambled(start)) + across * bell_of(scrambled(start + 1));
  };
  const float variance = (1 - 2 * across * (1 - across)) * (1 - 2 * down * (1 - down));
  return ((1 - down) * along(row) + down * along(row + 1)) / sqrt(variance);
}

// The second imager is to the right. Something there hides the pixel from it if its disparity is enough greater.
SATEEN_FN bool is_hidden_from_second(const Word* fragment, int pixels_right, float per_nearness, float nearest) {
  const float own = nearness_in(*fragment);
  const int last = static_cast<int>(min(per_nearness * (1 / nearest - own), static_cast<float>(pixels_right)));
  for (int k = 1; k <= last; ++k) {
    if (per_nearness * (nearness_in(fragment[k]) - own) >= static_cast<float>(k)) return true;
  }
  return false;
}

// The tangent of the angle between the surface's normal and the optical axis. It is large at an edge too.
SATEEN_FN float slant_at(const ImageView& image, const Viewpoint& world, Pixel pixel, const Word* fragment) {
  const float own = nearness_in(*fragment);
  const float across = nearness_in(fragment[static_cast<int>(pixel.x + 1 < image.width)]) - own;
  const float down = nearness_in(fragment[pixel.y + 1 < image.height ? image.width : 0]) - own;
  const Vec3f gradient{across * static_cast<float>(world.lens.focal_x), down * static_cast<float>(world.lens.focal_y),
                       0};
  return norm(gradient) / own;
}

// It replaces the true depth. A hole is 0.
SATEEN_FN void match_stereo(const View& view, Pass /*pass*/, int index) {
  const SensorView& sensors = *view.sensors;
  const ImageView& image = sensors.image;
  const Stereo& stereo = sensors.stereo;
  const Pixel pixel = pixel_at(image, index);
  const Viewpoint& world = sensors.worlds[pixel.world];
  const Word* fragment = image.fragments + index;
  const float depth = image.depth[index];
  image.depth[index] = 0;
  if (depth < stereo.nearest || depth > stereo.farthest) return;
  const auto focal = static_cast<float>(world.lens.focal_x);
  if (is_hidden_from_second(fragment, image.width - 1 - pixel.x, focal * stereo.baseline, stereo.nearest)) return;

  const float cells = min(stereo.focal / (kMatchedBlock * focal), 1.0F);
  const float x = cells * static_cast<float>(pixel.x);
  const float y = cells * static_cast<float>(pixel.y);
  const Word key = key_of(sensors.seeds[pixel.world]);
  // The limit varies, so that a hole's rim is ragged.
  if (slant_at(image, world, pixel, fragment) > stereo.steepest * (1 + 0.25F * blotches_at(scrambled(key), x, y)))
    return;
  const float disparity = stereo.focal * stereo.baseline / depth + stereo.error * blotches_at(key, x, y);
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): a negative one is a hole
  const int steps = static_cast<int>(min(kDisparitySteps * disparity, 1e9F) + 0.5F);
  if (steps > 0) image.depth[index] = kDisparitySteps * stereo.focal * stereo.baseline / static_cast<float>(steps);
}

}  // namespace sateen::sensing
