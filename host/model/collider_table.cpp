#include "host/model/collider_table.h"

#include <algorithm>
#include <bit>

#include "host/geometry/welds.h"
#include "host/scene/shapes.h"
#include "kernels/math/rounding.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr int kLeafFaces = 4;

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

TableMesh add_mesh(ColliderTable& table, const Collider& collider) {
  const Mesh mesh = welded(collider_surface(collider));
  if (mesh.triangles.empty()) {
    throw Error("no triangle of collider \"" + collider.name + "\" has any area; check its mesh, size and scale");
  }
  const int first_point = static_cast<int>(table.points.size());
  const int count = static_cast<int>(mesh.points.size());
  for (const Vec3d& point : mesh.points) table.points.push_back(pack(vec_cast<float>(point)));
  table.normals.resize(table.points.size());
  table.areas.resize(table.points.size());
  const Lists around = neighbours_of(count, mesh.triangles);
  for (int point = 0; point < count; ++point) {
    for (const int other : around[point]) table.neighbours.items.push_back(first_point + other);
    table.neighbours.first.push_back(static_cast<int>(table.neighbours.items.size()));
  }

  const int first_face = static_cast<int>(table.faces.size());
  for (Face face : faces_of(count, mesh.triangles)) {
    const Vec3d& origin = mesh.points[face.corners[0]];
    const Vec3d normal = cross(mesh.points[face.corners[1]] - origin, mesh.points[face.corners[2]] - origin);
    for (int& wing : face.wings) wing += wing < 0 ? 0 : first_point;
    for (int& corner : face.corners) {
      corner += first_point;
      table.areas[corner] += static_cast<float>(norm(normal) / 6);
      table.normals[corner] += pack(vec_cast<float>(normalized(normal)));
    }
    table.faces.push_back(face);
  }
  const int first_node = static_cast<int>(table.nodes.size());
  add_nodes(table, {first_face, static_cast<int>(mesh.triangles.size())});
  return {{first_node, static_cast<int>(table.nodes.size()) - first_node},
          {first_point, count},
          {first_face, static_cast<int>(mesh.triangles.size())}};
}

}  // namespace

TableMesh add_to_table(ColliderTable& table, SharedMeshes& shared, const Collider& collider, int track, int rigid) {
  TableMesh facets;
  if (geometry_of(collider.shape) == Geometry::kBox) {
    facets = add_mesh(table, collider);
  } else if (has_facets(collider.shape)) {
    TableMesh& known = shared[{collider.source.mesh.get(), collider.shape, collider.placement.scale}];
    if (known.nodes.count == 0) known = add_mesh(table, collider);
    facets = known;
  }
  const Convex convex = has_facets(collider.shape) ? Convex{} : convex_of(collider);
  table.records.push_back({convex,
                           facets.nodes,
                           {},
                           facets.nodes.count > 0 ? table.nodes[facets.nodes.first].box : box_around(convex),
                           static_cast<float>(collider.friction),
                           static_cast<float>(collider.restitution),
                           track,
                           rigid,
                           collider.surface});
  return facets;
}

}  // namespace sateen
