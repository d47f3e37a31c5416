// The records of colliders that are steered, or that give way.
//
// A collider gives way along *modes*: coordinates of unit mass, each of which shifts and turns it. A free body has six
// of its own. The links of a robot share theirs, so a push on one moves the others.
#pragma once

#include "kernels/geometry/workspace.h"
#include "kernels/math/screw.h"
#include "kernels/terms/contact/records.h"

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
  int manifold = -1;  // a free body's place in RigidView::manifolds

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
  SATEEN_FIELDS(pose, velocity, acceleration, expected, impulse, load, unstruck, drive)
};

// A collider over one substep.
struct Stride {
  Screw displacement;  // as predicted
  Screw yield;         // on top of that
  Screw nudge;         // the change of the yield in the latest pass
  Screw wrench;        // on it
  Vec3d centre;        // at the predicted end
  Screw blow;          // the change of its load
  float mass;          // kg, as its modes feel it; 0 without any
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
struct ManifoldPoint {
  ContactState state;
  Vec3d arm, other_arm;  // from the two centres
  int other;             // counted within its world
  float rebound;         // m/s
  SATEEN_FIELDS(state, arm, other_arm, other, rebound)
};

inline constexpr int kMostManifoldPoints = 32;

struct ContactManifold {
  ManifoldPoint points[kMostManifoldPoints];
  int count;
  SATEEN_FIELDS(points, count)
};

// Per mode. The host writes it before each frame.
struct ModeState {
  double yield;
  Vec3d pull;   // on the cloth, per unit of it
  double rate;  // that it has gained in this frame
  double loss;  // the share of that which its damper takes after each substep
};

// Of a vertex that a collider holds.
struct alignas(16) Grip {
  Vec3f xyz;     // its place on the collider
  float holder;  // 1 + that collider, or 0
  SATEEN_FIELDS(xyz, holder)
};

template <class Store>
struct RigidArrays {
  SATEEN_COUNT(count, rigids);
  SATEEN_VALUE(int, mode_count);
  SATEEN_VALUE(int, manifold_count);
  SATEEN_VALUE(int, column_count);
  SATEEN_VALUE(int, matrix_entries);
  SATEEN_VALUE(int, reaction_count);
  int impulse_parts = 0;  // 0 if they are not kept

  SATEEN_MODEL(Rigid, rigids);
  SATEEN_SCRATCH(Mover, movers, own.count);
  SATEEN_SCRATCH(Stride, strides, own.count);
  SATEEN_SCRATCH(Screw, columns, own.column_count);  // per collider and mode
  SATEEN_SCRATCH(ModeState, modes, own.mode_count);
  SATEEN_SCRATCH(double, sides, own.mode_count);
  SATEEN_SCRATCH(double, matrices, own.matrix_entries);  // per world
  // Per chunk of a piece, and collider of its world.
  SATEEN_SCRATCH(Reaction, reactions, own.reaction_count, view.forces.observed || own.mode_count > 0);
  SATEEN_SCRATCH(Reaction, totals, own.count);
  SATEEN_STATE(ContactManifold, manifolds, kManifold);
  SATEEN_SCRATCH(ContactManifold, last_manifolds, own.manifold_count);
  SATEEN_SCRATCH(narrow_phase::Workspace, workspaces, own.manifold_count);
  SATEEN_SCRATCH(Screw, impulses, std::int64_t{own.count} * (own.impulse_parts + 1), own.impulse_parts > 0);

  // kg: the heaviest collider near a vertex that gives way.
  SATEEN_SCRATCH(float, pressing, view.vertices.count, own.mode_count > 0 || view.spheres.has_balls);
  // 1 + the collider whose plane kept a vertex from its trial.
  SATEEN_CACHE(int, shovers, kVertex, own.reactions != nullptr);
  SATEEN_INPUT(Grip, grips, kVertex);
};
using RigidView = RigidArrays<OnDevice>;

// On each vertex, averaged over the frame.
template <class Store>
struct ForceArrays {
  SATEEN_ONLY_IF(own.observed)
  bool observed = false;
  SATEEN_VALUE(int, file_vertices);
  SATEEN_STATE(Float4, contact, kVertex);
  SATEEN_STATE(Float4, pin, kVertex);
  // Velocities and the two, each as x, y, z in file order.
  SATEEN_SCRATCH(float, outputs, std::int64_t{9} * own.file_vertices);
};

}  // namespace sateen
