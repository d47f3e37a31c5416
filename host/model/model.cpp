#include "host/model/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "host/model/particle_radii.h"
#include "host/model/world_parts.h"
#include "host/scene/elements.h"
#include "host/scene/placement.h"
#include "kernels/math/rounding.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// Indices are 32 bits wide, and the widest array has about 24 entries per vertex.
constexpr std::int64_t kMostVertices = 80'000'000;
constexpr std::int64_t kMostVicinities = 2'000'000'000;
constexpr int kMostColliders = 65'536;
// m: a lone particle has no shape to get right, so it takes the steps of a sheet of this size.
constexpr double kLoneSize = 1;

std::vector<double> release_times(const Surface& surface) {
  std::vector<double> release(surface.size());
  for (const int first : surface.first_vertex) {
    for (const Pin& pin : surface.cloth[first]->pins) {
      for (const int vertex : pin.vertices) release[first + vertex] = pin.release;
    }
  }
  return release;
}

std::vector<int> lone_vertices(const Surface& surface) {
  std::vector<int> lone;
  for (int vertex = 0; vertex < surface.size(); ++vertex) {
    if (surface.is_lone(vertex)) lone.push_back(vertex);
  }
  return lone;
}

// Such cloth would touch all of itself at once, and take any amount of memory.
void check_thickness(const SceneDescription& scene, const Surface& surface) {
  constexpr double kThickestFabric = 0.04;  // m
  constexpr double kMostEdges = 2;
  std::vector<int> thick;
  const Fabric* fabric = nullptr;
  for (std::size_t index = 0; index < surface.triangles.size(); ++index) {
    if (surface.triangle_fabric[index]->thickness <= kThickestFabric) continue;
    if (fabric == nullptr) fabric = surface.triangle_fabric[index];
    if (fabric == surface.triangle_fabric[index]) thick.push_back(surface.triangles[index][0]);
  }
  if (fabric == nullptr) return;
  const double edge = median_edge(surface, thick);
  if (fabric->thickness <= kMostEdges * edge) return;
  throw Error(fmt::format(
      "{}a fabric's thickness is {:g} m, on edges of {:.2g} m. The unit is metres; for {:g} millimetres, write {:g}",
      place_of(scene), fabric->thickness, edge, fabric->thickness, fabric->thickness / 1000));
}

WorldParts parts_of(const SceneDescription& scene, Model& model) {
  Surface surface = make_surface(scene, model.facts.back().warnings);
  check_thickness(scene, surface);
  Start start = start_of(scene, surface, model.facts.back().warnings);
  Layout layout = make_layout(surface);
  std::vector<RestPlate> plates = rest_plates(surface);
  Lists pieces = pieces_of(surface.neighbours, lone_vertices(surface));
  std::vector<double> release = release_times(surface);
  return {scene,
          std::move(surface),
          std::move(start),
          std::move(layout),
          std::move(plates),
          std::move(pieces),
          std::move(release),
          size_of(model.worlds) - 1,
          size_of(model.vertices.position)};
}

void check_limits(const Model& model, const WorldParts& parts) {
  const std::int64_t slots = std::ssize(parts.layout.vertex);
  const std::int64_t colliders = std::ssize(parts.scene.colliders);
  if (parts.first_slot + slots > kMostVertices || colliders > kMostColliders ||
      model.vicinity_count + slots * colliders > kMostVicinities) {
    throw Error(
        "too large for one device: the limits are 80 million vertices, 65,536 colliders a world, and 2 billion "
        "vertices times colliders; use fewer worlds or colliders, or coarser meshes");
  }
}

// N/m; links alone have no membrane.
double stiffness_of(const Cloth& cloth, const Fabric& fabric) {
  return cloth.source.mesh->triangles.empty() ? 0 : std::max({fabric.stretch[0], fabric.stretch[1], fabric.shear});
}

