// Contact rows between layers: made from the touches each substep, with the multipliers of the substep before.
#pragma once

#include "kernels/stages/balls.h"
#include "kernels/stages/contact_rows.h"
#include "kernels/stages/layer_touches.h"

namespace sateen {

SATEEN_FN void remember_layer_contacts(const View& view, Pass /*pass*/, int row) {
  view.layers.last_contacts[row] = view.layers.contacts[row];
}

SATEEN_FN Range last_layer_run(const View& view, int vertex) {
  const int* first = view.layers.last_first_contact;
  return run_of(first, vertex, first[view.vertices.count] <= view.rows[kLayerRows].capacity ? 1 : 0);
}

// Over an edge or a corner of a flat surface, a vertex touches each of its faces in the same way.
SATEEN_FN bool are_twins(const LayerView& layers, int pair, int other) {
  if (layers.pair_faces[pair] < 0 || layers.pair_faces[other] < 0 ||
      dot(xyz(layers.touches[pair].normal), xyz(layers.touches[other].normal)) < 0.999F) {
    return false;
  }
  const int* own = layers.pairs.items[pair].at;
  const int* theirs = layers.pairs.items[other].at;
  bool shared = false;
  SATEEN_UNROLL
  for (int k = 1; k < 4; ++k) shared |= own[k] == theirs[1] || own[k] == theirs[2] || own[k] == theirs[3];
  return shared;
}

// Keeps the nearest of each set of twins at the front of a vertex's touches, and returns how many that leaves.
SATEEN_FN int drop_twins(const LayerView& layers, int vertex) {
  const int* first = layers.touches_by_owner.first;
  int* pairs = layers.touches_by_owner.items + first[vertex];
  int kept = 0;
  for (int i = 0; i < first[vertex + 1] - first[vertex]; ++i) {
    int twin = 0;
    while (twin < kept && !are_twins(layers, pairs[i], pairs[twin])) ++twin;
    if (twin == kept || layers.touches[pairs[i]].normal.w < layers.touches[pairs[twin]].normal.w)
      pairs[twin] = pairs[i];
    kept += static_cast<int>(twin == kept);
  }
  return kept;
}

// A world that is not solving keeps its contacts.
SATEEN_FN void count_layer_contacts(const View& view, Pass /*pass*/, int vertex) {
  view.counts[vertex] = is_solving(view.clocks[world_of_vertex(view, vertex)]) ? drop_twins(view.layers, vertex)
                                                                               : last_layer_run(view, vertex).count;
}

// N/m. The two half thicknesses are in series. Each layer's vertices carry half of the area; edges only add to that.
SATEEN_FN float layer_stiffness(const Float4& own, const Float4& other, bool edges) {
  const float area = edges ? 0.25F * lesser(own.w, other.w) : 0.5F * own.w;
  return area / (own.x / own.z + other.x / other.z);
}

// In a pinch, the grip of two parts of a body that pass each other would tear the cloth off its place.
SATEEN_FN float layer_friction(const View& view, const Int4& vertices, const Float4& own, const Float4& other) {
  return is_in_pinch(view, vertices) ? 0 : root(own.y * other.y);
}

// A vertex with no weight is left out of the row's sums.
SATEEN_FN Int4 keys_of(const Int4& vertices, const Float4& weights) {
  return {{select(weights.x != 0, vertices.at[0], -1), select(weights.y != 0, vertices.at[1], -1),
           select(weights.z != 0, vertices.at[2], -1), select(weights.w != 0, vertices.at[3], -1)}};
}

// The gap along a row's normal at the substep's start.
SATEEN_FN float start_gap(const View& view, int row) {
  const Int4& vertices = view.rows[kLayerRows].vertices[row];
  const Float4& weights = view.rows[kLayerRows].weights[row];
  const ContactState& contact = view.layers.contacts[row].state;
  const Float4* position = view.vertices.position;
  const Float4& origin = position[vertices.at[0]];
  const Float4 apart = weights.y * (position[vertices.at[1]] - origin) +
                       weights.z * (position[vertices.at[2]] - origin) +
                       weights.w * (position[vertices.at[3]] - origin);
  return dot(xyz(contact.normal), xyz(apart + contact.origin));
}

SATEEN_FN void make_layer_contact(const View& view, int world, int pair, int row) {
  const RowView& rows = view.rows[kLayerRows];
  const Int4& vertices = view.layers.pairs.items[pair];
  const Touch& touch = view.layers.touches[pair];
  rows.vertices[row] = vertices;
  rows.keys[row] = keys_of(vertices, touch.weights);
  rows.weights[row] = touch.weights;
  const bool edges = view.layers.pair_faces[pair] < 0;
  const Float4& own = surface_of(view, vertices.at[0], !edges);
  const Float4& other = surface_of(view, vertices.at[3], ends_in_point(vertices));
  const float margin =
      share_of_margin(view.tuning, edges ? 1.F : 0.F) * margin_between(view, vertices, touch.weights, edges);
  view.layers.contacts[row] = {{pack(xyz(touch.normal), layer_friction(view, vertices, own, other)),
                                pack(weighted_sum(view.vertices.residue, vertices, touch.weights), margin),
                                {},
                                {layer_stiffness(own, other, edges), 0, 0, (1 - view.tuning.wall) * margin}},
                               {vertices.at[1], vertices.at[2], vertices.at[3]},
                               world};
  view.layers.contacts[row].state.origin.w -= start_gap(view, row);
}

// The same pair if it still has a row. Otherwise the contact has slid, and the row that faces most nearly the same way
// takes its load.
SATEEN_FN int heir_of(const LayerContact& last, const LayerContact* contacts, Range run) {
  int heir = -1;
  float best = 0.9F;
  for (int row = run.first; row < run.first + run.count; ++row) {
    const LayerContact& next = contacts[row];
    if (next.others[0] == last.others[0] && next.others[1] == last.others[1] && next.others[2] == last.others[2]) {
      return row;
    }
    const float agreement = dot(xyz(next.state.normal), xyz(last.state.normal));
    if (is_nearly_closed(next.state) && agreement > best) {
      heir = row;
      best = agreement;
    }
  }
  return heir;
}

// A ball's row against pins alone is like one against a collider.
SATEEN_FN bool is_ball_on_pins(const View& view, int pair) {
  const Int4& vertices = view.layers.pairs.items[pair];
  if (!is_ball(view, vertices.at[0]) || view.layers.pair_faces[pair] < 0) return false;
  const Float4 freedom = freedom_of(view, vertices);
  return freedom.y + freedom.z + freedom.w == 0;
}

SATEEN_FN void settle_layer_contact(const View& view, int pair, int row) {
  const RowView& rows = view.rows[kLayerRows];
  const Tuning& tuning = view.tuning;
  const Int4& vertices = rows.vertices[row];
  ContactState& contact = view.layers.contacts[row].state;
  const float h = view.clocks[view.layers.contacts[row].world].h;
  const float inertia = is_ball_on_pins(view, pair) ? view.vertices.target[vertices.at[0]].w
                                                    : row_inertia(view, vertices, rows.weights[row]);
  // A pair that comes round a corner starts behind its row's plane without being near. That is no standing error.
  const float margin = contact.law.w / (1 - tuning.wall);
  const float penetration =
      lesser(contact.origin.w, greater(margin - view.layers.touches[pair].normal.w, 0.2F * margin));
  const float behind = contact.origin.w - penetration;
  contact.origin.w = penetration;
  settle(contact, tuning.layer_penalty * inertia, tuning.layer_friction_penalty * inertia, tuning, h,
         tuning.slight_error);
  // A spring that is much softer than its penalty needs no easing, which would take its dashpot's force for an error.
  contact.origin.w += greater(1 - 4 * contact.law.x / contact.law.y, 0.F) * (penetration - contact.origin.w);
  const float pressing = greater(pressing_on(view, vertices.at[0]), ball_mass_in(view, vertices));
  if (pressing == 0)
    damp(contact, 0.5F * (view.layers.rest[vertices.at[0]].w + view.layers.rest[vertices.at[3]].w) / h);
  bear(contact, penetration, pressing, tuning, h);
  contact.origin.w += behind;
}

SATEEN_FN void fill_layer_contacts(const View& view, Pass /*pass*/, int vertex) {
  const LayerView& layers = view.layers;
  const RowView& rows = view.rows[kLayerRows];
  const Range run = run_of(layers.first_contact, vertex, *rows.count);
  if (run.count == 0) return;
  const int world = world_of_vertex(view, vertex);
  const Range last = last_layer_run(view, vertex);
  if (!is_solving(view.clocks[world])) {
    keep_contacts(rows, layers.contacts, layers.last_contacts + last.first, run, vertex);
    return;
  }
  const int* pairs = layers.touches_by_owner.items + layers.touches_by_owner.first[vertex];
  for (int i = 0; i < run.count; ++i) make_layer_contact(view, world, pairs[i], run.first + i);
  for (int i = last.first; i < last.first + last.count; ++i) {
    const LayerContact& before = layers.last_contacts[i];
    const int heir = before.state.multiplier.w > 0 ? heir_of(before, layers.contacts, run) : -1;
    if (heir >= 0) layers.contacts[heir].state.multiplier += before.state.multiplier;
  }
  for (int i = 0; i < run.count; ++i) settle_layer_contact(view, pairs[i], run.first + i);
}

// For Tuning::fresh_normals: turns a row to where its pair now comes nearest.
SATEEN_FN void turn_layer_contacts(const View& view, Pass pass, int row) {
  LayerContact& contact = view.layers.contacts[row];
  if (!is_relaxing(view.clocks[contact.world], pass)) return;
  const RowView& rows = view.rows[kLayerRows];
  const float edges = rows.weights[row].y > 0 ? 1 : 0;
  const Nearest<float> near = nearest(gather_gap(view.vertices.position, rows.vertices + row, edges) +
                                      gather_gap(view.vertices.trial, rows.vertices + row, edges));
  if (depth_inside(near.s, near.t, edges) <= 0 || dot(near.normal, xyz(contact.state.normal)) < 0.9F) return;
  const float before = start_gap(view, row);
  contact.state.normal = pack(near.normal, contact.state.normal.w);
  contact.state.origin.w += before - start_gap(view, row);
}

template <class Real>
SATEEN_FN void evaluate_layer_contacts(const View& view, Pass /*pass*/, int first) {
  evaluate_contact_rows<Real>(view, view.rows[kLayerRows], view.layers.contacts, first);
}

// Two sweeps do not carry a force through a deep stack, so its multipliers answer late. At their full step the stack's
// slowest mode would grow until its layers bounce. Bodies and balls need their forces at once.
SATEEN_FN float dual_step(const View& view, const Int4& vertices) {
  const bool is_urgent = is_with_body(view, vertices) || pressing_on(view, vertices.at[0]) > 0 ||
                         is_ball(view, vertices.at[0]) || is_ball(view, vertices.at[3]);
  return is_urgent ? 1 : view.tuning.layer_dual_step;
}

SATEEN_FN void update_layer_duals(const View& view, Pass pass, int row) {
  const RowView& rows = view.rows[kLayerRows];
  update_contact_dual(view, pass, rows, view.layers.contacts, row, dual_step(view, rows.vertices[row]));
  LayerContact& contact = view.layers.contacts[row];
  if (is_lone(view, rows.vertices[row].at[0]) && is_relaxing(view.clocks[contact.world], pass) &&
      pressing_on(view, contact.others[1]) > 0) {
    firm_up(contact.state, pressing_on(view, contact.others[1]), view.tuning, view.clocks[contact.world].h);
  }
}

}  // namespace sateen
