#include "host/model/surface.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "host/model/matter.h"
#include "host/model/vertex_fabrics.h"
#include "host/scene/elements.h"
#include "host/scene/groups.h"
#include "host/scene/placement.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// The two edges that leave a triangle's first corner.
struct Sides {
  Vec3d first, second;
};

Sides sides_of(const std::vector<Vec3d>& points, const Triangle& triangle, double scale = 1) {
  return {scale * (points[triangle[1]] - points[triangle[0]]), scale * (points[triangle[2]] - points[triangle[0]])};
}

Sides uv_sides(const Mesh& mesh, std::size_t triangle) {
  const auto corner = [&](int k) {
    const Uv& uv = mesh.uvs[mesh.uv_triangles[triangle][k]];
    return Vec3d{uv[0], uv[1], 0};
  };
  return {corner(1) - corner(0), corner(2) - corner(0)};
}

// Thinner than this, a triangle's shape is lost in float32.
bool has_area(const Sides& sides) {
  const Vec3d third = sides.second - sides.first;
  const double longest = std::max({dot(sides.first, sides.first), dot(sides.second, sides.second), dot(third, third)});
  return norm(cross(sides.first, sides.second)) > std::max(1e-5 * longest, 1e-16);
}

// A direction, projected on one triangle and carried to the same place on another. None if it stands square to it.
std::optional<Vec3d> carried(const Vec3d& direction, const Sides& from, const Sides& to) {
  const Vec3d normal = cross(from.first, from.second);
  const Vec3d turned = cross(normalized(normal), normalized(direction));
  if (!has_area(from) || norm(turned) < 1e-3) return std::nullopt;
  return normalized(dot(turned, from.second) * to.first - dot(turned, from.first) * to.second);
}

Vec3d warp_of(const Cloth& cloth, std::size_t index, const Sides& rest) {
  const Mesh& mesh = *cloth.source.mesh;
  const Sides own = sides_of(mesh.points, mesh.triangles[index]);
  std::optional<Vec3d> warp;
  if (cloth.grain) warp = carried(*cloth.grain, own, rest);
  if (!warp && !mesh.uv_triangles.empty()) warp = carried({0, 1, 0}, uv_sides(mesh, index), rest);
  if (!warp) warp = carried({1, 0, 0}, own, rest);
  if (!warp) warp = carried({0, 1, 0}, own, rest);
  return warp.value_or(normalized(rest.first));
}

FlatTriangle flattened(const Sides& rest, const Vec3d& warp) {
  const Vec3d weft = cross(normalized(cross(rest.first, rest.second)), warp);
  return {
      Vec3d{}, {dot(rest.first, warp), dot(rest.first, weft), 0}, {dot(rest.second, warp), dot(rest.second, weft), 0}};
}

void add_vertices(Surface& surface, const Cloth& cloth) {
  surface.first_vertex.push_back(surface.size());
  std::ranges::copy(placed_points(cloth), std::back_inserter(surface.points));
  const Mesh& rest = *(cloth.rest == RestShape::kFile ? cloth.rest_source : cloth.source).mesh;
  for (std::size_t i = 0; i < rest.points.size() && surface.rest_points.size() < surface.points.size(); ++i) {
    surface.rest_points.push_back(cloth.placement.scale * rest.points[i]);
  }
  surface.rest_points.resize(surface.size());
  surface.cloth.resize(surface.size(), &cloth);
  surface.velocity.resize(surface.size(), cloth.velocity);
  surface.vertex_fabric.resize(surface.size(), fabric_in_effect(surface, cloth));
}

// A loose particle counts with the last cloth.
void add_vertex(Surface& surface, const Addition& added) {
  const Particle& particle = added.particle;
  const bool torn = added.parent >= 0;
  surface.points.push_back(torn ? surface.points[added.parent] : std::bit_cast<Vec3d>(particle.position));
  surface.rest_points.push_back(torn ? surface.rest_points[added.parent] : surface.points.back());
  surface.cloth.push_back(surface.cloth[torn ? added.parent : surface.first_vertex.back()]);
  surface.velocity.push_back(std::bit_cast<Vec3d>(particle.velocity));
  surface.vertex_fabric.push_back(torn ? surface.vertex_fabric[added.parent] : fabric_in_effect(surface, particle));
}

// `listed` are the cloth's, from place `first` on. Returns how many were left out for having no area.
int add_triangles(Surface& surface, const SceneDescription& scene, int first_vertex, std::span<const Triangle> listed,
                  int first) {
  const Cloth& cloth = *surface.cloth[first_vertex];
  const Mesh& mesh = *cloth.source.mesh;
  const std::vector<const Fabric*> fabrics =
      is_sheet(cloth) ? triangle_fabrics(cloth) : std::vector(listed.size(), &surface.fabric(first_vertex));
  int left_out = 0;
  for (std::size_t index = 0; index < listed.size(); ++index) {
    const Triangle& triangle = listed[index];
    if (std::ranges::any_of(triangle, [&](int corner) { return is_removed(scene, corner); })) continue;
    const Sides rest = cloth.rest == RestShape::kUv ? uv_sides(mesh, index) : sides_of(surface.rest_points, triangle);
    if (!has_area(rest) || triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0]) {
      ++left_out;
      continue;
    }
    surface.triangles.push_back(triangle);
    surface.listed.push_back(first + static_cast<int>(index));
    surface.triangle_fabric.push_back(fabrics[index]);
    surface.flat.push_back(flattened(rest, warp_of(cloth, index, rest)));
    for (const int corner : triangle) {
      surface.area[corner] += area_of(surface.flat.back()) / 3;
      surface.mass[corner] += fabrics[index]->density * area_of(surface.flat.back()) / 3;
    }
  }
  return left_out;
}

