// The lasting rows on a distance: stretch, bend, stitch, leash and backstop.
#pragma once

#include "kernels/rows/distance.h"
#include "kernels/stages/point_rows.h"
#include "kernels/stages/pose.h"

namespace sateen {

SATEEN_FN bool is_spring(const Tie& tie) { return tie.kind == TieKind::kStretch || tie.kind == TieKind::kBend; }
SATEEN_FN bool joins_vertices(const Tie& tie) { return is_spring(tie) || tie.kind == TieKind::kStitch; }

SATEEN_FN DistanceLaw law_of(const Tie& tie, const Float4& state) {
  if (tie.kind == TieKind::kStitch) return stitch_law(state.x, tie.stiffness);
  if (is_spring(tie)) return stretch_law(state.x, state.y * tie.stiffness);
  return tie.kind == TieKind::kLeash ? leash_law(tie.length) : backstop_law(tie.length);
}

SATEEN_FN Vec3f vector_between(const View& view, const Float4* offsets, int row) {
  const int* ends = view.rows[kTieRows].vertices[row].at;
  const Point<float> second = gather_point<float>(view, offsets, ends + 1);
  const Vec3f first = gather_point<float>(view, offsets, ends) - second;
  if (view.ties[row].kind != TieKind::kBend) return first;
  const Float4& weights = view.rows[kTieRows].weights[row];
  return weights.x * first + weights.z * (gather_point<float>(view, offsets, ends + 2) - second);
}

SATEEN_FN Vec3f tie_vector(const View& view, int row) {
  if (joins_vertices(view.ties[row])) return vector_between(view, view.vertices.trial, row);
  return xyz(view.vertices.trial[view.rows[kTieRows].vertices[row].at[0]]) - xyz(view.tie_states[row]);
}

// Over one substep, a spring and its dashpot are a stiffer spring that rests nearer to its present length.
SATEEN_FN Vec3f damped_spring(const View& view, const Tie& tie, int row) {
  if (tie.damping == 0) return {tie.length, 1, 0};
  const float rate = tie.damping / view.clocks[tie.world].h;
  const float present = norm(vector_between(view, view.vertices.residue, row));
  return {present + (tie.length - present) / (1 + rate), 1 + rate, 0};
}

// By the heavier end, or a weight would hang from a light link as from a soft one. A link has one dual update
// fewer than a leash, and makes up for it.
SATEEN_FN float tie_penalty(const View& view, int row) {
  const int* ends = view.rows[kTieRows].vertices[row].at;
  const float penalty = select(joins_vertices(view.ties[row]), 2.F, 1.F) * view.tuning.hard_penalty;
  return penalty * greater(view.vertices.target[ends[0]].w, view.vertices.target[ends[1]].w);
}

// A stitch shortens steadily, but pays out where it is held up, so that its pull is bounded.
SATEEN_FN float stitch_length(const View& view, const Tie& tie, int row) {
  const Clock& clock = view.clocks[tie.world];
  const float apart = norm(vector_between(view, view.vertices.residue, row));
  const double planned = tie.point.x * (1 - time_at(clock, clock.substep + 1) / tie.point.y);
  return greater(tie.length, static_cast<float>(greater(planned, apart - tie.point.z)));
}

SATEEN_FN void predict_ties(const View& view, Pass /*pass*/, int row) {
  const Tie& tie = view.ties[row];
  if (!is_opening(view.clocks[tie.world])) return;
  const int vertex = view.rows[kTieRows].vertices[row].at[0];
  Vec3f point = joins_vertices(tie) ? Vec3f{} : offset_to(view, tie.track, tie.point, vertex);
  if (is_spring(tie)) point = damped_spring(view, tie, row);
  if (tie.kind == TieKind::kStitch) point.x = stitch_length(view, tie, row);
  view.tie_states[row] = pack(point, view.tuning.hard_keep * view.tie_states[row].w);
}

SATEEN_FN void evaluate_ties(const View& view, Pass pass, int row) {
  const Tie& tie = view.ties[row];
  if (!is_relaxing(view.clocks[tie.world], pass)) return;
  const DistanceLaw law = law_of(tie, view.tie_states[row]);
  PointRow<float> result = distance_row(law, tie_vector(view, row), view.tie_states[row].w, tie_penalty(view, row));
  // A nearly straight strand has no direction of bending.
  if (tie.kind == TieKind::kBend) result.block.stiffness = plus_identity(Sym3<float>{}, law.stiffness);
  store_row(view.rows[kTieRows], row, result);
}

SATEEN_FN void update_tie_duals(const View& view, Pass pass, int row) {
  const Tie& tie = view.ties[row];
  if (!is_relaxing(view.clocks[tie.world], pass)) return;
  // The first sweep has no patches, and leaves a long chain where it was predicted. A force from there is explicit.
  if (pass.iteration == 1 && joins_vertices(tie)) return;
  float& multiplier = view.tie_states[row].w;
  multiplier =
      tension_of(law_of(tie, view.tie_states[row]), norm(tie_vector(view, row)), multiplier, tie_penalty(view, row));
}

}  // namespace sateen
