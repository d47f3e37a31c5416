// The block of a piece's modes, summed over a chunk of its vertices. The forces within cloth have no resultant and no
// torque, so triangles count only along the stride, and where they meet a pin.
#pragma once

#include "kernels/data/pose.h"
#include "kernels/data/team.h"
#include "kernels/solver/vertices.h"
#include "kernels/terms/shell/work.h"

namespace sateen {

SATEEN_FN bool is_free(const Piece& piece, const Clock& clock) { return !holds_until(clock, piece.pinned_until); }

SATEEN_FN bool takes_part(const Piece& piece, const Clock& clock, Pass pass) {
  return pass.all_pieces || is_free(piece, clock);
}

// Only the pass that ends a substep has one.
SATEEN_FN bool has_stride(const Piece& piece, Pass pass) { return pass.all_pieces && !piece.is_point; }

SATEEN_FN Vec3f arm_in_piece(const VertexView& vertices, const Piece& piece, int vertex) {
  return xyz((vertices.position[vertex] - vertices.position[piece.origin]) + vertices.trial[vertex]);
}

// What a pin does to the free vertices is minus what the cloth does to the pin. And to the cloth, a rigid motion of all
// free vertices is the opposite motion of the pins.
SATEEN_FN Block<float> pin_reaction(const View& view, int world, int pin, const ScalarBlock<float>& bending) {
  const Offset<float>* trial = view.vertices.trial;
  const Point<float> centre = gather_point<float>(view, trial, &pin);
  Block<float> reaction{-xyz(bending), plus_identity(Sym3<float>{}, view.clocks[world].relaxation * bending.stiffness)};
  const Range slots = view.fans.slots[pin / kBlock];
  for (int k = 0, slot = slots.first + pin % kBlock; k < slots.count; ++k, slot += kBlock) {
    const float free = trial[view.fans.next[slot]].freedom + trial[view.fans.last[slot]].freedom;
    if (free == 0) continue;
    const Block<float> corner = fan_block(view, view.worlds[world], centre, slot);
    reaction += {-corner.force, (3 - free) * corner.stiffness};
  }
  return reaction;
}

// By how much one stride of the free vertices lessens that reaction.
SATEEN_FN Vec3f stride_on_pin(const View& view, const World& world, int pin) {
  const Point<float> centre = gather_point<float>(view, view.vertices.trial, &pin);
  const Range slots = view.fans.slots[pin / kBlock];
  Vec3f pull{};
  for (int k = 0, slot = slots.first + pin % kBlock; k < slots.count; ++k, slot += kBlock) {
    const FanCorner<float> corner = fan_corner(view, world, centre, slot);
    const Tangents<float> change = tangents_of(corner.slopes, xyz(view.vertices.stride[view.fans.next[slot]]),
                                               xyz(view.vertices.stride[view.fans.last[slot]]));
    pull += corner_force(traction_change(corner.tangents, corner.stress, change), corner.slopes);
  }
  return pull;
}

SATEEN_FN void operator+=(PieceBlock& a, const PieceBlock& b) {
  a.rigid += b.rigid;
  a.pull += b.pull;
  a.twist += b.twist;
  a.work = a.work + b.work;
}

// Of a piece's vertices in a row: the sums of their weights, and of those times their arms and their strides.
struct RowMotion {
  float share = 0;
  Vec3f arm{};
  Vec3f stride{};
  float own_spread = 0;
  float free_spread = 0;  // with the free vertices of other pieces
};

SATEEN_FN void add_stride(PieceBlock& sum, const Block<float>& block, const RowMotion& motion) {
  const Vec3f pull = block.stiffness * motion.stride;
  sum.pull += motion.share * pull;
  sum.twist += cross(motion.arm, pull);
  sum.work = sum.work + Work<float>{dot(block.force, motion.stride), dot(pull, motion.stride)};
}

// Inertia is alike in all directions, so its block follows from its moments.
struct InertiaSum {
  float total = 0;
  Vec3f first{};
  Sym3<float> second{};
  Vec3f force{}, torque{};

  SATEEN_FN void add(float inertia, const Vec3f& own_force, const Vec3f& arm) {
    total += inertia;
    first += inertia * arm;
    second = second + outer(inertia * arm, arm);
    force += own_force;
    torque += cross(arm, own_force);
  }

