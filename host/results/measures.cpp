#include "host/results/measures.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/geometry/crossings.h"
#include "host/scene/deformation.h"
#include "host/scene/elements.h"
#include "host/scene/rest_shape.h"
#include "host/scene/shapes.h"

namespace sateen {
namespace {

Triangle shifted(const Triangle& triangle, std::size_t first) {
  const int shift = static_cast<int>(first);
  return {triangle[0] + shift, triangle[1] + shift, triangle[2] + shift};
}

// A mesh without UVs gets the origin at every corner.
void append_uvs(Mesh& all, const Mesh& mesh) {
  const std::size_t first = all.uvs.size();
  all.uvs.insert(all.uvs.end(), mesh.uvs.begin(), mesh.uvs.end());
  for (const Triangle& triangle : mesh.uv_triangles) all.uv_triangles.push_back(shifted(triangle, first));
  if (!mesh.uv_triangles.empty()) return;
  all.uvs.push_back({0, 0});
  all.uv_triangles.insert(all.uv_triangles.end(), mesh.triangles.size(), shifted({0, 0, 0}, first));
}

// A cloth without groups is one, under its own name. A group whose name is taken gets its cloth's in front.
void append_groups(Mesh& all, const Cloth& cloth) {
  const Mesh& mesh = *cloth.source.mesh;
  const int first = static_cast<int>(all.group_names.size());
  for (const std::string& name : mesh.group_names) {
    all.group_names.push_back(std::ranges::count(all.group_names, name) > 0 ? cloth.name + "." + name : name);
  }
  for (const int group : mesh.triangle_groups) all.triangle_groups.push_back(first + group);
  if (mesh.group_names.empty()) all.group_names.push_back(cloth.name);
  all.triangle_groups.resize(all.triangles.size(), first);
}

struct RestEdge {
  std::pair<int, int> ends;
  double length = 0;
};

// Each edge once, given the triangles as they now are. Along a seam, the first triangle gives the length.
std::vector<RestEdge> rest_edges(const Cloth& cloth, std::span<const Triangle> triangles) {
  std::vector<RestEdge> edges;
  for (std::size_t triangle = 0; triangle < triangles.size(); ++triangle) {
    for (int from = 0; from < 3; ++from) {
      const int to = (from + 1) % 3;
      const double length = norm(rest_corner(cloth, triangle, to) - rest_corner(cloth, triangle, from));
      if (length > 0) edges.push_back({std::minmax(triangles[triangle][from], triangles[triangle][to]), length});
    }
  }
  std::ranges::stable_sort(edges, {}, &RestEdge::ends);
  edges.erase(std::ranges::unique(edges, {}, &RestEdge::ends).begin(), edges.end());
  return edges;
}

int crossings_with(const SceneDescription& scene, std::size_t index, const Mesh& cloth, const Instant& instant) {
  const Collider& collider = scene.colliders[index];
  if (!collider.solid) return 0;
  if (collider.deformation) return count_crossings(cloth, surface_at(collider, instant.time));
  const Pose pose = instant.pose(scene, index);
  if (collider.shape != Shape::kPlane) return count_crossings(cloth, posed_surface(collider, pose));
  return count_behind_plane(cloth, pose.position, rotated(pose.rotation, collider.normal));
}

}  // namespace

int Crossings::with_colliders() const { return std::accumulate(colliders.begin(), colliders.end(), 0); }

std::size_t vertex_count(const SceneDescription& scene) {
  std::size_t count = 0;
  for (const Cloth& cloth : scene.cloths) count += cloth.source.mesh->points.size();
  return count;
}

Mesh cloth_mesh(const SceneDescription& scene, std::span<const float> positions) {
  const bool has_uvs =
      std::ranges::any_of(scene.cloths, [](const Cloth& cloth) { return !cloth.source.mesh->uv_triangles.empty(); });
  const bool has_groups =
      std::ranges::any_of(scene.cloths, [](const Cloth& cloth) { return !cloth.source.mesh->group_names.empty(); });
  Mesh all;
  for (const Cloth& cloth : scene.cloths) {
    const Mesh& mesh = *cloth.source.mesh;
    all.triangles.resize(all.triangles.size() + mesh.triangles.size());
    if (has_uvs) append_uvs(all, mesh);
    if (has_groups) append_groups(all, cloth);
  }
  all.triangles = listed_triangles(scene);
  for (std::size_t at = 0; at < positions.size(); at += 3) {
    all.points.push_back({positions[at], positions[at + 1], positions[at + 2]});
  }
  return all;
}

Strain measure_strain(const SceneDescription& scene, const Mesh& cloth) {
  std::vector<double> strains;
  const std::vector<Vec3d>& points = cloth.points;
  std::span<const Triangle> triangles = cloth.triangles;
  for (const Cloth& piece : scene.cloths) {
    const std::size_t count = piece.source.mesh->triangles.size();
    for (const RestEdge& edge : rest_edges(piece, triangles.first(count))) {
      strains.push_back(norm(points[edge.ends.second] - points[edge.ends.first]) / edge.length - 1);
    }
    triangles = triangles.subspan(count);
  }
  if (strains.empty()) return {};
  std::ranges::sort(strains);
  const double mean = std::accumulate(strains.begin(), strains.end(), 0.0) / static_cast<double>(strains.size());
  return {strains.back(), strains[(99 * strains.size() - 1) / 100], mean};
}

Crossings measure_crossings(const SceneDescription& scene, const Mesh& cloth, const Instant& instant) {
  Crossings crossings{count_crossings(cloth), {}};
  for (std::size_t index = 0; index < scene.colliders.size(); ++index) {
    crossings.colliders.push_back(crossings_with(scene, index, cloth, instant));
  }
  return crossings;
}

}  // namespace sateen
