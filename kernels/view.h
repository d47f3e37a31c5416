// Every array that a kernel can reach, as pointers into the executor's memory. Worlds are concatenated.
#pragma once

#include "kernels/body_records.h"
#include "kernels/inspection_records.h"
#include "kernels/layer_records.h"
#include "kernels/matter_records.h"
#include "kernels/piece_records.h"
#include "kernels/rigid_records.h"
#include "kernels/rows/point_row.h"
#include "kernels/tuning.h"
#include "kernels/wind_records.h"

namespace sateen {

// A position is `position` plus an offset. The offsets stay small, so float32 resolves a substep's motion anywhere.
// Where nothing can touch, the arrays that only contact needs are null.
struct VertexView {
  int count;
  const int* block_world;  // per block
  const int* file_index;   // -1 for padding
  const int* piece;
  const Float4* surface;   // half thickness (m), friction, compression (Pa), area (m^2)
  const Float4* as_point;  // the same for the vertex alone, without its edges and faces: a sphere's own
  const float* radius;     // m, as a particle
  const float* stretch;    // N/m: its fabric's highest stiffness
  const float* span;       // m: its longest edge
  const float* restitution;
  Groups neighbours;

  Float4* position;  // w: mass, kg
  Float4* residue;   // the offset at the substep's start: what rounding left out of position
  Float4* velocity;  // w: drag, 1/s
  Float4* lead;      // by how much that is ahead of the last substep's mean; w: see stages/leads.h
  Float4* stride;    // the motion of a substep at its final velocity; w: see stages/leads.h
  Float4* target;    // the offset that inertia and gravity aim at; w: m/h^2
  Float4* trial;     // the offset being solved for; w: 1 if free, 0 if pinned
  Float4* anchor;    // the offset that has no crossing; w: see stages/vicinity.h
  Float4* bending;   // force; w: stiffness
  float* clamping;   // N/m: the part of that stiffness which comes from hinges with a pin
  Load* loads;
  float* held_back;  // m
  int* conflict;
  float* output;  // x, y, z in file order; between frames only, as it shares the memory of the loads
};

// The triangles around each vertex. A block's slots are interleaved: slot k of lane j is at first + k kBlock + j.
struct FanView {
  const Range* slots;  // per block; count is the highest valence in it
  const int* corner;   // the vertex's index in per-corner arrays
  const int* wing;     // its index there as the wing of the triangle opposite
  const int* next;     // the triangle's two other vertices
  const int* last;
};

struct TriangleView {
  int count;
  const int* block_world;
  const int* stencil;  // six arrays of count: the corners, then the wings opposite them
  const Float4* slopes;
  const Float4* moduli;       // N m: warp, weft, their coupling, shear; each times the area
  const Float4* buckling;     // N m: warp and weft wrinkle at x and y, with slope z; w: the stretch that breaks an edge
  const Float4* plate;        // N m: stiffness of each hinge on itself; w: area
  const Float4* plate_cross;  // N m: between the two other hinges; w: damping, s
  const Float4* rest_angles;  // w: mass times area
  const Float4* wing_areas;   // over the triangle's own; w: the greatest stretch squared, or 0 for no limit
  const Float4* yields;       // rad: the most that each hinge bends elastically; w: likewise the strain

  Float4* set_angles;        // what has yielded, of each hinge's angle
  Float4* set_strain;        // and of warp and weft
  Float4* start_strain;      // warp, weft, shear; w: damping over h
  Float4* start_angles;      // w: damping over h
  Float4* limit_multiplier;  // w: its penalty
  Float4* limit_bound;
  Float4* corner_forces;  // three arrays of count; stages/work.h uses them too
  Float4* stiffness;      // two arrays of count: diagonal (w: the slope that pins give a patch), off (w: area)
  Float4* hinge_forces;   // six arrays of count; w: stiffness, negative if the stencil has a pin
};

// Empty unless some world has wind.
struct WindView {
  const Air* airs;  // per world
  GustPhases* phases;
  const Float4* coefficients;  // per triangle, up to the last world with wind: drag, lift, skin friction
  Float4* forces;              // on each of its corners; w: their slope against velocity, N s/m
};

struct LevelView {
  int chunk_count;
  int patch_count;
  // Per vertex, a word for each patch that moves it: the patch's number in its world, then the world's `weight_bits`
  // bits of weight, of which the highest stands for 1.
  const Int4* shares;
  const PatchEntry* entries;
  const Chunk* chunks;
  const Patch* patches;
  PackedBlock* sums;  // per chunk
  Float4* moves;      // per patch
};

struct PieceView {
  int count;
  int chunk_count;
  Piece* pieces;
  const Chunk* chunks;
  const int* entries;
  PieceSums* sums;          // per chunk
  PieceStep* steps;         // per piece
  PieceTally* own_tallies;  // per piece
  Tally* tallies;           // per chunk
};

// Rows that depend on one weighted sum of up to four vertices.
struct RowView {
  int capacity;
  int* count;
  Int4* vertices;  // unused places repeat the first, with weight 0
  Int4* keys;      // the same, with -1 in unused places
  Float4* weights;
  PackedRow* results;
  Groups by_vertex;  // items are 4 row + place
};

enum RowKind : std::uint8_t { kTieRows, kContactRows, kParticleRows, kLayerRows, kSolidRows, kRowKindCount };

struct ParticleView {
  int bucket_count;
  int* bucket;  // per vertex
  Groups by_bucket;
  Float4* sorted;        // position and search radius, in the order of by_bucket
  const Float4* placed;  // per vertex: its first position
  int* first_pair;
  int* pair_count;  // per vertex, in its world's last substep
  Float4* laws;     // per pair: the two radii (m) and the penalty (N/m)
};

struct ColliderView {
  int count;
  const ColliderRecord* records;
  const int* awake;  // in the place of each world's records, those that are awake, counted within the world
  const TreeNode* nodes;
  const Face* faces;
  const Float4* points;   // w: area
  const Float4* normals;  // per point; they settle the side of cloth that starts exactly on the surface
  Groups neighbours;
};

// Each cloth face owns a run of candidates, of pairs and of contacts; `first_` arrays have one more entry than faces.
struct ContactView {
  int face_count;
  const Face* faces;
  Vicinity* vicinities;
  Groups faces_by_vertex;  // by first corner
  int* stale;              // per vertex: its candidates should be found again
  int* blocked;            // per vertex: its trial is past a plane

