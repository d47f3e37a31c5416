#include "host/engine/sensors/mesh_store.h"

#include <algorithm>
#include <tuple>

#include "host/engine/sensors/scratch.h"
#include "host/geometry/mesh_repair.h"
#include "host/geometry/topology.h"
#include "host/scene/shapes.h"
#include "kernels/sensors/vertices.h"

namespace sateen::sensing {
namespace {

template <class T>
const T* stored(Executor& executor, const std::vector<T>& values) {
  return Scratch<T>().holding(executor, values);
}

std::vector<float> corner_uvs(const Mesh& mesh, const std::vector<bool>& backward) {
  std::vector<float> uvs;
  for (std::size_t index = 0; index < backward.size(); ++index) {
    Triangle triangle = mesh.uv_triangles[index];
    if (backward[index]) std::swap(triangle[1], triangle[2]);
    for (const int corner : triangle)
      uvs.insert(uvs.end(), {static_cast<float>(mesh.uvs[corner][0]), static_cast<float>(mesh.uvs[corner][1])});
  }
  return uvs;
}

// `mesh` is in the host's memory.
std::vector<Vec3f> normals_of(const MeshView& mesh) {
  std::vector<Vec3f> normals(mesh.vertex_count);
  for (int vertex = 0; vertex < mesh.vertex_count; ++vertex) normals[vertex] = normal_at(mesh, vertex, true);
  return normals;
}

}  // namespace

void append_points(std::vector<float>& values, const std::vector<Vec3d>& points) {
  for (const Vec3d& point : points) {
    const Vec3f rounded = vec_cast<float>(point);
    values.insert(values.end(), {rounded.x, rounded.y, rounded.z});
  }
}

bool MeshStore::ByContent::operator()(const Key& a, const Key& b) const {
  if (a.first != b.first) return a.first < b.first;
  if (a.second == b.second) return false;
  const Mesh& one = *a.second;
  const Mesh& other = *b.second;
  if (one.points.size() != other.points.size()) return one.points.size() < other.points.size();
  if (one.triangles != other.triangles) return one.triangles < other.triangles;
  if (a.first == MeshUse::kPainted) {
    return std::tie(one.uvs, one.uv_triangles, one.triangle_groups) <
           std::tie(other.uvs, other.uv_triangles, other.triangle_groups);
  }
  const auto parts = [](const Vec3d& point) { return std::tuple(point.x, point.y, point.z); };
  return a.first != MeshUse::kMoving &&
         std::ranges::lexicographical_compare(one.points, other.points, {}, parts, parts);
}

MeshView MeshStore::find(const std::shared_ptr<const Mesh>& mesh, MeshUse use) {
  const Key key{use, mesh};
  if (const auto found = views_.find(key); found != views_.end()) return found->second;
  const MeshView view = use == MeshUse::kHull ? store(convex_hull(mesh->points), use) : store(*mesh, use);
  views_.emplace(key, view);
  return view;
}

MeshView MeshStore::store(const Mesh& mesh, MeshUse use) {
  const auto vertex_count = static_cast<int>(mesh.points.size());
  const auto triangle_count = static_cast<int>(mesh.triangles.size());
  std::vector<int> corners;
  std::vector<Edge> uses;
  const std::vector<bool> backward = backward_triangles(mesh);
  for (std::size_t index = 0; index < backward.size(); ++index) {
    Triangle triangle = mesh.triangles[index];
    if (backward[index]) std::swap(triangle[1], triangle[2]);
    for (const int vertex : triangle) uses.push_back({vertex, static_cast<int>(corners.size() / 3)});
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
  const Lists fans = group_items(vertex_count, uses);
  MeshView view{};
  view.vertex_count = vertex_count;
  view.triangle_count = triangle_count;
  if (use == MeshUse::kPainted) {
    view.uvs = stored(executor_, corner_uvs(mesh, backward));
    if (!mesh.triangle_groups.empty()) view.panels = stored(executor_, mesh.triangle_groups);
  } else if (use != MeshUse::kMoving) {
    std::vector<float> points;
    append_points(points, mesh.points);
    view.points = stored(executor_, points);
    view.normals = stored(executor_, normals_of({vertex_count, triangle_count, corners.data(), fans.first.data(),
                                                 fans.items.data(), points.data(), nullptr, nullptr, nullptr}));
  }
  view.corners = stored(executor_, corners);
  view.first_in_fan = stored(executor_, fans.first);
  view.fans = stored(executor_, fans.items);
  return view;
}

}  // namespace sateen::sensing