void check_use(const Surface& surface, const SceneDescription& scene, int first, int left_out,
               std::vector<std::string>& warnings) {
  const Cloth& cloth = *surface.cloth[first];
  const auto masses = std::span(surface.mass).subspan(first, cloth.source.mesh->points.size());
  const auto unused = scene.changes ? 0 : std::ranges::count(masses, 0.0);
  if (unused == std::ssize(masses)) {
    throw Error(fmt::format("{}no triangle of cloth \"{}\" has any area at rest; check its mesh, scale and rest shape",
                            place_of(scene), cloth.name));
  }
  if (left_out > 0) {
    warnings.push_back(fmt::format("cloth \"{}\": {} triangles with no area are left out", cloth.name, left_out));
  }
  if (unused > 0) {
    warnings.push_back(fmt::format("cloth \"{}\": {} unused vertices stay where they are", cloth.name, unused));
  }
}

// A vertex on links alone touches with their width. One that has lost its mass to a removal loses its links too.
void settle_links(Surface& surface, const SceneDescription& scene) {
  const auto is_massless = [&](int vertex) { return surface.mass[vertex] == 0; };
  if (scene.changes)
    std::erase_if(surface.links, [&](const Link& link) { return std::ranges::any_of(link.ends, is_massless); });
  const std::vector<double> from_triangles = surface.area;
  for (const Link& link : surface.links) {
    for (const int end : link.ends) {
      if (from_triangles[end] == 0) surface.area[end] += surface.fabric(end).thickness * link.length / 2;
      if (!is_massless(end)) continue;
      throw Error(fmt::format("{}cloth \"{}\" has a link to a vertex with no mass; give its links a density",
                              place_of(scene), surface.cloth[end]->name));
    }
  }
}

Lists neighbours_in(const Surface& surface) {
  std::vector<Edge> edges = surface.link_ends(LinkRole::kEdge);
  std::ranges::copy(surface.link_ends(LinkRole::kJoin), std::back_inserter(edges));
  for (const SolidElement& solid : surface.solids) {
    const auto [a, b, c, d] = solid.corners;
    edges.insert(edges.end(), {{a, b}, {a, c}, {a, d}, {b, c}, {b, d}, {c, d}});
  }
  return neighbours_of(surface.size(), surface.triangles, edges);
}

}  // namespace

std::string place_of(const SceneDescription& scene) { return scene.file.empty() ? "" : scene.file.string() + ": "; }

std::vector<Edge> Surface::link_ends(LinkRole role) const {
  std::vector<Edge> ends;
  for (const Link& link : links) {
    if (link.role == role) ends.push_back(link.ends);
  }
  return ends;
}

Surface make_surface(const SceneDescription& scene, std::vector<std::string>& warnings) {
  const Changes changes = changes_of(scene);
  const std::vector<Triangle> listed = listed_triangles(scene);
  Surface surface;
  for (const Cloth& cloth : scene.cloths) add_vertices(surface, cloth);
  for (const Addition& added : changes.added) add_vertex(surface, added);
  for (auto* values : {&surface.mass, &surface.area, &surface.stiffness}) values->resize(surface.size());
  int first_triangle = 0;
  for (const int first : surface.first_vertex) {
    const auto own = std::span(listed).subspan(first_triangle, surface.cloth[first]->source.mesh->triangles.size());
    const int left_out = add_triangles(surface, scene, first, own, first_triangle);
    add_matter(surface, scene, first);
    check_use(surface, scene, first, left_out, warnings);
    first_triangle += static_cast<int>(own.size());
  }
  add_loose_matter(surface, scene);
  set_vertex_fabrics(surface);
  settle_links(surface, scene);
  surface.neighbours = neighbours_in(surface);
  // Only now, as the triangles keep their shapes and masses.
  for (std::size_t vertex = 0; vertex < changes.insets.size(); ++vertex) {
    surface.rest_points[vertex] += changes.insets[vertex];
  }
  return surface;
}

double area_of(const FlatTriangle& flat) { return cross(flat[1] - flat[0], flat[2] - flat[0]).z / 2; }

FlatTriangle slopes_of(const FlatTriangle& flat) {
  FlatTriangle slopes;
  for (int k = 0; k < 3; ++k) {
    slopes[k] = cross({0, 0, 0.5 / area_of(flat)}, flat[(k + 2) % 3] - flat[(k + 1) % 3]);
  }
  return slopes;
}

double median_edge(const Surface& surface, std::span<const int> vertices) {
  std::vector<double> lengths;
  for (const int vertex : vertices) {
    if (surface.is_lone(vertex)) lengths.push_back(surface.fabric(vertex).thickness);
    for (const int other : surface.neighbours[vertex]) {
      lengths.push_back(norm(surface.points[other] - surface.points[vertex]));
    }
  }
  if (lengths.empty()) return kUnlimited;
  const auto middle = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, middle);
  // A mesh may be placed crushed to a point.
  return std::max(*middle, 1e-7);
}

}  // namespace sateen
