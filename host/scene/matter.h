// What a scene may hold beside sheets of fabric.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <vector>

#include "host/geometry/mesh.h"
#include "sateen/particles.h"

namespace sateen {

inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// Triangles with the membrane and the plate of their fabric.
struct FabricSheet {};

// A cord through its mesh's points, in their order. It rests straight.
struct Strand {
  double density = 0.003;    // kg/m
  double stretch = 500;      // N: Young's modulus times the area of its section
  double bending = 1e-6;     // N m^2
  double thickness = 0.002;  // m
};

// Each point of the mesh is one.
struct LooseParticles {
  double mass = Particle{}.mass;
  double radius = Particle{}.radius;
};

// In place of the membrane and the plate, on a mesh whose vertices are rows of `across`. N/m for each spring.
struct SpringGrid {
  double structural = 1000;
  double shear = 50;
  double bend = 1;
  int across = 0;
};

using Tetrahedron = std::array<int, 4>;

// The mesh's triangles are its surface.
struct SoftSolid {
  std::shared_ptr<const std::vector<Tetrahedron>> tetrahedra;
  double density = 1000;  // kg/m^3
  double young = 1e5;     // Pa
  double poisson = 0.3;
};

// A hard link between vertices of two cloths, counted through the scene.
using Join = std::array<int, 2>;

enum class FieldShape : std::uint8_t { kUniform, kRadial, kVortex };

struct ForceField {
  FieldShape shape = FieldShape::kUniform;
  double strength = 0;  // m/s^2
  Vec3d direction{};    // of a uniform field, or the axis of a vortex
  Vec3d centre{};
  double reach = kUnlimited;  // m: it falls steadily to nothing there
  double start = 0;           // s
  double end = kUnlimited;
};

// By vertex, counted through the scene.
using Nominations = std::map<int, Nomination>;

// A scene's own vertex has its index for a serial, and added ones count on from here. A handle's higher bits are its
// world.
inline constexpr std::int64_t kFirstSerial = std::int64_t{1} << 32;
inline constexpr int kSerialBits = 40;

// A vertex that came after the start: one that tore off another, or a loose particle.
struct Addition {
  int parent = -1;  // an earlier vertex
  Particle particle;
  std::int64_t serial = 0;  // for its handle
};

// How a running world differs from its scene. Added vertices follow those of the last cloth.
struct Changes {
  std::vector<Addition> added;
  std::vector<int> removed;         // rising
  std::vector<Triangle> triangles;  // of all cloths, once any has torn
  std::vector<Vec3d> insets;        // m, at rest, for the first so many vertices: how far a tear's lips drew back
  Nominations spheres;              // in place of the scene's
};

}  // namespace sateen
