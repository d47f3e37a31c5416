// The lasting rows on a distance: stretch, bend, stitch, leash and backstop.
#pragma once

#include "kernels/data/point_row.h"

namespace sateen {

enum class DistanceKind : std::uint8_t { kStretch, kBend, kStitch, kLeash, kBackstop };

struct StitchPlan {
  double start_length = 0;  // m
  double closing_time = 0;  // s
  double most_stretch = 0;  // m
};

// Between two vertices, from a vertex to a point on a track, or for a bend from a strand's vertex to the line between
// its neighbours.
struct DistanceConstraint {
  DistanceKind kind = DistanceKind::kStretch;
  int world = 0;
  float length = 0;         // m
  float stiffness = kHuge;  // N/m
  float damping = 0;        // s
  int track = 0;
  Vec3d point{};  // on that, as placed
  StitchPlan stitch{};
};

SATEEN_FN void take_material(DistanceConstraint& own, const DistanceConstraint& fresh) { own.damping = fresh.damping; }

// Over one substep.
struct DistanceState {
  Vec3f point;   // as an offset of the vertex
  float length;  // m: of a spring or a stitch
  float gain;    // of a spring's stiffness, by its damping
  float multiplier;
  SATEEN_FIELDS(multiplier)
};

template <class Store>
struct DistanceArrays {
  SATEEN_MATERIAL(DistanceConstraint, constraints, kRow);
  SATEEN_STATE(DistanceState, states, kRow);
  SATEEN_COUNT(strand_count, strands);
  SATEEN_MODEL(Range, strands);  // of constraints; each link starts where the one before ends
  // Per constraint: its first vertex, with all of the strand before it.
  SATEEN_SCRATCH(Block<double>, behind, view.rows[kDistanceRows].capacity, own.strand_count > 0);
};

#define SATEEN_KERNELS_OF_Distance(WIDE, NARROW)           \
  NARROW(predict_distances, kPredict, rows(kDistanceRows)) \
  NARROW(evaluate_distances, kRows, rows(kDistanceRows))   \
  NARROW(update_distance_duals, kDuals, rows(kDistanceRows))

}  // namespace sateen
