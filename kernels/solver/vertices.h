// The per-colour vertex update.
#pragma once

#include "kernels/data/point_rows.h"
#include "kernels/terms/shell/kernels.h"

namespace sateen {

// A triangle as one of its corners sees it.
template <class Real>
struct FanCorner {
  Slopes<Real> slopes;
  Tangents<Real> tangents;
  Stress<Real> stress;
};

template <class Real>
SATEEN_FN FanCorner<Real> fan_corner(const View& view, const World& world, const Point<Real>& centre, int slot) {
  const FanView& fans = view.fans;
  const FanSlot<Real> read(view, slot);
  const Slopes<Real> slopes = read.slopes(view);
  const Tangents<Real> tangents =
      tangents_of(slopes, gather_point<Real>(view, view.vertices.trial, fans.next + slot) - centre,
                  gather_point<Real>(view, view.vertices.trial, fans.last + slot) - centre);
  return {slopes, tangents, stress_of(view, world, tangents, read)};
}

template <class Real>
SATEEN_FN Block<Real> fan_block(const View& view, const World& world, const Point<Real>& centre, int slot) {
  const FanCorner<Real> corner = fan_corner(view, world, centre, slot);
  return corner_block(corner.tangents, corner.stress, corner.slopes);
}

// Moves the vertices of one colour. They share no triangle, so the order is free. Bending and the point rows were
// evaluated before the first colour.
template <class Real>
SATEEN_FN void update_vertices(const View& view, Pass pass, int item) {
  const int first = view.colour_blocks[pass.first_block + item / kBlock] * kBlock + item % kBlock;
  const int world = world_of_vertex(view, first);
  const Clock& clock = view.clocks[world];
  if (!is_relaxing(clock, pass)) return;
  const VertexView& vertices = view.vertices;
  const Point<Real> centre{Lane<Real>::read(vertices.position + first), Lane<Real>::read(vertices.trial + first)};
  const Target<Real> target = Lane<Real>::load(vertices.target + first);
  const auto trial = named<Offset<Real>>(Lane<Real>::unzip(centre.offset));
  const ScalarBlock<Real> bending = Lane<Real>::load(vertices.bending + first);
  const Real diagonal = target.inertia + bending.stiffness;

  Block<Real> block{bending.force + target.inertia * (target.xyz - trial.xyz),
                    {{diagonal, diagonal, diagonal}, {0.F, 0.F, 0.F}}};
  const Range slots = view.fans.slots[first / kBlock];
  for (int k = 0; k < slots.count; ++k) {
    block += fan_block(view, view.worlds[world], centre, slots.first + k * kBlock + first % kBlock);
  }
  const bool with_rows = has_rows(view, first, Lane<Real>::kWidth);
  const Vec3<Real> moved =
      trial.xyz + (with_rows ? solve_with_rows(view, first, block) : solve(block.stiffness, block.force));
  Lane<Real>::store(vertices.trial + first, {select(trial.freedom > 0.F, moved, trial.xyz), trial.freedom});
}

}  // namespace sateen
