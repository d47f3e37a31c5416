// The uniform patches: the free vertices of each piece, and then all of a world without pins, move as one until their
// momentum balances.
#pragma once

#include "kernels/stages/pose.h"
#include "kernels/stages/vertices.h"

namespace sateen {

SATEEN_FN bool is_free(const Piece& piece, const Clock& clock) { return !holds_until(clock, piece.pinned_until); }

SATEEN_FN bool takes_part(const Piece& piece, const Clock& clock, Pass pass) {
  return pass.index == kAllPieces || is_free(piece, clock);
}

// The forces within cloth sum to zero, so what pins do to the free vertices is minus what the cloth does to the pins.
SATEEN_FN Block<float> pin_reaction(const View& view, const World& world, int pin, const Vec3f& bending) {
  const Float4* trial = view.vertices.trial;
  const Point<float> centre = gather_point<float>(view, trial, &pin);
  Block<float> reaction{-bending, {}};
  const Range slots = view.fans.slots[pin / kBlock];
  for (int k = 0, slot = slots.first + pin % kBlock; k < slots.count; ++k, slot += kBlock) {
    const float free = trial[view.fans.next[slot]].w + trial[view.fans.last[slot]].w;
    if (free == 0) continue;
    const Block<float> corner = fan_block(view, world, centre, slot);
    reaction += {-corner.force, (3 - free) * corner.stiffness};
  }
  return reaction;
}

// A vertex's inertia as a block, with the bending stiffness that holds it to pins.
SATEEN_FN void add_inertia(PackedBlock& sum, const VertexView& vertices, int vertex, float clamping) {
  const Float4& target = vertices.target[vertex];
  sum.force += target.w * without_w(target - vertices.trial[vertex]);
  sum.diagonal += (target.w + clamping) * Float4{1, 1, 1, 0};
}

SATEEN_FN void sum_pieces(const View& view, Pass pass, int index) {
  const PieceView& pieces = view.pieces;
  const Chunk& chunk = pieces.chunks[index];
  const Clock& clock = view.clocks[chunk.world];
  if (!is_relaxing(clock, pass) || !takes_part(pieces.pieces[chunk.owner], clock, pass)) return;
  const bool pinned = !is_free(pieces.pieces[chunk.owner], clock);
  PieceSum sum;
  OneSum<PieceSum> one{sum};
  // Free vertices mostly follow each other, and then so do their rows.
  Range run;
  for (int i = chunk.entries.first; i < chunk.entries.first + chunk.entries.count; ++i) {
    const int vertex = pieces.entries[i];
    if (view.vertices.trial[vertex].w == 0) {
      PackedBlock reaction;
      store_block(&reaction, pin_reaction(view, view.worlds[chunk.world], vertex, xyz(view.vertices.bending[vertex])));
      sum.outside += reaction;
      continue;
    }
    add_inertia(sum.outside, view.vertices, vertex, pinned ? view.vertices.clamping[vertex] : 0);
    if (vertex != run.first + run.count) {
      sum_rows(view, run, one);
      run = {vertex, 0};
    }
    ++run.count;
  }
  sum_rows(view, run, one);
  pieces.sums[2 * index] = sum.outside;
  pieces.sums[2 * index + 1] = sum.between_pieces;
}

SATEEN_FN PackedBlock total_of(const PackedBlock* sums, Range chunks, int stride = 1) {
  PackedBlock total{};
  for (int i = chunks.first; i < chunks.first + chunks.count; ++i) total += sums[stride * i];
  return total;
}

SATEEN_FN void solve_pieces(const View& view, Pass pass, int index) {
  const Clock& clock = view.clocks[index];
  if (!is_relaxing(clock, pass)) return;
  const PieceView& pieces = view.pieces;
  const Range range = view.worlds[index].pieces;
  Block<float> world{};
  bool all_free = true;
  for (int piece = range.first; piece < range.first + range.count; ++piece) {
    pieces.moves[piece] = {};
    all_free &= is_free(pieces.pieces[piece], clock);
    if (!takes_part(pieces.pieces[piece], clock, pass)) continue;
    const Block<float> outside = unpacked(total_of(pieces.sums, pieces.pieces[piece].chunks, 2));
    const Block<float> between = unpacked(total_of(pieces.sums + 1, pieces.pieces[piece].chunks, 2));
    const Vec3f move = solve(outside.stiffness + between.stiffness, outside.force + between.force);
    pieces.moves[piece] = pack(move);
    world += {outside.force - outside.stiffness * move, outside.stiffness};
  }
  if (!all_free || range.count < 2) return;
  const Float4 move = pack(solve(world.stiffness, world.force));
  for (int piece = range.first; piece < range.first + range.count; ++piece) pieces.moves[piece] += move;
}

template <class Real>
SATEEN_FN void move_pieces(const View& view, Pass pass, int first) {
  if (!is_relaxing(view.clocks[world_of_vertex(view, first)], pass)) return;
  for (int vertex = first; vertex < first + Lane<Real>::kWidth; ++vertex) {
    Float4& trial = view.vertices.trial[vertex];
    if (trial.w != 0) trial += view.pieces.moves[view.vertices.piece[vertex]];
  }
}

}  // namespace sateen
