// A connected piece of cloth, and the block of its seven modes: three shifts, three turns, and its stride.
#pragma once

#include "kernels/data/records.h"
#include "kernels/math/screw.h"

namespace sateen {

struct Piece {
  Range chunks;
  int origin = 0;           // the vertex from whose position arms are measured
  bool is_point = false;    // it has no other vertex, and so only shifts
  double pinned_until = 0;  // s
};

struct PieceBlock {
  RigidBlock rigid;
  Vec3f pull, twist;  // the force and the torque that one stride takes away
  Work<float> work;
};

struct PieceSums {
  PieceBlock outside;  // inertia, pins and colliders, and the piece's own rows
  PieceBlock between;  // other pieces
  float inertia;       // N/m, of its free vertices
  float mass;          // kg, likewise
  float load;          // N: the sizes of all forces from pins, colliders and other pieces
};

struct alignas(16) PieceShift {
  Vec3f xyz;
  float strides;  // the share of its stride that the piece takes too
};

struct PieceStep {
  PieceShift shift;
  Float4 turn;          // rad
  Float4 follow;        // a further shift, with the colliders that give way
  RigidBlock left;      // against the outside, with the wrench that the step leaves
  Sym3<float> between;  // N/m, against other pieces
  Vec3f between_force, between_torque;
};

template <class Store>
struct PieceArrays {
  SATEEN_COUNT(count, pieces);
  SATEEN_COUNT(chunk_count, chunks);
  SATEEN_MODEL(Piece, pieces);
  SATEEN_MODEL(Chunk, chunks);
  SATEEN_MODEL(int, entries);
  SATEEN_SCRATCH(PieceSums, sums, own.chunk_count);
  SATEEN_SCRATCH(PieceStep, steps, own.count);
  SATEEN_CACHE(float, residuals, kPiece);  // as in Tally, for the frame so far
  SATEEN_SCRATCH(Tally, tallies, own.chunk_count);
};
using PieceView = PieceArrays<OnDevice>;

// The chunks of a run of pieces follow each other.
SATEEN_FN Range chunks_of(const PieceView& pieces, Range own) {
  if (own.count == 0) return {};
  const int first = pieces.pieces[own.first].chunks.first;
  const Range last = pieces.pieces[own.first + own.count - 1].chunks;
  return {first, last.first + last.count - first};
}

}  // namespace sateen
