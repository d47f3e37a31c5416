#include "host/model/collider_table.h"

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <tuple>

#include "host/geometry/welds.h"
#include "host/scene/shapes.h"
#include "kernels/math/rounding.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// Joins vertices that coincide in float32, so that a triangle soup has inner edges, and drops triangles with no area.
Mesh welded(const Mesh& mesh) {
  Mesh result;
  result.triangles = mesh.triangles;
  const auto key_of = [&](int vertex) {
    return std::bit_cast<std::array<float, 3>>(vec_cast<float>(mesh.points[vertex]));
  };
  for (const int source : weld_corners(result.triangles, key_of))
    result.points.push_back(as_stored(mesh.points[source]));
  std::erase_if(result.triangles, [&](const Triangle& corners) {
    const Vec3d& first = result.points[corners[0]];
    return !(norm(cross(result.points[corners[1]] - first, result.points[corners[2]] - first)) > 0);
  });
  return result;
}

Convex convex_of(const Collider& collider) {
  const double scale = collider.placement.scale;
  const auto radius = static_cast<float>(scale * collider.radius);
  const auto half_length = static_cast<float>(scale * collider.length / 2);
  if (geometry_of(collider.shape) == Geometry::kPlane)
    return {vec_cast<float>(collider.normal), 0, 0, ConvexKind::kPlane};
  return {{},
          radius,
          half_length,
          geometry_of(collider.shape) == Geometry::kCylinder ? ConvexKind::kCylinder : ConvexKind::kCapsule};
}

Box box_around(const Convex& shape) {
  const Vec3f corner = shape.kind == ConvexKind::kPlane
                           ? Vec3f{kHuge, kHuge, kHuge}
                           : Vec3f{shape.radius, highest_along(shape, {0, 1, 0}), shape.radius};
  return {-corner, corner};
}

// Halves the faces along the longest side of their box. The sort is stable, so the tree is the same with any library.
void add_nodes(ColliderTable& table,
               Range range) {  // NOLINT(misc-no-recursion): its depth is the logarithm of the faces
  const std::span<Face> own = std::span(table.faces).subspan(range.first, range.count);
  Box box = empty_box();
  for (const Face& face : own) {
    for (const int corner : face.corners) box = merged(box, box_around(xyz(table.points[corner])));
  }
  const std::size_t index = table.nodes.size();
  table.nodes.push_back({box, range.count <= kLeafFaces ? range : Range{}, 0});
  if (range.count > kLeafFaces) {
    const Vec3f size = box.high - box.low;
    const int axis = size.x > std::max(size.y, size.z) ? 0 : select(size.y > size.z, 1, 2);
    std::ranges::stable_sort(own, {}, [&](const Face& face) {
      return part(table.points[face.corners[0]] + table.points[face.corners[1]] + table.points[face.corners[2]], axis);
    });
    add_nodes(table, {range.first, range.count / 2});
    add_nodes(table, {range.first + range.count / 2, range.count - range.count / 2});
  }
  table.nodes[index].skip = static_cast<int>(table.nodes.size());
}

ColliderTable table_of(const Collider& collider) {
  const Mesh mesh = welded(collider_surface(collider));
  if (mesh.triangles.empty()) {
    throw Error("no triangle of collider \"" + collider.name + "\" has any area; check its mesh, size and scale");
  }
  ColliderTable table;
  for (const Vec3d& point : mesh.points) table.points.push_back(pack(vec_cast<float>(point)));
  resize_all(table.points.size(), table.normals, table.areas);
  table.neighbours = neighbours_of(size_of(mesh.points), mesh.triangles);
  table.faces = faces_of(size_of(mesh.points), mesh.triangles);
  for (const Face& face : table.faces) {
    const Vec3d& origin = mesh.points[face.corners[0]];
    const Vec3d normal = cross(mesh.points[face.corners[1]] - origin, mesh.points[face.corners[2]] - origin);
    for (const int corner : face.corners) {
      table.areas[corner] += static_cast<float>(norm(normal) / 6);
      table.normals[corner] += pack(vec_cast<float>(normalized(normal)));
    }
  }
  add_nodes(table, {0, size_of(mesh.triangles)});
  return table;
}

struct SharedMesh {
  std::mutex building;
  ColliderMesh mesh;
};

// Worlds are built side by side, so the first to ask builds it while the others wait.
std::shared_ptr<SharedMesh> shared_mesh_of(const Collider& collider) {
  static std::mutex mutex;
  static std::map<std::tuple<const Mesh*, Shape, double>, std::weak_ptr<SharedMesh>> known;
  static std::size_t after_last_sweep = 0;
  const std::scoped_lock lock(mutex);
  if (known.size() > 2 * after_last_sweep) {
    std::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
    after_last_sweep = known.size();
  }
  std::weak_ptr<SharedMesh>& entry = known[{collider.source.mesh.get(), collider.shape, collider.placement.scale}];
  if (std::shared_ptr<SharedMesh> shared = entry.lock()) return shared;
  const auto fresh = std::make_shared<SharedMesh>();
  fresh->mesh.source = collider.source.mesh;
  entry = fresh;
  return fresh;
}

}  // namespace

std::shared_ptr<const ColliderMesh> mesh_of(const Collider& collider) {
  if (!has_facets(collider.shape)) return nullptr;
  if (!collider.source.mesh || geometry_of(collider.shape) == Geometry::kBox)
    return std::make_shared<const ColliderMesh>(ColliderMesh{table_of(collider), nullptr});
  const std::shared_ptr<SharedMesh> shared = shared_mesh_of(collider);
  const std::scoped_lock lock(shared->building);
  if (shared->mesh.table.nodes.empty()) shared->mesh.table = table_of(collider);
  return {shared, &shared->mesh};
}

ColliderRecord record_of(const Collider& collider, const ColliderMesh* mesh, int track, int rigid) {
  const Convex convex = mesh != nullptr ? Convex{} : convex_of(collider);
  return {convex,
          {0, mesh != nullptr ? size_of(mesh->table.nodes) : 0},
          {},
          0,
          mesh != nullptr ? mesh->table.nodes[0].box : box_around(convex),
          static_cast<float>(collider.friction),
          static_cast<float>(collider.restitution),
          track,
          rigid,
          collider.surface};
}

MeshStart append(ColliderTable& table, const ColliderMesh& mesh) {
  const ColliderTable& own = mesh.table;
  const MeshStart start{size_of(table.nodes), size_of(table.points), size_of(table.faces)};
  for (const TreeNode& node : own.nodes)
    table.nodes.push_back({node.box, {node.faces.first + start.face, node.faces.count}, node.skip + start.node});
  for (Face face : own.faces) {
    shift(face.corners, start.point);
    shift(face.wings, start.point);
    table.faces.push_back(face);
  }
  for (int point = 0; point < own.neighbours.size(); ++point) {
    table.points.push_back(own.points[point]);
    table.areas.push_back(own.areas[point]);
    table.normals.push_back(own.normals[point]);
    for (const int other : own.neighbours[point]) table.neighbours.items.push_back(start.point + other);
    table.neighbours.first.push_back(size_of(table.neighbours.items));
  }
  return start;
}

}  // namespace sateen
