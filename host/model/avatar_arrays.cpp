// A world's bodies, as vertices without mass and faces without thickness after those of its cloth.
#include <algorithm>
#include <numeric>

#include "host/model/world_parts.h"

namespace sateen {
namespace {

constexpr int kChunkLength = 64;

// A vertex stands for at least as much area as one of the cloth's, which rests on it with all of its own.
std::vector<double> areas_of(const Mesh& mesh, const Surface& cloth) {
  std::vector<double> areas(mesh.points.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    const double third = norm(cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a])) / 6;
    for (const int corner : {a, b, c}) areas[corner] += third;
  }
  const double least = std::accumulate(cloth.area.begin(), cloth.area.end(), 0.0) / cloth.size();
  for (double& area : areas) area = std::max(area, least);
  return areas;
}

void add_avatar(Model& model, const WorldParts& parts, const AvatarSurface& body, int first) {
  VertexArrays<OnHost>& arrays = model.vertices;
  const std::vector<Vec3d>& points = body.start.points;
  const std::vector<double> areas = areas_of(body.start, parts.surface);
  for (int vertex = 0; vertex < size_of(points); ++vertex) {
    const int slot = first + vertex;
    arrays.position[slot] = {vec_cast<float>(points[vertex]), 0};
    // With no thickness, its modulus does not matter.
    arrays.point_surface[slot] =
        arrays.surface[slot] = {0, static_cast<float>(body.collider.friction), 1, static_cast<float>(areas[vertex])};
    for (const int other : body.neighbours[vertex]) {
      arrays.neighbours.items.push_back(first + other);
      arrays.span[slot] = std::max(arrays.span[slot], static_cast<float>(norm(points[other] - points[vertex])));
    }
    // One that starts tiny and grows must not be taken for cloth that has burst.
    arrays.span[slot] = std::max(arrays.span[slot], static_cast<float>(model.facts.back().edge));
    arrays.neighbours.first.push_back(size_of(arrays.neighbours.items));
    model.avatars.vertices.push_back(slot);
  }
  for (Face face : faces_of(size_of(points), body.start.triangles)) {
    for (int& corner : face.corners) corner += first;
    for (int& wing : face.wings) wing += wing < 0 ? 0 : first;
    model.contact.faces.push_back(face);
  }
}

}  // namespace

void add_avatars(Model& model, const WorldParts& parts) {
  const Guides& guides = model.facts.back().guides;
  if (guides.avatars().empty()) return;
  World& world = model.worlds.back();
  AvatarArrays<OnHost>& arrays = model.avatars;
  world.guides.count = guides.count();
  world.knot_spans = guides.spans();
  arrays.knot_count = guides.count() * (guides.spans() + 1);

  world.first_avatar_vertex = size_of(model.vertices.position);
  int count = 0;
  for (const AvatarSurface& body : guides.avatars()) count += size_of(body.sources);
  add_slots(model, padded(count));
  model.fans.slots.resize(model.vertices.block_world.size());
  model.fans.is_chained.resize(model.fans.slots.size());
  for (const AvatarSurface& body : guides.avatars()) {
    add_avatar(model, parts, body, world.first_avatar_vertex + size_of(arrays.vertices));
  }
  Lists& neighbours = model.vertices.neighbours;
  neighbours.first.resize(model.vertices.position.size() + 1, size_of(neighbours.items));

  world.avatar_chunks.count = (count + kChunkLength - 1) / kChunkLength;
  for (int done = 0; done < count; done += kChunkLength) {
    arrays.chunks.push_back({{done, std::min(kChunkLength, count - done)}, 0, 0});
  }
}

void shift_avatars(Model& own, const Starts& starts) {
  const AvatarArrays<OnHost>& before = starts.before.avatars;
  World& world = own.worlds[0];
  world.guides.first = before.knot_count;
  world.avatar_chunks.first = size_of(before.chunks);
  world.first_avatar_vertex += starts.slot;
  shift(own.avatars.vertices, starts.slot);
  for (Chunk& chunk : own.avatars.chunks) {
    chunk.entries.first += size_of(before.vertices);
    chunk.world = starts.world;
  }
}

}  // namespace sateen