Vec3f first_velocity(const WorldParts& parts, int vertex) {
  if (parts.surface.mass[vertex] == 0) return {};
  const Vec3d& velocity = parts.surface.velocity[vertex];
  const double limit = parts.scene.solver.speed_limit;
  return vec_cast<float>(norm(velocity) > limit ? limit * normalized(velocity) : velocity);
}

void add_vertex(VertexArrays& arrays, const WorldParts& parts, int vertex) {
  const Surface& surface = parts.surface;
  const Fabric& fabric = surface.fabric(vertex);
  const int slot = parts.slot(vertex);
  const Vec3d& start = parts.start.points[vertex];
  const Vec3f position = vec_cast<float>(start);
  arrays.position[slot] = pack(position, static_cast<float>(surface.mass[vertex]));
  if (surface.mass[vertex] > 0) {
    arrays.residue[slot] = pack(vec_cast<float>(start - as_stored(start)));
  }
  arrays.velocity[slot] =
      pack(first_velocity(parts, vertex), static_cast<float>(fabric.drag + parts.scene.solver.drag));
  arrays.surface[slot] = pack(vec_cast<float>(Vec3d{fabric.thickness / 2, fabric.friction, fabric.compression}),
                              static_cast<float>(surface.area[vertex]));
  arrays.restitution[slot] = static_cast<float>(fabric.restitution);
  arrays.stretch[slot] = static_cast<float>(stiffness_of(*surface.cloth[vertex], fabric) + surface.stiffness[vertex]);
  if (surface.is_lone(vertex)) arrays.span[slot] = static_cast<float>(fabric.thickness);
  for (const int other : surface.neighbours[vertex]) {
    arrays.neighbours.items.push_back(parts.slot(other));
    const auto length = static_cast<float>(norm(parts.start.points[other] - start));
    arrays.span[slot] = std::max(arrays.span[slot], length);
  }
}

void add_vertices(Model& model, const WorldParts& parts) {
  VertexArrays& arrays = model.vertices;
  const int end = parts.first_slot + size_of(parts.layout.vertex);
  for (auto* array : {&arrays.position, &arrays.residue, &arrays.velocity, &arrays.surface}) array->resize(end);
  arrays.radius.resize(end);
  arrays.stretch.resize(end);
  arrays.span.resize(end);
  arrays.restitution.resize(end);
  arrays.block_world.resize(end / kBlock, parts.world);
  for (const int vertex : parts.layout.vertex) {
    if (vertex >= 0) add_vertex(arrays, parts, vertex);
    arrays.file_index.push_back(vertex < 0 ? -1 : model.file_vertex_count + vertex);
    arrays.neighbours.first.push_back(size_of(arrays.neighbours.items));
  }
  model.file_vertex_count += parts.surface.size();

  model.colour_blocks.resize(std::max(model.colour_blocks.size(), parts.layout.colours.size()));
  for (std::size_t colour = 0; colour < parts.layout.colours.size(); ++colour) {
    for (const int block : parts.layout.colours[colour]) {
      model.colour_blocks[colour].push_back(parts.first_slot / kBlock + block);
    }
  }
}

void add_particles(Model& model, const WorldParts& parts, float pair_skin) {
  if (parts.scene.solver.self_contact != SelfContact::kParticles) return;
  std::vector<double> radii = particle_radii(parts.surface);
  if (const int crowded = count_crowded(parts.surface, radii); crowded > 0) {
    model.facts.back().warnings.push_back(std::to_string(crowded) +
                                          " vertices start so near another layer that particle self-contact may let "
                                          "them through it; place layers an edge length apart");
  }
  for (int vertex = 0; vertex < parts.surface.size(); ++vertex) {
    if (parts.surface.is_lone(vertex)) radii[vertex] = parts.surface.fabric(vertex).thickness / 2;
    if (const float own = radius_as_sphere(model, parts.slot(vertex)); own > 0) radii[vertex] = own;
    model.vertices.radius[parts.slot(vertex)] = static_cast<float>(radii[vertex]);
  }
  World& world = model.worlds.back();
  world.cell = std::max(4 * pair_skin * static_cast<float>(std::ranges::max(radii)), 1e-9F);
  world.buckets = {model.bucket_count, static_cast<int>(std::bit_ceil(parts.layout.vertex.size()))};
  model.bucket_count += world.buckets.count;
}

