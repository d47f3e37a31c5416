// Vertices that are nominated as rigid spheres.
#pragma once

#include "kernels/data/records.h"

namespace sateen {

struct Sphere {
  int vertex = 0;
  float angular_damping = 0;  // 1/s
};

struct SphereState {
  Float4 spin;     // rad/s
  Float4 rebound;  // m/s: what other spheres add to its velocity in this substep
  SATEEN_FIELDS(spin, rebound)
};

struct alignas(16) Nudge {
  Vec3f xyz;
  float compliance;  // m/N: how far friction turns the rim when all its rows pull alike
};

// A sphere's spin within a substep, as the displacement of its rim: h r times the spin.
struct Turning {
  Float4 displacement;
  Nudge nudge;  // its last change
};

template <class Store>
struct SphereArrays {
  SATEEN_VALUE(bool, has_balls);  // some vertex is nominated, or a loose particle
  SATEEN_COUNT(count, records);
  SATEEN_MODEL(Sphere, records);                // in the order of their vertices
  SATEEN_MODEL(int, of_vertex, own.count > 0);  // or -1
  SATEEN_STATE(SphereState, states, kSphere);
  SATEEN_SCRATCH(Turning, turnings, own.count);
};

}  // namespace sateen
