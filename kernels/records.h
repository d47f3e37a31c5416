// The records that the model and the state are arrays of.
#pragma once

#include <cstdint>

#include "kernels/foreign_surface.h"
#include "kernels/geometry/box.h"
#include "kernels/geometry/convex.h"
#include "kernels/geometry/track.h"
#include "kernels/math/sym3.h"

namespace sateen {

// Patches 4^8 edges wide span any mesh that fits in memory.
inline constexpr int kMaxLevels = 8;

inline constexpr float kEarthGravity = 9.81F;  // m/s^2

struct Range {
  int first = 0;
  int count = 0;
};

// Lists of items by key, in rising order: key k has items[first[k]] up to items[first[k + 1]].
struct Groups {
  int* first;
  int* items;
};

struct World {
  Range vertices;  // padded to whole blocks
  Range pieces;
  Range colliders;  // in the table: those that are solid, and do not deform
  Range rigids;     // all of them
  Range modes;
  Range seats;
  Range buckets;   // of the particle grid: a power of two, or none without particles
  Range clusters;  // none unless its self-contact is certified, or a body deforms
  Range guides;    // the points that animations move: their first knot in BodyView::knots, and how many they are
  Range body_chunks;
  Range fields;
  int knot_spans = 0;  // per frame
  int first_body_vertex = 0;
  int searching_clusters = 0;  // those of its cloth, which come before those of its bodies
  int first_node = 0;          // of the tree of clusters that those may meet
  int first_vicinity = 0;
  int first_reaction = 0;
  int first_matrix_entry = 0;
  int levels = 0;
  Range patches[kMaxLevels];
  int weight_bits[kMaxLevels] = {};  // see LevelView::shares
  Vec3f gravity{};
  float speed_limit = kHuge;            // m/s
  float cell = 0;                       // m: side of a grid cell
  float bending_rate[kMaxLevels] = {};  // 1/s^2: a level's highest bending stiffness over mass
  float damping = 0;                    // s: the highest of its fabrics
  bool limited = false;                 // has a strain limit
  bool has_balls = false;               // spheres or loose particles
  bool plastic = false;                 // has a yield point
};

enum class Phase : std::uint8_t { kDone, kOpening, kOpened, kSolving };

// Where a world stands in its frame. The host sets it at the frame's start.
struct Clock {
  double frame_start = 0;  // s
  double step = 0;         // s: the substep
  float h = 0;             // the same, rounded
  float relaxation = 1;
  float firmness = 0;  // 1/s^2: the penalty of strain limits that their load has called for, over the mass
  Vec3f origin{};      // m: at the frame's start, of a frame of reference that drifts with the world
  Vec3f drift{};       // m/s
  int substep = 0;
  int substeps = 0;
  int iterations = 0;
  int held = 0;     // some anchor has not reached its trial
  int gaining = 0;  // some anchor came nearer in this round
  int struck = 0;   // some pair of layers would cross
  int stale = 0;    // some vertex has outrun its candidates
  int shoved = 0;   // some collider's plane has kept a vertex from its trial
  int awake = 0;    // colliders that the cloth may reach in this frame
  int woken = 0;    // they are not those of the frame before
  int jammed = 0;   // some vertex has no room beside a collider that gives way
  int rewound = 0;  // that collider was pushed back, and all anchors start again
  int rewinds = 0;  // in this substep
  int passed = 0;   // in this frame, pins drove an edge or a vertex right through cloth
  Phase phase = Phase::kDone;
  bool first_order = false;  // every vertex steps by Euler
  bool crowded = false;      // one collider may push cloth towards another
};

// Buffers whose length changes from substep to substep.
enum List : std::uint8_t {
  kPairList,
  kContactList,
  kParticleList,
  kMeetingList,
  kLayerPairList,
  kLayerContactList,
  kListCount
};

// All that the host reads during a frame.
struct Status {
  int held = 0;
  int stale = 0;
  int needed[kListCount] = {};  // the size that a full buffer should have had
};

// A run of entries that one thread sums. Its length depends on the world alone, which fixes the reduction tree.
struct Chunk {
  Range entries;
  int world = 0;
  int owner = 0;  // a piece or patch
};

// A vertex of a patch, with two factors in one word. As an integer the word is the weight over kWeightUnit. Its low
// half is also the high half of a float: the weight's squared gradient around the vertex (1/m^2), with crowding.
struct PatchEntry {
  static constexpr float kWeightUnit = 0x1p-31F;

  int vertex = 0;
  int factors = 0;

