// Rows on a weighted sum of a few vertices: distance constraints, contacts, particle pairs and solids. Each kind
// evaluates its rows into blocks; the sums here turn those into the blocks of vertices, patches and pieces, whatever
// the kind.
#pragma once

#include "kernels/data/access.h"

namespace sateen {

// A row against the outside has weights of one sign. One between vertices has a positive first and a negative last.
SATEEN_FN bool is_internal(const Float4& weights) { return min(weights.y, min(weights.z, weights.w)) < 0; }

SATEEN_FN bool has_rows(const View& view, int first_vertex, int count) {
  bool found = false;
  for (const RowView& rows : view.rows) {
    found |= rows.capacity > 0 && rows.by_vertex.first[first_vertex] != rows.by_vertex.first[first_vertex + count];
  }
  return found;
}

template <class Real>
SATEEN_FN Real row_counts(const View& view, int first_vertex) {
  Real count = 0.F;
  for (const RowView& rows : view.rows) {
    if (rows.capacity > 0) count = count + Lane<Real>::lengths(rows.by_vertex.first + first_vertex);
  }
  return count;
}

// Calls sums.of(vertex).add(view, kind, row, weight) for each row of a run of vertices, in a fixed order. One loop
// over all their rows spares a CPU a wrong guess at the end of each vertex's.
template <class Sums>
SATEEN_FN void sum_rows(const View& view, Range vertices, Sums& sums) {
  SATEEN_UNROLL
  for (int kind = 0; kind < kRowKindCount; ++kind) {
    const RowView& rows = view.rows[kind];
    if (rows.capacity == 0) continue;
    const int end = rows.by_vertex.first[vertices.first + vertices.count];
    for (int i = rows.by_vertex.first[vertices.first]; i < end; ++i) {
      const int item = rows.by_vertex.items[i];
      sums.of(reinterpret_cast<const int*>(rows.vertices)[item])
          .add(view, kind, item >> 2, reinterpret_cast<const float*>(rows.weights)[item]);
    }
  }
}

template <class Sum>
struct OneSum {
  Sum& sum;
  [[nodiscard]] SATEEN_FN Sum& of(int /*vertex*/) const { return sum; }
};

template <class Sum>
SATEEN_FN void sum_rows(const View& view, int vertex, Sum& sum) {
  OneSum<Sum> one{sum};
  sum_rows(view, Range{vertex, 1}, one);
}

template <class Sum, int kWidth>
struct LaneSums {
  int first;
  Sum sums[kWidth];
  SATEEN_FN Sum& of(int vertex) { return entry_of(sums, vertex - first); }
};

SATEEN_FN void add_stiffness(auto& sum, float share, const auto& block) {
  sum.diagonal += share * block.diagonal;
  sum.off += share * block.off;
}

// All vertices of a row answer one evaluation of it, so each takes its stiffness times their crowding. There is no
// over-relaxation here: a multiplier would gather the overshoot, and a hard chain would diverge.
SATEEN_FN float crowded_share(float weight, const PackedRow& row) { return abs(weight) * spread_of(row); }

SATEEN_FN void add_row(PackedBlock& sum, const PackedRow& row, float weight) {
  sum.force += weight * row.block.force;
  add_stiffness(sum, crowded_share(weight, row), row.block);
}

SATEEN_FN PackedBlock inertia_block(const VertexView& vertices, int vertex) {
  const Target<float>& target = vertices.target[vertex];
  return {target.inertia * without_w(target - vertices.trial[vertex]), target.inertia * Float4{1, 1, 1, 0}, {}};
}

struct VertexSum {
  PackedBlock block;

  SATEEN_FN void add(const View& view, int kind, int row, float weight) {
    add_row(block, view.rows[kind].results[row], weight);
  }
};

// Whether a vertex's move would close a stop that is open, or open one that is closed.
SATEEN_FN bool flips(const PackedRow& row, float weight, const Vec3f& move) {
  const Stop<float> stop = stop_of(row);
  const float relief = spread_of(row) * stop.stiffness * dot(stop.normal, move);
  return (stop.pressure > select(weight < 0, -relief, relief)) != (stop.pressure > 0);
}

template <class Real>
struct alignas(kRecordAlignment<Real>) CheckedMove {
  Vec3<Real> xyz;
  Real flips;  // 1 if it flips any stop
};

struct StopCheck {
  CheckedMove<float> move;

  SATEEN_FN void add(const View& view, int kind, int row, float weight) {
    if (flips(view.rows[kind].results[row], weight, xyz(move))) move.flips = 1;
  }
};

// Corrects a vertex's block for the stops that a move flips. A vertex that took no notice would plunge into a contact
// that was open by a hair, and the multiplier would answer with many times the true force.
struct StopCorrection {
  Vec3f move;
  Block<float> block;
  bool changed = false;

