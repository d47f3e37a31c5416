// A world's spheres.
#include <algorithm>
#include <numbers>

#include "host/model/world_parts.h"
#include "host/scene/elements.h"

namespace sateen {
namespace {

// Pa: a sphere is rigid, so the other side gives way.
constexpr float kSphereCompression = 1e8F;

void add_sphere(Model& model, const WorldParts& parts, int vertex, const Nomination& sphere) {
  VertexArrays<OnHost>& arrays = model.vertices;
  const int slot = parts.slot(vertex);
  model.spheres.has_balls = true;
  const auto own = static_cast<float>(sphere.radius);
  const float radius = parts.surface.is_lone(vertex) ? own : std::max(own, arrays.surface[slot].half_thickness);
  model.spheres.of_vertex[slot] = size_of(model.spheres.records);
  model.spheres.records.push_back({slot, static_cast<float>(sphere.angular_damping)});
  arrays.point_surface[slot] = {radius, static_cast<float>(sphere.friction), kSphereCompression,
                                std::numbers::pi_v<float> * radius * radius};
  arrays.restitution[slot] = static_cast<float>(sphere.restitution);
  arrays.velocity[slot].drag += static_cast<float>(sphere.linear_damping);
  if (parts.surface.is_lone(vertex)) arrays.span[slot] = 2 * radius;
}

}  // namespace

void add_spheres(Model& model, const WorldParts& parts) {
  const Nominations& spheres = spheres_of(parts.scene);
  for (const int vertex : parts.layout.vertex) {
    model.spheres.has_balls |= vertex >= 0 && parts.surface.is_lone(vertex);
    const auto found = spheres.find(vertex);
    if (found != spheres.end() && parts.surface.mass[vertex] > 0) add_sphere(model, parts, vertex, found->second);
  }
}

float radius_as_sphere(const Model& model, int slot) {
  return model.spheres.of_vertex[slot] < 0 ? 0 : model.vertices.point_surface[slot].half_thickness;
}

void shift_spheres(Model& own, const Starts& starts) {
  shift(own.spheres.of_vertex, size_of(starts.before.spheres.records));
  for (Sphere& sphere : own.spheres.records) sphere.vertex += starts.slot;
}

}  // namespace sateen
