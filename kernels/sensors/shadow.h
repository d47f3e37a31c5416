// Soft shadows from a map of what the lamp sees: percentage-closer soft shadows (Fernando 2005).
#pragma once

#include "kernels/sensors/raster.h"

namespace sateen::sensing {

inline constexpr int kShadowTaps = 16;
inline constexpr float kNarrowestPenumbra = 1.5F;  // texels; less shows them
inline constexpr float kWidestPenumbra = 0.025F;   // of the map
inline constexpr float kSteepestReceiver = 4;

// A point in the shadow map, and the plane that it lies in. Lengths are in texels.
struct Receiver {
  const Word* map;
  int size;
  float x, y;
  float nearness;
  float per_texel;  // the nearness of one texel of depth
  float slope_x, slope_y;
};

// How far before the receiver's plane the lamp sees something, at that distance from the point. 0 if it does not.
SATEEN_FN float blocker_at(const Receiver& receiver, float right, float down) {
  const float x = receiver.x + right + 0.5F;
  const float y = receiver.y + down + 0.5F;
  if (min(x, y) < 0 || max(x, y) >= static_cast<float>(receiver.size)) return 0;
  const Word fragment = receiver.map[static_cast<int>(y) * receiver.size + static_cast<int>(x)];
  const float before = (nearness_in(fragment) - receiver.nearness) / receiver.per_texel + receiver.slope_x * right +
                       receiver.slope_y * down;
  // A surface curves away from its plane, and must not shade itself.
  const float bias = 0.5F + abs(receiver.slope_x) + abs(receiver.slope_y) + 0.3F * (abs(right) + abs(down));
  return before > bias ? before : 0;
}

struct Blockers {
  int count = 0;
  float distances = 0;
};

// On a spiral of golden angles, which fills a disc evenly. It starts towards (x, y).
SATEEN_FN Blockers blockers_within(const Receiver& receiver, float radius, float x, float y) {
  Blockers found;
  SATEEN_UNROLL
  for (int tap = 0; tap < kShadowTaps; ++tap) {
    const float reach = radius * sqrt((static_cast<float>(tap) + 0.5F) / kShadowTaps);
    const float distance = blocker_at(receiver, reach * x, reach * y);
    found = {found.count + static_cast<int>(distance > 0), found.distances + distance};
    const float turned = -0.7373689F * x - 0.6754903F * y;
    y = 0.6754903F * x - 0.7373689F * y;
    x = turned;
  }
  return found;
}

// The share of the lamp that is hidden from a point. It and its normal are in the camera's frame.
SATEEN_FN float shade_at(const ShadowView& shadows, Pixel pixel, const Viewpoint& world, const Vec3d& point,
                         const Vec3f& normal) {
  const Viewpoint& lamp = shadows.lamps[pixel.world];
  const SeenVertex seen = projected(lamp.lens, world.to_lamp * point + world.from_lamp);
  const Vec3f facing = mat_cast<float>(world.to_lamp) * normal;
  const float run = 1 / max(-facing.z, 1 / kSteepestReceiver);
  const Receiver receiver{shadows.fragments + pixel.world * shadows.size * shadows.size,
                          shadows.size,
                          static_cast<float>(seen.x),
                          static_cast<float>(seen.y),
                          static_cast<float>(1 / seen.point.z),
                          static_cast<float>(lamp.pitch_x / seen.point.z),
                          facing.x * run,
                          facing.y * run};
  // Neighbours turn their spirals by right angles, so that 16 taps show no bands.
  const float sense = pixel.y % 2 == 0 ? 1 : -1;
  const float x = (pixel.x + pixel.y) % 2 == 0 ? sense : 0;
  const float widest = max(kWidestPenumbra * static_cast<float>(shadows.size), kNarrowestPenumbra);
  Blockers blockers = blockers_within(receiver, widest, x, sense - x);
  // The search is too wide to find the shadow of a hem.
  const float above = blocker_at(receiver, 0, 0);
  if (above > 0) blockers = {1, above};
  if (blockers.count == 0) return 0;
  const float penumbra = shadows.softness * blockers.distances / static_cast<float>(blockers.count);
  const int hidden = blockers_within(receiver, clamped(penumbra, kNarrowestPenumbra, widest), x, sense - x).count;
  return static_cast<float>(hidden) / kShadowTaps;
}

}  // namespace sateen::sensing