  [[nodiscard]] SATEEN_FN RigidBlock block() const {
    const Vec3f& d = second.diagonal;
    return {force,
            torque,
            plus_identity(Sym3<float>{}, total),
            sweep_of(first),
            {{d.y + d.z, d.z + d.x, d.x + d.y}, -second.off}};
  }
};

// A piece as the rows of one of its vertices see it.
struct PieceRows {
  const Piece& piece;
  int index;
  bool with_stride;
  int vertex;

  [[nodiscard]] SATEEN_FN bool moves(const VertexView& vertices, int other) const {
    return vertices.trial[other].freedom > 0 && vertices.piece[other] == index;
  }

  // A row counts once, for the first of its vertices that the piece moves.
  [[nodiscard]] SATEEN_FN bool is_due(const VertexView& vertices, const Int4& ends, const Float4& weights) const {
    SATEEN_UNROLL
    for (int k = 0; k < 3; ++k) {
      if (part(weights, k) == 0) continue;
      if (ends.at[k] == vertex) return true;
      if (moves(vertices, ends.at[k])) return false;
    }
    return true;
  }

  [[nodiscard]] SATEEN_FN RowMotion motion_of(const VertexView& vertices, const Int4& ends,
                                              const Float4& weights) const {
    RowMotion motion;
    SATEEN_UNROLL
    for (int k = 0; k < 4; ++k) {
      const int end = ends.at[k];
      const float weight = part(weights, k) * vertices.trial[end].freedom;
      motion.free_spread += abs(weight);
      if (weight == 0 || vertices.piece[end] != index) continue;
      motion.own_spread += abs(weight);
      motion.share += weight;
      motion.arm += weight * arm_in_piece(vertices, piece, end);
      if (with_stride) motion.stride += weight * xyz(vertices.stride[end]);
    }
    return motion;
  }

  [[nodiscard]] SATEEN_FN bool counts(const View& view, int kind, int row) const {
    const RowView& rows = view.rows[kind];
    return view.vertices.trial[vertex].freedom != 0 && !(xyz(rows.results[row].block.diagonal) == Vec3f{}) &&
           is_due(view.vertices, rows.vertices[row], rows.weights[row]);
  }

