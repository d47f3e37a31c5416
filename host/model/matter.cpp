#include "host/model/matter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/scene/elements.h"
#include "host/scene/tetrahedra.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// A join is this many margins long at least, so that its ends rest without pressing on each other.
constexpr double kLeastJoin = 1.05;

const Fabric* kept_limp(Surface& surface, Fabric fabric) {
  fabric.stretch = fabric.bending = {};
  fabric.shear = 0;
  fabric.tear_strain = fabric.yield_strain = fabric.yield_curvature = kUnlimited;
  return surface.mixed_fabrics.emplace_back(std::make_shared<const Fabric>(fabric)).get();
}

// Adds the parts of one cloth, and leaves out those at a removed vertex.
struct Builder {
  Surface& surface;
  const SceneDescription& scene;
  int first;
  int count;

  [[nodiscard]] bool has(int vertex) const { return !is_removed(scene, first + vertex); }
  [[nodiscard]] double distance(int a, int b) const {
    return norm(surface.rest_points[first + a] - surface.rest_points[first + b]);
  }

  void link(int a, int b, double stiffness, double density, LinkRole role, std::optional<double> length = {}) const {
    if (!has(a) || !has(b) || stiffness == 0) return;
    const double rest = length.value_or(distance(a, b));
    surface.links.push_back({{first + a, first + b}, rest, stiffness, role});
    for (const int end : {a, b}) surface.mass[first + end] += density * rest / 2;
  }

  // The curvature is the change of direction over the mean of the two lengths.
  void bend(int middle, double bending) const {
    if (!has(middle - 1) || !has(middle) || !has(middle + 1) || bending == 0) return;
    const double before = distance(middle - 1, middle);
    const double after = distance(middle, middle + 1);
    const double turn = 1 / before + 1 / after;
    surface.bends.push_back({{first + middle - 1, first + middle, first + middle + 1},
                             {1 / (before * turn), -1, 1 / (after * turn)},
                             2 * bending * turn * turn / (before + after)});
  }

  void add(const FabricSheet& /*sheet*/) const {}

  void add(const LooseParticles& particles) const {
    for (int vertex = 0; vertex < count; ++vertex) add_particle(vertex, particles.mass, particles.radius);
  }

  void add(const Strand& strand) const {
    for (int i = 1; i < count; ++i) {
      const double stiffness = strand.stretch / distance(i - 1, i);
      link(i - 1, i, stiffness, strand.density, LinkRole::kEdge);
      if (has(i - 1) && has(i)) surface.links.back().in_strand = true;
      if (i + 1 < count) bend(i, strand.bending);
    }
  }

  void add(const SpringGrid& grid) const {
    struct Spring {
      int along, across;
      double stiffness;
    };
    for (int vertex = 0; vertex < count; ++vertex) {
      surface.stiffness[first + vertex] = std::max({grid.structural, grid.shear, grid.bend});
      for (const auto& [along, across, stiffness] :
           {Spring{0, 1, grid.structural}, Spring{1, 0, grid.structural}, Spring{1, 1, grid.shear},
            Spring{1, -1, grid.shear}, Spring{0, 2, grid.bend}, Spring{2, 0, grid.bend}}) {
        const int column = vertex % grid.across + across;
        const int other = vertex + along * grid.across + across;
        if (column >= 0 && column < grid.across && other < count) link(vertex, other, stiffness, 0, LinkRole::kSpring);
      }
    }
  }

  void add(const SoftSolid& solid) const {
    for (Tetrahedron corners : *solid.tetrahedra) {
      for (int& corner : corners) corner += first;
      const double six_volumes = signed_volume(surface.rest_points, corners);
      const auto side = [&](int k) { return surface.rest_points[corners[k]] - surface.rest_points[corners[0]]; };
      SolidElement element{corners, {}, std::abs(six_volumes) / 6};
      for (int k = 1; k < 4; ++k) {
        element.slopes[k] = (1 / six_volumes) * cross(side(k % 3 + 1), side((k + 1) % 3 + 1));
        element.slopes[0] -= element.slopes[k];
      }
      for (int k = 0; k < 4; ++k) {
        surface.mass[corners[k]] += solid.density * element.volume / 4;
        surface.stiffness[corners[k]] += solid.young * element.volume * dot(element.slopes[k], element.slopes[k]) / 6;
      }
      surface.solids.push_back(element);
    }
  }

  void add_particle(int vertex, double mass, double radius) const {
    if (!has(vertex)) return;
    surface.mass[first + vertex] += mass;
    surface.area[first + vertex] = std::numbers::pi * radius * radius;
  }
};

void add_join(Surface& surface, const SceneDescription& scene, const Join& join) {
  const auto [a, b] = join;
  const double margin = (surface.fabric(a).thickness + surface.fabric(b).thickness) / 2;
  const double distance = norm(surface.points[a] - surface.points[b]);
  if (distance < margin / 2) {
    throw Error(
        fmt::format(R"({}a join of "{}" and "{}" has its ends in each other; place them {:.3g} m apart or more)",
                    place_of(scene), surface.cloth[a]->name, surface.cloth[b]->name, margin));
  }
  surface.links.push_back({join, std::max(distance, kLeastJoin * margin), kUnlimited, LinkRole::kJoin});
}

}  // namespace

const Fabric* fabric_in_effect(Surface& surface, const Cloth& cloth) {
  if (is_sheet(cloth)) return &cloth.fabric;
  Fabric fabric = cloth.fabric;
  fabric.thickness = thickness_of(cloth);
  if (cloth.as<SoftSolid>() != nullptr) {
    fabric.density = 0;
    fabric.strain_limit = kUnlimited;
  }
  return kept_limp(surface, fabric);
}

const Fabric* fabric_in_effect(Surface& surface, const Particle& particle) {
  return kept_limp(surface, {.thickness = 2 * particle.radius, .friction = particle.friction});
}

void add_matter(Surface& surface, const SceneDescription& scene, int first) {
  const Cloth& cloth = *surface.cloth[first];
  const Builder builder{surface, scene, first, static_cast<int>(cloth.source.mesh->points.size())};
  for (const Links& links : cloth.links) {
    for (const auto& [a, b] : links.edges)
      builder.link(a, b, links.stiffness, links.density, LinkRole::kEdge, links.length);
  }
  std::visit([&](const auto& kind) { builder.add(kind); }, cloth.kind);
}

void add_loose_matter(Surface& surface, const SceneDescription& scene) {
  for (const Join& join : scene.joins) add_join(surface, scene, join);
  if (!scene.changes) return;
  const std::vector<Addition>& added = scene.changes->added;
  const Builder builder{surface, scene, cloth_offsets(scene).back(), static_cast<int>(added.size())};
  for (int index = 0; index < builder.count; ++index) {
    if (added[index].parent < 0) builder.add_particle(index, added[index].particle.mass, added[index].particle.radius);
  }
}

}  // namespace sateen
