// The block of all of a world's modes, solved together with the shifts of its pieces. So what the cloth gains in a
// substep is exactly what the colliders lose, and a light body and the cloth that carries it can move as one.
#pragma once

#include "kernels/math/dense.h"
#include "kernels/rigid/manifolds.h"
#include "kernels/solver/reactions.h"

namespace sateen {

struct ModeSolver {
  const View& view;
  const World& world;
  const Clock& clock;
  Pass pass;
  DenseSystem system;

  [[nodiscard]] SATEEN_FN const Rigid& rigid(int i) const { return view.rigid.rigids[world.rigids.first + i]; }
  [[nodiscard]] SATEEN_FN Stride& stride(int i) const { return view.rigid.strides[world.rigids.first + i]; }
  [[nodiscard]] SATEEN_FN Reaction& total(int i) const { return view.rigid.totals[world.rigids.first + i]; }
  [[nodiscard]] SATEEN_FN ModeState& mode(int k) const { return view.rigid.modes[world.modes.first + k]; }
  [[nodiscard]] SATEEN_FN const Screw& column(const Rigid& of, int k) const {
    return view.rigid.columns[of.first_column + k];
  }
};

// Leaves what some pieces do to each collider in the totals.
SATEEN_FN void total_reactions(const ModeSolver& solver, Range pieces) {
  const Range chunks = chunks_of(solver.view.pieces, pieces);
  for (int i = 0; i < solver.world.rigids.count; ++i) {
    Reaction& total = solver.total(i);
    total.touched = 0;
    for (int chunk = chunks.first; chunk < chunks.first + chunks.count; ++chunk) {
      const Reaction& reaction = reactions_of(solver.view, solver.world, chunk)[i];
      if (reaction.touched == 0) continue;
      touched(total).shared += reaction.shared;
      total.own += reaction.own;
      total.load += reaction.load;
      total.softness = max(total.softness, reaction.softness);
      total.restitution = max(total.restitution, reaction.restitution);
    }
  }
}

SATEEN_FN void add_support_wrenches(const ModeSolver& solver, int body) {
  const ContactManifold& manifold = solver.view.rigid.manifolds[solver.rigid(body).manifold];
  for (int i = 0; i < manifold.count; ++i) {
    const ManifoldPoint& support = manifold.points[i];
    Stride& own = solver.stride(body);
    Stride& other = solver.stride(support.other);
    const Vec3d force = vec_cast<double>(support_block(support, own, other).force);
    own.wrench += acting_at(force, support.arm);
    other.wrench += acting_at(-force, support.other_arm);
  }
}

// The wrench on each collider after the nudges and the pieces' moves so far. For cloth, the rows' blocks predict it.
SATEEN_FN void predict_wrenches(const ModeSolver& solver) {
  const World& world = solver.world;
  for (int i = 0; i < world.rigids.count; ++i) solver.stride(i).wrench = {};
  for (int piece = world.pieces.first; piece < world.pieces.first + world.pieces.count; ++piece) {
    total_reactions(solver, {piece, 1});
    const Screw move{vec_cast<double>(xyz(solver.view.pieces.steps[piece].follow)), {}};
    for (int i = 0; i < world.rigids.count; ++i) {
      const Reaction& total = solver.total(i);
      if (total.touched == 0) continue;
      Stride& stride = solver.stride(i);
      stride.wrench += wrench_of(total.shared) - resistance(total.shared, stride.nudge - move);
      stride.wrench += wrench_of(total.own) - resistance(total.own, stride.nudge);
    }
  }
  for (int i = 0; i < world.rigids.count; ++i) {
    if (solver.rigid(i).manifold >= 0) add_support_wrenches(solver, i);
  }
}

// Adds how much one mode of a collider resists each mode of another, given the wrench that it makes on that one.
SATEEN_FN void add_coupling(const ModeSolver& solver, int mode, const Rigid& other, const Screw& wrench) {
  for (int k = 0; k < other.modes.count && other.modes.first + k <= mode; ++k) {
    solver.system.row(mode)[other.modes.first + k] += dot(solver.column(other, k), wrench);
  }
}

SATEEN_FN void add_support_stiffness(const ModeSolver& solver, int body, const ManifoldPoint& support) {
  const Rigid& own = solver.rigid(body);
  const Rigid& other = solver.rigid(support.other);
  const Sym3<double> stiffness =
      sym_cast<double>(support_block(support, solver.stride(body), solver.stride(support.other)).stiffness);
  if (stiffness.diagonal == Vec3d{}) return;
  for (int k = 0; k < own.modes.count + other.modes.count; ++k) {
    const int later = k - own.modes.count;
    const int mode = later < 0 ? own.modes.first + k : other.modes.first + later;
    const Vec3d force = stiffness * (later < 0 ? motion_at(solver.column(own, k), support.arm)
                                               : -motion_at(solver.column(other, later), support.other_arm));
    add_coupling(solver, mode, own, acting_at(force, support.arm));
    add_coupling(solver, mode, other, acting_at(-force, support.other_arm));
  }
}

// With all cloth held still.
SATEEN_FN void assemble_modes(const ModeSolver& solver) {
  const DenseSystem& system = solver.system;
  const double inertia = 1 / (solver.clock.step * solver.clock.step);
  for (int k = 0; k < entries_of_dense(system.size); ++k) system.matrix[k] = 0;
  for (int k = 0; k < system.size; ++k) {
    system.row(k)[k] = inertia;
    system.side[k] = -inertia * solver.mode(k).yield;
  }
  predict_wrenches(solver);
  total_reactions(solver, solver.world.pieces);
  for (int i = 0; i < solver.world.rigids.count; ++i) {
    const Rigid& rigid = solver.rigid(i);
    const Screw& expected = solver.view.rigid.movers[solver.world.rigids.first + i].expected;
    add_to_modes(solver.view, rigid, solver.stride(i).wrench - expected, system.side);
    const Reaction& total = solver.total(i);
    for (int k = 0; total.touched != 0 && k < rigid.modes.count; ++k) {
      const Screw& column = solver.column(rigid, k);
      add_coupling(solver, rigid.modes.first + k, rigid,
                   resistance(total.shared, column) + resistance(total.own, column));
    }
    if (rigid.manifold < 0) continue;
    const ContactManifold& manifold = solver.view.rigid.manifolds[rigid.manifold];
    for (int k = 0; k < manifold.count; ++k) add_support_stiffness(solver, i, manifold.points[k]);
  }
}

// Of the pieces whose reactions are in the totals.
SATEEN_FN Vec3d pull_of_nudges(const ModeSolver& solver) {
  Vec3d pull{};
  for (int i = 0; i < solver.world.rigids.count; ++i) {
    if (solver.total(i).touched != 0) pull += resistance(solver.total(i).shared, solver.stride(i).nudge).linear;
  }
  return pull;
}

// Sets each mode's pull on pieces that move as one, and returns their block. One piece alone is already in balance.
// Several have felt each other apart, which leaves a force on the whole.
SATEEN_FN Block<double> linked_block(const ModeSolver& solver, Range pieces) {
  const PieceView& all = solver.view.pieces;
  Block<double> block{};
  for (int piece = pieces.first; piece < pieces.first + pieces.count; ++piece) {
    const PieceStep& step = all.steps[piece];
    block +=
        {vec_cast<double>(step.left.force - step.left.shift * xyz(step.follow)), sym_cast<double>(step.left.shift)};
  }
  total_reactions(solver, pieces);
  for (int k = 0; k < solver.system.size; ++k) solver.mode(k).pull = {};
  for (int i = 0; i < solver.world.rigids.count; ++i) {
    const Rigid& rigid = solver.rigid(i);
    for (int k = 0; solver.total(i).touched != 0 && k < rigid.modes.count; ++k) {
      solver.mode(rigid.modes.first + k).pull += resistance(solver.total(i).shared, solver.column(rigid, k)).linear;
    }
  }
  if (pieces.count > 1) return {block.force + pull_of_nudges(solver), block.stiffness};
  return {{}, block.stiffness + sym_cast<double>(all.steps[pieces.first].between)};
}

// Lets the pieces follow the modes: the Schur complement.
SATEEN_FN void eliminate(const ModeSolver& solver, Range pieces) {
  const Block<double> block = linked_block(solver, pieces);
  for (int k = 0; k < solver.system.size; ++k) {
    if (solver.mode(k).pull == Vec3d{}) continue;
    const Vec3d follows = solve(block.stiffness, solver.mode(k).pull);
    solver.system.side[k] += dot(follows, block.force);
    for (int j = 0; j <= k; ++j) solver.system.row(k)[j] -= dot(follows, solver.mode(j).pull);
  }
}

SATEEN_FN void substitute(const ModeSolver& solver, Range pieces) {
  Block<double> block = linked_block(solver, pieces);
  for (int k = 0; k < solver.system.size; ++k) block.force += solver.system.side[k] * solver.mode(k).pull;
  const Float4 move = pack(vec_cast<float>(solve(block.stiffness, block.force)));
  for (int piece = pieces.first; piece < pieces.first + pieces.count; ++piece)
    solver.view.pieces.steps[piece].follow += move;
}

// One Newton step, with the pieces in groups of `size`. Returns its squared length.
SATEEN_FN double descend_modes(const ModeSolver& solver, int size) {
  const Range pieces = solver.world.pieces;
  const Piece* all = solver.view.pieces.pieces;
  assemble_modes(solver);
  for (int piece = pieces.first; piece < pieces.first + pieces.count; piece += size) {
    if (takes_part(all[piece], solver.clock, solver.pass)) eliminate(solver, {piece, size});
  }
  solve_in_place(solver.system, 1 / (solver.clock.step * solver.clock.step));
  for (int piece = pieces.first; piece < pieces.first + pieces.count; piece += size) {
    if (takes_part(all[piece], solver.clock, solver.pass)) substitute(solver, {piece, size});
  }
  double length = 0;
  for (int k = 0; k < solver.system.size; ++k) {
    solver.mode(k).yield += solver.system.side[k];
    length += solver.system.side[k] * solver.system.side[k];
  }
  for (int i = 0; i < solver.world.rigids.count; ++i) {
    const Screw nudge = motion_by_modes(solver.view, solver.rigid(i), solver.system.side);
    solver.stride(i).nudge += nudge;
    solver.stride(i).yield += nudge;
  }
  return length;
}

// Supports are so stiff that a step which opens or closes one lands far off, and a body on many would chatter.
SATEEN_FN void solve_modes(const ModeSolver& solver) {
  constexpr int kMostSteps = 8;
  constexpr double kSettled = 1e-6;  // of the first step's squared length
  const double first = descend_modes(solver, 1);
  for (int step = 1; solver.world.manifolds.count > 0 && step < kMostSteps; ++step) {
    if (descend_modes(solver, 1) <= kSettled * first) break;
  }
}

// After solve_pieces, whose moves it adds to. The last pass of a substep puts the colliders' frames where they end,
// and leaves the totals of all pieces.
SATEEN_FN void solve_movers(const View& view, Pass pass, int index) {
  const World& world = view.worlds[index];
  if (world.rigids.count == 0 || !is_reacting(view, index, pass)) return;
  const DenseSystem system{view.rigid.matrices + world.first_matrix_entry, view.rigid.sides + world.modes.first,
                           world.modes.count};
  const ModeSolver solver{view, world, view.clocks[index], pass, system};
  for (int i = 0; i < world.rigids.count; ++i) solver.stride(i).nudge = {};
  if (system.size > 0) solve_modes(solver);
  if (system.size > 0 && has_several_free_pieces(view, world, solver.clock, Solo<float>{}))
    descend_modes(solver, world.pieces.count);
  if (!pass.all_pieces) return;
  predict_wrenches(solver);
  total_reactions(solver, world.pieces);
  for (int i = 0; i < world.rigids.count; ++i) {
    const Rigid& rigid = solver.rigid(i);
    if (rigid.modes.count == 0) continue;
    Frame& frame = view.frames[rigid.track];
    frame = frame_between(view.rigid.movers[world.rigids.first + i].pose,
                          displaced(frame.end, rigid.centre, solver.stride(i).yield));
  }
}

}  // namespace sateen
