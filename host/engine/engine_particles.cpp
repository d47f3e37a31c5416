// The engine's calls on handles.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "host/engine/engine_impl.h"
#include "host/scene/elements.h"
#include "host/scene/file/scene_format.h"
#include "sateen/error.h"

namespace sateen {
namespace {

Handle handle_of(int world, std::int64_t serial) { return std::int64_t{world} << kSerialBits | serial; }

std::vector<Handle> handles_in(const SceneDescription& scene, int world) {
  std::vector<Handle> handles(cloth_offsets(scene).back());
  for (int vertex = 0; vertex < std::ssize(handles); ++vertex) handles[vertex] = handle_of(world, vertex);
  if (!scene.changes) return handles;
  for (const Addition& added : scene.changes->added) handles.push_back(handle_of(world, added.serial));
  for (const int vertex : scene.changes->removed) handles[vertex] = kNoHandle;
  return handles;
}

void check_range(const char* name, double value, Limits limits) {
  if (value >= limits.low && value <= limits.high) return;
  throw Error(fmt::format("{} is {:g}; give a number from {:g} to {:g}", name, value, limits.low, limits.high));
}

void check(const Particle& particle) {
  for (const double value : particle.position) check_range("a position", value, kCoordinate);
  for (const double value : particle.velocity) check_range("a velocity", value, kCoordinate);
  check_range("mass", particle.mass, kPositive);
  check_range("radius", particle.radius, kPositive);
  check_range("friction", particle.friction, kZeroOrMore);
}

void check(const Nomination& nomination) {
  check_range("radius", nomination.radius, kPositive);
  check_range("friction", nomination.friction, kZeroOrMore);
  check_range("restitution", nomination.restitution, kRestitution);
  check_range("linear_damping", nomination.linear_damping, kZeroOrMore);
  check_range("angular_damping", nomination.angular_damping, kZeroOrMore);
}

// The changes that one call makes, world by world.
class Edits {
 public:
  explicit Edits(const Engine& engine) : engine_(engine) {}

  Changes& of(int world) {
    const auto [entry, is_new] = changes_.try_emplace(world);
    if (is_new) entry->second = changes_of(*engine_.scene(world));
    return entry->second;
  }

  // Calls edit(place in the list, world, vertex within it).
  template <class Edit>
  void for_each(Engine::Handles handles, const Edit& edit) {
    const std::vector<int> vertices = engine_.vertices_of(handles);
    for (std::size_t k = 0; k < handles.size(); ++k) {
      const auto world = static_cast<int>(handles[k] >> kSerialBits);
      edit(k, world, vertices[k] - engine_.offsets()[world]);
    }
  }

  std::vector<Revision> take() {
    std::vector<Revision> revisions;
    for (auto& [world, changes] : changes_) {
      std::ranges::sort(changes.removed);
      changes.removed.erase(std::ranges::unique(changes.removed).begin(), changes.removed.end());
      revisions.push_back({world, std::move(changes)});
    }
    return revisions;
  }