  SATEEN_FN void add(const View& view, int kind, int row, float weight) {
    const PackedRow& result = view.rows[kind].results[row];
    if (!flips(result, weight, move)) return;
    const Stop<float> stop = stop_of(result);
    const float stiffness = crowded_share(weight, result) * stop.stiffness;
    const float sign = stop.pressure > 0 ? -1.F : 1.F;
    block += {(sign * weight * stop.pressure) * stop.normal, outer((sign * stiffness) * stop.normal, stop.normal)};
    changed = true;
  }
};

// `move` solves `block`, which holds the vertex's rows.
SATEEN_FN Vec3f corrected_for_stops(const View& view, int vertex, const Block<float>& block, Vec3f move) {
  constexpr int kCorrections = 2;
  for (int k = 0; k < kCorrections; ++k) {
    StopCorrection correction{move, block};
    sum_rows(view, vertex, correction);
    if (!correction.changed) break;
    move = solve(correction.block.stiffness, correction.block.force);
  }
  return move;
}

// `own` is the block of everything but the point rows.
template <class Real>
SATEEN_FN Vec3<Real> solve_with_rows(const View& view, int first, const Block<Real>& own) {
  constexpr int kWidth = Lane<Real>::kWidth;
  LaneSums<VertexSum, kWidth> blocks;
  blocks.first = first;
  store_block(&blocks.sums->block, own);
  sum_rows(view, Range{first, kWidth}, blocks);
  const Block<Real> block = load_block<Real>(&blocks.sums->block);
  const Vec3<Real> move = solve(block.stiffness, block.force);

  LaneSums<StopCheck, kWidth> checks;
  checks.first = first;
  Lane<Real>::store(&checks.sums->move, {move, 0.F});
  sum_rows(view, Range{first, kWidth}, checks);
  unsigned flipped = bits_of(Lane<Real>::load(&checks.sums->move).flips > 0.F);
  if (flipped == 0) return move;
  for (; flipped != 0; flipped &= flipped - 1) {
    const int vertex = first + lowest_bit(flipped);
    Vec3f& corrected = checks.of(vertex).move.xyz;
    corrected = corrected_for_stops(view, vertex, unpacked(blocks.of(vertex).block), corrected);
  }
  return Lane<Real>::load(&checks.sums->move).xyz;
}

SATEEN_FN bool are_free(const View& view, const Int4& vertices) {
  const Offset<float>* trial = view.vertices.trial;
  return trial[vertices.at[0]].freedom * trial[vertices.at[1]].freedom * trial[vertices.at[2]].freedom *
             trial[vertices.at[3]].freedom >
         0;
}

// Between free vertices, a link or a solid resists only the slope of a patch's weights, and a bend only their
// curvature, which the Patch holds. Any other row resists the weight.
struct PatchSum {
  Load& load;
  bool with_slopes;

  SATEEN_FN void add_per_slope(float share, const auto& block) const {
    if (!with_slopes) return;
    load.diagonal_per_slope += share * without_w(block.diagonal);
    load.off_per_slope += share * without_w(block.off);
  }

  SATEEN_FN void add(const View& view, int kind, int row, float weight) const {
    const RowView& rows = view.rows[kind];
    const PackedRow& result = rows.results[row];
    load.block.force += weight * result.block.force;
    const bool bends = kind == kDistanceRows && view.distances.constraints[row].kind == DistanceKind::kBend;
    if ((bends || kind == kSolidRows) && are_free(view, rows.vertices[row])) {
      // As with triangles, each corner counts the whole element.
      if (!bends) add_per_slope(4 * abs(weight) / spread_of(result), result.block);
    } else if (kind != kDistanceRows || view.distances.constraints[row].kind != DistanceKind::kStretch) {
      add_stiffness(load.block, crowded_share(weight, result), result.block);
    } else if (view.vertices.trial[rows.vertices[row].at[weight > 0 ? 1 : 0]].freedom == 0) {
      add_stiffness(load.block, 1, result.block);
    } else {
      const float length = view.distances.constraints[row].length;
      add_per_slope(length * length * view.tuning.relaxation / view.tuning.patch_stiffness, result.block);
    }
  }
};

// 1 / (sum of weight^2 h^2 / m) over a row's vertices, pinned or not: the scale of its penalty.
SATEEN_FN float row_inertia(const View& view, const Int4& vertices, const Float4& weights) {
  float compliance = 0;
  SATEEN_UNROLL
  for (int k = 0; k < 4; ++k) {
    compliance += part(weights, k) * part(weights, k) / max(view.vertices.target[vertices.at[k]].inertia, kTiny);
  }
  return 1 / compliance;
}

}  // namespace sateen
