// The kernels of distance constraints.
#pragma once

#include "kernels/data/point_rows.h"
#include "kernels/data/pose.h"
#include "kernels/terms/distance/law.h"

namespace sateen {

SATEEN_FN bool is_spring(const DistanceConstraint& constraint) {
  return constraint.kind == DistanceKind::kStretch || constraint.kind == DistanceKind::kBend;
}
SATEEN_FN bool joins_vertices(const DistanceConstraint& constraint) {
  return is_spring(constraint) || constraint.kind == DistanceKind::kStitch;
}

SATEEN_FN DistanceLaw law_of(const DistanceConstraint& constraint, const DistanceState& state) {
  if (constraint.kind == DistanceKind::kStitch) return stitch_law(state.length, constraint.stiffness);
  if (is_spring(constraint)) return stretch_law(state.length, state.gain * constraint.stiffness);
  return constraint.kind == DistanceKind::kLeash ? leash_law(constraint.length) : backstop_law(constraint.length);
}

SATEEN_FN Vec3f vector_between(const View& view, const Offset<float>* offsets, int row) {
  const int* ends = view.rows[kDistanceRows].vertices[row].at;
  const Point<float> second = gather_point<float>(view, offsets, ends + 1);
  const Vec3f first = gather_point<float>(view, offsets, ends) - second;
  if (view.distances.constraints[row].kind != DistanceKind::kBend) return first;
  const Float4& weights = view.rows[kDistanceRows].weights[row];
  return weights.x * first + weights.z * (gather_point<float>(view, offsets, ends + 2) - second);
}

SATEEN_FN Vec3f distance_vector(const View& view, int row) {
  if (joins_vertices(view.distances.constraints[row])) return vector_between(view, view.vertices.trial, row);
  return xyz(view.vertices.trial[view.rows[kDistanceRows].vertices[row].at[0]]) - view.distances.states[row].point;
}

// Over one substep, a spring and its dashpot are a stiffer spring that rests nearer to its present length.
SATEEN_FN DistanceState damped_spring(const View& view, const DistanceConstraint& constraint, int row) {
  if (constraint.damping == 0) return {{}, constraint.length, 1, 0};
  const float rate = constraint.damping / view.clocks[constraint.world].h;
  const float present = norm(vector_between(view, view.vertices.residue, row));
  return {{}, present + (constraint.length - present) / (1 + rate), 1 + rate, 0};
}

// By the heavier end, or a weight would hang from a light link as from a soft one. A link has one dual update
// fewer than a leash, and makes up for it.
SATEEN_FN float distance_penalty(const View& view, int row) {
  const int* ends = view.rows[kDistanceRows].vertices[row].at;
  const float penalty = select(joins_vertices(view.distances.constraints[row]), 2.F, 1.F) * view.tuning.hard_penalty;
  return penalty * max(view.vertices.target[ends[0]].inertia, view.vertices.target[ends[1]].inertia);
}

// A stitch shortens steadily, but pays out where it is held up, so that its pull is bounded.
SATEEN_FN float stitch_length(const View& view, const DistanceConstraint& constraint, int row) {
  const Clock& clock = view.clocks[constraint.world];
  const float apart = norm(vector_between(view, view.vertices.residue, row));
  const double planned =
      constraint.stitch.start_length * (1 - time_at(clock, clock.substep + 1) / constraint.stitch.closing_time);
  return max(constraint.length, static_cast<float>(max(planned, apart - constraint.stitch.most_stretch)));
}

SATEEN_FN void predict_distances(const View& view, Pass /*pass*/, int row) {
  const DistanceConstraint& constraint = view.distances.constraints[row];
  if (!is_opening(view.clocks[constraint.world])) return;
  const int vertex = view.rows[kDistanceRows].vertices[row].at[0];
  DistanceState state{};
  if (!joins_vertices(constraint)) state.point = offset_to(view, constraint.track, constraint.point, vertex);
  if (is_spring(constraint)) state = damped_spring(view, constraint, row);
  if (constraint.kind == DistanceKind::kStitch) state.length = stitch_length(view, constraint, row);
  state.multiplier = view.tuning.hard_keep * view.distances.states[row].multiplier;
  view.distances.states[row] = state;
}

SATEEN_FN void evaluate_distances(const View& view, Pass pass, int row) {
  const DistanceConstraint& constraint = view.distances.constraints[row];
  if (!is_relaxing(view.clocks[constraint.world], pass)) return;
  const DistanceLaw law = law_of(constraint, view.distances.states[row]);
  PointRow<float> result =
      distance_row(law, distance_vector(view, row), view.distances.states[row].multiplier, distance_penalty(view, row));
  // A nearly straight strand has no direction of bending.
  if (constraint.kind == DistanceKind::kBend) result.block.stiffness = plus_identity(Sym3<float>{}, law.stiffness);
  store_row(view.rows[kDistanceRows], row, result);
}

SATEEN_FN void update_distance_duals(const View& view, Pass pass, int row) {
  const DistanceConstraint& constraint = view.distances.constraints[row];
  if (!is_relaxing(view.clocks[constraint.world], pass)) return;
  // The first sweep has no patches, and leaves a long chain where it was predicted. A force from there is explicit.
  if (pass.iteration == 1 && joins_vertices(constraint)) return;
  float& multiplier = view.distances.states[row].multiplier;
  multiplier = tension_of(law_of(constraint, view.distances.states[row]), norm(distance_vector(view, row)), multiplier,
                          distance_penalty(view, row));
}

}  // namespace sateen
