// The records of colliders that are steered, or that give way.
//
// A collider gives way along *modes*: coordinates of unit mass, each of which shifts and turns it. A free body has six
// of its own. The links of a robot share theirs, so a push on one moves the others.
#pragma once

#include "kernels/math/screw.h"
#include "kernels/records.h"

namespace sateen {

inline constexpr int kBodyModes = 6;

// What never changes about a collider. There is one for each of the scene's.
struct Rigid {
  int world = 0;
  int track = 0;
  int record = -1;  // in the collider table, if cloth meets it there
  Range hull;       // its points there, if it has facets and is convex
  Range modes;      // counted within its world
  int first_column = 0;
  int seat = -1;  // a free body's place in RigidView::seats

  double mass = 0;      // kg, of a free body
  Vec3d centre{};       // of that mass, in its own frame; its screws are about this point
  Mat3<double> axes{};  // principal
  Vec3d moments{};      // kg m^2
  double radius = 0;    // m, about the centre
};

enum class Drive : std::uint8_t { kKeyed, kSteered, kFree };

// The host writes it before each frame, and reads it after.
struct Mover {
  Pose pose;
  Screw velocity{};
  Screw acceleration{};
  Screw expected{};  // the wrench that the acceleration already includes
  Screw impulse{};   // taken in this frame, about its origin
  Screw load{};      // of cloth on it along their normals, in the last substep
  Screw unstruck{};  // its velocity before that load last shot up
  Drive drive = Drive::kKeyed;
};

// A collider over one substep.
struct Stride {
  Screw way;     // as predicted
  Screw yield;   // on top of that
  Screw nudge;   // the change of the yield in the latest pass
  Screw wrench;  // on it
  Vec3d centre;  // at the predicted end
  Screw blow;    // the change of its load
  float mass;    // kg, as its modes feel it; 0 without any
};

// What some cloth does to a collider.
struct Reaction {
  RigidBlock shared;  // through free vertices, so it also changes when they move
  RigidBlock own;     // through pinned ones
  Screw load;         // along the normals alone
  float restitution;  // the highest of the rows that press
  float softness;     // m/Pa: likewise, thickness over compression
  int touched;        // otherwise nothing here is set
};

// A point at which a free body meets another collider.
struct Support {
  ContactState state;
  Vec3d arm, other_arm;  // from the two centres
  int other;             // counted within its world
  float rebound;         // m/s
};

inline constexpr int kMostSupports = 32;

struct Seat {
  Support supports[kMostSupports];
  int count;
};

// Per mode. The host writes it before each frame.
struct ModeState {
  double yield;
  Vec3d pull;   // on the cloth, per unit of it
  double rate;  // that it has gained in this frame
  double loss;  // the share of that which its damper takes after each substep
};

struct RigidView {
  int count;
  int mode_count;
  int seat_count;
  int impulse_parts;  // 0 if they are not kept
  const Rigid* rigids;
  Mover* movers;
  Stride* strides;
  Screw* columns;  // per collider and mode
  ModeState* modes;
  double* sides;        // per mode
  double* matrices;     // per world
  Reaction* reactions;  // per chunk of a piece, and collider of its world
  Reaction* totals;     // per collider
  Seat* seats;
  Seat* last_seats;
  Screw* impulses;  // parts + 1 per collider

  // Per vertex.
  float* pressing;  // kg: the heaviest collider near it that gives way
  int* shovers;     // 1 + the collider whose plane kept it from its trial
  Float4* grips;    // its place on a collider; w: 1 + that collider, or 0
};

// Per vertex, averaged over the frame. Empty unless the engine is observed.
struct ForceView {
  Float4* contact;
  Float4* pin;
  float* outputs;  // velocities and the two, each as x, y, z in file order
  int file_vertices;
};

}  // namespace sateen
