// Particles that come and go, and vertices as rigid spheres. Everything is SI.
#pragma once

#include <array>
#include <cstdint>

namespace sateen {

/// Names one vertex or particle of one simulation, and never comes to name another.
using Handle = std::int64_t;
/// The handle of a vertex that was removed.
inline constexpr Handle kNoHandle = -1;

struct Particle {
  std::array<double, 3> position{};
  std::array<double, 3> velocity{};
  double mass = 0.001;
  double radius = 0.005;
  double friction = 0.4;
};

/// What makes a vertex a rigid sphere. It keeps its mass, its velocity and all that holds it.
struct Nomination {
  double radius = 0.005;
  double friction = 0.4;
  double restitution = 0;
  double linear_damping = 0;   ///< 1/s, on top of its fabric's drag
  double angular_damping = 0;  ///< 1/s
  std::int64_t tag = 0;        ///< for the program's own use
};

struct NominatedVertex {
  Handle handle = kNoHandle;
  Nomination nomination;
  std::array<double, 3> spin{};  ///< rad/s, about the world's axes
};

}  // namespace sateen
