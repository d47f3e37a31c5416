// What the host learns after a frame.
#pragma once

#include "kernels/math/atomics.h"
#include "kernels/stages/body_access.h"
#include "kernels/stages/clock.h"
#include "kernels/stages/triangles.h"

namespace sateen {

// A tighter strain limit is held as closely as this one.
inline constexpr float kLeastLimit = 0.05F;

// Of two vertices, either of which may be -1 for none.
SATEEN_FN int first_of(int a, int b) { return a < 0 || (b >= 0 && b < a) ? b : a; }

SATEEN_FN Tally combined(const Tally& a, const Tally& b) {
  return {merged(a.box, b.box),
          a.contact_force + b.contact_force,
          a.momentum + b.momentum,
          a.energy + b.energy,
          greater(a.top_speed, b.top_speed),
          greater(a.held_back, b.held_back),
          first_of(a.conflict, b.conflict),
          first_of(a.tangle, b.tangle),
          a.contacts + b.contacts,
          a.layer_contacts + b.layer_contacts,
          a.particle_pairs + b.particle_pairs,
          greater(a.residual, b.residual),
          greater(a.overstretch, b.overstretch),
          a.stored + b.stored,
          a.potential + b.potential,
          a.conflicts + b.conflicts};
}

// A face's contacts count with its first corner.
SATEEN_FN void tally_contacts(const View& view, int vertex, Tally& tally) {
  const ContactView& contact = view.contact;
  if (view.colliders.count == 0) return;
  for (int i = contact.faces_by_vertex.first[vertex]; i < contact.faces_by_vertex.first[vertex + 1]; ++i) {
    const Range run = run_of(contact.first_contact, contact.faces_by_vertex.items[i], *view.rows[kContactRows].count);
    for (int row = run.first; row < run.first + run.count; ++row) {
      const Float4& multiplier = contact.contacts[row].state.multiplier;
      tally.contact_force += xyz(multiplier) + multiplier.w * xyz(contact.contacts[row].state.normal);
      tally.contacts += static_cast<int>(multiplier.w > 0);
    }
  }
}

// A row pushes its first vertex, which owns it, along its normal.
SATEEN_FN void tally_layer_contacts(const View& view, int vertex, Tally& tally) {
  const LayerView& layers = view.layers;
  const Range run = run_of(layers.first_contact, vertex, *view.rows[kLayerRows].count);
  for (int row = run.first; row < run.first + run.count; ++row) {
    const ContactState& contact = layers.contacts[row].state;
    const int side =
        static_cast<int>(is_of_body(view, layers.contacts[row].others[2])) - static_cast<int>(is_of_body(view, vertex));
    (side == 0 ? tally.layer_contacts : tally.contacts) += static_cast<int>(contact.multiplier.w > 0);
    if (side == 0) continue;
    tally.contact_force += static_cast<float>(side) * xyz(contact.multiplier + contact.multiplier.w * contact.normal);
  }
}

SATEEN_FN void tally_layers(const View& view, int vertex, Tally& tally) {
  const LayerView& layers = view.layers;
  if (layers.cluster_count == 0) return;
  tally_layer_contacts(view, vertex, tally);
  if (layers.tangled[vertex] != 0) tally.tangle = view.vertices.file_index[vertex];
  layers.tangled[vertex] = 0;
}

SATEEN_FN void tally_touches(const View& view, int vertex, Tally& tally) {
  const VertexView& vertices = view.vertices;
  tally.held_back = vertices.held_back[vertex];
  if (vertices.conflict[vertex] != 0) tally.conflict = vertices.file_index[vertex];
  tally.particle_pairs = view.particles.pair_count[vertex];
  tally_contacts(view, vertex, tally);
  tally_layers(view, vertex, tally);
  tally.conflicts = static_cast<int>(tally.conflict >= 0 || tally.tangle >= 0);
  vertices.held_back[vertex] = 0;
  vertices.conflict[vertex] = 0;
}

SATEEN_FN float overstretch_at(const View& view, int vertex) {
  const Float4* residue = view.vertices.residue;
  const Point<float> centre = gather_point<float>(view, residue, &vertex);
  const Range slots = view.fans.slots[vertex / kBlock];
  float most = 0;
  for (int k = 0, slot = slots.first + vertex % kBlock; k < slots.count; ++k, slot += kBlock) {
    const FanSlot<float> read(view, slot);
    const float limit = root(read(view.triangles.wing_areas).w);
    const int* ends[2] = {view.fans.next + slot, view.fans.last + slot};
    // No step can take back what pins do to an edge.
    const Float4* trial = view.vertices.trial;
    if (limit == 0 || trial[vertex].w + trial[*ends[0]].w + trial[*ends[1]].w < 2) continue;
    const Tangents<float> tangents =
        tangents_of(read.slopes(view), gather_point<float>(view, residue, ends[0]) - centre,
                    gather_point<float>(view, residue, ends[1]) - centre);
    most = greater(most, (greatest_stretch(tangents) - limit) / greater(limit - 1, kLeastLimit));
  }
  return most;
}

// The energy is not finite if anything else is not.
SATEEN_FN Tally tally_of(const View& view, int vertex) {
  const VertexView& vertices = view.vertices;
  const Float4& position = vertices.position[vertex];
  const float squared_speed = dot(xyz(vertices.velocity[vertex]), xyz(vertices.velocity[vertex]));
  Tally tally{box_around(xyz(position)),
              {},
              position.w * xyz(vertices.velocity[vertex]),
              0.5F * position.w * squared_speed + 0 * (position.x + position.y + position.z),
              root(squared_speed)};
  const World& world = view.worlds[world_of_vertex(view, vertex)];
  const Vec3d place = vec_cast<double>(xyz(position)) + vec_cast<double>(xyz(vertices.residue[vertex]));
  tally.potential = -position.w * dot(vec_cast<double>(world.gravity), place);
  if (world.limited) tally.overstretch = overstretch_at(view, vertex);
  if (vertices.conflict != nullptr) tally_touches(view, vertex, tally);
  return tally;
}

SATEEN_FN void tally_chunks(const View& view, Pass /*pass*/, int index) {
  const Range entries = view.pieces.chunks[index].entries;
  Tally tally;
  for (int i = 0; i < entries.count; ++i)
    tally = combined(tally, tally_of(view, view.pieces.entries[entries.first + i]));
  view.pieces.tallies[index] = tally;
}

SATEEN_FN void tally_bodies(const View& view, Pass /*pass*/, int index) {
  const Range entries = view.bodies.chunks[index].entries;
  Tally tally;
  for (int i = 0; i < entries.count; ++i) tally_layer_contacts(view, view.bodies.vertices[entries.first + i], tally);
  view.bodies.tallies[index] = tally;
}

SATEEN_FN void tally_worlds(const View& view, Pass /*pass*/, int world) {
  const Range pieces = view.worlds[world].pieces;
  Tally tally;
  for (int piece = pieces.first; piece < pieces.first + pieces.count; ++piece) {
    const Range chunks = view.pieces.pieces[piece].chunks;
    PieceTally& own = view.pieces.own_tallies[piece];
    tally.residual = greater(tally.residual, own.residual);
    tally.stored += own.stored;
    own = {};
    for (int i = 0; i < chunks.count; ++i) tally = combined(tally, view.pieces.tallies[chunks.first + i]);
  }
  const Range bodies = view.worlds[world].body_chunks;
  for (int i = 0; i < bodies.count; ++i) tally = combined(tally, view.bodies.tallies[bodies.first + i]);
  tally.passed = view.clocks[world].passed;
  view.tallies[world] = tally;
}

// After tally_worlds(). The rest edges are the inverse of the slopes, which padding has none of.
template <class Real>
SATEEN_FN void tally_stretch(const View& view, Pass /*pass*/, int first) {
  const TriangleView& triangles = view.triangles;
  const Point<Real> corner = stencil_point<Real>(view, view.vertices.residue, first, 0);
  const Vec3<Real> a = stencil_point<Real>(view, view.vertices.residue, first, 1) - corner;
  const Vec3<Real> b = stencil_point<Real>(view, view.vertices.residue, first, 2) - corner;
  const auto [slopes, last] = Lane<Real>::load(triangles.slopes + first);
  const auto squared = [](const Vec3<Real>& edge, Real warp, Real weft) {
    return dot(edge, edge) / greater(warp * warp + weft * weft, Real(kTiny));
  };
  const Real most = greater(greater(squared(a, last, slopes.y), squared(b, slopes.z, slopes.x)),
                            squared(b - a, last + slopes.z, slopes.x + slopes.y));
  const Real determinant = magnitude(slopes.x * last - slopes.y * slopes.z);
  const Real stretch = select(determinant > 0.F, determinant * root(most), Real(0.F));
  Tally& tally = view.tallies[world_of_triangle(view, first)];
  raise_to(tally.stretch, -Lane<Real>::least(-stretch));
  for (unsigned bits = bits_of(stretch > Lane<Real>::load(triangles.buckling + first).w); bits != 0; bits &= bits - 1) {
    raise_to(tally.broken, view.vertices.file_index[triangles.stencil[first + lowest_bit(bits)]]);
  }
}

SATEEN_FN void write_positions(const View& view, Pass /*pass*/, int vertex) {
  const int index = view.vertices.file_index[vertex];
  if (index >= 0) write_xyz(view.vertices.output, index, view.vertices.position[vertex]);
}

}  // namespace sateen
