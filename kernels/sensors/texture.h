// Reads textures, between texels and between mipmaps.
#pragma once

#include "kernels/sensors/records.h"

namespace sateen::sensing {

SATEEN_FN float floor_of(float value) {
  const auto whole = static_cast<float>(static_cast<int>(clamped(value, -1e9F, 1e9F)));
  return whole > value ? whole - 1 : whole;
}

// A point's two coordinates across the axis that is nearest to the normal, in x and y.
SATEEN_FN Vec3f across_nearest_axis(const Vec3f& point, const Vec3f& normal) {
  if (abs(normal.z) >= max(abs(normal.x), abs(normal.y))) return {point.x, point.y, 0};
  return abs(normal.y) >= abs(normal.x) ? Vec3f{point.x, -point.z, 0} : Vec3f{point.y, point.z, 0};
}

SATEEN_FN TextureView next_level(const TextureView& level) {
  return {(level.width + 1) / 2, (level.height + 1) / 2, level.texels + 3 * level.width * level.height};
}

SATEEN_FN Vec3f texel_at(const TextureView& level, int x, int y) {
  const std::uint8_t* bytes = level.texels + 3 * (y * level.width + x);
  return {static_cast<float>(bytes[0]), static_cast<float>(bytes[1]), static_cast<float>(bytes[2])};
}

// u and v are from 0 to 1, and v runs up.
SATEEN_FN Vec3f bilinear(const TextureView& level, float u, float v) {
  const float x = u * static_cast<float>(level.width) + 0.5F;
  const float y = (1 - v) * static_cast<float>(level.height) + 0.5F;
  const int column = static_cast<int>(x);
  const int row = static_cast<int>(y);
  const float across = x - static_cast<float>(column);
  const float down = y - static_cast<float>(row);
  const int left = (column == 0 ? level.width : column) - 1;
  const int right = column < level.width ? column : 0;
  const auto along = [&](int line) {
    return (1 - across) * texel_at(level, left, line) + across * texel_at(level, right, line);
  };
  return (1 - down) * along((row == 0 ? level.height : row) - 1) + down * along(row < level.height ? row : 0);
}

// The place, and the width to average over, are in metres.
SATEEN_FN Vec3f colour_at(const Paint& paint, float u, float v, float footprint) {
  const auto wrapped = [](float value) { return clamped(value - floor_of(value), 0.0F, 1.0F); };
  u = wrapped(u * paint.per_u);
  v = wrapped(v * paint.per_v);
  TextureView level = paint.texture;
  float texels = footprint * paint.per_u * static_cast<float>(level.width);
  while (texels > 2 && level.width * level.height > 1) {
    level = next_level(level);
    texels /= 2;
  }
  Vec3f colour = bilinear(level, u, v);
  if (texels > 1 && level.width * level.height > 1) {
    colour += (texels - 1) * (bilinear(next_level(level), u, v) - colour);
  }
  return (1.0F / 255) * colour;
}

}  // namespace sateen::sensing
