// What the stages of contact between layers need to know about bodies, which take part as layers with no thickness.
#pragma once

#include "kernels/data/access.h"

namespace sateen {

// For a vertex of a face: only a body's belongs to no piece of cloth.
SATEEN_FN bool is_of_avatar(const View& view, int vertex) {
  return view.avatars.count > 0 && view.vertices.piece[vertex] < 0;
}

// A pair's first vertex is on one side, and its last on the other.
SATEEN_FN bool is_with_avatar(const View& view, const Int4& pair) {
  return is_of_avatar(view, pair.at[0]) || is_of_avatar(view, pair.at[3]);
}
SATEEN_FN int cloth_vertex_of(const View& view, const Int4& pair) {
  return is_of_avatar(view, pair.at[0]) ? pair.at[3] : pair.at[0];
}

SATEEN_FN bool is_soft(const View& view, int vertex) {
  return is_of_avatar(view, vertex) && view.avatars.flesh[vertex].soft != 0;
}
SATEEN_FN bool is_in_pinch(const View& view, const Int4& pair) {
  return is_with_avatar(view, pair) && (is_soft(view, pair.at[0]) || is_soft(view, pair.at[1]) ||
                                        is_soft(view, pair.at[2]) || is_soft(view, pair.at[3]));
}

// 1 for a vertex that contact can move, and otherwise 0.
SATEEN_FN float freedom_of(const View& view, int vertex) {
  return is_soft(view, vertex) ? 1 : view.vertices.trial[vertex].freedom;
}

// A firm body gives way too, as the last resort.
SATEEN_FN bool joins_zones(const View& view, int vertex) {
  return view.vertices.trial[vertex].freedom > 0 || is_of_avatar(view, vertex);
}

// kg
SATEEN_FN float flesh_mass(const View& view, int vertex) {
  return view.tuning.flesh_density * view.vertices.surface[vertex].area;
}

}  // namespace sateen
