#include "host/results/render/facets.h"

#include <cmath>
#include <numbers>

namespace sateen::render {
namespace {

// Twice the area long.
Vec3d area_normal(const Mesh& mesh, const Triangle& triangle) {
  const Vec3d& first = mesh.points[triangle[0]];
  return cross(mesh.points[triangle[1]] - first, mesh.points[triangle[2]] - first);
}

// Winding may be inconsistent, so a neighbour counts whichever way it faces.
Vec3d smooth_normal(const Vec3d& own, const std::vector<Vec3d>& neighbours, double least_cosine) {
  Vec3d sum{};
  for (const Vec3d& neighbour : neighbours) {
    const double along = dot(own, neighbour);
    if (std::abs(along) >= least_cosine * norm(neighbour)) sum += along < 0 ? -neighbour : neighbour;
  }
  return norm(sum) > 0 ? normalized(sum) : own;
}

void add_facets(std::vector<Facet>& facets, const Surface& surface, int index) {
  const Mesh& mesh = surface.mesh;
  std::vector<std::vector<Vec3d>> normals_at(mesh.points.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const int vertex : triangle) normals_at[vertex].push_back(area_normal(mesh, triangle));
  }
  const double least_cosine = std::cos(surface.crease * std::numbers::pi / 180);
  for (int own = 0; own < std::ssize(mesh.triangles); ++own) {
    const Triangle& triangle = mesh.triangles[own];
    const Vec3d normal = area_normal(mesh, triangle);
    if (norm(normal) == 0) continue;
    Facet& facet = facets.emplace_back(Facet{.normal = normalized(normal), .surface = index, .triangle = own});
    for (int corner = 0; corner < 3; ++corner) {
      facet.corners[corner] = mesh.points[triangle[corner]];
      facet.smooth_normals[corner] = smooth_normal(facet.normal, normals_at[triangle[corner]], least_cosine);
    }
  }
}

}  // namespace

std::vector<Facet> facets_of(const std::vector<Surface>& surfaces) {
  std::vector<Facet> facets;
  for (int index = 0; index < std::ssize(surfaces); ++index) add_facets(facets, surfaces[index], index);
  return facets;
}

}  // namespace sateen::render
