#include "host/engine/sensors/mesh_store.h"

#include <algorithm>
#include <tuple>

#include "host/engine/sensors/scratch.h"
#include "host/geometry/mesh_repair.h"
#include "host/geometry/topology.h"
#include "host/scene/shapes.h"

namespace sateen::sensing {
namespace {

template <class T>
const T* stored(Executor& executor, const std::vector<T>& values) {
  return Scratch<T>().holding(executor, values);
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
  const auto parts = [](const Vec3d& point) { return std::tuple(point.x, point.y, point.z); };
  return a.first != MeshUse::kMoving &&
         std::ranges::lexicographical_compare(one.points, other.points, {}, parts, parts);
}

MeshView MeshStore::find(const std::shared_ptr<const Mesh>& mesh, MeshUse use) {
  const Key key{use, mesh};
  if (const auto found = views_.find(key); found != views_.end()) return found->second;
  const MeshView view =
      use == MeshUse::kHull ? store(convex_hull(mesh->points), true) : store(*mesh, use == MeshUse::kRigid);
  views_.emplace(key, view);
  return view;
}

MeshView MeshStore::store(const Mesh& mesh, bool with_points) {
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
  std::vector<float> points;
  if (with_points) append_points(points, mesh.points);
  return {vertex_count,
          triangle_count,
          stored(executor_, corners),
          stored(executor_, fans.first),
          stored(executor_, fans.items),
          with_points ? stored(executor_, points) : nullptr};
}

}  // namespace sateen::sensing
