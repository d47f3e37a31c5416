// The records of certified contact between layers of cloth.
#pragma once

#include "kernels/geometry/bounds.h"
#include "kernels/records.h"

namespace sateen {

// Where a cluster keeps its elements of each kind, and how many it has room for.
inline constexpr Range kCornerSlots{0, 16};
inline constexpr Range kFaceSlots{16, 16};
inline constexpr Range kEdgeSlots{32, 32};
inline constexpr int kClusterPoints = 32;

// A few neighbouring faces of one cloth, with the corners and edges that they own.
struct Cluster {
  int points[kClusterPoints] = {};  // every vertex of the faces
  int faces[kFaceSlots.count] = {};
  std::uint8_t elements[kEdgeSlots.first + kEdgeSlots.count][3] = {};  // places in `points`; unused ones repeat
  int point_count = 0;
  int corner_count = 0;
  int face_count = 0;
  int edge_count = 0;
  float half_thickness = 0;  // m
  float span = 0;            // m: the mean of its vertices' longest edges
  int world = 0;
};

// A node of a world's tree of clusters, in depth-first order.
struct ClusterNode {
  Range clusters;
  int skip = 0;  // the next node that is not below this one
};

// The nodes' boxes are fitted in tiers, each with this many more bits of clusters.
inline constexpr int kNodeFanBits = 5;

struct ClusterState {
  Bounds start;   // its points
  Bounds ways;    // their motion in this substep
  Bounds past;    // and in the one before
  Bounds wide;    // in the world's drifting frame: where its meetings were found, and hold
  float blur;     // m: the rounding of a position there
  int stirred;    // its pairs are to be looked at
  int is_placed;  // `wide` is set
};

// Two clusters that are near each other, or one with itself.
struct Meeting {
  int first, second;
  float slack;  // m: how much nearer the two may come before a pair that is not listed matters
  float skin;   // m: how far beyond their reach pairs were listed
  int count;    // of its pairs; without any, its bits are not set
};

// A bit for each pair of a meeting that is near.
struct MeetingBits {
  // A word per corner slot, with the first's corner against the second's faces in its low half and the reverse in its
  // high half. Then a word per edge of the first.
  std::uint32_t words[kCornerSlots.count + kEdgeSlots.count];
};

// A pair where it comes nearest.
struct Touch {
  Float4 normal;   // w: for a row, the distance at the start; for a strike, how far it ends short of the wall
  Float4 weights;  // of its four vertices
};

// A row's first vertex owns it, and the others complete its key.
struct LayerContact {
  ContactState state;
  int others[3];
  int world;
};

// The w of a lock: a motion that vertices share, so that they cannot cross. The higher one leads.
inline constexpr float kUnlocked = 0;
inline constexpr float kLockedToCloth = 1;
inline constexpr float kLockedToBody = 2;
inline constexpr float kLockedToCollider = 3;
inline constexpr float kLockedToPin = 4;

}  // namespace sateen
