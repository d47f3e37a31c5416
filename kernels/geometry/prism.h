// A triangle's plane and the three that stand on its edges. They show cheaply that most features are far from it.
#pragma once

#include "kernels/geometry/closest.h"
#include "kernels/math/float4.h"

namespace sateen {

// Each Float4 has a part for the edge opposite each corner, outwards, and last one for the triangle's own plane. One
// with no area has planes without a normal, which part nothing.
struct Prism {
  Vec3f origin;
  Float4 x, y, z;  // of the normals
  Float4 levels;
  float blur;  // m: by how much its corners may miss its plane

  [[nodiscard]] SATEEN_FN Float4 heights(const Vec3f& point) const {
    const Vec3f apart = point - origin;
    return (apart.x * x + apart.y * y) + (apart.z * z - levels);
  }
};

SATEEN_FN Prism prism_of(const Simplex& triangle) {
  const Vec3f normal = normal_of(triangle);
  const Vec3f ab = triangle.b - triangle.a;
  const Vec3f ac = triangle.c - triangle.a;
  const Vec3f a = normalized(cross(ac - ab, normal));
  const Vec3f b = normalized(cross(normal, ac));
  const Vec3f c = normalized(cross(ab, normal));
  const float inward = max(max(-dot(a, ab), dot(b, ab)), max(dot(c, ac), 0.F));
  return {triangle.a,
          {a.x, b.x, c.x, normal.x},
          {a.y, b.y, c.y, normal.y},
          {a.z, b.z, c.z, normal.z},
          {dot(a, ab), 0, 0, 0},
          max(inward, max(abs(dot(normal, ab)), abs(dot(normal, ac))))};
}

// Bit k of the first three, at place 4 k.
SATEEN_FN unsigned spread_bits(unsigned bits) { return (bits & 1U) | (bits & 2U) << 3U | (bits & 4U) << 6U; }

// Which features of a triangle may be within reach of those of a prism's.
struct Nearness {
  bool any = false;
  unsigned corners = 0;  // a bit for each that may be near the inside
  unsigned edges = 0;    // bit 4 j + k, for edge j of the prism and edge k of the other
};

SATEEN_FN Nearness nearness_to(const Prism& prism, const Simplex& other, float reach) {
  const float limit = reach + prism.blur;
  const Float4 heights[3] = {prism.heights(other.a), prism.heights(other.b), prism.heights(other.c)};
  unsigned below[3];
  unsigned above[3];
  SATEEN_UNROLL
  for (int k = 0; k < 3; ++k) {
    below[k] = parts_below(heights[k], limit);
    above[k] = parts_below(-1.F * heights[k], limit);
  }
  Nearness nearness{((below[0] | below[1] | below[2]) & (above[0] | above[1] | above[2] | 7U)) == 15};
  SATEEN_UNROLL
  for (int k = 0; k < 3; ++k) {
    nearness.corners |= bits_of((below[k] & (above[k] | 7U)) == 15) << k;
    const unsigned crossed = above[(k + 1) % 3] | above[(k + 2) % 3];
    const unsigned enters = bits_of(((below[(k + 1) % 3] | below[(k + 2) % 3]) & (crossed | 7U)) == 15);
    nearness.edges |= enters * spread_bits(crossed) << k;
  }
  return nearness;
}

}  // namespace sateen