void add_faces(Model& model, const WorldParts& parts) {
  std::vector<Triangle> triangles;
  triangles.reserve(parts.layout.triangles.size());
  for (const int index : parts.layout.triangles) triangles.push_back(parts.surface.triangles[index]);
  std::vector<int> points;
  for (int vertex = 0; vertex < parts.surface.size(); ++vertex) {
    const bool loose = parts.surface.cloth[vertex]->particles && parts.surface.mass[vertex] > 0;
    if (loose || parts.surface.is_lone(vertex) || radius_as_sphere(model, parts.slot(vertex)) > 0)
      points.push_back(vertex);
  }
  for (Face face : faces_of(parts.surface.size(), triangles, parts.surface.link_ends(LinkRole::kEdge), points)) {
    for (int& corner : face.corners) corner = parts.slot(corner);
    for (int& wing : face.wings) wing = wing < 0 ? -1 : parts.slot(wing);
    face.world = parts.world;
    model.faces.push_back(face);
  }
}

World world_of(const WorldParts& parts) {
  World world;
  world.vertices = {parts.first_slot, size_of(parts.layout.vertex)};
  world.gravity = vec_cast<float>(parts.scene.gravity);
  world.speed_limit = static_cast<float>(std::min<double>(parts.scene.solver.speed_limit, kHuge));
  for (const Fabric* fabric : parts.surface.triangle_fabric) {
    world.damping = std::max(world.damping, static_cast<float>(fabric->damping));
    world.plastic |= std::min(fabric->yield_strain, fabric->yield_curvature) < kUnlimited;
    world.limited |= fabric->strain_limit < kUnlimited;
  }
  world.has_balls = !spheres_of(parts.scene).empty() || !lone_vertices(parts.surface).empty();
  return world;
}

double size_of_piece(const Surface& surface, std::span<const int> piece) {
  Vec3d low = surface.rest_points[piece[0]];
  Vec3d high = low;
  for (const int vertex : piece) {
    low = lesser(low, surface.rest_points[vertex]);
    high = greater(high, surface.rest_points[vertex]);
  }
  return std::max({high.x - low.x, high.y - low.y, high.z - low.z});
}

void note_facts(WorldFacts& facts, const WorldParts& parts) {
  const Surface& surface = parts.surface;
  facts.vertex_count = surface.size();
  facts.untangling = parts.start.untangling;
  if (facts.untangling.most_moved > 0) {
    for (const Vec3d& point : surface.points) facts.placed.push_back(vec_cast<float>(point));
  }
  facts.colours = size_of(parts.layout.colours);
  facts.mass = std::accumulate(surface.mass.begin(), surface.mass.end(), 0.0);
  for (int vertex = 0; vertex < surface.size(); ++vertex) {
    facts.margin = std::max(facts.margin, surface.fabric(vertex).thickness / 2);
  }
  for (const auto& [vertex, sphere] : spheres_of(parts.scene)) facts.margin = std::max(facts.margin, sphere.radius);
  facts.edge = kUnlimited;
  for (int piece = 0; piece < parts.pieces.size(); ++piece) {
    facts.size = std::max(facts.size, size_of_piece(surface, parts.pieces[piece]));
  }
  if (facts.size == 0) facts.size = kLoneSize;
  for (const int first : surface.first_vertex) {
    const Cloth& cloth = *surface.cloth[first];
    std::vector<int> vertices(cloth.source.mesh->points.size());
    std::iota(vertices.begin(), vertices.end(), first);
    facts.edge = std::min(facts.edge, median_edge(surface, vertices));
  }
  for (const int vertex : lone_vertices(surface)) facts.edge = std::min(facts.edge, surface.fabric(vertex).thickness);
  for (std::size_t index = 0; index < surface.triangles.size(); ++index) {
    const Fabric& fabric = *surface.triangle_fabric[index];
    const int corner = surface.triangles[index][0];
    const double stiffness = stiffness_of(*surface.cloth[corner], fabric) + surface.stiffness[corner];
    if (fabric.density > 0) facts.wave_speed = std::max(facts.wave_speed, std::sqrt(stiffness / fabric.density));
  }
}

