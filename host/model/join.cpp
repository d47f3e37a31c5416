// Puts worlds that were built apart into one set of arrays.
#include <algorithm>
#include <map>
#include <string_view>

#include "host/model/array_walk.h"
#include "host/model/world_parts.h"

namespace sateen {
namespace {

// Triangles are built one by one, as 6 triangle + place. Kernels read them place by place.
void lay_out_by_place(Model& model) {
  const int count = size_of(model.triangles.slopes);
  const auto by_place = [&](int code) { return code % 6 * count + code / 6; };
  for (std::vector<int>* codes : {&model.fans.corner, &model.fans.wing})
    std::ranges::transform(*codes, codes->begin(), by_place);
  std::vector<int> stencil(model.triangles.stencil.size());
  for (int code = 0; code < size_of(stencil); ++code) stencil[by_place(code)] = model.triangles.stencil[code];
  model.triangles.stencil = std::move(stencil);
}

Lists rows_by_vertex(const std::vector<Int4>& vertices, const std::vector<Float4>& weights, int vertex_count) {
  std::vector<Edge> pairs;
  for (int item = 0; item < 4 * size_of(vertices); ++item) {
    if (part(weights[item / 4], item % 4) != 0) pairs.push_back({vertices[item / 4].at[item % 4], item});
  }
  return group_items(vertex_count, pairs);
}

Lists faces_by_vertex(const std::vector<Face>& faces, int vertex_count) {
  std::vector<Edge> pairs(faces.size());
  for (int face = 0; face < size_of(faces); ++face) pairs[face] = {faces[face].corners[0], face};
  return group_items(vertex_count, pairs);
}

void finish(Model& model) {
  const int vertices = size_of(model.vertices.position);
  lay_out_by_place(model);
  for (const std::vector<int>& blocks : model.colours)
    std::ranges::copy(blocks, std::back_inserter(model.colour_blocks));
  for (RowArrays<OnHost>& rows : model.rows) {
    if (!rows.vertices.empty()) rows.by_vertex = rows_by_vertex(rows.vertices, rows.weights, vertices);
  }
  if (!model.colliders.records.empty()) model.contact.faces_by_vertex = faces_by_vertex(model.contact.faces, vertices);
  if (!model.wind.airs.empty()) model.wind.airs.resize(model.worlds.size());
  for (const ClusterNode& node : model.self.nodes)
    model.self.most_clusters = std::max(model.self.most_clusters, node.clusters.count);
  model.vertices.may_touch =
      !model.contact.faces.empty() || model.particles.bucket_count > 0 || model.spheres.has_balls;
}

using MeshStarts = std::map<const ColliderMesh*, MeshStart>;

void place_meshes(Model& own, ColliderTable& table, MeshStarts& placed) {
  for (Rigid& rigid : own.rigid.rigids) {
    const ColliderMesh* mesh = rigid.record < 0 ? nullptr : own.meshes[rigid.record].get();
    if (mesh == nullptr) continue;
    if (!placed.contains(mesh)) placed[mesh] = append(table, *mesh);
    ColliderRecord& record = own.colliders.records[rigid.record];
    record.nodes.first = placed[mesh].node;
    record.first_face = record.solid_faces.first = placed[mesh].face;
    rigid.hull.first = placed[mesh].point;
  }
}

void shift_place(Model& own, const Starts& starts) {
  const Model& before = starts.before;
  WorldPlace& place = own.places[0];
  place.slots.first = starts.slot;
  place.triangles.first = starts.triangle;
  place.faces.first = size_of(before.contact.faces);
  place.chunks.first = size_of(before.pieces.chunks);
  place.nodes.first = size_of(before.self.nodes);
  place.spheres.first = size_of(before.spheres.records);
  for (int kind = 0; kind < kRowKindCount; ++kind) {
    place.rows[kind].first = size_of(before.rows[kind].vertices);
    for (Int4& row : own.rows[kind].vertices) shift(row.at, starts.slot);
  }
}

void shift_world(Model& own, const Model& before) {
  const Starts starts{before, size_of(before.worlds), size_of(before.vertices.position),
                      size_of(before.triangles.slopes), size_of(before.tracks)};
  for (const auto shift_part : {shift_place, shift_vertices, shift_spheres, shift_pieces, shift_patches,
                                shift_colliders, shift_avatars, shift_clusters}) {
    shift_part(own, starts);
  }
#define SATEEN_SHIFT(Type, name, ...) shift_##name(own, starts);
  SATEEN_TERMS(SATEEN_SHIFT, SATEEN_SHIFT)
#undef SATEEN_SHIFT
}

template <class T>
void append_items(std::vector<T>& all, std::vector<T>& own) {
  if (all.empty()) {
    all.swap(own);
  } else {
    all.insert(all.end(), std::make_move_iterator(own.begin()), std::make_move_iterator(own.end()));
  }
}

void append_arrays(Model& all, Model& own) {
  const World world = own.worlds[0];
  const Site site{size_of(all.worlds), world, own.places[0]};
  const View none;
  for_each_array(
      [&]<class T>(const ArrayInfo& array, const auto* /*pointer*/, std::vector<T>& whole, std::vector<T>& part) {
        if (part.empty()) return;
        if constexpr (std::is_same_v<T, int>) {
          // Lists go on from where the earlier ones end.
          if (std::string_view(array.name).ends_with(".first")) {
            shift(part, whole.back());
            whole.pop_back();
          }
        }
        if (array.domain != Domain::kNone) whole.resize(range_of(array, site).first);
        append_items(whole, part);
      },
      none, all, own);
}

void append_world(Model& all, Model& own) {
  View unused{};
  for_each_value([]<class T>(const T& /*unused*/, T& whole, const T& part) { whole = static_cast<T>(whole + part); },
                 unused, all, own);
  append_arrays(all, own);
  append_items(all.facts, own.facts);
  append_items(all.places, own.places);
  all.colours.resize(std::max(all.colours.size(), own.colours.size()));
  for (std::size_t colour = 0; colour < own.colours.size(); ++colour)
    append_items(all.colours[colour], own.colours[colour]);
}

}  // namespace

Model join(std::span<const Model* const> worlds) {
  std::int64_t slots = 0;
  std::int64_t vicinities = 0;
  for (const Model* world : worlds) {
    slots += world->places[0].slots.count;
    vicinities += world->contact.vicinity_count;
  }
  check_size(slots, vicinities, 0);
  Model all;
  MeshStarts placed;
  for (const Model* world : worlds) {
    Model own = *world;
    place_meshes(own, all.colliders, placed);
    shift_world(own, all);
    append_world(all, own);
  }
  finish(all);
  return all;
}

}  // namespace sateen