  [[nodiscard]] SATEEN_FN float weight() const { return static_cast<float>(factors); }
  [[nodiscard]] SATEEN_FN float slope() const { return float_of_bits(static_cast<unsigned>(factors) << 16U); }
};

struct Patch {
  Range chunks;
  int world = 0;
  float bending = 0;          // N/m: bending stiffness along the weights, with crowding
  float bending_damping = 0;  // N s/m
};

// What a vertex adds to a patch: a block per weight, and a stiffness per slope.
struct Load {
  PackedBlock block;  // the force's w is the vertex's bending stiffness
  Float4 diagonal_per_slope, off_per_slope;
};
inline constexpr int kLoadRecords = sizeof(Load) / sizeof(Float4);

// A keyframed motion: of a collider, a group of pins, or targets.
struct Track {
  Range keys;
  int world = 0;
  Vec3d pivot{};
  Pose placed;
};

// A track over one substep. The change is kept apart from the start, so that slow motion survives rounding.
struct Frame {
  Pose end;
  Mat3<float> rotation{};  // at the start
  Mat3<float> turn{};      // end less start
  Vec3f origin{};
  Vec3f origin_residue{};
  Vec3f shift{};  // of the origin
};

struct PinRecord {
  Vec3d placed{};
  double release = 0;  // s
  int vertex = 0;
  int track = 0;
};

enum class TieKind : std::uint8_t { kStretch, kBend, kStitch, kLeash, kBackstop };

// A lasting row on one distance: between two vertices, from a vertex to a point on a track, or for a bend from a
// strand's vertex to the line between its neighbours.
struct Tie {
  Vec3d point{};     // as placed. For a stitch: its first length, the time it takes to close, and its greatest stretch
  float length = 0;  // m
  float stiffness = kHuge;  // N/m
  int track = 0;
  int world = 0;
  TieKind kind = TieKind::kStretch;
  float damping = 0;  // s
};

// Features of a face: 0 to 2 are its corners, 3 to 5 the edges opposite them, and 6 its inside.
inline constexpr int kFirstEdge = 3;
inline constexpr int kInside = 6;

// A triangle of cloth or of a collider. It owns some of its features, so that each counts once. A link or a lone
// vertex is a face too, with repeated corners and no inside.
struct Face {
  int corners[3] = {};
  int wings[3] = {};  // the far corner of the neighbour across each edge, or -1
  int owned = 0;      // a bit per feature
  int world = 0;
};

// A node of a collider's bounding volume tree, in depth-first order. A leaf has faces.
struct TreeNode {
  Box box;
  Range faces;
  int skip = 0;  // the next node that is not below this one
};

struct ColliderRecord {
  Convex convex;      // for a smooth shape
  Range nodes;        // for a mesh
  Range solid_faces;  // of a box or a hull that no cloth was placed in
  Box box;
  float friction = 0;
  float restitution = 0;
  int track = 0;
  int rigid = 0;  // counted within its world
  ForeignSurface surface;
};

// One vertex as seen from one collider. Points are in the collider's frame.
struct Vicinity {
  Float4 reference;  // where its candidates were found; w: how far from there they hold
  Float4 start;      // at the substep's start; w: the distance from the start before
  Float4 from;       // the anchor; w: how far from there the pairs hold
  Float4 base;       // the anchor, as an offset in the world; w: its distance from the start
};

// A feature of a cloth face and one of a collider.
struct PairKey {
  int face = 0;  // of the collider; 0 for a smooth shape
  std::uint16_t collider = 0;
  std::uint8_t cloth_feature = 0;
  std::uint8_t collider_feature = 0;
};

struct Candidate {
  PairKey key;
  float distance = 0;  // m: a lower bound at the substep's start
};

// A candidate that may touch within the substep, with its plane: each vertex keeps normal . offset >= its bound.
struct Pair {
  Float4 normal;
  Float4 bounds;
  Float4 deficits;     // m: how far past the wall each vertex already is
  Float4 row_normal;   // in the collider's frame; w: the gap along it
  Float4 row_weights;  // of the vertices; w: 1 if the pair has a row
  int candidate;
  int face;  // of the cloth
};

struct ContactState {
  Float4 normal;      // w: friction coefficient
  Float4 origin;      // the offset of the contact point that has not moved; w: its penetration of the margin
  Float4 multiplier;  // N: friction; w: normal
  Float4 law;         // N/m: stiffness, normal penalty, friction penalty; w: m, from the margin to the wall
};

struct Contact {
  ContactState state;
  PairKey key;
  int world;
  float rebound;  // m/s: at which it is to open; for a ball, at which it closes
};

// What a frame left in a chunk of vertices, or in a world. Checkpoints hold it: it grows at its end, with no padding.
struct Tally {
  Box box = empty_box();
  Vec3f contact_force{};  // N
  Vec3f momentum{};       // kg m/s
  float energy = 0;       // J, kinetic
  float top_speed = 0;    // m/s
  float held_back = 0;    // m
  int conflict = -1;      // a vertex, in file order
  int tangle = -1;        // likewise, for a conflict between layers
  int contacts = 0;
  int layer_contacts = 0;
  int particle_pairs = 0;
  float residual = 0;     // m/s: what the stride mode corrected in a mean substep, in the piece where that is most
  float overstretch = 0;  // the most by which a strain is past its limit, as a share of that limit
  double stored = 0;      // J, in triangles
  double potential = 0;   // J, of its weight
  int conflicts = 0;      // vertices with one of either kind
  int passed = 0;         // as in Clock
  float stretch = 0;      // the most that an edge of a triangle has, in times its rest length
  int broken = -1;        // a vertex, in file order, of a triangle that is stretched more than its fabric survives
};

}  // namespace sateen