// Ranges that start where the arrays now end.
WorldPlace open_place(const Model& model) {
  WorldPlace place;
  place.slots.first = size_of(model.vertices.position);
  place.triangles.first = size_of(model.triangles.slopes);
  place.ties.first = size_of(model.bindings.ties);
  place.faces.first = size_of(model.faces);
  place.columns.first = model.rigid.column_count;
  place.solids.first = size_of(model.solids.laws);
  place.spheres.first = size_of(model.spheres.records);
  return place;
}

std::uint64_t shape_of(const WorldPlace& place, const Surface& surface, const Nominations& spheres) {
  std::uint64_t hash = 14695981039346656037U;  // FNV-1a, a word at a time
  const auto add = [&](int word) { hash = (hash ^ static_cast<std::uint32_t>(word)) * 1099511628211U; };
  add(place.slots.count);
  add(place.ties.count);
  std::ranges::for_each(place.slot_of, add);
  for (const Triangle& triangle : surface.triangles) std::ranges::for_each(triangle, add);
  for (const auto& [vertex, sphere] : spheres) add(vertex);
  return hash;
}

void close_place(Model& model, const WorldParts& parts) {
  WorldPlace& place = model.places.back();
  const WorldPlace next = open_place(model);
  for (Range WorldPlace::* const range :
       {&WorldPlace::slots, &WorldPlace::triangles, &WorldPlace::ties, &WorldPlace::faces, &WorldPlace::columns,
        &WorldPlace::solids, &WorldPlace::spheres}) {
    (place.*range).count = (next.*range).first - (place.*range).first;
  }
  place.cloth_slots = size_of(parts.layout.vertex);
  place.slot_of = parts.layout.slot;
  for (const int slot : place.slot_of) {
    place.piece_of.push_back(model.vertices.piece[parts.first_slot + slot] - model.worlds.back().pieces.first);
  }
  place.shape = shape_of(place, parts.surface, spheres_of(parts.scene));
}

void add_world(Model& model, const SceneDescription& scene, float pair_skin) {
  model.places.push_back(open_place(model));
  model.worlds.emplace_back();
  model.facts.emplace_back().first_file_vertex = model.file_vertex_count;
  const WorldParts parts = parts_of(scene, model);
  if (parts.pieces.size() == 0) throw Error("nothing would be left to move; a world keeps at least one particle");
  check_limits(model, parts);
  model.worlds.back() = world_of(parts);
  note_facts(model.facts.back(), parts);
  model.facts.back().guides = Guides(scene);
  add_vertices(model, parts);
  add_spheres(model, parts);
  add_triangles(model, parts);
  add_solids(model, parts);
  add_fields(model, parts);
  add_wind(model, parts, model.places.back().triangles.first);
  add_pieces(model, parts);
  add_patches(model, parts);
  add_particles(model, parts, pair_skin);
  add_bindings(model, parts);
  add_colliders(model, parts);
  const bool certified = scene.solver.self_contact == SelfContact::kCertified;
  if (certified || !scene.colliders.empty()) add_faces(model, parts);
  add_bodies(model, parts);
  if (certified || model.worlds.back().guides.count > 0) add_clusters(model, parts, model.places.back().faces.first);
  close_place(model, parts);
}

}  // namespace

Model build_model(std::span<const std::shared_ptr<const SceneDescription>> scenes, float pair_skin) {
  Model model;
  for (const auto& scene : scenes) add_world(model, *scene, pair_skin);
  if (!model.wind.airs.empty()) model.wind.airs.resize(model.worlds.size());
  return model;
}

}  // namespace sateen
