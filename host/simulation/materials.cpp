#include "host/simulation/materials.h"

#include <algorithm>
#include <bit>

#include "host/simulation/transfer.h"

namespace sateen {
namespace {

bool are_equal(const Fabric& a, const Fabric& b) {
  using Values = std::array<double, sizeof(Fabric) / sizeof(double)>;
  return std::bit_cast<Values>(a) == std::bit_cast<Values>(b);
}

bool have_same_fabrics(const Cloth& a, const Cloth& b) {
  return are_equal(a.fabric, b.fabric) &&
         std::ranges::equal(a.panels, b.panels, [](const auto& own, const auto& other) {
           return own.first == other.first && are_equal(own.second.fabric, other.second.fabric);
         });
}

bool have_same_surface(const Collider& a, const Collider& b) {
  return a.friction == b.friction && a.restitution == b.restitution;
}

void write_vertices(Executor& executor, const View& view, const Site& site, const Model& fresh) {
  const VertexArrays& arrays = fresh.vertices;
  const Range slots = site.place.slots;
  if (view.spheres.count > 0) upload_at(executor, view.vertices.as_point, slots.first, point_surfaces(fresh));
  if (view.vertices.surface != nullptr) {
    upload_at(executor, view.vertices.surface, slots.first, arrays.surface);
    upload_at(executor, view.vertices.radius, slots.first, arrays.radius);
    upload_at(executor, view.vertices.stretch, slots.first, arrays.stretch);
    upload_at(executor, view.vertices.span, slots.first, arrays.span);
    upload_at(executor, view.vertices.restitution, slots.first, arrays.restitution);
  }
  upload_at(executor, view.layers.rest, slots.first, fresh.layers.rest);
  edit_range(executor, view.vertices.position, slots,
             [&](Float4& own, std::size_t i) { own.w = arrays.position[i].w; });
  edit_range(executor, view.vertices.velocity, slots,
             [&](Float4& own, std::size_t i) { own.w = arrays.velocity[i].w; });
}

void write_triangles(Executor& executor, const View& view, const Site& site, const Model& fresh) {
  const TriangleArrays& arrays = fresh.triangles;
  const int first = site.place.triangles.first;
  upload_at(executor, view.triangles.moduli, first, arrays.moduli);
  upload_at(executor, view.triangles.buckling, first, arrays.buckling);
  upload_at(executor, view.triangles.wing_areas, first, arrays.wing_areas);
  upload_at(executor, view.triangles.plate, first, arrays.plate);
  upload_at(executor, view.triangles.plate_cross, first, arrays.plate_cross);
  upload_at(executor, view.triangles.rest_angles, first, arrays.rest_angles);
  if (view.triangles.yields != nullptr) upload_at(executor, view.triangles.yields, first, arrays.yields);
  upload_at(executor, view.wind.coefficients, first, fresh.wind.coefficients);
}

void write_records(Executor& executor, const View& view, const Site& site, const Model& fresh) {
  for (int level = 0; level < site.world.levels; ++level) {
    edit_range(executor, view.levels[level].patches, site.world.patches[level], [&](Patch& own, std::size_t i) {
      const Patch& patch = fresh.levels[level].patches[i];
      own.bending = patch.bending;
      own.bending_damping = patch.bending_damping;
    });
  }
  upload_at(executor, view.solids.laws, site.place.solids.first, fresh.solids.laws);
  edit_range(executor, view.ties, site.place.ties,
             [&](Tie& own, std::size_t i) { own.damping = fresh.bindings.ties[i].damping; });
  edit_range(executor, view.layers.clusters, site.world.clusters, [&](Cluster& own, std::size_t i) {
    own.half_thickness = fresh.layers.clusters[i].half_thickness;
    own.span = fresh.layers.clusters[i].span;
  });
  edit_range(executor, view.colliders.records, site.world.colliders, [&](ColliderRecord& own, std::size_t i) {
    own.friction = fresh.colliders.records[i].friction;
    own.restitution = fresh.colliders.records[i].restitution;
  });
}

}  // namespace

std::shared_ptr<const SceneDescription> with_materials(std::shared_ptr<const SceneDescription> scene,
                                                       const SceneDescription& source) {
  if (std::ranges::equal(scene->cloths, source.cloths, have_same_fabrics) &&
      std::ranges::equal(scene->colliders, source.colliders, have_same_surface)) {
    return scene;
  }
  auto changed = std::make_shared<SceneDescription>(*scene);
  for (std::size_t i = 0; i < source.cloths.size(); ++i) {
    changed->cloths[i].fabric_name = source.cloths[i].fabric_name;
    changed->cloths[i].fabric = source.cloths[i].fabric;
    changed->cloths[i].panels = source.cloths[i].panels;
  }
  for (std::size_t i = 0; i < source.colliders.size(); ++i) {
    changed->colliders[i].friction = source.colliders[i].friction;
    changed->colliders[i].restitution = source.colliders[i].restitution;
  }
  return changed;
}

void write_materials(Executor& executor, DeviceMemory& memory, World& world, const Site& site, const Model& fresh) {
  memory.reserve_for_fabrics(fresh.triangles);
  const View& view = memory.view();
  write_vertices(executor, view, site, fresh);
  write_triangles(executor, view, site, fresh);
  write_records(executor, view, site, fresh);
  const World& other = fresh.worlds[0];
  std::ranges::copy(other.bending_rate, world.bending_rate);
  world.cell = other.cell;
  world.damping = other.damping;
  world.limited = other.limited;
  // What has yielded stays so.
  world.plastic = world.plastic || other.plastic;
  upload_at(executor, view.worlds, site.index, {world});
}

}  // namespace sateen
