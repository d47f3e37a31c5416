#include "host/model/finishing.h"

#include <algorithm>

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

}  // namespace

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

}  // namespace sateen
