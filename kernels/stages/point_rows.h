// Rows on a weighted sum of a few vertices: ties, contacts, particle pairs and solids. Each kind evaluates its rows
// into blocks; the sums here turn those into the blocks of vertices, patches and pieces, whatever the kind.
#pragma once

#include "kernels/stages/access.h"

namespace sateen {

SATEEN_FN float spread_of(const Float4& weights) {
  return magnitude(weights.x) + magnitude(weights.y) + magnitude(weights.z) + magnitude(weights.w);
}

// A row against the outside has weights of one sign. One between vertices has a positive first and a negative last.
SATEEN_FN bool is_internal(const Float4& weights) { return lesser(weights.y, lesser(weights.z, weights.w)) < 0; }

SATEEN_FN bool has_rows(const View& view, int first_vertex, int count) {
  bool found = false;
  for (const RowView& rows : view.rows) {
    found |= rows.capacity > 0 && rows.by_vertex.first[first_vertex] != rows.by_vertex.first[first_vertex + count];
  }
  return found;
}

// Calls sum.add(kind, row, weight) for each row of a vertex, in a fixed order.
template <class Sum>
SATEEN_FN void sum_rows(const View& view, int vertex, Sum& sum) {
  SATEEN_UNROLL
  for (int kind = 0; kind < kRowKindCount; ++kind) {
    const RowView& rows = view.rows[kind];
    if (rows.capacity == 0) continue;
    for (int i = rows.by_vertex.first[vertex]; i < rows.by_vertex.first[vertex + 1]; ++i) {
      const int item = rows.by_vertex.items[i];
      sum.add(view, kind, item / 4, part(rows.weights[item / 4], item % 4));
    }
  }
}

SATEEN_FN void add_stiffness(PackedBlock& sum, float share, const PackedBlock& block) {
  sum.diagonal += share * block.diagonal;
  sum.off += share * block.off;
}

// All vertices of a row answer one evaluation of it, so each takes its stiffness times their crowding. There is no
// over-relaxation here: a multiplier would gather the overshoot, and a hard chain would diverge.
SATEEN_FN float crowded_share(float weight, const Float4& weights) { return magnitude(weight) * spread_of(weights); }

struct VertexSum {
  PackedBlock block{};

  SATEEN_FN void add(const View& view, int kind, int row, float weight) {
    const RowView& rows = view.rows[kind];
    block.force += weight * rows.results[row].block.force;
    add_stiffness(block, crowded_share(weight, rows.weights[row]), rows.results[row].block);
  }
};

// Corrects a vertex's block for the stops that a move would close or open. A vertex that took no notice would plunge
// into a contact that was open by a hair, and the multiplier would answer with many times the true force.
struct StopCorrection {
  Vec3f move;
  Block<float> block;
  bool changed = false;

  SATEEN_FN void add(const View& view, int kind, int row, float weight) {
    const RowView& rows = view.rows[kind];
    const Stop<float> stop = stop_of(rows.results[row]);
    const float stiffness = crowded_share(weight, rows.weights[row]) * stop.stiffness;
    const bool was_closed = stop.pressure > 0;
    if ((stop.pressure > stiffness / weight * dot(stop.normal, move)) == was_closed) return;
    const float sign = was_closed ? -1.F : 1.F;
    block += {(sign * weight * stop.pressure) * stop.normal, outer((sign * stiffness) * stop.normal, stop.normal)};
    changed = true;
  }
};

// `own` is the block of everything but the point rows.
SATEEN_FN Vec3f solve_with_rows(const View& view, int vertex, const PackedBlock& own) {
  constexpr int kCorrections = 2;
  VertexSum sum{own};
  sum_rows(view, vertex, sum);
  const Block<float> block = unpacked(sum.block);
  Vec3f move = solve(block.stiffness, block.force);
  for (int k = 0; k < kCorrections; ++k) {
    StopCorrection correction{move, block};
    sum_rows(view, vertex, correction);
    if (!correction.changed) break;
    move = solve(correction.block.stiffness, correction.block.force);
  }
  return move;
}

SATEEN_FN bool are_free(const View& view, const Int4& vertices) {
  const Float4* trial = view.vertices.trial;
  return trial[vertices.at[0]].w * trial[vertices.at[1]].w * trial[vertices.at[2]].w * trial[vertices.at[3]].w > 0;
}

// Between free vertices, a link or a solid resists only the slope of a patch's weights, and a bend only their
// curvature, which the Patch holds. Any other row resists the weight.
struct PatchSum {
  PackedBlock block{};
  PackedBlock per_slope{};

  SATEEN_FN void add(const View& view, int kind, int row, float weight) {
    const RowView& rows = view.rows[kind];
    const Float4& weights = rows.weights[row];
    block.force += weight * rows.results[row].block.force;
    const bool bends = kind == kTieRows && view.ties[row].kind == TieKind::kBend;
    if ((bends || kind == kSolidRows) && are_free(view, rows.vertices[row])) {
      // As with triangles, each corner counts the whole element.
      if (!bends) add_stiffness(per_slope, 4 * magnitude(weight) / spread_of(weights), rows.results[row].block);
    } else if (kind != kTieRows || view.ties[row].kind != TieKind::kStretch) {
      add_stiffness(block, crowded_share(weight, weights), rows.results[row].block);
    } else if (view.vertices.trial[rows.vertices[row].at[weight > 0 ? 1 : 0]].w == 0) {
      add_stiffness(block, 1, rows.results[row].block);
    } else {
      const float length = view.ties[row].length;
      add_stiffness(per_slope, length * length * view.tuning.relaxation / view.tuning.patch_stiffness,
                    rows.results[row].block);
    }
  }
};

// Rows within a piece cancel when it moves as one, unless a pin holds one end.
struct PieceSum {
  PackedBlock outside{};
  PackedBlock between_pieces{};

  SATEEN_FN void add(const View& view, int kind, int row, float weight) {
    const RowView& rows = view.rows[kind];
    const Int4& ends = rows.vertices[row];
    const bool internal = is_internal(rows.weights[row]) && are_free(view, ends);
    const int* piece = view.vertices.piece;
    if (internal && piece[ends.at[0]] == piece[ends.at[1]] && piece[ends.at[0]] == piece[ends.at[3]]) return;
    const auto add_to = [&](PackedBlock& sum) {
      sum.force += weight * rows.results[row].block.force;
      add_stiffness(sum, crowded_share(weight, rows.weights[row]), rows.results[row].block);
    };
    // On a GPU, a reference to one or the other would put both in local memory.
    if (internal) {
      add_to(between_pieces);
    } else {
      add_to(outside);
    }
  }
};

// 1 / (sum of weight^2 h^2 / m) over a row's vertices, pinned or not: the scale of its penalty.
SATEEN_FN float row_inertia(const View& view, const Int4& vertices, const Float4& weights) {
  float compliance = 0;
  SATEEN_UNROLL
  for (int k = 0; k < 4; ++k) {
    compliance += part(weights, k) * part(weights, k) / greater(view.vertices.target[vertices.at[k]].w, kTiny);
  }
  return 1 / compliance;
}

}  // namespace sateen
