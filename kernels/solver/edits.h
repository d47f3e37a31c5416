// What a program does to some worlds between frames. Values for their vertices wait in VertexView::output.
#pragma once

#include "kernels/data/access.h"
#include "kernels/math/atomics.h"

namespace sateen {

SATEEN_FN bool has_value(const View& view, int vertex) {
  return view.edits.chosen[world_of_vertex(view, vertex)] != 0 && view.vertices.file_index[vertex] >= 0;
}

SATEEN_FN Vec3f value_for(const View& view, int vertex) {
  const float* value = view.vertices.output + std::int64_t{3} * view.vertices.file_index[vertex];
  return {value[0], value[1], value[2]};
}

SATEEN_FN void check_values(const View& view, Pass /*pass*/, int vertex) {
  if (!has_value(view, vertex)) return;
  const Vec3f value = value_for(view, vertex);
  const bool is_sound = abs(value.x) <= kLargestValue && abs(value.y) <= kLargestValue && abs(value.z) <= kLargestValue;
  if (!is_sound) raise(*view.edits.found);
}

SATEEN_FN void take_values(const View& view, Pass /*pass*/, int vertex) {
  if (!has_value(view, vertex)) return;
  const VertexView& vertices = view.vertices;
  const Vec3f value = value_for(view, vertex);
  switch (view.edits.quantity) {
    case Quantity::kPositions:
      vertices.position[vertex].xyz = value;
      vertices.residue[vertex] = {};
      break;
    case Quantity::kVelocities:
      // A vertex that nothing uses has no mass, and stays.
      vertices.velocity[vertex].xyz = select(vertices.position[vertex].mass == 0, Vec3f{}, value);
      break;
    case Quantity::kForces:
      view.pushes.forces[vertex] = pack(value);
  }
}

SATEEN_FN void take_grips(const View& view, Pass /*pass*/, int index) {
  const auto& [pose, vertex, holder] = view.edits.grips[index];
  const Vec3d apart = vec_cast<double>(xyz(view.vertices.position[vertex])) +
                      vec_cast<double>(xyz(view.vertices.residue[vertex])) - pose.position;
  view.rigid.grips[vertex] = {select(holder < 0, Vec3f{}, vec_cast<float>(rotated(inverse(pose.rotation), apart))),
                              static_cast<float>(holder + 1)};
}

// In any order.
template <class Team>
SATEEN_FN void find_near(const View& view, Pass /*pass*/, int index, const Team& team) {
  const Probe& probe = view.edits.probes[index];
  const Range vertices = view.worlds[probe.world].vertices;
  team.for_each(vertices.count, [&](int i) {
    const int vertex = view.vertices.file_index[vertices.first + i];
    const Vec3d point = vec_cast<double>(xyz(view.vertices.position[vertices.first + i]));
    if (vertex >= 0 && norm(point - probe.centre) <= probe.radius) {
      view.edits.sightings[add_to(*view.edits.found, 1)] = {index, vertex};
    }
  });
}

}  // namespace sateen