  SATEEN_FN void add(PieceSums& sums, const View& view, int kind, int row) const {
    const RowView& rows = view.rows[kind];
    const Int4 ends = rows.vertices[row];
    const Float4 weights = rows.weights[row];
    Block<float> block = unpacked(rows.results[row].block);
    RowMotion motion = motion_of(view.vertices, ends, weights);
    const bool internal = kind != kContactRows && is_internal(weights) && are_free(view, ends);
    if (internal && motion.own_spread == motion.free_spread) {
      // Friction between layers has a torque, as they are a thickness apart.
      if (kind == kSelfContactRows) sums.outside.rigid.torque += cross(motion.arm, block.force);
      add_stride(sums.outside, block, {0, {}, motion.stride});
      return;
    }
    sums.load += motion.own_spread * norm(block.force);
    // All pieces in a row answer one evaluation of it.
    block.stiffness = (motion.free_spread / max(motion.own_spread, kTiny)) * block.stiffness;
    // On a GPU, a reference to one or the other would put both in local memory.
    if (internal) {
      add_at(sums.between.rigid, block, motion.arm, motion.share);
      add_stride(sums.between, block, motion);
    } else {
      add_at(sums.outside.rigid, block, motion.arm, motion.share);
      add_stride(sums.outside, block, motion);
    }
  }
};

// All but the point rows.
struct VertexTerms {
  PieceBlock outside;
  InertiaSum inertia;
  Work<float> fans;
  float mass, load, stored;
};

SATEEN_FN void add_pin(VertexTerms& sums, const View& view, int world, int pin, const Vec3f& arm) {
  const Block<float> reaction = pin_reaction(view, world, pin, view.vertices.bending[pin]);
  const Vec3f pull = stride_on_pin(view, view.worlds[world], pin);
  add_at(sums.outside.rigid, reaction, arm);
  sums.outside.pull += pull;
  sums.outside.twist += cross(arm, pull);
  sums.load += norm(reaction.force);
}

SATEEN_FN void add_vertex(VertexTerms& sums, const View& view, const Chunk& chunk, bool with_stride, int vertex) {
  const VertexView& vertices = view.vertices;
  const Vec3f arm = arm_in_piece(vertices, view.pieces.pieces[chunk.owner], vertex);
  if (with_stride) {
    const FanWork<float> fan = fan_work<float>(view, vertex);
    sums.fans = sums.fans + Work<float>{fan.done, fan.stiffness};
    sums.stored += fan.energy;
  }
  if (vertices.trial[vertex].freedom == 0) {
    if (with_stride) add_pin(sums, view, chunk.world, vertex, arm);
    return;
  }
  const Target<float>& target = vertices.target[vertex];
  const Vec3f force = xyz(target.inertia * (target - vertices.trial[vertex]));
  sums.mass += vertices.position[vertex].mass;
  sums.inertia.add(target.inertia, force, arm);
  if (!with_stride) return;
  const Vec3f stride = xyz(vertices.stride[vertex]);
  const Vec3f pull = target.inertia * stride;
  sums.outside.pull += pull;
  sums.outside.twist += cross(arm, pull);
  sums.outside.work = sums.outside.work + Work<float>{dot(force, stride), dot(pull, stride)};
}

// Of the chunk's free vertices.
SATEEN_FN void add_rows(auto& sum, const View& view, const Chunk& chunk, bool with_stride) {
  const int* entries = view.pieces.entries + chunk.entries.first;
  const int count = chunk.entries.count;
  // A chunk's vertices mostly follow each other, and then so do their rows.
  const bool is_one_run = entries[count - 1] - entries[0] == count - 1;
  SATEEN_UNROLL
  for (int kind = 0; kind < kRowKindCount; ++kind) {
    const RowView& rows = view.rows[kind];
    if (rows.capacity == 0) continue;
    const auto run = [&](int i) {
      const int* first = rows.by_vertex.first + entries[i];
      return Range{*first, first[is_one_run ? count : 1] - *first};
    };
    const auto rows_at = [&](int item) {
      return PieceRows{view.pieces.pieces[chunk.owner], chunk.owner, with_stride,
                       reinterpret_cast<const int*>(rows.vertices)[item]};
    };
    const int* items = rows.by_vertex.items;
    sum.add_runs(
        is_one_run ? 1 : count, run, [&](int i) { return rows_at(items[i]).counts(view, kind, items[i] >> 2); },
        [&](PieceSums& sums, int i) { rows_at(items[i]).add(sums, view, kind, items[i] >> 2); });
  }
}

// Free pieces move before the first sweep, and with colliders that give way before every one.
SATEEN_FN bool are_pieces_due(const View& view, int world, Pass pass) {
  return is_relaxing(view.clocks[world], pass) && (pass.iteration == 0 || view.worlds[world].modes.count > 0);
}

template <class Team>
SATEEN_FN void sum_pieces(const View& view, Pass pass, int index, const Team& team) {
  const PieceView& pieces = view.pieces;
  const Chunk& chunk = pieces.chunks[index];
  const Piece& piece = pieces.pieces[chunk.owner];
  if (!are_pieces_due(view, chunk.world, pass) || !takes_part(piece, view.clocks[chunk.world], pass)) return;
  const bool with_stride = has_stride(piece, pass);
  TeamSum<Team, VertexTerms> vertices(team);
  vertices.add(chunk.entries,
               [&](VertexTerms& sums, int i) { add_vertex(sums, view, chunk, with_stride, pieces.entries[i]); });
  TeamSum<Team, PieceSums> rows(team);
  add_rows(rows, view, chunk, with_stride);
  const VertexTerms& own = vertices.total();
  PieceSums sums = rows.total();
  if (!team.is_leader()) return;
  sums.outside += own.outside;
  sums.outside.rigid += own.inertia.block();
  sums.outside.work = sums.outside.work + own.fans;
  pieces.sums[index] = {sums.outside, sums.between, own.inertia.total, own.mass, sums.load + own.load, own.stored};
}

}  // namespace sateen
