// The arithmetic of one pixel, as pure functions.
#pragma once

#include <array>
#include <cstdint>

#include "host/results/render/scenery.h"

namespace sateen::render {

// The shares of a triangle's corners in a point of its plane.
SATEEN_FN Vec3d barycentric(const Vec3d& point, const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  const Vec3d normal = cross(b - a, c - a);
  const double scale = 1 / dot(normal, normal);
  const double share_b = scale * dot(cross(point - a, c - a), normal);
  const double share_c = scale * dot(cross(b - a, point - a), normal);
  return {1 - share_b - share_c, share_b, share_c};
}

// How many rays' lengths from its origin a ray meets a ground's front; negative if it never does.
SATEEN_FN double depth_to(const Ground& ground, const Vec3d& origin, const Vec3d& ray) {
  const double approach = -dot(ray, ground.normal);
  return approach > 0 ? dot(origin - ground.point, ground.normal) / approach : -1;
}

SATEEN_FN double lambert(const Vec3d& normal, const Vec3d& to_light) { return max(dot(normal, to_light), 0.0); }

// A broad, weak highlight, which is what shows the shape of a fold.
SATEEN_FN double gloss(const Vec3d& normal, const Vec3d& to_light, const Vec3d& to_eye) {
  double lobe = lambert(normal, normalized(to_light + to_eye));
  for (int squarings = 0; squarings < 5; ++squarings) lobe *= lobe;
  return lobe * lambert(normal, to_light);
}

// Fibres catch the light where the surface turns away from the eye.
SATEEN_FN double sheen(const Vec3d& normal, const Vec3d& to_eye) {
  const double grazing = 1 - lambert(normal, to_eye);
  return grazing * grazing * grazing;
}

// From 0 at `low` to 1 at `high`, with no kink at either.
SATEEN_FN double smoothstep(double low, double high, double value) {
  const double share = clamped((value - low) / (high - low), 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

SATEEN_FN Colour mix(const Colour& from, const Colour& to, double share) { return from + share * (to - from); }

SATEEN_FN std::uint8_t to_srgb(double linear) {
  const double value = clamped(linear, 0.0, 1.0);
  const double encoded = value < 0.0031308 ? 12.92 * value : 1.055 * ::pow(value, 1 / 2.4) - 0.055;
  return static_cast<std::uint8_t>(::lround(255 * encoded));
}

inline std::array<std::uint8_t, 3> srgb_bytes(const Colour& colour) {
  return {to_srgb(colour.x), to_srgb(colour.y), to_srgb(colour.z)};
}

}  // namespace sateen::render
