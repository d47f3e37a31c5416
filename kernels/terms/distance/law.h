// A row on the length of one vector. Its kind gives the length wanted, a stiffness and bounds on the tension.
#pragma once

#include "kernels/data/point_row.h"

namespace sateen {

struct DistanceLaw {
  float length;     // m
  float stiffness;  // N/m; kHuge is hard, and has a multiplier
  float least;      // N: bounds on the tension
  float most;
};

SATEEN_FN bool is_hard(const DistanceLaw& law) { return law.stiffness >= kHuge; }

// For a hard row this is also the next multiplier.
SATEEN_FN float tension_of(const DistanceLaw& law, float distance, float multiplier, float penalty) {
  const float error = distance - law.length;
  return clamped(is_hard(law) ? multiplier + penalty * error : law.stiffness * error, law.least, law.most);
}

SATEEN_FN PointRow<float> distance_row(const DistanceLaw& law, const Vec3f& apart, float multiplier, float penalty) {
  const float distance = max(norm(apart), 1e-12F);
  const Vec3f direction = (1 / distance) * apart;
  const float tension = tension_of(law, distance, multiplier, penalty);
  const float along = tension > law.least && tension < law.most ? select(is_hard(law), penalty, law.stiffness) : 0;
  // A leash of no length would be infinitely stiff sideways at its centre.
  const float across = clamped(tension / distance, 0.F, 16 * along);
  // 1 for a row that only pushes outwards, -1 for one that only pulls in.
  const float side = select(law.most == 0, 1.F, 0.F) - select(law.least == 0, 1.F, 0.F);
  const float slope = select(is_hard(law), penalty, law.stiffness);
  const float unclamped = select(is_hard(law), multiplier, 0.F) + slope * (distance - law.length);
  return {{-tension * direction, axial(direction, along, across)},
          {side * direction, -side * unclamped, abs(side) * slope}};
}

// Stretch: two vertices keep their distance.
SATEEN_FN DistanceLaw stretch_law(float length, float stiffness) { return {length, stiffness, -kHuge, kHuge}; }
// Stitch: a thread between two vertices, which only pulls.
SATEEN_FN DistanceLaw stitch_law(float length, float stiffness) { return {length, stiffness, 0, kHuge}; }
// Leash: a vertex stays within a distance of its target.
SATEEN_FN DistanceLaw leash_law(float length) { return {length, kHuge, 0, kHuge}; }
// Backstop: a vertex stays outside a sphere.
SATEEN_FN DistanceLaw backstop_law(float radius) { return {radius, kHuge, -kHuge, 0}; }

}  // namespace sateen
