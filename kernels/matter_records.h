// The records of what is not a plain sheet: strands, solids, rigid spheres and fields.
#pragma once

#include "kernels/records.h"

namespace sateen {

// Empty without strands.
struct StrandView {
  int count;
  const Range* links;     // among the ties; each link starts where the one before ends
  Block<double>* behind;  // per tie: its first vertex, with all of the strand before it
};

// Each tetrahedron has three rows, one for each of its material axes. A block's rows go axis by axis.
struct SolidView {
  const int* block_world;
  const Float4* laws;  // shear and volume moduli times the volume (J), damping (s); w: -1 if the axes are mirrored
};

SATEEN_FN int solid_row(int tetrahedron, int axis) {
  return (3 * (tetrahedron / kBlock) + axis) * kBlock + tetrahedron % kBlock;
}

// A vertex that is nominated as a rigid sphere.
struct Sphere {
  int vertex = 0;
  float angular_damping = 0;  // 1/s
};

struct SphereState {
  Float4 spin;     // rad/s
  Float4 rebound;  // m/s: what other spheres add to its velocity in this substep
};

// A sphere's spin within a substep, as the way that it carries its rim: h r times the spin.
struct Turning {
  Float4 way;
  Float4 nudge;  // its last change; w: m/N, how far friction turns the rim when all its rows pull alike
};

// The arrays are empty unless some vertex is nominated.
struct SphereView {
  bool has_balls;  // some vertex is nominated, or a loose particle
  int count;
  const Sphere* records;
  const int* of_vertex;  // or -1
  SphereState* states;
  Turning* turnings;
};

enum class FieldKind : std::uint8_t { kUniform, kRadial, kVortex };

struct FieldRecord {
  double start = 0;  // s
  double end = 0;
  Vec3f centre{};
  Vec3f axis{};        // unit: a uniform field's direction, or what a vortex turns about
  float strength = 0;  // m/s^2
  float fade = 0;      // 1/m: one over the distance at which it has fallen to nothing
  FieldKind kind = FieldKind::kUniform;
};

struct PushView {
  const FieldRecord* fields;
  Float4* forces;  // N, per vertex; null until a program sets some
};

}  // namespace sateen
