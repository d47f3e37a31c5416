// Turns the nearest fragments into colour, depth and mask. Colours are as on a screen, and light scales them.
#pragma once

#include "kernels/sensors/raster.h"

namespace sateen::sensing {

// m: the step whose foot is darkened by half as much as that of a low one.
inline constexpr float kTallStep = 0.015F;

struct Patch {
  Vec3f normal;  // unit, on the camera's side
  Vec3f colour;
  float rounding = 0;  // the most that smoothing turns the normal on its triangle, in radians
};

// A corner's normal is of no use at a crease, and faces the wrong way where the cloth folds back sharply.
SATEEN_FN Vec3f corner_normal(const Vec3f& smooth, const Vec3f& flat) {
  return smooth + max(0.5F - dot(smooth, flat), 0.0F) * (2 * flat);
}

SATEEN_FN Patch triangle_patch(const SensorView& sensors, const Facet& facet, const Vec3d& point) {
  const Corners corners = corners_of(sensors, facet);
  const Vec3f a = vec_cast<float>(corners.a.point - point);
  const Vec3f b = vec_cast<float>(corners.b.point - point);
  const Vec3f c = vec_cast<float>(corners.c.point - point);
  const Vec3f flat = normalized(cross(b - a, c - a));
  const float shares[3] = {dot(cross(b, c), flat), dot(cross(c, a), flat), dot(cross(a, b), flat)};
  Vec3f sum{};
  float rounding = 0;
  SATEEN_UNROLL
  for (int k = 0; k < 3; ++k) {
    const Vec3f corner = corner_normal(sensors.normals[vertex_at(sensors, facet, k)], flat);
    sum += abs(shares[k]) * corner;
    rounding = max(rounding, norm(corner - flat));
  }
  const bool front = dot(flat, vec_cast<float>(point)) < 0;
  const Vec3f normal = normalized(sum);
  return {front ? normal : -normal, front ? facet.object.front : facet.object.back, rounding};
}

SATEEN_FN Patch patch_at(const SensorView& sensors, const Facet& facet, const Vec3d& point) {
  if (facet.object.form == Form::kPlane) return {vec_cast<float>(facet.object.axes.y), facet.object.front};
  if (is_round(facet.object)) return {vec_cast<float>(normal_of(facet.object, point)), facet.object.front};
  return triangle_patch(sensors, facet, point);
}

// The lamp's light wraps round, so that folds show on the far side too. The rest is from the sky and the camera.
SATEEN_FN float light_on(const Viewpoint& world, const Vec3f& normal) {
  const float lamp = 0.5F + 0.5F * dot(normal, world.light);
  return 0.36F + 0.6F * lamp * lamp + 0.05F * dot(normal, world.up) - 0.12F * normal.z;
}

// How far a pixel lies behind the line between two opposite neighbours, in nearness. It is 0 on any plane.
SATEEN_FN float hollow_at(const Word* fragment, int step) {
  return nearness_in(fragment[-step]) + nearness_in(fragment[step]) - 2 * nearness_in(*fragment);
}

// It is darker at the foot of a step, which shows where one flat layer lies on another. The edges between smoothed
// triangles are no steps, and neither is what hangs well above.
SATEEN_FN float openness_at(const ImageView& image, const Viewpoint& world, Pixel pixel, const Patch& patch,
                            float depth) {
  const Word* fragment = row_of(image, pixel.world, pixel.y) + pixel.x;
  const int reach = 1 + min(image.width, image.height) / 256;
  const int across = min(reach, min(pixel.x, image.width - 1 - pixel.x));
  const int down = min(reach, min(pixel.y, image.height - 1 - pixel.y)) * image.width;
  const float height = max(hollow_at(fragment, across), hollow_at(fragment, down)) * depth * depth;
  const float run = static_cast<float>(reach * world.pitch_y) * depth;
  const float step = height * abs(patch.normal.z) - 3 * patch.rounding * run;
  if (step <= 0.01F * run) return 1;
  return 1 - 0.45F * step / ((step + 0.5F * run) * (1 + step / kTallStep));
}

SATEEN_FN std::uint8_t to_byte(float value) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative
  return static_cast<std::uint8_t>(255 * clamped(value, 0.0F, 1.0F) + 0.5F);
}

SATEEN_FN void write_pixel(const ImageView& image, int index, const Vec3f& colour, float depth, int mask) {
  image.depth[index] = depth;
  image.mask[index] = mask;
  std::uint8_t* bytes = image.colour + 3 * index;
  bytes[0] = to_byte(colour.x);
  bytes[1] = to_byte(colour.y);
  bytes[2] = to_byte(colour.z);
}

SATEEN_FN void shade_pixels(const View& view, Pass /*pass*/, int index) {
  const SensorView& sensors = *view.sensors;
  const Pixel pixel = pixel_at(sensors.image, index);
  const Viewpoint& world = sensors.worlds[pixel.world];
  const Word fragment = sensors.image.fragments[index];
  if (fragment == 0) {
    write_pixel(sensors.image, index, world.background, 0, -1);
    return;
  }
  const float depth = 1 / nearness_in(fragment);
  const Facet facet = find_facet(sensors, facet_in(fragment), world.objects);
  const Patch patch = patch_at(sensors, facet, depth * ray_through(world, pixel.x, pixel.y));
  const float light = light_on(world, patch.normal) * openness_at(sensors.image, world, pixel, patch, depth);
  write_pixel(sensors.image, index, light * patch.colour, depth, facet.owner - world.objects.first);
}

}  // namespace sateen::sensing
