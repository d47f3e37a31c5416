// The radii of a world's vertices as particles, and its grid.
#include <algorithm>
#include <bit>

#include "host/model/particle_radii.h"
#include "host/model/world_parts.h"

namespace sateen {

void add_particles(Model& model, const WorldParts& parts) {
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
  for (const Position<float>& position : model.vertices.position) {
    model.particles.placed.push_back(pack(position.xyz));
  }
  World& world = model.worlds.back();
  world.cell = std::max(4 * parts.pair_skin * static_cast<float>(std::ranges::max(radii)), 1e-9F);
  model.particles.bucket_count = world.buckets.count = static_cast<int>(std::bit_ceil(parts.layout.vertex.size()));
}

void shift_particles(Model& own, const Starts& starts) {
  own.worlds[0].buckets.first = starts.before.particles.bucket_count;
}

}  // namespace sateen
