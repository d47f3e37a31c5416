// What a program and a running engine tell each other.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/geometry/track.h"

namespace sateen {

// In world axes, about a collider's origin.
struct Wrench {
  Vec3d force{};   // N
  Vec3d torque{};  // N m
  SATEEN_FIELDS(force, torque)
};

struct ColliderState {
  Pose pose;
  Vec3d velocity{};  // m/s, of its centre of mass if it is a free body, and else of its origin
  Vec3d spin{};      // rad/s, about world axes
  Wrench wrench;     // on it, from cloth and free bodies, averaged over the last frame
};

// Where a collider goes in the coming frame. Without a new course it then stays where it is.
struct Course {
  Pose end;
  Vec3d velocity_change{};  // m/s over the frame, at a steady rate
  Vec3d spin_change{};      // rad/s

  // For a collider with modes, which gives way. The course is the one it takes under the `expected` wrench. Each mode
  // is a coordinate of unit mass, and lists the shift and the turn of the origin that one unit of it makes.
  Wrench expected{};
  std::vector<std::array<double, 6>> modes{};
  std::vector<double> damping{};  // 1/s, of each mode; without any, none
};

// Where cloth presses on a collider.
struct ContactPoint {
  int collider = 0;
  Vec3d position{};  // on the collider's side of the cloth
  Vec3d normal{};    // away from the collider
  double force = 0;  // N, along that
  int vertex = 0;    // the nearest, in file order
  Vec3d velocity{};  // m/s, of the cloth there
};

// Arrays of x, y, z per vertex, in file order.
enum class Output : std::uint8_t { kPositions, kVelocities, kContactForces, kPinForces, kCount };

// It keeps its memory alive, and the engine overwrites that in place.
struct SharedArray {
  std::shared_ptr<const float> data;
  int gpu = -1;  // the device that holds it, or -1 for the host
};

// All that one world hands from a frame to the next. It never changes, and belongs to no engine.
struct WorldState;
using SavedWorld = std::shared_ptr<const WorldState>;

}  // namespace sateen
