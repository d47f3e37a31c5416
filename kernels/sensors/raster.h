// Finds the nearest facet at each pixel. Facets compete by an integer maximum, so their order is free.
#pragma once

#include <cstring>

#include "kernels/math/atomics.h"
#include "kernels/sensors/facets.h"

namespace sateen::sensing {

// A facet of more pixels than this is shared among threads, in bands of about as many.
inline constexpr int kBandPixels = 512;

// Zero is nothing. The nearer fragment is the greater, and at one depth that of the earlier facet: cloth on a floor.
SATEEN_FN Word fragment_of(double nearness, int facet) {
  const auto rounded = static_cast<float>(nearness);
  std::uint32_t bits = 0;
  ::memcpy(&bits, &rounded, sizeof bits);
  return static_cast<Word>(bits) << 32U | ~static_cast<std::uint32_t>(facet);
}

SATEEN_FN float nearness_in(Word fragment) {
  const auto bits = static_cast<std::uint32_t>(fragment >> 32U);
  float nearness = 0;
  ::memcpy(&nearness, &bits, sizeof bits);
  return nearness;
}

SATEEN_FN int facet_in(Word fragment) { return static_cast<int>(~static_cast<std::uint32_t>(fragment)); }

struct Pixel {
  int world, x, y;
};

SATEEN_FN Pixel pixel_at(const ImageView& image, int index) {
  const int row = index / image.width;
  return {row / image.height, index % image.width, row % image.height};
}

SATEEN_FN Word* row_of(const ImageView& image, int world, int y) {
  return image.fragments + (world * image.height + y) * image.width;
}

// From a pixel's centre.
struct Shift {
  double x = 0, y = 0;
};

inline constexpr double kSampleReach = 0.375;

// The four after the centre are a rotated grid.
SATEEN_FN Shift shift_of(int sample) {
  if (sample == 0) return {};
  const double sense = sample <= 2 ? 1 : -1;
  return sample % 2 == 0 ? Shift{sense * kSampleReach, -sense * 0.125} : Shift{sense * 0.125, sense * kSampleReach};
}

// Both ends belong to it.
struct Span {
  int first, last;
};

// The whole numbers from `low` to `high` that lie in [0, size).
SATEEN_FN Span span_of(double low, double high, int size) {
  const double end = size;
  return {size - static_cast<int>(end - clamped(low, 0.0, end)), static_cast<int>(clamped(high + 1, 0.0, end)) - 1};
}

// Zero if the ray meets none of the world's planes.
SATEEN_FN Word nearest_plane(const SensorView& sensors, const Viewpoint& world, const Vec3d& ray) {
  Word nearest = 0;
  for (int i = 0; i < world.planes.count; ++i) {
    const Plane& plane = sensors.planes[world.planes.first + i];
    const double nearness = dot(plane.slope, ray);
    if (is_in_range(nearness)) nearest = max(nearest, fragment_of(nearness, plane.facet));
  }
  return nearest;
}

// It writes every pixel, and so clears the image.
SATEEN_FN void draw_planes(const View& view, Pass /*pass*/, int index) {
  const SensorView& sensors = *view.sensors;
  const Pixel pixel = pixel_at(sensors.image, index);
  const Viewpoint& world = sensors.worlds[pixel.world];
  for (int sample = 0; sample < sensors.image.samples; ++sample) {
    const Shift shift = shift_of(sample);
    sensors.image.fragments[sample * sensors.image.pixels + index] =
        nearest_plane(sensors, world, ray_through(world, pixel.x + shift.x, pixel.y + shift.y));
  }
}

SATEEN_FN void offer(Word& pixel, double nearness, int facet) {
  if (is_in_range(nearness)) raise_to(pixel, fragment_of(nearness, facet));
}

SATEEN_FN void draw_round(const SensorView& sensors, const Facet& facet, int sample, Span columns, Span rows) {
  const Viewpoint& world = sensors.worlds[facet.object.world];
  const Shift shift = shift_of(sample);
  for (int y = rows.first; y <= rows.last; ++y) {
    Word* row = row_of(sensors.image, facet.object.world, y) + sample * sensors.image.pixels;
    for (int x = columns.first; x <= columns.last; ++x) {
      offer(row[x], nearness_of(facet.object, ray_through(world, x + shift.x, y + shift.y)), facet.index);
    }
  }
}

// Calls visit(x, y, nearness) for each pixel of a triangle, in an image that is so wide.
SATEEN_FN void scan_triangle(const Outline& outline, Span columns, Span rows, int width, const auto& visit) {
  if (!outline.seen) return;
  // A level side passes its rows far to the left or to the right.
  double runs[3];
  SATEEN_UNROLL
  for (int k = 0; k < 3; ++k) runs[k] = outline.sides[k].per_x == 0 ? -1e200 : -1 / outline.sides[k].per_x;
  for (int y = rows.first; y <= rows.last; ++y) {
    double left = columns.first;
    double right = columns.last;
    SATEEN_UNROLL
    for (int k = 0; k < 3; ++k) {
      const double crossing = (outline.sides[k].per_y * y + outline.sides[k].constant) * runs[k];
      left = max(runs[k] < 0 ? crossing : left, left);
      right = min(runs[k] < 0 ? right : crossing, right);
    }
    const Span inside = span_of(left, right, width);
    for (int x = inside.first; x <= inside.last; ++x) visit(x, y, value_at(outline.nearness, x, y));
  }
}

SATEEN_FN Outline shifted(Outline outline, const Shift& shift) {
  SATEEN_UNROLL
  for (Linear& side : outline.sides) side.constant = value_at(side, shift.x, shift.y);
  outline.nearness.constant = value_at(outline.nearness, shift.x, shift.y);
  return outline;
}

// Most triangles of a robot's mesh hold no sample, and never need their outline.
SATEEN_FN void draw(const SensorView& sensors, const Facet& facet, const Frame& frame, Span band) {
  const ImageView& image = sensors.image;
  Outline outline{};
  bool is_outlined = false;
  for (int sample = 0; sample < image.samples; ++sample) {
    const Shift shift = shift_of(sample);
    const Span columns = span_of(frame.left - shift.x, frame.right - shift.x, image.width);
    const Span all_rows = span_of(frame.top - shift.y, frame.bottom - shift.y, image.height);
    const Span rows{max(all_rows.first, band.first), min(all_rows.last, band.last)};
    if (columns.first > columns.last || rows.first > rows.last) continue;
    if (is_round(facet.object)) {
      draw_round(sensors, facet, sample, columns, rows);
      continue;
    }
    if (!is_outlined) outline = outline_of(sensors, facet);
    is_outlined = true;
    Word* pixels = row_of(image, facet.object.world, 0) + sample * image.pixels;
    const int width = image.width;
    scan_triangle(shifted(outline, shift), columns, rows, width,
                  [&](int x, int y, double nearness) { offer(pixels[y * width + x], nearness, facet.index); });
  }
}

// Returns whether there was room.
SATEEN_FN bool hand_on(const ImageView& image, const Band& band) {
  if (peek(*image.band_count) >= image.band_capacity) return false;
  const int slot = add_to(*image.band_count, 1);
  if (slot >= image.band_capacity) return false;
  image.bands[slot] = band;
  return true;
}

// Hands on all of a large facet but its last band. It draws what finds no room, so the image is the same either way.
SATEEN_FN void draw_facets(const View& view, Pass /*pass*/, int index) {
  const SensorView& sensors = *view.sensors;
  const Facet facet = find_facet(sensors, index);
  const Frame frame = frame_of(sensors, facet);
  const double reach = sensors.image.samples > 1 ? kSampleReach : 0;
  const Span columns = span_of(frame.left - reach, frame.right + reach, sensors.image.width);
  Span rows = span_of(frame.top - reach, frame.bottom + reach, sensors.image.height);
  if (columns.first > columns.last || rows.first > rows.last) return;
  const int height = max(kBandPixels / (columns.last - columns.first + 1), 1);
  while (rows.first + height <= rows.last && hand_on(sensors.image, {index, rows.first, rows.first + height - 1})) {
    rows.first += height;
  }
  draw(sensors, facet, frame, rows);
}

SATEEN_FN void draw_bands(const View& view, Pass /*pass*/, int index) {
  const SensorView& sensors = *view.sensors;
  const Band band = sensors.image.bands[index];
  const Facet facet = find_facet(sensors, band.facet);
  draw(sensors, facet, frame_of(sensors, facet), {band.top, band.bottom});
}

}  // namespace sateen::sensing
