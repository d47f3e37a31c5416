// A world's tetrahedra, spheres and fields.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/model/world_parts.h"
#include "host/scene/elements.h"

namespace sateen {
namespace {

// Pa: a sphere is rigid, so the other side gives way.
constexpr float kSphereCompression = 1e8F;

// Rounding leaves traces where a slope is zero, and each would make its vertex sum a row for nothing.
Float4 weights_along(const SolidElement& solid, int axis) {
  std::array<double, 4> weights{};
  double spread = 0;
  for (int k = 0; k < 4; ++k) {
    weights[k] = component(solid.slopes[k], axis);
    spread += std::abs(weights[k]);
  }
  const auto kept = [&](int k) { return std::abs(weights[k]) < 1e-9 * spread ? 0 : static_cast<float>(weights[k]); };
  return {kept(0), kept(1), kept(2), kept(3)};
}

// A row between vertices must not start with a negative weight, so its axis may have to be reversed.
void set_solid(SolidArrays& arrays, const WorldParts& parts, const SolidElement& solid, int index) {
  Int4 corners{};
  for (int k = 0; k < 4; ++k) corners.at[k] = parts.slot(solid.corners[k]);
  float hand = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Float4 weights = weights_along(solid, axis);
    const float sign = weights.x < 0 ? -1 : 1;
    hand *= sign;
    arrays.vertices[solid_row(index, axis)] = corners;
    arrays.weights[solid_row(index, axis)] = sign * weights;
  }
  const Cloth& cloth = *parts.surface.cloth[solid.corners[0]];
  const SoftSolid material = cloth.solid.value_or(SoftSolid{});
  const double mu = solid.volume * material.young / (2 * (1 + material.poisson));
  arrays.laws[index] = pack(vec_cast<float>(Vec3d{mu, mu / (1 - 2 * material.poisson), cloth.fabric.damping}), hand);
}

void add_sphere(Model& model, const WorldParts& parts, int vertex, const Nomination& sphere) {
  VertexArrays& arrays = model.vertices;
  const int slot = parts.slot(vertex);
  const auto own = static_cast<float>(sphere.radius);
  const float radius = parts.surface.is_lone(vertex) ? own : std::max(own, arrays.surface[slot].x);
  model.spheres.records.push_back({slot, static_cast<float>(sphere.angular_damping)});
  model.spheres.surfaces.push_back(
      {radius, static_cast<float>(sphere.friction), kSphereCompression, std::numbers::pi_v<float> * radius * radius});
  arrays.restitution[slot] = static_cast<float>(sphere.restitution);
  arrays.velocity[slot].w += static_cast<float>(sphere.linear_damping);
  if (parts.surface.is_lone(vertex)) arrays.span[slot] = 2 * radius;
}

}  // namespace

void add_solids(Model& model, const WorldParts& parts) {
  SolidArrays& arrays = model.solids;
  const int first = size_of(arrays.laws);
  const int end = first + padded(size_of(parts.surface.solids));
  const int unused = parts.first_slot;
  arrays.laws.resize(end);
  arrays.block_world.resize(end / kBlock, parts.world);
  arrays.vertices.resize(3 * arrays.laws.size(), {{unused, unused, unused, unused}});
  arrays.weights.resize(arrays.vertices.size());
  for (int i = 0; i < size_of(parts.surface.solids); ++i) set_solid(arrays, parts, parts.surface.solids[i], first + i);
}

void add_spheres(Model& model, const WorldParts& parts) {
  const Nominations& spheres = spheres_of(parts.scene);
  for (const int vertex : parts.layout.vertex) {
    model.spheres.has_lone_vertices |= vertex >= 0 && parts.surface.is_lone(vertex);
    const auto found = spheres.find(vertex);
    if (found != spheres.end() && parts.surface.mass[vertex] > 0) add_sphere(model, parts, vertex, found->second);
  }
}

void add_fields(Model& model, const WorldParts& parts) {
  model.worlds.back().fields = {size_of(model.fields), size_of(parts.scene.fields)};
  for (const ForceField& field : parts.scene.fields) {
    model.fields.push_back({field.start, field.end, vec_cast<float>(field.centre),
                            vec_cast<float>(normalized(field.direction)), static_cast<float>(field.strength),
                            static_cast<float>(1 / field.reach), static_cast<FieldKind>(field.shape)});
  }
}

std::vector<Float4> point_surfaces(const Model& model) {
  std::vector<Float4> surfaces = model.vertices.surface;
  const SphereArrays& spheres = model.spheres;
  for (std::size_t i = 0; i < spheres.records.size(); ++i) surfaces[spheres.records[i].vertex] = spheres.surfaces[i];
  return surfaces;
}

float radius_as_sphere(const Model& model, int slot) {
  const std::vector<Sphere>& records = model.spheres.records;
  const auto found = std::ranges::lower_bound(records, slot, {}, &Sphere::vertex);
  return found != records.end() && found->vertex == slot ? model.spheres.surfaces[found - records.begin()].x : 0;
}

}  // namespace sateen