 private:
  const Engine& engine_;
  std::map<int, Changes> changes_;
};

// A particle's place is free again once it is removed, so that a stream of them does not grow the world.
void place_particle(Changes& changes, int own_vertices, const Addition& particle) {
  const auto free = std::ranges::find_if(changes.removed, [&](int vertex) {
    return vertex >= own_vertices && changes.added[vertex - own_vertices].parent < 0;
  });
  if (free == changes.removed.end()) {
    changes.added.push_back(particle);
    return;
  }
  changes.added[*free - own_vertices] = particle;
  changes.removed.erase(free);
}

// A vertex that loses its last triangle or link has no mass left.
void remove_orphans(const SceneDescription& scene, Changes& changes) {
  std::vector<std::string> known_warnings;
  const std::vector<double> before = make_surface(scene, known_warnings).mass;
  const std::vector<double> after =
      make_surface(*with_changes(scene, std::make_shared<const Changes>(changes)), known_warnings).mass;
  for (int vertex = 0; vertex < std::ssize(after); ++vertex) {
    if (before[vertex] == 0 || after[vertex] > 0) continue;
    const auto place = std::ranges::lower_bound(changes.removed, vertex);
    if (place == changes.removed.end() || *place != vertex) changes.removed.insert(place, vertex);
    changes.spheres.erase(vertex);
  }
}

bool is_in_solid(const SceneDescription& scene, int vertex) {
  const std::vector<int> offsets = cloth_offsets(scene);
  return vertex < offsets.back() &&
         scene.cloths[std::ranges::upper_bound(offsets, vertex) - offsets.begin() - 1].as<SoftSolid>() != nullptr;
}

}  // namespace

std::vector<Handle> Engine::handles() const {
  std::vector<Handle> all;
  for (int world = 0; world < impl_->size(); ++world)
    std::ranges::copy(handles_in(*scene(world), world), std::back_inserter(all));
  return all;
}

std::vector<int> Engine::vertices_of(Handles handles) const {
  std::unordered_map<Handle, int> known;
  std::vector<bool> listed(impl_->size());
  std::vector<int> vertices;
  for (const Handle handle : handles) {
    const std::int64_t world = handle >> kSerialBits;
    if (world >= 0 && world < impl_->size() && !listed[world]) {
      listed[world] = true;
      int vertex = offsets()[world];
      for (const Handle own : handles_in(*impl_->scenes[world], static_cast<int>(world))) known[own] = vertex++;
    }
    const auto found = known.find(handle);
    if (handle == kNoHandle || found == known.end()) {
      throw Error(
          fmt::format("handle {} is stale: its particle was removed, or its world was reset or restored", handle));
    }
    vertices.push_back(found->second);
  }
  return vertices;
}

std::vector<Handle> Engine::add_particles(Indices worlds, std::span<const Particle> particles) {
  check_count(particles.size(), worlds.size(), "particles");
  Edits edits(*this);
  std::vector<Handle> handles;
  for (std::size_t k = 0; k < worlds.size(); ++k) {
    check(particles[k]);
    const int own_vertices = cloth_offsets(*scene(worlds[k])).back();
    handles.push_back(handle_of(worlds[k], impl_->next_serial));
    place_particle(edits.of(worlds[k]), own_vertices, {-1, particles[k], impl_->next_serial++});
  }
  impl_->revise(edits.take());
  return handles;
}

void Engine::remove_particles(Handles handles) {
  Edits edits(*this);
  edits.for_each(handles, [&](std::size_t k, int world, int vertex) {
    if (is_in_solid(*scene(world), vertex)) {
      throw Error(fmt::format("handle {} is a vertex of a solid, which cannot lose any", handles[k]));
    }
    edits.of(world).removed.push_back(vertex);
    edits.of(world).spheres.erase(vertex);
  });
  std::vector<Revision> revisions = edits.take();
  for (Revision& each : revisions) remove_orphans(*scene(each.world), each.changes);
  impl_->revise(std::move(revisions));
}

void Engine::nominate(Handles handles, std::span<const Nomination> nominations) {
  check_count(nominations.size(), handles.size(), "nominations");
  Edits edits(*this);
  edits.for_each(handles, [&](std::size_t k, int world, int vertex) {
    check(nominations[k]);
    edits.of(world).spheres[vertex] = nominations[k];
  });
  impl_->revise(edits.take());
}

void Engine::make_ordinary(Handles handles) {
  Edits edits(*this);
  edits.for_each(handles, [&](std::size_t, int world, int vertex) {
    if (spheres_of(*scene(world)).contains(vertex)) edits.of(world).spheres.erase(vertex);
  });
  impl_->revise(edits.take());
}

std::vector<NominatedVertex> Engine::nominated() const {
  std::vector<NominatedVertex> all;
  for (int world = 0; world < impl_->size(); ++world) {
    if (spheres_of(*scene(world)).empty()) continue;
    const std::vector<Handle> handles = handles_in(*scene(world), world);
    std::map<int, Vec3d> spins = impl_->group_of(world).spins(impl_->member(world));
    for (const auto& [vertex, nomination] : spheres_of(*scene(world))) {
      all.push_back({handles[vertex], nomination, std::bit_cast<std::array<double, 3>>(spins[vertex])});
    }
  }
  return all;
}

}  // namespace sateen