  int* first_candidate;
  Candidate* candidates;
  int* next_first_candidate;
  Candidate* draft_candidates;
  unsigned* chosen;  // per face: a bit for each of its first candidates that is a pair

  int pair_capacity;
  int* pair_count;
  int* first_pair;
  Pair* pairs;
  Int4* pair_vertices;  // -1 in unused places
  Groups pairs_by_vertex;

  int* first_contact;
  Contact* contacts;
  int* last_first_contact;
  Contact* last_contacts;
};

// The room in ContactView::draft_candidates for faces that now have this many candidates.
SATEEN_FN int draft_size(int candidates, int faces) { return 2 * (candidates + faces); }

// An owner's run in a list, which is empty if the list was not admitted.
SATEEN_FN Range run_of(const int* first, int owner, int count) {
  return count == 0 ? Range{} : Range{first[owner], first[owner + 1] - first[owner]};
}

// A list in which each cluster owns a run.
template <class Item>
struct ClusterList {
  int capacity;
  int* count;
  int* first;
  Item* items;

  [[nodiscard]] SATEEN_FN Range run(int cluster) const { return run_of(first, cluster, *count); }
};

// Certified contact of cloth with cloth.
struct LayerView {
  int cluster_count;
  int node_count;
  int most_clusters;  // under one node, so that more worlds take no more tiers
  const Cluster* clusters;
  const ClusterNode* nodes;
  ClusterState* states;
  Bounds* node_bounds;
  int* stale;     // some cluster has left the box that its meetings were found for
  int* searched;  // some meeting has new pairs
  ClusterList<Meeting> meetings;
  ClusterList<Meeting> next_meetings;
  MeetingBits* bits;  // per meeting
  MeetingBits* next_bits;

  // Per vertex.
  const Float4* rest;  // in its cloth's own frame; w: damping, s
  const int* cloth;
  Float4* ways;  // from the substep's start to its goal; w: half thickness
  Float4* locks;
  float* demands;
  int* stirred;  // it has a strike, or a new goal
  int* tangled;  // it is in a pair that cannot be kept apart

  // Per pair.
  ClusterList<Int4> pairs;
  int* pair_faces;  // -1 for two edges
  Touch* touches;
  int* owners;    // its first vertex if it gets a row, or -1
  Int4* strikes;  // its vertices if it is one, or -1
  Groups touches_by_owner;
  Groups strikes_by_vertex;

  // Each vertex owns a run of contacts.
  int* first_contact;
  LayerContact* contacts;
  int* last_first_contact;
  LayerContact* last_contacts;
};

struct SensorView;

struct View {
  Tuning tuning;
  int world_count;
  const World* worlds;
  Clock* clocks;
  Tally* tallies;
  Status* status;
  int* counts;  // the input of a scan

  int track_count;
  const Track* tracks;
  const MotionKey* keys;
  Frame* frames;
  int pin_count;
  const PinRecord* pins;
  const Tie* ties;
  Float4* tie_states;  // the point's offset from the vertex's position, or a length and a gain; w: multiplier

  const int* colour_blocks;  // blocks of vertices, colour after colour
  VertexView vertices;
  FanView fans;
  TriangleView triangles;
  StrandView strands;
  SolidView solids;
  SphereView spheres;
  WindView wind;
  PushView pushes;
  LevelView levels[kMaxLevels];
  PieceView pieces;
  RowView rows[kRowKindCount];
  ParticleView particles;
  ColliderView colliders;
  ContactView contact;
  LayerView layers;
  BodyView bodies;
  RigidView rigid;
  ForceView forces;
  InspectionView inspection;
  const SensorView* sensors;  // all that the kernels of kernels/sensors read
};

// A Pass::index for pieces. Pinned pieces gain only from the one that ends a substep.
inline constexpr int kFreePieces = 0;
inline constexpr int kAllPieces = 1;

// A Pass::index for bending, besides the level that has just moved.
inline constexpr int kBeforeSweep = -1;
inline constexpr int kForPins = -2;

// A Pass::index for detection.
inline constexpr int kBeforeDescent = 0;
inline constexpr int kInRound = 1;
inline constexpr int kAfterDescent = 2;

// The Pass::iteration of the certificate's rounds, once they have run out.
inline constexpr int kLastRounds = 1;

// The Pass::iteration that fits the tree of clusters to where they are now.
inline constexpr int kBetweenFrames = 1;

// What tells one launch of a kernel from the next.
struct Pass {
  int iteration = 0;
  int index = 0;        // a level, the start of a colour, a list or a round
  bool rising = false;  // from fine levels to coarse
};

}  // namespace sateen
