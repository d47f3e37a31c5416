// Turns the nearest fragments into colour, depth and mask. Colours are as on a screen, and light scales them.
#pragma once

#include "kernels/sensors/shadow.h"
#include "kernels/sensors/texture.h"

namespace sateen::sensing {

// m: the step whose foot is darkened by half as much as that of a low one.
inline constexpr float kTallStep = 0.015F;
// What shows of a print on the back of its cloth.
inline constexpr float kShowingThrough = 0.8F;

struct Patch {
  Vec3f normal;  // unit, on the camera's side
  Vec3f flat;    // the same without smoothing
  bool is_front = true;
  float rounding = 0;  // the most that smoothing turns the normal on its triangle, in radians
  Vec3f shares{};      // of a triangle's corners, of any sum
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
  return {front ? normal : -normal, front ? flat : -flat, front, rounding, {shares[0], shares[1], shares[2]}};
}

SATEEN_FN Patch patch_at(const SensorView& sensors, const Facet& facet, const Vec3d& point) {
  if (facet.object.mesh.corners != nullptr) return triangle_patch(sensors, facet, point);
  const Vec3f normal = vec_cast<float>(is_round(facet.object) ? normal_of(facet.object, point) : facet.object.axes.y);
  return {normal, normal};
}

// In x and y: metres on a cloth's chart, or across that axis of another object which the surface faces most.
SATEEN_FN Vec3f uv_at(const Object& object, int triangle, const Patch& patch, const Vec3d& point) {
  if (object.mesh.uvs != nullptr) {
    const float* uvs = object.mesh.uvs + 6 * static_cast<std::int64_t>(triangle);
    const Vec3f shares = (1 / max(patch.shares.x + patch.shares.y + patch.shares.z, 1e-30F)) * patch.shares;
    return {dot(shares, {uvs[0], uvs[2], uvs[4]}), dot(shares, {uvs[1], uvs[3], uvs[5]}), 0};
  }
  const Mat3<float> scaled = mat_cast<float>(object.axes);
  const Mat3<float> axes{normalized(scaled.x), normalized(scaled.y), normalized(scaled.z)};
  return across_nearest_axis(transposed_times(axes, vec_cast<float>(point - object.origin)),
                             transposed_times(axes, patch.flat));
}

SATEEN_FN Vec3f surface_colour(const SensorView& sensors, const Facet& facet, const Patch& patch, const Vec3d& point) {
  const Object& object = facet.object;
  const Vec3f plain = patch.is_front ? object.front : object.back;
  if (object.paints.count == 0) return plain;
  const int triangle = facet.index - sensors.first_facet[facet.owner];
  const Paint& paint =
      sensors.paints[object.paints.first + (object.paints.count > 1 ? object.mesh.panels[triangle] : 0)];
  if (paint.texture.texels == nullptr) return plain;
  // A slanted pixel's footprint is long and narrow. This is the side of a square as large.
  const float slant = max(abs(dot(patch.flat, normalized(vec_cast<float>(point)))), 0.01F);
  const float footprint = static_cast<float>(point.z * sensors.worlds[object.world].pitch_y) / sqrt(slant);
  const Vec3f uv = uv_at(object, triangle, patch, point);
  const bool is_inside = object.form == Form::kCloth && !patch.is_front;
  return (is_inside ? kShowingThrough : 1) * colour_at(paint, uv.x, uv.y, footprint);
}

// The lamp's light wraps round, so that folds show on the far side too. The rest is from the sky and the camera.
SATEEN_FN float light_on(const Viewpoint& world, const Vec3f& normal, float shade) {
  const float lamp = 0.5F + 0.5F * dot(normal, world.light);
  // In a shadow it is as dark as where the lamp only grazes.
  const float left = lamp - shade * max(lamp - 0.5F, 0.0F);
  return 0.36F + 0.6F * left * left + 0.05F * dot(normal, world.up) - 0.12F * normal.z;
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

// At one sample of a pixel.
SATEEN_FN Vec3f colour_seen(const SensorView& sensors, const Viewpoint& world, Pixel pixel, int sample, Word fragment) {
  if (fragment == 0) return world.background;
  const float depth = 1 / nearness_in(fragment);
  const Facet facet = find_facet(sensors, facet_in(fragment), world.objects);
  const Shift shift = shift_of(sample);
  const Vec3d point = depth * ray_through(world, pixel.x + shift.x, pixel.y + shift.y);
  const Patch patch = patch_at(sensors, facet, point);
  const bool may_be_shaded = sensors.shadows.size > 0 && dot(patch.normal, world.light) > 0;
  const float shade = may_be_shaded ? shade_at(sensors.shadows, pixel, world, point, patch.flat) : 0;
  const float openness = sample == 0 ? openness_at(sensors.image, world, pixel, patch, depth) : 1;
  const Vec3f lit = (light_on(world, patch.normal, shade) * openness) * surface_colour(sensors, facet, patch, point);
  return {world.tint.x * lit.x, world.tint.y * lit.y, world.tint.z * lit.z};
}

// Whether a sample shows the same surface as the pixel's centre, which shows that object.
SATEEN_FN bool is_alike(const SensorView& sensors, const Viewpoint& world, int owner, Word centre, Word fragment) {
  if (centre == 0 || fragment == 0) return centre == fragment;
  const int facet = facet_in(fragment);
  const float step = abs(nearness_in(fragment) - nearness_in(centre));
  return facet == facet_in(centre) || (facet >= sensors.first_facet[owner] && facet < sensors.first_facet[owner + 1] &&
                                       step < static_cast<float>(world.pitch_y) * nearness_in(centre));
}

// Depth and mask are the centre's. The colour is the mean of the other samples, if there are any.
SATEEN_FN void shade_pixels(const View& view, Pass /*pass*/, int index) {
  const SensorView& sensors = *view.sensors;
  const ImageView& image = sensors.image;
  const Pixel pixel = pixel_at(image, index);
  const Viewpoint& world = sensors.worlds[pixel.world];
  const Word centre = image.fragments[index];
  const int owner = centre == 0 ? -1 : find_facet(sensors, facet_in(centre), world.objects).owner;
  image.depth[index] = centre == 0 ? 0 : 1 / nearness_in(centre);
  image.mask[index] = centre == 0 ? -1 : owner - world.objects.first;
  Vec3f middle{};
  Vec3f colour{};
  for (int sample = 0; sample < image.samples; ++sample) {
    const Word fragment = image.fragments[sample * image.pixels + index];
    if (sample > 0 && is_alike(sensors, world, owner, centre, fragment)) continue;
    const Vec3f own = colour_seen(sensors, world, pixel, sample, fragment);
    if (sample == 0) middle = colour = own;
    colour += (1.0F / (kAntialiasedSamples - 1)) * (own - middle);
  }
  std::uint8_t* bytes = image.colour + 3 * index;
  bytes[0] = to_byte(colour.x);
  bytes[1] = to_byte(colour.y);
  bytes[2] = to_byte(colour.z);
}

}  // namespace sateen::sensing
